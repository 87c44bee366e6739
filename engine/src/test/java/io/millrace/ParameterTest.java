package io.millrace;

import static io.millrace.Ticks.VALUE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.parameter.RequestSender;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(NoLeaks.class)
class ParameterTest {
    @TempDir
    Path dir;

    /** Gives the value of the parameter {@code p} at each row, if it has one. */
    private static final class Job {
        final Pipeline pipeline = Pipeline.create();
        final Source source = Ticks.source(pipeline, "in", 0);
        final List<String> seen = new ArrayList<>();
        final List<String> said = new ArrayList<>();

        Job() {
            source.to("out", row -> {});
        }

        Job(long defaultValue) {
            Parameter.OfInt64 p = pipeline.parameters().int64("p", defaultValue);
            source.to("out", row -> seen.add(Long.toString(p.get())));
        }

        EngineBuilder in(Path run) {
            return Engines.plain(pipeline, 0)
                    .directory(run)
                    .diagnostics(each -> said.add(each.kind() + ": " + each.message()));
        }

        void row(Engine engine) {
            Ticks.fill(engine.writer(source), 1, "k", 1).publish();
        }

        /** Starts, takes a step and then a row, and stops. */
        Job run(Path run, Consumer<Engine> step) {
            try (Engine engine = in(run).start()) {
                step.accept(engine);
                row(engine);
            }
            return this;
        }

        List<String> replay(Path... runs) {
            Engines.plain(pipeline, 0).replay(List.of(runs), ReplayRange.all());
            return seen;
        }
    }

    @Test
    void anEditedDefaultMovesOnlyAParameterThatIsAtItsOldDefault() {
        new Job(1).run(dir, engine -> {});
        Job edited = new Job(2).run(dir, engine -> {});
        assertThat(edited.seen).containsExactly("2");
        assertThat(edited.said)
                .containsExactly("NOTE: The parameter 'p' was 1, and has its new default, 2, from now on.");

        assertThat(new Job(2).run(dir, engine -> engine.set("p", 5)).said).isEmpty();
        Job overridden = new Job(3).run(dir, engine -> {});
        assertThat(overridden.seen).containsExactly("5");
        assertThat(overridden.said).singleElement().asString().contains("DOUBTFUL_SETTING", "was set to 5");
        assertThat(new Job(3).run(dir, engine -> {}).said).isEmpty();

        assertThat(new Job(99).replay(dir)).containsExactly("1", "2", "5", "5", "5");
        assertThat(RunParameters.list(dir)).containsExactly(new ParameterValue("p", ColumnType.INT64, "5", "3"));
    }

    @Test
    void anAddedParameterHasItsFirstValueFromTheBeginningAndADroppedOneKeepsItsLast() {
        new Job().run(dir, engine -> {});
        assertThat(new Job(7).replay(dir)).containsExactly("7");

        new Job(4).run(dir, engine -> engine.set("p", 6));
        new Job().run(dir, engine -> {});
        assertThat(RunParameters.list(dir)).isEmpty();
        assertThat(new Job(4).run(dir, engine -> {}).seen).containsExactly("6");
        assertThat(new Job(7).replay(dir)).containsExactly("4", "6", "6", "6");
    }

    @Test
    void aSavepointCarriesTheValuesAndEachJournalOfAReplayHasItsOwn() {
        Path first = dir.resolve("first");
        new Job(1).run(first, engine -> {
            engine.set("p", 2);
            engine.savepoint("noon");
            engine.set("p", 3);
        });
        Job next = new Job(1);
        try (Engine engine = next.in(dir.resolve("next"))
                .savepoint(first.resolve("savepoints/noon"))
                .start()) {
            next.row(engine);
        }
        assertThat(next.seen).containsExactly("2");
        assertThat(new Job(9).replay(first, dir.resolve("next"))).containsExactly("3", "2");
    }

    @Test
    void aStandbyTakesOverWithTheValuesAndThenTakesRequests() {
        Job spare = new Job(1);
        Job active = new Job(1);
        Engine engine = active.in(dir).start();
        try (Standby standby = spare.in(dir).standBy()) {
            try (engine) {
                RunParameters.set(dir, Map.of("p", "2"));
            }
            try (Engine taken = standby.takeOver()) {
                spare.row(taken);
                RunParameters.set(dir, Map.of("p", "3"));
                spare.row(taken);
            }
        }
        assertThat(spare.seen).containsExactly("2", "3");
    }

