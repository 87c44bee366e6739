package io.millrace.internal.operator.rolling;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/** The state that a group of rolling columns keeps for each key: a frame, a lag or a moving average. */
interface RollingState {
    /** A state's place in an operator, and how long it keeps a key after the key's last row. */
    record Setup(
            OperatorContext context,
            KeyExtractor extractor,
            String role,
            @Nullable Expiry life) {
        RowLayout input() {
            return context.node().input().layout();
        }
    }

    /** The state of a frame. One that slides has a cache before it, if one can serve. None does over RocksDB. */
    static RollingState of(Setup setup, RollingFrame frame, AggregateSet set) {
        boolean mayCache = set.hasTerms() && setup.context().stage().tier() == null;
        if (frame instanceof RollingFrame.Time time) {
            // A key is forgotten once its last row has left the frame.
            Expiry life = new Expiry(Nanos.plus(time.spanNanos(), 1), false);
            FrameStacks stored =
                    new FrameStacks(new Setup(setup.context, setup.extractor, setup.role, life), time, set);
            return mayCache ? new TimeFrameCache(setup, stored, set, time.spanNanos()) : stored;
        } else if (frame instanceof RollingFrame.Rows rows) {
            FrameStacks stored = new FrameStacks(setup, rows, set);
            boolean suitsRing = setup.life == null && rows.rows() <= RowFrameCache.MOST_ROWS;
            return mayCache && suitsRing ? new RowFrameCache(setup, stored, set, rows.rows()) : stored;
        }
        return new RunningTotals(setup, (RollingFrame.All) frame, set);
    }

    /** Whether a row's columns are known only once all rows of its time have been added. */
    boolean hasPeers();

    /**
     * Adds a range of positions of a batch of results, which are in time order, and sets its columns in each. The batch's
     * timeline has their origins. No later row may have the time of the last, unless the columns are to be written again.
     */
    void addAll(Batch batch, int[] keyIds, int from, int to);

    /**
     * Sets its columns anew in a batch of one result, for the key that the key extractor is on, and returns whether it
     * remembers that key. If not, they are null.
     */
    boolean show(Batch result);

    /** Frees what no row at or after the watermark can see. */
    void advance(long watermark);
}
