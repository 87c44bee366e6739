package io.millrace;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.diagnostic.Setting;
import io.millrace.error.JobChangedException;
import io.millrace.error.SinkException;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.internal.checkpoint.ManifestFormat;
import io.millrace.internal.state.snapshot.SnapshotFile;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(NoLeaks.class)
class UpgradeTest {
    private static final Schema GROWN = Schema.builder()
            .timestamp("time")
            .text("venue", 4)
            .text("key", 8)
            .decimal("fee", 30, 2)
            .int64("value")
            .bool("odd")
            .build();

    @TempDir
    Path dir;

    private final Map<String, Lines> sinks = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();
    private Schema schema = Ticks.SCHEMA;
    private StateBackend state = StateBackend.MEMORY;
    private Pipeline pipeline;
    private Source source;

    private EngineBuilder job(Consumer<Source> steps) {
        pipeline = Pipeline.create();
        source = pipeline.source("p", schema, Ticks.time(0));
        steps.accept(source);
        return Engines.plain(pipeline, 2).directory(dir).state(state).warnings(warnings::add);
    }

    private void to(String name, Flow flow) {
        flow.to(name, sinks.computeIfAbsent(name, absent -> new Lines()));
    }

    private List<String> lines(String sink) {
        return sinks.get(sink).lines;
    }

    private void bars(String sink, Flow flow) {
        to(sink, Ticks.sums(flow, Ticks.tumbling(10)));
    }

    /** Sends a row of the value 1 for each millisecond of a range. */
    private void run(EngineBuilder builder, int from, int to) {
        try (Engine engine = builder.start()) {
            RowWriter writer = engine.lane(source, "feed").writer();
            for (int millis = from; millis < to; millis++) {
                writer.set(schema.timestamp("time"), millis * Ticks.MILLI)
                        .set(schema.text("key"), "a")
                        .set(schema.int64("value"), 1L);
                if (schema.has("venue")) {
                    writer.set(schema.text("venue"), "X");
                }
                writer.append();
            }
            writer.flush();
        }
    }

    private static List<String> actions(UpgradePlan plan) {
        return plan.parts().stream()
                .map(part -> part.action() + " " + part.name())
                .toList();
    }

    private static Flow before(Source rows, long millis) {
        return rows.filter(row -> row.time() % (10 * Ticks.MILLI) < millis * Ticks.MILLI);
    }

    @Test
    void withoutLeaveTheRefusalNamesTheSettingAndADryRunSaysWhatWouldHappen() {
        run(
                job(p -> {
                    bars("bars", p);
                    to(
                            "total",
                            p.keyBy("key")
                                    .named("total")
                                    .window(Windows.global())
                                    .aggregate(Aggregates.count()));
                }),
                0,
                25);
        EngineBuilder next = job(p -> {
            bars("bars", p);
            to("long", Ticks.sums(p, Ticks.tumbling(20)));
        });

        assertThatThrownBy(next::start)
                .isInstanceOfSatisfying(
                        JobChangedException.class,
                        e -> assertThat(e.message().settings()).contains(Setting.UPGRADE));
        assertThat(actions(next.explainUpgrade()))
                .containsExactly(
                        "KEPT p",
                        "KEPT window",
                        "KEPT bars",
                        "NEW window-2",
                        "NEW long",
                        "DROPPED total",
                        "DROPPED total");
        assertThat(next.explainUpgrade().toString())
                .contains("new      operator 'window-2': the stored job does not have it\n");
        assertThat(lines("long")).isEmpty();
        run(next.upgrade(), 25, 41);
        assertThat(lines("bars")).containsExactly("0,10,a,10", "10,20,a,10", "20,30,a,10", "30,40,a,10");
        assertThat(lines("long")).containsExactly("0,20,a,20", "20,40,a,20");
        assertThat(dir.resolve("upgrade")).doesNotExist();
    }

    @ParameterizedTest
    @EnumSource(StateBackend.class)
    void anOperatorThatIsNotNamedKeepsItsStateAndItsCountsThoughItsGeneratedNameShifts(StateBackend backend) {
        state = backend;
        run(job(p -> bars("bars", before(p, 3))), 0, 15);
        // The second filter differs too, which shows that its window is not rebuilt.
        EngineBuilder next = job(p -> {
                    bars("early", before(p, 1));
                    bars("bars", before(p, 10));
                })
                .upgrade();

        assertThat(actions(next.explainUpgrade()))
                .containsExactly("KEPT p", "NEW window", "NEW early", "KEPT window-2", "KEPT bars");
        run(next, 15, 21);
        assertThat(lines("bars")).containsExactly("0,10,a,3", "10,20,a,8");
        assertThat(lines("early")).containsExactly("0,10,a,1", "10,20,a,1");
        try (Engine engine = next.start()) {
            assertThat(engine.stats().filtered()).isEqualTo(7 + 2 + 18);
        }
    }

