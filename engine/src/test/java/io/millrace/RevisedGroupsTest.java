package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.row.ColumnType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Groups of all time over results that update. */
@ExtendWith(NoLeaks.class)
class RevisedGroupsTest {
    private static Flow lastValues(Flow rows) {
        return rows.keyBy("key")
                .window(Windows.global())
                .early(Trigger.everyRow())
                .aggregate(Aggregates.last("value").as("value"));
    }

    @Test
    void totalsFollowEachReplacementAndAreNullWithoutValues() {
        Harness harness = Harness.of(job -> job.collect(
                "out",
                lastValues(job.source("p", 0))
                        .withColumn("odd", ColumnType.INT64, (row, odd) -> {
                            long value = row.get(row.schema().int64("value"));
                            if (value % 2 == 1) {
                                odd.set(value);
                            }
                        })
                        .window(Windows.global())
                        .early(Trigger.everyRow())
                        .aggregate(Aggregates.count(), Aggregates.sum("odd"))));
        Random random = new Random(3);
        Map<String, Long> last = new HashMap<>();
        List<String> expected = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            String key = "k" + random.nextInt(3);
            last.put(key, 2L * i + random.nextInt(2));
            harness.row("p", i, key, last.get(key));
            String sum = last.values().stream()
                    .filter(value -> value % 2 == 1)
                    .reduce(Long::sum)
                    .map(String::valueOf)
                    .orElse("null");
            expected.add("early " + last.size() + "," + sum);
        }
        assertThat(harness.run().of("out")).startsWith(expected.toArray(String[]::new));
    }

    @Test
    void aGroupThatHasLostItsRowsIsFreed() {
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "p", 0);
        lastValues(source)
                .keyBy("value")
                .window(Windows.global())
                .early(Trigger.everyRows(2))
                .aggregate(Aggregates.count())
                .to("out", row -> {});
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.writer(source);
            for (int i = 0; i < 1000; i++) {
                Ticks.fill(writer, i, "a", i).append();
            }
            writer.flush();
            assertThat(engine.metrics().steps().stream()
                            .mapToLong(Metrics.Step::slots)
                            .sum())
                    .isBetween(1L, 10L);
        }
    }
}