    @Test
    void aTypeMayChangeToOneThatHoldsTheValues() {
        new Job(1).run(dir, engine -> engine.set("p", 300));
        Job narrow = new Job();
        narrow.pipeline.parameters().decimal("p", 3, 1, BigDecimal.ONE);
        assertThatThrownBy(narrow.in(dir)::start)
                .hasMessageContaining("'p' is int64 in the journal, with the value '300'");

        Job wide = new Job();
        Parameter.OfDecimal p = wide.pipeline.parameters().decimal("p", 9, 2, BigDecimal.ONE);
        wide.run(dir, engine -> assertThat(engine.get(p)).isEqualTo("300.00"));
        assertThat(wide.said).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int64          | 1e3                       | 1000                 | 1.5
            int64          | -9223372036854775808      | -9223372036854775808 | 9223372036854775808
            float64        | 0.25                      | 0.25                 | 1e999
            float64        | 2                         | 2.0                  | NaN
            bool           | TRUE                      | true                 | yes
            decimal(4,2)   | 12.500                    | 12.5                 | 0.125
            decimal(2,2)   | 0                         | 0                    | 1e999999999
            timestamp      | 2026-01-05 15:00:00+05:30 | 2026-01-05T09:30:00Z | 2026-01-05T09:30:00
            timestamp      | 2026-01-05T09:30Z         | 2026-01-05T09:30:00Z | 3000-01-01T00:00:00Z
            text(4)        | éé                        | éé                   | ééa
            """)
    void aValueIsTakenExactlyOrRefusedWithThoseBesideIt(String type, String good, String shown, String bad) {
        Job job = new Job(1);
        job.pipeline.parameters().declare("x", ColumnType.parse(type), good);
        try (Engine engine = Engines.plain(job.pipeline, 0).start()) {
            assertThatThrownBy(() -> engine.set(Map.of("p", 2, "X", bad)))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("'x' is " + type + ", and cannot take '" + bad + "'");
            assertThat(engine.metrics().parameters())
                    .extracting(ParameterValue::value)
                    .containsExactly("1", shown);
        }
    }

    @Test
    void misuseIsRefused() {
        Job job = new Job(1);
        Parameter.OfBool on = job.pipeline.parameters().bool("on", true);
        assertThatThrownBy(() -> job.pipeline.parameters().bool("ON", true))
                .hasMessageContaining("already a parameter");
        assertThatThrownBy(() -> job.pipeline.parameters().bool("a-b", true))
                .hasMessageContaining("cannot name a parameter");
        try (Engine engine = job.in(dir).start()) {
            job.row(engine);
            assertThatThrownBy(on::get).hasMessageContaining("ask Engine.get");
            assertThatThrownBy(() -> engine.set("q", 1))
                    .hasMessage("There is no parameter 'q'. The parameters are on, p.");
            assertThatThrownBy(() -> engine.set(Pipeline.create().parameters().int64("p", 1), 2L))
                    .hasMessageContaining("not of the pipeline");
            engine.beginProvisionalEnd();
            assertThatThrownBy(() -> engine.set(on, false)).hasMessageContaining("input has ended");
        }
        job.pipeline.parameters().pin("p", 2);
        assertThatThrownBy(job.in(dir)::start).hasMessageContaining("Only a replay can pin");
    }

    @Test
    void aStepThatMeetsACorrectedRowAgainCannotReadAParameter() {
        Pipeline pipeline = Pipeline.create();
        Parameter.OfInt64 least = pipeline.parameters().int64("least", 0);
        Source source = Ticks.source(pipeline, "in", 0);
        Flow corrected = source.keyBy("key").correct(Corrections.byId("value").within(Duration.ofSeconds(1)));
        Lines.of("out", Ticks.sums(corrected.filter(row -> row.get(VALUE) >= least.get()), Ticks.tumbling(10)));
        try (Engine engine = Engines.plain(pipeline, 0).start()) {
            assertThatThrownBy(Ticks.fill(engine.writer(source), 1, "k", 1)::publish)
                    .hasMessageContaining("'least' cannot be read here");
        }
    }

    @Test
    void readingAllocatesNothing() {
        Allocations run = new Allocations(20_000);
        Parameters parameters = run.pipeline.parameters();
        Parameter.OfInt64 least = parameters.int64("least", 1);
        Parameter.OfDecimal wide = parameters.decimal("wide", 30, 2, new BigDecimal("-1e25"));
        Parameter.OfText key = parameters.text("key", 8, "a");
        Decimal number = new Decimal();
        Source source = Ticks.source(run.pipeline, "in", 5);
        Flow kept = source.filter(row -> row.get(VALUE) >= least.get()
                && wide.get(number).signum() < 0
                && !row.textEquals(Ticks.KEY, key.get()));
        run.assertNone(kept, List.of(source), row -> row % 3, 20_000);
    }

    @Test
    void requestsThatComeTogetherAreEachJournaledBeforeTheyReturn() {
        Job job = new Job(0);
        try (Engine engine = job.in(dir).start()) {
            List<CompletableFuture<Long>> requests = IntStream.range(0, 4)
                    .mapToObj(value -> CompletableFuture.supplyAsync(
                            () -> RunParameters.set(dir, Map.of("p", "" + value)), task -> new Thread(task).start()))
                    .toList();
            try (JournalReader journal = JournalReader.open(dir)) {
                for (int value = 0; value < requests.size(); value++) {
                    journal.seek(requests.get(value).join());
                    assertThat(journal.next()).isTrue();
                    assertThat(journal.parameters())
                            .extracting(ParameterValue::value)
                            .containsExactly("" + value);
                }
            }
            assertThatThrownBy(() -> RunParameters.set(dir, Map.of("p", "x")))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("cannot take 'x'");
            assertThat(engine.metrics().parameters()).isEqualTo(RunParameters.list(dir));
        }
        assertThat(dir.resolve("requests").toFile().list()).containsExactly("lock");
    }

    @Test
    void aRequestThatNoJobTakesIsNeverApplied() throws IOException {
        new Job(1).run(dir, engine -> {});
        Path requests = dir.resolve("requests");
        assertThatThrownBy(() -> RunParameters.set(dir, Map.of("p", "2")))
                .hasMessageContaining("No job is taking input");
        DirectoryLock suspendedJob = DirectoryLock.acquire(requests);
        try (suspendedJob) {
            assertThatThrownBy(() -> new RequestSender(dir).send(Map.of("p", "2"), Duration.ZERO))
                    .hasMessageContaining("has not answered, so nothing was changed");
        }
        assertThat(requests.toFile().list()).containsExactly("lock");

        Files.writeString(requests.resolve("0-of-a-killed-sender.request"), "p=2");
        Job next = new Job(1);
        next.pipeline.parameters().bool("later", false);
        assertThat(next.run(dir, engine -> RunParameters.set(dir, Map.of("later", "true"))).seen)
                .containsExactly("1");
    }
}