    @Test
    void aNamedStepRebuildsWhatFollowsItOnceAndNeedsANewSink() {
        run(job(p -> bars("bars", before(p, 3))), 0, 15);

        assertThatThrownBy(job(p -> bars("bars", before(p, 5))).upgrade("filter")::start)
                .isInstanceOf(JobChangedException.class)
                .hasMessageContainingAll("The sink 'bars' would get other results", "named as changed", "a new name");
        assertThatThrownBy(job(p -> bars("bars", p)).upgrade("filter")::start).hasMessageContaining("no step 'filter'");
        run(job(p -> bars("bars-2", before(p, 5))).upgrade("filter"), 15, 18);
        assertThat(warnings).isEmpty();
        run(job(p -> bars("bars-2", before(p, 5))).upgrade("filter"), 18, 21);

        assertThat(lines("bars")).containsExactly("0,10,a,3");
        assertThat(lines("bars-2")).containsExactly("0,10,a,5", "10,20,a,5");
        assertThat(warnings).singleElement().asString().contains("not rebuilt");
    }

    @Test
    void fingerprintsAndAddedStepsCountInAnUpgradeAndNotInARestart() {
        run(job(p -> bars("bars", before(p, 3).fingerprint("3"))), 0, 15);
        List<Consumer<Source>> changes = List.of(
                p -> bars("bars", before(p, 4).fingerprint("4")),
                p -> bars("bars", p),
                p -> bars("bars", before(p, 3).fingerprint("3").select("key", "value")),
                p -> to(
                        "bars",
                        Ticks.sums(before(p, 3).fingerprint("3"), Ticks.tumbling(10))
                                .fingerprint("v2")));

        assertThat(job(p -> bars("bars", before(p, 3).fingerprint("3")))
                        .explainUpgrade()
                        .changesNothing())
                .isTrue();
        for (Consumer<Source> change : changes) {
            assertThat(actions(job(change).explainUpgrade()))
                    .containsExactly("KEPT p", "REBUILT window", "REBUILT bars");
            assertThatThrownBy(job(change).upgrade()::start).isInstanceOf(JobChangedException.class);
            job(change).start().close();
        }
    }

    @Test
    void aSinkMayKeepItsNameIfItWritesSomewhereNew() {
        BiFunction<String, Integer, EngineBuilder> writing = (where, millis) -> job(p -> {
                    Ticks.sums(p, Ticks.tumbling(millis))
                            .to("out", sinks.computeIfAbsent(where, absent -> new Lines()));
                    pipeline.destination("out", where);
                })
                .upgrade();
        run(writing.apply("a.csv", 10), 0, 25);

        assertThatThrownBy(writing.apply("a.csv", 20)::start).hasMessageContaining("a new output in place of a.csv");
        assertThatThrownBy(job(p -> {
                            bars("renamed", p);
                            pipeline.destination("renamed", "a.csv");
                        })
                        .upgrade()::start)
                .hasMessageContaining("a.csv has the results of another");
        run(writing.apply("b.csv", 20), 25, 41);
        assertThat(lines("a.csv")).hasSize(2);
        assertThat(lines("b.csv")).containsExactly("0,20,a,20", "20,40,a,20");
    }

    @Test
    void aCountingSinkGoesOnFromAFailedAttemptButNotFromOtherResultsAndSeesOneRecovery() {
        run(job(p -> bars("bars", p)), 0, 45);
        List<String> held = new ArrayList<>(List.of("another job's"));
        List<String> calls = new ArrayList<>();
        AtomicInteger failAt = new AtomicInteger(2);
        Sink<Row> counting = new Sink<>() {
            @Override
            public long open(SinkPosition checkpointed) {
                calls.add("open");
                return held.size();
            }

            @Override
            public void accept(Row row) throws IOException {
                if (held.size() == failAt.get()) {
                    throw new IOException("down");
                }
                held.add(Ticks.format(row));
            }

            @Override
            public void recovered() {
                calls.add("recovered");
            }

            @Override
            public void close() {
                calls.add("close");
            }
        };
        IntFunction<EngineBuilder> next =
                millis -> job(p -> Ticks.sums(p, Ticks.tumbling(millis)).to("new", counting))
                        .upgrade();

        assertThatThrownBy(next.apply(10)::start).hasMessageContaining("not from an earlier attempt");
        held.clear();
        assertThatThrownBy(next.apply(10)::start).isInstanceOf(SinkException.class);
        assertThatThrownBy(next.apply(5)::start).hasMessageContaining("it holds 2 results");
        run(job(p -> bars("bars", p)), 45, 48);
        failAt.set(-1);
        run(next.apply(10), 48, 51);

        assertThat(held).containsExactly("0,10,a,10", "10,20,a,10", "20,30,a,10", "30,40,a,10", "40,50,a,10");
        assertThat(calls)
                .containsExactly("open", "close", "open", "close", "open", "close", "open", "recovered", "close");
    }

