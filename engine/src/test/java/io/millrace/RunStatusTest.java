package io.millrace;

import static io.millrace.Ticks.fill;
import static io.millrace.Ticks.sums;
import static io.millrace.Ticks.tumbling;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.millrace.Metrics.Phase;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Diagnostic.Kind;
import io.millrace.diagnostic.HealthCheck;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.diagnostic.SettingNames;
import io.millrace.extension.Reject;
import io.millrace.extension.Sink;
import io.millrace.row.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What metrics tell an operator of a run: its phase, where it resumed, what holds it up, and which rows it left out. */
@Timeout(60)
class RunStatusTest {
    private static final long SECOND = 1_000_000_000;

    private final Pipeline pipeline = Pipeline.create();
    private final Source source = Ticks.source(pipeline, "p", 0);
    private final AtomicLong clock = new AtomicLong(1000 * SECOND);

    @TempDir
    Path dir;

    private EngineBuilder builder(int workers) {
        return Engines.plain(pipeline, workers).clock(clock::get);
    }

    private void sumInto(Sink<Row> sink) {
        sums(source, tumbling(10)).to("out", sink);
    }

    @Test
    void aRunThatIsClosedHasStoppedAndOneThatIsFinishedHasFinishedWithItsFinalFigures() {
        sumInto(row -> {});
        Engine closed = builder(1).start();
        Engine finished = builder(1).start();
        fill(finished.writer(source), 1, "a", 1).publish();
        assertThat(finished.metrics().phase()).isEqualTo(Phase.RUNNING);
        assertThat(finished.explain()).isEqualTo(pipeline.explain());
        closed.close();
        finished.finish();
        assertThat(closed.metrics().phase()).isEqualTo(Phase.STOPPED);
        assertThat(closed.metrics().diagnostics()).isEmpty();
        assertThat(finished.metrics().phase()).isEqualTo(Phase.FINISHED);
        assertThat(finished.metrics().failure()).isEmpty();
        assertThat(finished.metrics().stats().results("out")).isEqualTo(1);
    }

    @Test
    void aFailureShowsInMetricsAndStillReachesWhoeverCloses() throws InterruptedException {
        Semaphore published = new Semaphore(0);
        source.to("out", row -> {
            published.acquireUninterruptibly();
            throw new IOException("no room");
        });
        Engine engine = builder(1).start();
        fill(engine.writer(source), 1, "a", 1).publish();
        published.release();
        while (engine.metrics().phase() != Phase.FAILED) {
            Thread.sleep(1);
        }
        assertThat(engine.metrics().failure().orElseThrow()).hasMessageContainingAll("sink 'out'", "no room");
        assertThatThrownBy(engine::close).hasMessageContaining("no room");
        assertThat(engine.metrics().phase()).isEqualTo(Phase.FAILED);
        assertThat(engine.metrics().stats().rows()).isEqualTo(1);
    }

    @Test
    void aRestartTellsThatItRecoversAndThenFromWhenAndAfterHowManyRows() {
        sumInto(row -> {});
        try (Engine engine = builder(1).directory(dir).start()) {
            fill(engine.writer(source), 1, "a", 1).publish();
            fill(engine.writer(source), 2, "a", 1).publish();
            assertThat(engine.metrics().resumption()).isEmpty();
        }
        clock.addAndGet(SECOND);
        List<Phase> phases = new ArrayList<>();
        try (Engine engine = builder(1)
                .directory(dir)
                .metricsTo(metrics -> phases.add(metrics.get().phase()))
                .start()) {
            fill(engine.writer(source), 3, "a", 1).publish();
            engine.drain();
            Metrics.Resumption resumption = engine.metrics().resumption().orElseThrow();
            assertThat(resumption.checkpointTime()).contains(Instant.ofEpochSecond(1000));
            assertThat(resumption.rows()).isEqualTo(2);
            phases.add(engine.metrics().phase());
        }
        builder(1).metricsTo(metrics -> phases.add(metrics.get().phase())).replay(dir);
        assertThat(phases).containsExactly(Phase.RECOVERING, Phase.RUNNING, Phase.REPLAYING);
    }

