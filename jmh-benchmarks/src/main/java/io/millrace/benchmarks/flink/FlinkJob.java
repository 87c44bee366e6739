package io.millrace.benchmarks.flink;

import io.millrace.benchmarks.rig.Feed;
import io.millrace.benchmarks.rig.Job;
import io.millrace.benchmarks.rig.Trades;
import java.nio.file.Path;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;

/** Runs a query over the feed in a new local cluster. */
public record FlinkJob(Trades trades, FlinkQuery query, Layout layout) implements Job {
    @Override
    public long run(Feed feed, Path directory) throws Exception {
        StreamExecutionEnvironment flink = LocalFlink.environment(layout.parallelism(), directory);
        try (Shared<Trades> sharedTrades = new Shared<>(Trades.class, trades);
                Shared<Feed> sharedFeed = new Shared<>(Feed.class, feed)) {
            // The source stamps rows and sends watermarks itself, which spares Flink two calls a row.
            DataStream<Trade> source = flink.fromSource(
                    new GeneratingSource<>(() -> new TradeReader(sharedTrades.get(), sharedFeed.get())),
                    WatermarkStrategy.noWatermarks(),
                    "trades",
                    new TradeType());
            query.apply(source, layout).sinkTo(new DiscardingSink<>());
            return flink.execute().<Long>getAccumulatorResult(FlinkQuery.CHECKSUM);
        }
    }
}