    @Test
    void recoveryNeverFallsBackToTheOldJobsCheckpoint() throws IOException {
        BiFunction<String, Integer, EngineBuilder> writing = (where, millis) -> job(p -> {
            Ticks.sums(before(p, millis).fingerprint(where), Ticks.tumbling(10))
                    .to("out", sinks.computeIfAbsent(where, absent -> new Lines()));
            pipeline.destination("out", where);
        });
        run(writing.apply("a", 3), 0, 15);
        DirectoryImage old = DirectoryImage.of(dir);
        writing.apply("b", 5).upgrade().start().close();
        for (Path file : ManifestFormat.read(Checkpoints.list(dir).get(0).path()).files().stream()
                .map(SnapshotFile::path)
                .toList()) {
            Files.write(file, new byte[100]);
        }
        // As if the upgrade had been killed before it removed them.
        old.files().keySet().removeIf(name -> !name.startsWith("checkpoints"));
        old.restore(dir);

        run(writing.apply("b", 5), 15, 21);

        assertThat(lines("b")).containsExactly("0,10,a,5", "10,20,a,5");
        assertThat(Checkpoints.list(dir)).allMatch(checkpoint -> checkpoint.upgrades() == 1);
    }

    @ParameterizedTest
    @EnumSource(StateBackend.class)
    void aSourceGainsColumnsThatAreNullInOldRows(StateBackend backend) {
        state = backend;
        Consumer<Source> old = p -> {
            bars("bars", p);
            to(
                    "totals",
                    p.keyBy("key")
                            .rolling(Rolling.overAllRows(Aggregates.count()).as("n"))
                            .select("n"));
        };
        run(job(old), 0, 15);
        schema = GROWN;

        assertThatThrownBy(job(old)::start).isInstanceOf(JobChangedException.class);
        EngineBuilder next = job(old.andThen(p -> to("rows", p))).upgrade();
        assertThat(actions(next.explainUpgrade()))
                .containsExactly("KEPT p", "KEPT window", "KEPT bars", "REBUILT rolling", "KEPT totals", "NEW rows");
        run(next, 15, 21);

        assertThat(lines("bars")).containsExactly("0,10,a,10", "10,20,a,10");
        assertThat(lines("totals"))
                .isEqualTo(
                        IntStream.rangeClosed(1, 21).mapToObj(Integer::toString).toList());
        assertThat(lines("rows").subList(14, 16)).containsExactly("14,null,a,null,1,null", "15,X,a,null,1,null");
        assertThat(Lines.ofJournal(dir)).isEqualTo(lines("rows"));
        schema = Ticks.SCHEMA;
        assertThatThrownBy(job(old).upgrade()::start).hasMessageContaining("must keep all that it has");
    }

    @Test
    void aWiderColumnGoesWithOtherChanges() {
        run(job(p -> bars("bars", p)), 0, 15);
        schema = Schema.builder()
                .timestamp("time")
                .text("key", 80)
                .int64("value")
                .text("venue", 4)
                .build();

        run(
                job(p -> {
                            bars("bars", p);
                            to(
                                    "venues",
                                    p.keyBy("venue").window(Ticks.tumbling(20)).aggregate(Aggregates.count()));
                        })
                        .upgrade(),
                15,
                21);

        assertThat(lines("bars")).containsExactly("0,10,a,10", "10,20,a,10");
        assertThat(lines("venues")).containsExactly("0,20,null,15", "0,20,X,5");
    }

