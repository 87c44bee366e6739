package io.millrace;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.error.MemoryBudgetException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(NoLeaks.class)
class DeduplicationTest {
    private static Harness harness(long boundMillis, Duration span) {
        return Harness.of(job -> {
            KeyedResults kept = job.source("p", boundMillis).keyBy("key").deduplicate(span);
            job.collect("out", kept);
            job.collect("late", kept.late());
        });
    }

    @Test
    void aDroppedRowDoesNotExtendTheSpan() {
        Harness.Result result = harness(0, ofMillis(10))
                .rows("p", "9,a,1 11,a,1 18,a,1 19,a,1 30,a,1 100,b,1")
                .run();
        assertThat(result.timed("out")).containsExactly("1: 9,a,1", "4: 19,a,1", "5: 30,a,1", "6: 100,b,1");
        assertThat(result.stats().filtered()).isEqualTo(2);
    }

    @Test
    void anIdIsForgottenEvenIfItNeverReturns() {
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "p", 0);
        List<Long> passed = new ArrayList<>();
        source.keyBy("key").deduplicate(ofMillis(10)).to("out", row -> passed.add(row.time() / Ticks.MILLI));
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.writer(source);
            for (long millis : new long[] {9, 11, 30}) {
                Ticks.fill(writer, millis, "a", 1).publish();
            }
            assertThat(engine.query("deduplicate", "a"))
                    .containsExactly(new QueriedRow("kept", Map.of("time", Instant.ofEpochMilli(30))));
            Ticks.fill(writer, 100, "b", 1).publish();
            assertThat(engine.query("deduplicate", "a")).isEmpty();
        }
        assertThat(passed).containsExactly(9L, 30L, 100L);
    }

    @Test
    void aRowBehindTheWatermarkIsDroppedIfItIsKnownToRepeatAndElseIsLate() {
        Harness.Result result =
                harness(0, ofMillis(10)).rows("p", "1,a,1 20,b,1 2,a,2 15,b,2").run();
        assertThat(result.of("out")).containsExactly("1,a,1", "20,b,1");
        assertThat(result.of("late")).containsExactly("2,a,2,late");
        assertThat(result.stats().filtered()).isEqualTo(1);
    }

    @Test
    void theRowsBeforeTheBudgetRunsOutReachTheSinkInBatchesOfAnySize() {
        List<Long> oneByOne = keptUntilTheBudgetRunsOut(1);
        assertThat(oneByOne).isNotEmpty();
        assertThat(keptUntilTheBudgetRunsOut(777)).isEqualTo(oneByOne);
    }

    private static List<Long> keptUntilTheBudgetRunsOut(int batchRows) {
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "p", 0);
        List<Long> passed = new ArrayList<>();
        source.keyBy("key").deduplicate(Duration.ofDays(1)).to("out", row -> passed.add(row.time()));
        assertThatThrownBy(() -> {
                    try (Engine engine = Engine.builder(pipeline)
                            .workers(0)
                            .batchRows(batchRows)
                            .memoryBytes(1 << 20)
                            .start()) {
                        RowWriter writer = engine.writer(source);
                        for (int row = 0; row < 100_000; row++) {
                            Ticks.fill(writer, row, "k" + row, 1).append();
                        }
                    }
                })
                .isInstanceOf(MemoryBudgetException.class);
        return passed;
    }

    @Test
    void theLongestSpanDoesNotWrap() {
        Harness.Result result = harness(100, Duration.ofNanos(Long.MAX_VALUE))
                .rows("p", "5,a,1 -5,a,2 9000000,a,3")
                .run();
        assertThat(result.of("out")).containsExactly("5,a,1");
    }

    @Test
    void aWindowOnTheSameKeyCountsEachRowOnce() {
        Harness.Result result = Harness.of(job -> job.collect(
                        "out",
                        Ticks.sums(job.source("p", 0).keyBy("key").deduplicate(ofMillis(3)), Ticks.tumbling(10))))
                .rows("p", "1,b,1 1,a,2 2,a,4 5,a,8 12,b,16")
                .run();
        assertThat(result.of("out")).containsExactly("0,10,b,1", "0,10,a,10", "10,20,b,16");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void rowsInAnyOrderFareAsInAModelThatForgetsNothing(int seed) {
        Random random = new Random(seed);
        long bound = new long[] {0, 12, 1000}[seed % 3];
        long span = 1L + random.nextInt(8);
        Harness harness = harness(bound, ofMillis(span));
        Map<String, List<Long>> kept = new HashMap<>();
        List<String> out = new ArrayList<>();
        List<String> late = new ArrayList<>();
        long watermark = Long.MIN_VALUE;
        for (int i = 0; i < 80; i++) {
            long time = i - 20L - (random.nextBoolean() ? 0 : random.nextInt(30));
            String key = "k" + random.nextInt(4);
            harness.row("p", time, key, i);
            List<Long> times = kept.computeIfAbsent(key, any -> new ArrayList<>());
            List<Long> near = times.stream()
                    .filter(other -> Math.abs(other - time) < span)
                    .toList();
            long before = watermark;
            if (time < watermark && near.stream().allMatch(other -> other + span <= before)) {
                late.add(time + "," + key + "," + i + ",late");
            } else if (near.isEmpty()) {
                times.add(time);
                out.add(time + "," + key + "," + i);
            }
            watermark = Math.max(watermark, time - bound);
        }
        Harness.Result result = harness.run();
        assertThat(result.of("out")).isEqualTo(out);
        assertThat(result.of("late")).isEqualTo(late);
        assertThat(result.stats().filtered()).isEqualTo(80 - out.size() - late.size());
    }
}
