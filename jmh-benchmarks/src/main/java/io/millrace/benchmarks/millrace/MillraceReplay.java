package io.millrace.benchmarks.millrace;

import io.millrace.Engine;
import io.millrace.Flow;
import io.millrace.Pipeline;
import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.Timing;
import io.millrace.benchmarks.rig.Trades;
import io.millrace.extension.Sink;
import io.millrace.row.RowBatch;
import io.millrace.row.TimestampColumn;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * One replay of a journal of generated trades into tumbling bars.
 *
 * @param timing from the first window's results to those of the last whole window, which leaves out start-up and shutdown
 */
public record MillraceReplay(long checksum, Timing timing) {
    /** Replays the journal of a finished run, whose rows fill two or more whole windows of this size. */
    public static MillraceReplay of(Path directory, Duration size, int workers) {
        Checksum checksum = new Checksum();
        Pipeline pipeline = Pipeline.create();
        Flow bars = MillraceBars.tumbling(size).bars(TradeWriter.source(pipeline));
        WindowClock clock = new WindowClock(
                bars.schema().timestamp("window_end"), new ChecksumSink(bars, ChecksumSink.BAR, checksum));
        bars.toBatches(MillraceBars.SINK, clock);
        long rows = Engine.builder(pipeline).workers(workers).replay(directory).rows();

        int lastWhole = (int) (rows / Trades.rowsIn(size)) - 1;
        long nanos = clock.closedNanos.get(lastWhole) - clock.closedNanos.get(0);
        return new MillraceReplay(checksum.value(), new Timing(lastWhole * Trades.rowsIn(size), nanos, 0));
    }

    /** Passes bars on, and notes when the first of each window comes. */
    private static final class WindowClock implements Sink<RowBatch> {
        private final List<Long> closedNanos = new ArrayList<>();
        private final TimestampColumn windowEnd;
        private final ChecksumSink next;
        private final long[] ends = new long[RowBatch.MAX_COUNT];
        private long lastWindowEnd;

        WindowClock(TimestampColumn windowEnd, ChecksumSink next) {
            this.windowEnd = windowEnd;
            this.next = next;
        }

        @Override
        public void accept(RowBatch bars) {
            bars.get(windowEnd, ends);
            for (int i = 0; i < bars.count(); i++) {
                if (ends[i] != lastWindowEnd) {
                    lastWindowEnd = ends[i];
                    closedNanos.add(System.nanoTime());
                }
            }
            next.accept(bars);
        }
    }
}