    @Test
    void aSourceMayBeAddedAndAnotherDropped() {
        run(job(p -> bars("bars", p)), 0, 15);
        Consumer<Source> both = p -> {
            bars("bars", p);
            source = Ticks.source(pipeline, "q", 0);
            bars("more", source);
        };
        run(job(both).upgrade(), 0, 15);
        pipeline = Pipeline.create();
        source = Ticks.source(pipeline, "q", 0);
        bars("more", source);
        run(Engines.plain(pipeline, 1).directory(dir).upgrade(), 15, 18);
        run(Engines.plain(pipeline, 1).directory(dir), 18, 21);

        assertThat(lines("more")).containsExactly("0,10,a,10", "10,20,a,10");
        assertThat(Lines.ofJournal(dir)).hasSize(15 + 21);
        assertThat(Checkpoints.list(dir).get(0).lanes()).hasSize(1);
    }

    @Test
    void aWindowAfterAKeptUnionKnowsThatOneInputHasEnded() {
        Function<Source, Flow> merged = p -> p.union(Ticks.source(pipeline, "q", 0));
        try (Engine engine = job(p -> to("all", merged.apply(p))).start()) {
            engine.lane(pipeline.sources().get(1)).end();
        }
        run(
                job(p -> {
                            Flow all = merged.apply(p);
                            to("all", all);
                            bars("bars", all);
                        })
                        .upgrade(),
                0,
                11);

        assertThat(lines("bars")).containsExactly("0,10,a,10");
    }

    /** Leaves the rows from 15 to 34 in the journal. */
    private Consumer<Source> runAndLose(boolean fromSavepoint) throws IOException {
        Consumer<Source> old = p -> to("totals", totals(p));
        run(job(old), 0, 15);
        if (fromSavepoint) {
            Path first = dir;
            try (Engine engine = job(old).start()) {
                engine.savepoint("noon");
            }
            dir = dir.resolve("next");
            run(job(old).savepoint(first.resolve("savepoints/noon")), 15, 35);
        } else {
            run(job(old), 15, 35);
            Files.delete(JournalSummary.of(dir).files().get(0).path());
        }
        return old;
    }