    @Test
    void aQuietLaneIsNamedByItsLabelUntilItSendsAgain() {
        sumInto(row -> {});
        List<Diagnostic> warnings = new ArrayList<>();
        try (Engine engine = builder(0).diagnostics(warnings::add).start()) {
            RowWriter writer = engine.lane(source).label("the input trades.csv").writer();
            assertThat(engine.metrics().lanes())
                    .extracting(Metrics.Lane::label)
                    .containsExactly("the input trades.csv");
            assertThat(engine.metrics().diagnostics())
                    .extracting(Diagnostic::kind, Diagnostic::subject)
                    .containsExactly(tuple(Kind.AWAITING_INPUT, "p"));
            clock.addAndGet(45 * SECOND);
            engine.tick();
            assertThat(engine.metrics().diagnostics()).singleElement().satisfies(stall -> {
                assertThat(stall.kind()).isEqualTo(Kind.INPUT_STALLED);
                assertThat(stall.figures()).containsEntry("quietNanos", 45 * SECOND);
                assertThat(stall.message().spell(SettingNames.KEYS))
                        .startsWith("The input trades.csv has been quiet for 45s")
                        .endsWith("give idle: 5s or the like.");
            });
            fill(writer, 1, "a", 1).publish();
            assertThat(engine.metrics().diagnostics()).isEmpty();
        }
        assertThat(warnings)
                .extracting(Diagnostic::kind, Diagnostic::subject)
                .containsExactly(tuple(Kind.INPUT_STALLED, "p"));
    }

    @Test
    void aLaneThatSendsOnlyUnreadableRowsIsNamedUntilOneCanBeRead() {
        sumInto(row -> {});
        try (Engine engine = builder(0).start()) {
            RowWriter writer = engine.lane(source).label("the feed").writer();
            fill(writer, 1, "a", 1).publish();
            for (int second = 0; second <= 10; second += 2) {
                assertThat(engine.metrics().diagnostics()).isEmpty();
                writer.reject(new Reject("feed", second, "time", "no time", "?"));
                writer.flush();
                clock.addAndGet(2 * SECOND);
                engine.tick();
            }
            assertThat(engine.metrics().diagnostics())
                    .singleElement()
                    .satisfies(stall -> assertThat(stall.message().toString())
                            .startsWith("The feed has sent only unreadable rows for 10s"));
            fill(writer, 2, "a", 1).publish();
            assertThat(engine.metrics().diagnostics()).isEmpty();
        }
    }

    /** With no workers, the blocked call also holds the sequencer's lock. */
    @Test
    void aBlockedSinkIsNamedUntilItReturns() throws InterruptedException {
        Semaphore room = new Semaphore(0);
        source.to("quick", row -> {});
        source.to("stuck", row -> room.acquireUninterruptibly());
        try (Engine engine = builder(0).start()) {
            CompletableFuture<Void> writing = CompletableFuture.runAsync(
                    () -> fill(engine.writer(source), 1, "a", 1).publish());
            try {
                while (engine.metrics().diagnostics().stream()
                        .noneMatch(found -> found.kind() == Kind.OUTPUT_BLOCKED)) {
                    Thread.sleep(20);
                }
                assertThat(engine.metrics().diagnostics())
                        .extracting(Diagnostic::subject)
                        .containsExactly("stuck");
            } finally {
                room.release();
            }
            writing.join();
            assertThat(engine.metrics().diagnostics()).isEmpty();
        }
    }

