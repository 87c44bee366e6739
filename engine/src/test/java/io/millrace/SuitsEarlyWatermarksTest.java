package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.extension.Sink;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which plans suit early watermarks. That their results are those of a batch is for {@code EarlyWatermarksTest}. */
class SuitsEarlyWatermarksTest {
    private static final Schema TICK = Schema.builder()
            .timestamp("time")
            .text("symbol", 8)
            .int64("size")
            .float64("ratio")
            .build();
    private static final Window TUMBLING = Windows.tumbling(Duration.ofNanos(10));
    private static final Window SLIDING = Windows.sliding(Duration.ofNanos(10), Duration.ofNanos(2));

    private static WindowResults sums(Flow rows, Window window, String column) {
        return rows.keyBy("symbol")
                .window(window)
                .aggregate(Aggregates.sum(column).as("total"));
    }

    private static boolean suits(Function<Source, Flow> job) {
        return suits(EventTime.of("time"), job);
    }

    private static boolean suits(EventTime time, Function<Source, Flow> job) {
        Source source = Pipeline.create().source("ticks", TICK, time);
        job.apply(source).to("out", row -> {});
        return source.suitsEarlyWatermarks();
    }

    private static Flow joined(Source rows, Join join) {
        return rows.keyBy("symbol").join(rows.keyBy("symbol"), join.prefix("right_"));
    }

    @Test
    void theUsualPlansDo() {
        assertThat(suits(rows -> sums(rows, TUMBLING, "ratio"))).isTrue();
        assertThat(suits(rows -> sums(rows, Windows.session(Duration.ofNanos(3)), "ratio")))
                .isTrue();
        assertThat(suits(rows -> sums(rows, SLIDING, "size").sortedByKey())).isTrue();
        assertThat(suits(rows -> sums(rows, SLIDING, "size").top(3, "total"))).isTrue();
        assertThat(suits(rows -> joined(rows, Join.asOf()))).isTrue();
        assertThat(suits(rows -> rows.keyBy("symbol")
                        .window(TUMBLING)
                        .fill()
                        .aggregate(Aggregates.count())
                        .sortedByKey()))
                .isTrue();
    }

    @Test
    void thoseWhoseResultsCouldChangeDoNot() {
        assertThat(suits(rows -> joined(rows, Join.interval(Duration.ZERO, Duration.ofNanos(5)))))
                .isFalse();
        assertThat(suits(rows -> sums(rows, TUMBLING, "size").union(sums(rows, TUMBLING, "size"))))
                .isFalse();
        assertThat(suits(EventTime.of("time").outOfOrder(Duration.ZERO), rows -> sums(rows, TUMBLING, "size")))
                .isFalse();
    }

    @Test
    void norDoThoseWithNothingToFree() {
        assertThat(suits(rows -> rows.filter(row -> true))).isFalse();
        assertThat(suits(rows -> sums(rows, Windows.global(), "size"))).isFalse();
    }

    @Test
    void oneSinkForTwoWindowsCountsAsTheirUnion() {
        Source source = Pipeline.create().source("ticks", TICK, EventTime.of("time"));
        Sink<Row> sink = row -> {};
        sums(source, TUMBLING, "size").to("sizes", sink);
        sums(source, TUMBLING, "size").to("other", row -> {});
        assertThat(source.suitsEarlyWatermarks()).isTrue();
        sums(source, TUMBLING, "ratio").to("ratios", sink);
        assertThat(source.suitsEarlyWatermarks()).isFalse();
    }

    @Test
    void aWindowLeavesOnceEveryBoundedLaneHasPassedIt() {
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("ticks", TICK, EventTime.of("time"));
        sums(source, TUMBLING, "size").to("out", row -> {});
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            List<RowWriter> writers = Stream.of("a", "b")
                    .map(name -> engine.boundedLane(source, name).writer())
                    .toList();
            List<Long> results = new ArrayList<>();
            for (RowWriter writer : writers) {
                for (long time : new long[] {5, 15, 25}) {
                    writer.set(TICK.timestamp("time"), time).append();
                }
                writer.advanceWatermark(24);
                engine.drain();
                results.add(engine.stats().results("out"));
            }
            assertThat(results).containsExactly(0L, 2L);
        }
    }
}
