package io.millrace;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(NoLeaks.class)
class OffsetJoinCasesTest {
    private static Harness joining(Join join) {
        return joining(join, UnaryOperator.identity());
    }

    private static Harness joining(Join join, UnaryOperator<KeyedFlow> right) {
        return Harness.of(job -> {
            Flow joined = job.source("l", 0)
                    .keyBy("key")
                    .join(right.apply(job.source("r", 0).keyBy("key")), join);
            job.collect("out", joined);
            job.collect("sums", Ticks.sums(joined, Ticks.tumbling(10)));
        });
    }

    @Test
    void markoutsLeaveOnceTheRightPassesTheLastHorizonThoughTheLeftIsQuiet() {
        Harness harness = joining(Join.asOf().offsets(ofMillis(30), ofMillis(-1), ofMillis(5)))
                .rows("r", "0,a,1")
                .rows("l", "10,a,7")
                .rows("r", "15,a,2 40,a,3 41,a,4");
        assertThat(harness.run().timed("out")).containsExactly("5: 10,a,7,40,3,0,1,15,2");
    }

    @Test
    void withNoToleranceAKeyThatGetsNoQuoteHoldsBackOnlyItselfAndTheWatermark() {
        Harness.Result result = joining(Join.asOf().after())
                .rows("l", "1,a,1 11,quiet,2 12,a,4 50,a,8")
                .rows("r", "13,a,100 60,a,200")
                .run();
        assertThat(result.timed("out"))
                .containsExactly(
                        "5: 1,a,1,13,100", "5: 12,a,4,13,100", "6: 50,a,8,60,200", "end: 11,quiet,2,null,null");
        assertThat(result.causes().get("sums")).containsExactly(5, 0, 0, 0);
    }

    @Test
    void withAToleranceResultsKeepTheirOrderAndWaitNoLongerThanTheyMust() {
        Harness harness = joining(Join.asOf().after().tolerance(ofMillis(20)))
                .rows("l", "1,a,1 2,quiet,2 3,a,4")
                .rows("r", "4,a,100 22,a,200 23,a,300");
        assertThat(harness.run().timed("out"))
                .containsExactly("4: 1,a,1,4,100", "6: 2,quiet,2,null,null", "6: 3,a,4,4,100");
    }

    @Test
    void theNearestWaitsOnlyWhileACloserRowCanCome() {
        Harness harness = joining(Join.asOf().nearest())
                .rows("r", "7,a,1")
                .rows("l", "10,a,2")
                .rows("r", "12,b,0 13,b,0");
        assertThat(harness.run().timed("out")).containsExactly("4: 10,a,2,7,1");
    }

    @Test
    void aBatchIsInTimeOrderWithNoTolerance() {
        Harness harness = Harness.of(job -> job.collect(
                        "out",
                        job.source("l", Ticks.SCHEMA, EventTime.of("time"))
                                .keyBy("key")
                                .join(
                                        job.source("r", Ticks.SCHEMA, EventTime.of("time"))
                                                .keyBy("key"),
                                        Join.asOf().after())))
                .bounded()
                .rows("l", "3,a,4 2,quiet,2")
                .end("l")
                .rows("r", "9,a,200 4,a,100");
        assertThat(harness.run().of("out")).containsExactly("2,quiet,2,null,null", "3,a,4,4,100");
    }

    @Test
    void theLatestRowNeverWaitsAndEndsByTheClockOrADeletion() {
        Harness expiring = joining(Join.latest(), right -> right.ttl(Ttl.ofProcessingTime(ofMillis(100))))
                .rows("l", "5,a,1")
                .rows("r", "90,a,7")
                .clock(99)
                .rows("l", "6,a,2")
                .clock(100)
                .rows("l", "7,a,3");
        assertThat(expiring.run().timed("out"))
                .containsExactly("1: 5,a,1,null,null", "4: 6,a,2,90,7", "6: 7,a,3,null,null");

        Schema change = Schema.builder().text("key", 8).bool("gone").build();
        Harness deleting = Harness.of(job -> job.collect(
                        "out",
                        job.source("l", 0)
                                .keyBy("key")
                                .join(
                                        job.source("r", 0)
                                                .map(
                                                        change,
                                                        (row, into) -> into.set(change.text("key"), row.get(Ticks.KEY))
                                                                .set(change.bool("gone"), row.get(Ticks.VALUE) == 0))
                                                .keyBy("key"),
                                        Join.latest().deletedWhen("gone"))))
                .rows("r", "1,a,1")
                .rows("l", "5,a,1")
                .rows("r", "0,a,0")
                .rows("l", "6,a,2");
        assertThat(deleting.run().of("out")).containsExactly("5,a,1,false", "6,a,2,null");
    }

    @Test
    void theRightsKeyMayBeAllItsColumns() {
        Harness harness = Harness.of(job -> job.collect(
                "out",
                job.source("l", 0)
                        .keyBy("time", "key", "value")
                        .join(
                                job.source("r", 0).keyBy("time", "key", "value"),
                                Join.asOf().offset(ofMillis(1)))));
        assertThat(harness.rows("r", "1,a,1").rows("l", "1,a,1").run().of("out"))
                .containsExactly("1,a,1");
    }

    /** Each key comes once, or else all rows have one of three keys. Either way few are within reach of the watermarks. */
    @ParameterizedTest
    @CsvSource({"false, 3", "false, 1000000", "true, 3", "true, 1000000"})
    void stateIsFreedAsTheWatermarksMove(boolean nearest, int keys) {
        Pipeline pipeline = Pipeline.create();
        Source left = Ticks.source(pipeline, "l", 0);
        Source right = Ticks.source(pipeline, "r", 0);
        Join join = Join.asOf().offsets(ofMillis(-20), ofMillis(50)).tolerance(ofMillis(100));
        long[] results = {0};
        left.keyBy("key")
                .join(right.keyBy("key"), nearest ? join.nearest() : join)
                .to("out", row -> results[0]++);
        try (Engine engine =
                Engine.builder(pipeline).workers(0).memoryBytes(4 << 20).start()) {
            List<RowWriter> writers = List.of(engine.writer(left), engine.writer(right));
            for (int time = 0; time < 120_000; time++) {
                Ticks.fill(writers.get(time % 2), time, "k" + time % keys, time);
                writers.get(time % 2).append();
            }
            engine.finish();
        }
        assertThat(results[0]).isEqualTo(60_000);
    }

    @Test
    void columnsAreNamedAfterTheirOffsetsAndWrongSettingsAreRefused() {
        KeyedFlow ticks = Ticks.source(Pipeline.create(), "l", 0).keyBy("key");
        assertThat(ticks.join(ticks, Join.asOf().offsets(ofMillis(-500), Duration.ofMinutes(1)))
                        .schema()
                        .columns())
                .extracting(Column::name)
                .endsWith("right_time_minus_500ms", "right_value_minus_500ms", "right_time_1m", "right_value_1m");
        assertThatThrownBy(() -> Join.asOf().offsets(ofMillis(1), ofMillis(1))).hasMessageContaining("all differ");
        assertThatThrownBy(() -> Join.asOf().nearest().strictlyBefore()).hasMessageContaining("only one of");
        assertThatThrownBy(() -> Join.latest().offset(ofMillis(1))).hasMessageContaining("use Join.asOf()");
        assertThatThrownBy(() -> ticks.join(
                        ticks.ttl(Ttl.ofProcessingTime(ofMillis(1))),
                        Join.asOf().after()))
                .hasMessageContaining("Ttl.ofEventTime");
    }
}