    @Test
    void healthChecksOfConnectorsAndSinksShowWhileTheyReportTrouble() {
        AtomicReference<Optional<Diagnostic>> trouble = new AtomicReference<>(Optional.empty());
        class CheckedSink implements Sink<Row>, HealthCheck {
            @Override
            public void accept(Row row) {}

            @Override
            public Optional<Diagnostic> check() {
                return trouble.get();
            }
        }
        sumInto(new CheckedSink());
        Diagnostic outage = Diagnostic.of(Kind.OUTAGE, "kafka://host/ticks", Message.text("No answer."));
        try (Engine engine = builder(0).start()) {
            engine.addHealthCheck(trouble::get);
            fill(engine.writer(source), 1, "a", 1).publish();
            trouble.set(Optional.of(outage));
            assertThat(engine.metrics().diagnostics()).containsExactly(outage, outage);
            trouble.set(Optional.empty());
            assertThat(engine.metrics().diagnostics()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void aRowThatIsLateForTwoWindowsCountsOnceForItsSourceAlsoAfterARestart(int workers) {
        sumInto(row -> {});
        sums(source, tumbling(20)).to("longer", row -> {});
        try (Engine engine = builder(workers).directory(dir).start()) {
            RowWriter writer = engine.writer(source);
            fill(writer, 100, "a", 1).publish();
            fill(writer, 1, "slow", 1).publish();
            fill(writer, 2, "slower", 1).publish();
            writer.reject(new Reject("ticks.csv", 7, "value", "is no number", "3,a,x"));
            writer.flush();
            engine.drain();
            assertThat(engine.stats().late()).isEqualTo(4);
            assertThat(engine.metrics().setAside())
                    .filteredOn(rows -> rows.reason().equals("late"))
                    .singleElement()
                    .satisfies(late -> {
                        assertThat(late.sample()).hasSize(2).anyMatch(row -> row.contains("slower"));
                        assertThat(late.advice().settings()).containsExactly(Setting.OUT_OF_ORDER);
                    });
            assertThat(engine.metrics().setAside())
                    .flatMap(Metrics.SetAside::sample)
                    .contains("ticks.csv, line 7, column value: is no number: 3,a,x");
        }
        try (Engine engine = builder(2).directory(dir).start()) {
            assertThat(engine.metrics().setAside())
                    .extracting(Metrics.SetAside::source, Metrics.SetAside::reason, Metrics.SetAside::rows)
                    .containsExactlyInAnyOrder(tuple("p", "late", 2L), tuple("p", "unreadable", 1L));
        }
    }

    @Test
    void theLateRowsOfAJoinCountForTheSourceThatSentThem() {
        Source quotes = Ticks.source(pipeline, "q", 0);
        source.keyBy("key").join(quotes.keyBy("key"), Join.asOf()).to("out", row -> {});
        try (Engine engine = builder(0).start()) {
            fill(engine.writer(source), 100, "a", 1).publish();
            fill(engine.writer(quotes), 100, "a", 1).publish();
            fill(engine.writer(quotes), 1, "a", 1).publish();
            assertThat(engine.metrics().setAside())
                    .extracting(Metrics.SetAside::source, Metrics.SetAside::rows)
                    .containsExactly(tuple("q", 1L));
        }
    }

    @Test
    void theSampleMovesOnAfterEachReading() {
        sumInto(row -> {});
        try (Engine engine = builder(0).start()) {
            RowWriter writer = engine.writer(source);
            fill(writer, 100, "a", 1).publish();
            for (String key : List.of("earlier", "recent")) {
                for (int i = 0; i < 20; i++) {
                    fill(writer, 1, key, i).publish();
                }
                assertThat(engine.metrics().setAside().get(0).sample())
                        .hasSize(5)
                        .allMatch(row -> row.contains(key));
            }
        }
    }

    @Test
    void aCheckpointBeforeTheFirstEntryIsDatedWhenItWasWritten() throws IOException {
        sumInto(row -> {});
        try (Engine engine = builder(0).directory(dir).start()) {
            fill(engine.writer(source), 1, "a", 1).publish();
        }
        List<Checkpoint> checkpoints = Checkpoints.list(dir);
        Instant written = Instant.ofEpochMilli(
                Files.getLastModifiedTime(checkpoints.get(0).path()).toMillis());
        assertThat(checkpoints)
                .extracting(Checkpoint::sequence, Checkpoint::time)
                .containsExactly(tuple(0L, written), tuple(2L, Instant.ofEpochSecond(1000)));
    }
}
