package io.millrace.benchmarks.jet;

import static java.util.Objects.requireNonNull;

import com.hazelcast.jet.Traverser;
import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.jet.core.Watermark;
import io.millrace.benchmarks.rig.Feed;
import io.millrace.benchmarks.rig.Trades;
import org.jspecify.annotations.Nullable;

/**
 * Emits trades until its queues are full, with a watermark after each block. Parallel sources take turns at the feed,
 * which keeps them level in event time.
 */
final class TradeSource extends AbstractProcessor {
    private final long minSize;
    private @Nullable Traverser<Object> items;

    /** Leaves out the trades of less than this unscaled size. */
    TradeSource(long minSize) {
        this.minSize = minSize;
    }

    @Override
    protected void init(Context context) {
        Harness harness = Harness.of(context);
        items = new Items(harness.trades(), harness.feed(), minSize);
    }

    @Override
    public boolean complete() {
        return emitFromTraverser(requireNonNull(items));
    }

    private static final class Items implements Traverser<Object> {
        private final Trades trades;
        private final Feed feed;
        private final long minSize;
        private long row;
        private long endRow;
        private long greatestNanos;
        private boolean owesWatermark;

        Items(Trades trades, Feed feed, long minSize) {
            this.trades = trades;
            this.feed = feed;
            this.minSize = minSize;
        }

        @Override
        public @Nullable Object next() {
            while (true) {
                if (row == endRow) {
                    if (owesWatermark) {
                        owesWatermark = false;
                        return new Watermark(greatestNanos - Trades.OUT_OF_ORDER.toNanos());
                    }
                    long first = feed.claim();
                    if (first == Feed.END) {
                        return null;
                    }
                    row = first;
                    endRow = first + Feed.BLOCK_ROWS;
                    owesWatermark = true;
                }
                long draw = trades.draw(row);
                long timeNanos = Trades.timeNanos(row++, draw);
                greatestNanos = Math.max(greatestNanos, timeNanos);
                if (Trades.size(draw) >= minSize) {
                    return new Trade(timeNanos, trades.key(draw), Trades.price(draw), Trades.size(draw));
                }
            }
        }
    }
}
