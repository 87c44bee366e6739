package io.millrace.benchmarks.flink;

import java.time.Duration;
import org.apache.flink.streaming.api.datastream.DataStream;

/**
 * Tumbling bars of the trades of at least an unscaled size. The filter is chained to the source, and the accumulator
 * multiplies price and size, so the computed column costs no operator.
 */
public record FlinkFiltered(Duration size, long minSize) implements FlinkQuery {
    @Override
    public DataStream<Void> apply(DataStream<Trade> trades, Layout layout) {
        // Flink serializes the lambda, so it must not capture this record.
        long least = minSize;
        return FlinkBars.tumbling(size).apply(trades.filter(trade -> trade.size >= least), layout);
    }
}
