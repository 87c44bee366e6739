package io.millrace.benchmarks.millrace;

import io.millrace.Aggregates;
import io.millrace.Flow;
import io.millrace.Source;
import io.millrace.Window;
import io.millrace.WindowedFlow;
import io.millrace.Windows;
import io.millrace.benchmarks.rig.Checksum;
import java.time.Duration;

/** A bar for each symbol and window. */
public record MillraceBars(Window window) implements MillraceQuery {
    public static final String SINK = "bars";

    public static MillraceBars tumbling(Duration size) {
        return new MillraceBars(Windows.tumbling(size));
    }

    public static MillraceBars sliding(Duration size, Duration slide) {
        return new MillraceBars(Windows.sliding(size, slide));
    }

    public static MillraceBars session(Duration gap) {
        return new MillraceBars(Windows.session(gap));
    }

    @Override
    public void apply(Source trades, Checksum checksum) {
        Flow bars = bars(trades);
        bars.toBatches(SINK, new ChecksumSink(bars, ChecksumSink.BAR, checksum));
    }

    Flow bars(Source trades) {
        return bars(trades.keyBy("symbol").window(window));
    }

    /** The bars of windows that the caller has set up. */
    public static Flow bars(WindowedFlow trades) {
        return trades.aggregate(
                Aggregates.first("price").as("open"),
                Aggregates.max("price").as("high"),
                Aggregates.min("price").as("low"),
                Aggregates.last("price").as("close"),
                Aggregates.sum("size").as("volume"),
                Aggregates.sumProduct("price", "size").as("turnover"),
                Aggregates.count().as("count"));
    }
}
