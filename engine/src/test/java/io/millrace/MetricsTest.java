package io.millrace;

import static io.millrace.Ticks.MILLI;
import static io.millrace.Ticks.fill;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.extension.Reject;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What metrics say of rows, keys and time, against scripts whose answers are known. */
@ExtendWith(NoLeaks.class)
class MetricsTest {
    private final Pipeline pipeline = Pipeline.create();
    private final AtomicLong clock = new AtomicLong();

    @TempDir
    Path dir;

    private EngineBuilder builder(int workers) {
        return Engine.builder(pipeline)
                .workers(workers)
                .cpus()
                .clock(clock::get)
                .tickEvery(Duration.ZERO)
                .warnings(message -> {});
    }

    /** Each step as its kind, rows in and out, late, partly late, rejected, and slots. */
    private static List<String> counts(Metrics metrics) {
        return metrics.steps().stream()
                .map(step -> step.kind() + " " + step.rowsIn() + ">" + step.rowsOut() + " " + step.late() + " "
                        + step.partlyLate() + " " + step.rejected() + " " + step.slots())
                .toList();
    }

    private static Metrics drained(Engine engine) {
        engine.drain();
        return engine.metrics();
    }

    @ParameterizedTest
    @CsvSource({"0,MEMORY", "1,MEMORY", "3,MEMORY", "3,ROCKSDB"})
    void everyStepCountsItsRowsAndGoesOnAfterARestart(int workers, StateBackend state) {
        // The source has the name of the window, and must not share its counts.
        Source source = pipeline.source("window", Ticks.SCHEMA, Ticks.time(0).maxAhead(Duration.ofSeconds(1)));
        Flow kept = source.filter(row -> row.get(Ticks.VALUE) > 0)
                .map(
                        Ticks.SCHEMA,
                        (in, out) -> out.copy(Ticks.KEY, in, Ticks.KEY).copy(Ticks.VALUE, in, Ticks.VALUE));
        WindowResults sums = Ticks.sums(kept, Ticks.tumbling(10));
        sums.sortedByKey().top(2, "value").to("best", row -> {});
        sums.late().to("late", row -> {});
        source.rejectsTo("rejects", reject -> {});
        List<String> expected = List.of(
                "source 10>9 1 0 1 0",
                "filter 9>8 0 0 0 0",
                "map 8>8 0 0 0 0",
                "window 8>3 2 0 0 2",
                "sort 3>3 0 0 0 0",
                "top 3>2 0 0 0 0",
                "sink 2>2 0 0 0 0",
                "side 2>2 0 0 0 0",
                "sink 2>2 0 0 0 0",
                "sink 1>1 0 0 0 0");
        try (Engine engine = builder(workers)
                .directory(dir)
                .state(state)
                .memoryBytes(64 << 20)
                .start()) {
            RowWriter writer = engine.writer(source);
            fill(writer, 1, "a", 1).append();
            fill(writer, 2, "b", 2).append();
            fill(writer, 3, "c", 3).append();
            fill(writer, 4, "a", 0).append();
            fill(writer, 5, "a", 4).append();
            fill(writer, 5_000, "a", 1).append();
            fill(writer, 11, "a", 1).append();
            fill(writer, 6, "b", 1).append();
            fill(writer, 7, "c", 1).append();
            fill(writer, 12, "d", 1).append();
            writer.reject(new Reject("feed", 11, "time", "unreadable", "x"));
            writer.flush();
            Metrics metrics = drained(engine);

            assertThat(counts(metrics)).isEqualTo(expected);
            assertThat(metrics.steps().stream().map(Metrics.Step::name))
                    .containsExactlyElementsOf(pipeline.explain().steps().stream()
                            .map(Explanation.Step::name)
                            .toList());
            assertThat(metrics.stats().late()).isEqualTo(3);
            assertThat(metrics.workers()).hasSize(Math.max(1, workers));
            assertThat(metrics.workers().stream()
                            .mapToLong(Metrics.Worker::rows)
                            .sum())
                    .isEqualTo(8);
            long ofSteps =
                    metrics.steps().stream().mapToLong(Metrics.Step::stateBytes).sum();
            assertThat(metrics.steps().get(3).stateBytes()).isGreaterThan(ofSteps / 10);
            assertThat(metrics.budgetBytes()).isEqualTo(64 << 20);
            assertThat(metrics.stateBytes()).isBetween(ofSteps, metrics.budgetBytes());
            assertThat(metrics.stateBytes() > ofSteps).isEqualTo(state == StateBackend.ROCKSDB);
        }
        try (Engine engine = builder(2).directory(dir).state(state).start()) {
            assertThat(counts(engine.metrics())).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void everyKindOfOperatorGivesAsManyRowsAsItsSinkTakes(int workers) {
        Source left = Ticks.source(pipeline, "left", 5);
        Source right = Ticks.source(pipeline, "right", 5);
        KeyedFlow keyed = left.keyBy("key");
        WindowResults early = keyed.window(Ticks.tumbling(50))
                .allowedLateness(Duration.ofMillis(20))
                .aggregate(Aggregates.sum("value").as("value"));
        List<Flow> flows = List.of(
                left.union(right),
                early,
                early.filter(row -> row.get(early.schema().int64("value")) % 2 == 0),
                early.top(2, "value"),
                Ticks.sums(left, Windows.sliding(Duration.ofMillis(30), Duration.ofMillis(10))),
                Ticks.sums(left, Windows.session(Duration.ofMillis(3))),
                keyed.window(Ticks.tumbling(2))
                        .fill()
                        .aggregate(Aggregates.count().as("rows")),
                keyed.deduplicate(Duration.ofMillis(20)),
                keyed.rolling(Rolling.lag("value", 1).as("before")),
                keyed.rolling(Rolling.overTime(
                        Duration.ofMillis(9), Aggregates.count().as("rows"))),
                keyed.join(right.keyBy("key"), Join.asOf()),
                keyed.match(RowPattern.begin("high", (row, earlier) -> row.get(Ticks.VALUE) > 3)
                        .within(Duration.ofMillis(9))
                        .select(Ticks.SCHEMA, (match, out) -> out.set(Ticks.VALUE, 1))),
                keyed.process(Processor.of(Ticks.SCHEMA, (row, context) -> {
                            context.emit(row);
                            context.emit("copies", row);
                        })
                        .side("copies", Ticks.SCHEMA)));
        for (int i = 0; i < flows.size(); i++) {
            flows.get(i).to("out" + i, row -> {});
        }
        try (Engine engine = builder(workers).start()) {
            List<RowWriter> writers = List.of(engine.writer(left), engine.writer(right));
            Random random = new Random(1);
            for (int i = 0; i < 2_000; i++) {
                long millis = (long) i - (i % 7 == 0 ? random.nextInt(40) : 0);
                fill(writers.get(random.nextInt(2)), millis, "k" + random.nextInt(5), random.nextInt(6))
                        .append();
            }
            engine.finish();
            Metrics metrics = engine.metrics();

            assertThat(metrics.steps().stream().filter(step -> step.kind().equals("sink")))
                    .hasSameSizeAs(flows)
                    .allSatisfy(sink -> assertThat(sink.rowsIn())
                            .as(sink.name())
                            .isPositive()
                            .isEqualTo(metrics.stats().results(sink.name())));
            assertThat(metrics.steps().stream()
                            .mapToLong(Metrics.Step::partlyLate)
                            .sum())
                    .isPositive()
                    .isEqualTo(metrics.stats().partlyLate());
            assertThat(metrics.stateBytes()).isZero();
        }
    }

    @Test
    void aHotKeyShowsInTheSharesOfTheWorkers() {
        Source source = Ticks.source(pipeline, "p", 0);
        // So long a window that nearly every row is taken ahead of its turn.
        Ticks.sums(source, Ticks.tumbling(1_000_000)).to("out", row -> {});
        try (Engine engine = builder(3).start()) {
            assertThat(engine.metrics().workers()).allMatch(worker -> worker.share() == 0);
            RowWriter writer = engine.writer(source);
            for (int i = 0; i < 10_000; i++) {
                fill(writer, i, i % 10 == 0 ? "k" + i % 1_000 : "hot", 1).append();
            }
            writer.flush();
            List<Metrics.Worker> workers = drained(engine).workers();

            assertThat(workers).map(Metrics.Worker::index).containsExactly(0, 1, 2);
            assertThat(workers.stream().mapToLong(Metrics.Worker::rows).sum()).isEqualTo(10_000);
            assertThat(workers).allMatch(worker -> worker.rows() > 0 && worker.share() == worker.rows() / 10_000.0);
            assertThat(workers).filteredOn(worker -> worker.share() > 0.9).hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void watermarksLagBehindTheClockUntilTheirLanesEnd(int workers) {
        Source source = pipeline.source("p", Ticks.SCHEMA, Ticks.time(5).idle(Duration.ofSeconds(10)));
        Ticks.sums(source, Ticks.tumbling(10)).to("out", row -> {});
        try (Engine engine = builder(workers).start()) {
            Lane fast = engine.lane(source, "fast");
            Lane slow = engine.lane(source, "slow");
            Lane silent = engine.lane(source, "silent");
            assertThat(drained(engine).steps())
                    .allMatch(step ->
                            step.watermark().isEmpty() && step.watermarkLag().isEmpty());

            clock.set(11_000 * MILLI);
            fill(fast.writer(), 11_105, "a", 1).publish();
            fill(slow.writer(), 10_005, "a", 1).publish();
            engine.tick();
            engine.drain();
            clock.set(11_050 * MILLI);
            Metrics metrics = engine.metrics();
            assertThat(metrics.steps()).allSatisfy(step -> {
                assertThat(step.watermark()).contains(Instant.ofEpochMilli(10_000));
                assertThat(step.watermarkLag()).contains(Duration.ofMillis(1_050));
            });
            assertThat(lanes(metrics)).containsExactly("p/fast -50", "p/slow 1050", "p/silent idle");

            clock.set(21_000 * MILLI);
            engine.tick();
            assertThat(drained(engine).lanes()).allMatch(Metrics.Lane::idle);
            fill(fast.writer(), 21_055, "a", 1).publish();
            slow.end();
            silent.end();
            assertThat(lanes(drained(engine))).containsExactly("p/fast -100", "p/slow ended", "p/silent ended");
            assertThat(engine.metrics().steps().get(1).watermark()).contains(Instant.ofEpochMilli(21_100));

            engine.finish();
            assertThat(engine.metrics().steps())
                    .allMatch(step -> step.watermarkLag().isEmpty());
            assertThat(lanes(metrics)).as("an earlier reading").contains("p/slow 1050");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void aUnionBeforeASinkHasTheLeastWatermarkOfItsInputs(int workers) {
        Source ahead = pipeline.source("ahead", Ticks.SCHEMA, Ticks.time(0));
        Source behind = pipeline.source("behind", Ticks.SCHEMA, Ticks.time(0));
        Ticks.sums(ahead, Ticks.tumbling(10))
                .union(Ticks.sums(behind, Ticks.tumbling(10)))
                .to("out", row -> {});
        try (Engine engine = builder(workers).start()) {
            fill(engine.writer(ahead), 50, "a", 1).publish();
            fill(engine.writer(behind), 30, "a", 1).publish();

            assertThat(drained(engine).steps())
                    .filteredOn(step -> List.of("union", "sink").contains(step.kind()))
                    .map(step -> step.watermark().orElse(null))
                    .containsExactly(Instant.ofEpochMilli(30), Instant.ofEpochMilli(30));
        }
    }

    private static List<String> lanes(Metrics metrics) {
        return metrics.lanes().stream()
                .map(lane -> lane.source() + "/" + lane.name() + (lane.idle() ? " idle" : "")
                        + (lane.ended() ? " ended" : "")
                        + lane.watermarkLag().map(lag -> " " + lag.toMillis()).orElse(""))
                .toList();
    }

    @Test
    void aReplayIsWatchedByTheJournalsClockAndHasNoLatency() {
        Source source = Ticks.source(pipeline, "p", 0);
        AtomicReference<Supplier<Metrics>> watched = new AtomicReference<>();
        List<Duration> lags = new ArrayList<>();
        source.to(
                "out", row -> watched.get().get().steps().get(0).watermarkLag().ifPresent(lags::add));
        try (Engine engine = builder(0).metricsTo(watched::set).directory(dir).start()) {
            clock.set(30 * MILLI);
            fill(engine.writer(source), 10, "a", 1).publish();
            fill(engine.writer(source), 20, "a", 1).publish();
        }
        clock.set(999 * MILLI);
        builder(0).metricsTo(watched::set).replay(dir);

        // A source has raised its watermark for a whole batch by the time that a sink sees the rows.
        assertThat(lags).extracting(Duration::toMillis).containsExactly(20L, 10L, 20L, 10L);
        Metrics metrics = watched.get().get();
        assertThat(counts(metrics)).containsExactly("source 2>2 0 0 0 0", "sink 2>2 0 0 0 0");
        assertThat(metrics.latency().count()).isZero();
        assertThat(metrics.latency().max()).isZero();
        assertThat(metrics.checkpoints()).isEmpty();
        assertThat(metrics.journalBytes()).isEmpty();
    }
}