    private static Flow totals(Source rows) {
        return rows.keyBy("key").rolling(Rolling.overAllRows(Aggregates.count()).as("n"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withoutTheJournalsBeginningPartialResultsAreWithheldAlsoAfterARestart(boolean fromSavepoint)
            throws IOException {
        runAndLose(fromSavepoint);
        EngineBuilder next = job(p -> {
                    Flow totals = totals(p);
                    to("totals", totals);
                    to("peaks", totals.keyBy("key").window(Ticks.tumbling(10)).aggregate(Aggregates.max("n")));
                    bars("bars", p);
                    to("long", Ticks.sums(p, Ticks.tumbling(50)));
                    to(
                            "recent",
                            p.keyBy("key")
                                    .rolling(Rolling.overTime(ofMillis(5), Aggregates.count())
                                            .as("n"))
                                    .select("time", "n"));
                })
                .upgrade();

        assertThat(next.explainUpgrade().toString())
                .contains(
                        "sink 'bars': the stored job does not have it; results up to 1970-01-01T00:00:00.019999999Z are withheld");
        run(next, 35, 40);
        run(next, 40, 101);

        assertThat(lines("bars")).hasSize(8).startsWith("20,30,a,10");
        assertThat(lines("long")).containsExactly("50,100,a,50");
        assertThat(lines("peaks")).startsWith("40,50,a,50");
        assertThat(lines("recent"))
                .hasSize(80)
                .allMatch(line -> line.endsWith(lines("recent").get(79).substring(2)));
        assertThat(warnings).hasSize(4).allMatch(warning -> warning.contains("withheld"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void withoutTheJournalsBeginningWhatNeverForgetsIsRefused(boolean fromSavepoint) throws IOException {
        Consumer<Source> old = runAndLose(fromSavepoint);
        List<Function<Source, Flow>> endless = List.of(
                UpgradeTest::totals,
                p -> Ticks.sums(p, Windows.session(ofMillis(5))),
                p -> Ticks.sums(p, Windows.global()),
                p -> p.keyBy("key").join(p.keyBy("key"), Join.asOf()));

        for (Function<Source, Flow> step : endless) {
            assertThatThrownBy(job(old.andThen(p -> to("new", step.apply(p)))).upgrade()::start)
                    .isInstanceOfSatisfying(
                            JobChangedException.class,
                            e -> assertThat(e.differences()).hasSize(1))
                    .hasMessageContaining(fromSavepoint ? "begins at a savepoint" : "has been pruned");
        }
        assertThat(lines("new")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void whatAWarmUpCoveredIsMissingFromTheJournal(int days) {
        Consumer<Source> old = p -> to("totals", totals(p));
        Path root = dir;
        dir = root.resolve("0");
        run(job(old), 0, 15);
        for (int day = 1; day <= days; day++) {
            dir = root.resolve("" + day);
            run(job(old).warmUp(List.of(root.resolve("" + (day - 1)))), 15, day == days ? 35 : 15);
        }
        assertThatThrownBy(job(old.andThen(p -> to("new", totals(p)))).upgrade()::start)
                .hasMessageContainingAll("cannot be rebuilt", "a warm-up");
        run(job(old.andThen(p -> bars("bars", p))).upgrade(), 35, 41);
        assertThat(lines("bars")).containsExactly("20,30,a,10", "30,40,a,10");
        assertThat(lines("totals")).endsWith("40,a,1,41");
    }

    @Test
    void aWarmUpWarnsOfAnOriginThatOtherFiltersMade() {
        Path root = dir;
        Consumer<Source> old = p -> bars("bars", before(p, 3).fingerprint("3"));
        dir = root.resolve("0");
        run(job(old), 0, 15);
        dir = root.resolve("1");
        run(job(old).warmUp(List.of(root.resolve("0"))), 15, 17);
        dir = root.resolve("2");
        run(job(old).warmUp(List.of(root.resolve("1"))), 17, 18);
        assertThat(warnings).isEmpty();
        dir = root.resolve("3");
        run(job(p -> bars("bars", before(p, 5).fingerprint("5"))).warmUp(List.of(root.resolve("1"))), 17, 18);
        assertThat(warnings).singleElement().asString().contains("other filters");
    }

    @Test
    void aCountingSinkDoesNotGoOnFromAnAttemptWithAnotherDefault() {
        run(job(p -> bars("bars", p)), 0, 45);
        AtomicInteger held = new AtomicInteger();
        Sink<Row> failing = new Sink<>() {
            @Override
            public long open(SinkPosition checkpointed) {
                return held.get();
            }

            @Override
            public void accept(Row row) throws IOException {
                if (held.incrementAndGet() == 2) {
                    throw new IOException("down");
                }
            }
        };
        IntFunction<EngineBuilder> next = millis -> job(p -> {
                    Parameter.OfInt64 least = pipeline.parameters().int64("least", millis);
                    p.filter(row -> row.time() >= least.get() * Ticks.MILLI).to("new", failing);
                })
                .upgrade();
        assertThatThrownBy(next.apply(10)::start).isInstanceOf(SinkException.class);
        assertThatThrownBy(next.apply(20)::start).hasMessageContaining("it holds 2 results");
        next.apply(10).start().close();
        assertThat(held).hasValue(35);
    }

    @Test
    void aSavepointIsNotUpgraded() {
        try (Engine engine =
                job(p -> bars("bars", before(p, 3).fingerprint("3"))).start()) {
            engine.savepoint("noon");
        }

        assertThatThrownBy(job(p -> bars("bars", before(p, 4).fingerprint("4")))
                        .directory(dir.resolve("next"))
                        .savepoint(dir.resolve("savepoints/noon"))
                        .upgrade()::start)
                .hasMessageContainingAll(
                        "the code before the operator 'window' has changed", "Begin with the job as it was");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aCheckpointThatKnowsNoFiltersGoesByTheNamesOrByTheEarlierPipeline(int version) throws IOException {
        DirectoryImage.unzip(getClass().getResourceAsStream("every-operator-run-" + version + ".zip"))
                .restore(dir);
        new EveryOperatorJob().record(dir.resolve("today"));
        List<String> expected = new EveryOperatorJob().finish(dir.resolve("today"));
        EveryOperatorJob next = new EveryOperatorJob();
        to("rows", next.pipeline().sources().get(0).select("size"));
        EngineBuilder builder = next.builder().directory(dir).warnings(warnings::add);

        assertThat(builder.explainUpgrade().knowsUpstream()).isFalse();
        assertThat(builder.upgrade("filter").explainUpgrade().refusals()).isNotEmpty();
        assertThat(builder.upgradeFrom(new EveryOperatorJob().pipeline())
                        .explainUpgrade()
                        .knowsUpstream())
                .isTrue();
        assertThat(next.finish(builder.upgrade())).isEqualTo(expected);
        assertThat(lines("rows")).containsExactly("1", "2", "3");
        assertThat(warnings).anyMatch(warning -> warning.contains("too old to say"));
    }
}
