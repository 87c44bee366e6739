package io.millrace;

import static io.millrace.Ticks.VALUE;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Explanation.RunsOn;
import io.millrace.internal.batch.ColumnPicker;
import io.millrace.internal.runtime.WatchedDisk;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Where an operator runs after a step that keeps the key, and that its results stay right. */
class KeptKeyTest {
    private static final int BOUND = 15;

    private record Tick(long millis, String key, long value) {}

    /** Out of order, and never late. */
    private static List<Tick> ticks(int count) {
        Random random = new Random(count);
        List<Tick> ticks = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            ticks.add(new Tick(i + random.nextInt(BOUND), "k" + random.nextInt(9), 1 + random.nextInt(99)));
        }
        return ticks;
    }

    private static Flow copied(Flow flow) {
        Schema schema = flow.schema();
        return flow.map(schema, (row, out) -> schema.columns().forEach(column -> out.copy(column, row, column)));
    }

    /** As SQL projects. */
    private static Flow declared(Flow flow) {
        return flow.map(flow.schema(), new ColumnPicker(flow.schema().columns()));
    }

    private static Flow rolled(Flow flow) {
        return flow.keyBy("key").rolling(Rolling.lag("value", 1).as("before"));
    }

    private static Flow distinct(Flow flow) {
        return flow.keyBy("key").deduplicate(Duration.ofMillis(4));
    }

    private static RunsOn placeOfWindowAfter(UnaryOperator<Flow> steps, String key) {
        Pipeline pipeline = Pipeline.create();
        steps.apply(Ticks.source(pipeline, "p", 0))
                .keyBy(key)
                .window(Ticks.tumbling(10))
                .aggregate(Aggregates.count());
        List<Explanation.Step> plan = pipeline.explain().steps();
        return plan.get(plan.size() - 1).runsOn();
    }

    @Test
    void onlyAStepThatKeepsTheKeyKeepsTheWorkers() {
        assertThat(placeOfWindowAfter(rows -> rolled(rows).select("key"), "key"))
                .isEqualTo(RunsOn.KEY_OWNER);
        assertThat(placeOfWindowAfter(rows -> rolled(rows).rename("key", "id"), "id"))
                .isEqualTo(RunsOn.KEY_OWNER);
        assertThat(placeOfWindowAfter(rows -> declared(distinct(rows)), "key")).isEqualTo(RunsOn.KEY_OWNER);
        assertThat(placeOfWindowAfter(rows -> rolled(rows).select("value").rename("value", "key"), "key"))
                .isEqualTo(RunsOn.COLLECTOR);
        assertThat(placeOfWindowAfter(rows -> copied(distinct(rows)), "key")).isEqualTo(RunsOn.COLLECTOR);
        assertThat(placeOfWindowAfter(rows -> declared(rolled(rows)), "key"))
                .as("after a map whose ties the workers would break in another way")
                .isEqualTo(RunsOn.COLLECTOR);
    }

    @Test
    void windowsAfterAKeptKeyAreThoseOfAModel() {
        Harness harness = Harness.of(job -> {
            Flow rolled = rolled(job.source("p", BOUND));
            WindowResults sums = rolled.withColumn(
                            "twice", ColumnType.INT64, (row, value) -> value.set(2 * row.get(VALUE)))
                    .rename("key", "id")
                    .select("twice", "id")
                    .keyBy("id")
                    .window(Ticks.tumbling(20))
                    .aggregate(Aggregates.sum("twice"));
            job.collect("sorted", sums.sortedByKey());
            job.collect("kept", Ticks.sums(rolled.select("value", "key"), Ticks.tumbling(20)));
            job.collect("direct", Ticks.sums(rolled, Ticks.tumbling(20)));
        });
        Map<Long, Map<String, Long>> model = new TreeMap<>();
        for (Tick tick : ticks(120)) {
            harness.row("p", tick.millis, tick.key, tick.value);
            model.computeIfAbsent(tick.millis / 20 * 20, start -> new TreeMap<>())
                    .merge(tick.key, 2 * tick.value, Long::sum);
        }
        List<String> expected = new ArrayList<>();
        model.forEach((start, sums) ->
                sums.forEach((key, sum) -> expected.add(start + "," + (start + 20) + "," + key + "," + sum)));
        Harness.Result result = harness.run();
        assertThat(result.of("sorted")).isEqualTo(expected);
        assertThat(result.timed("kept")).isEqualTo(result.timed("direct"));
    }

    @Test
    void aMapThatDeclaresItsKeyGivesTheBytesOfOneThatDoesNot() {
        List<Window> windows = List.of(
                Ticks.tumbling(20),
                Windows.sliding(Duration.ofMillis(20), Duration.ofMillis(5)),
                Windows.session(Duration.ofMillis(6)));
        Harness harness = Harness.of(job -> {
            Flow distinct = distinct(job.source("p", BOUND - 5));
            for (int i = 0; i < windows.size(); i++) {
                job.collect("declared" + i, Ticks.sums(declared(distinct), windows.get(i)));
                job.collect("copied" + i, Ticks.sums(copied(distinct), windows.get(i)));
            }
        });
        ticks(100).forEach(tick -> harness.row("p", tick.millis, tick.key, tick.value));
        Harness.Result result = harness.run();
        for (int i = 0; i < windows.size(); i++) {
            assertThat(result.timed("declared" + i)).isNotEmpty().isEqualTo(result.timed("copied" + i));
        }
    }

    private static List<String> run(
            UnaryOperator<Flow> step, Path dir, StateBackend backend, int workers, List<Tick> ticks, boolean ends) {
        List<String> lines = new ArrayList<>();
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "p", BOUND);
        Ticks.sums(Ticks.sums(step.apply(rolled(source)), Ticks.tumbling(20)), Ticks.tumbling(60))
                .to("out", row -> lines.add(Ticks.format(row)));
        try (Engine engine = Engine.builder(pipeline)
                .directory(dir)
                .disk(WatchedDisk.UNFORCED)
                .diskReserveBytes(0)
                .state(backend)
                .workers(workers)
                .cpus()
                .start()) {
            RowWriter writer = engine.writer(source);
            ticks.forEach(tick ->
                    Ticks.fill(writer, tick.millis, tick.key, tick.value).publish());
            if (ends) {
                engine.finish();
            }
        }
        return lines;
    }

    @ParameterizedTest
    @EnumSource
    void operatorsWhoseStateWasMadeOnTheCollectorStayThere(StateBackend backend, @TempDir Path dir) {
        List<Tick> ticks = ticks(400);
        UnaryOperator<Flow> keeping = flow -> flow.select("key", "value");
        Path changed = dir.resolve("changed");
        List<String> lines = run(KeptKeyTest::copied, changed, backend, 2, ticks.subList(0, 130), false);
        lines.addAll(run(keeping, changed, backend, 3, ticks.subList(130, 270), false));
        lines.addAll(run(keeping, changed, backend, 0, ticks.subList(270, 400), true));
        assertThat(lines)
                .isEqualTo(run(KeptKeyTest::copied, dir.resolve("whole"), StateBackend.MEMORY, 0, ticks, true));
    }
}
