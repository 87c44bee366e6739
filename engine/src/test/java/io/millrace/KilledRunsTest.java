package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.differential.EveryOperatorRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Directories that a release left in mid-run, with open state in every kind of operator, resume and replay to that
 * release's results. A fixture is never made again, and the digests here never change.
 */
@ExtendWith(NoLeaks.class)
class KilledRunsTest {
    private static final int CHECKPOINT_ROUNDS = 30;
    private static final int KILL_ROUNDS = 36;
    private static final int RESTART_ROUNDS = 48;

    /** What the release gave when it ran without interruption. */
    private static final String UNINTERRUPTED = "25932 87011a5697a10d1c";

    /** What it gave for a pruned journal, where a replay starts with no state: as killed, and once resumed to the end. */
    private static final String PRUNED_UNTIL_KILL = "2531 61382c8847d00e1e";

    private static final String PRUNED_UNTIL_END = "13630 9a0558b3e15a6b8d";

    /** The lines of the uninterrupted run, of which the last has the counts. */
    private static List<String> expected;

    private static int linesAtCheckpoint;
    private static int linesAtKill;

    @TempDir
    Path dir;

    record Fixture(int version, StateBackend backend, boolean pruned) {
        @Override
        public String toString() {
            return baseName(backend, pruned) + "-" + version + ".zip";
        }
    }

    private static String baseName(StateBackend backend, boolean pruned) {
        return "killed" + (pruned ? "-pruned" : "") + (backend == StateBackend.ROCKSDB ? "-rocksdb" : "") + "-run";
    }

    static Stream<Fixture> fixtures() {
        return Stream.of(StateBackend.MEMORY, StateBackend.ROCKSDB)
                .flatMap(backend -> Stream.of(new Fixture(1, backend, false), new Fixture(1, backend, true)));
    }

    static Stream<Arguments> fixturesAndWorkers() {
        return fixtures().flatMap(fixture -> Stream.of(0, 1, 3).map(workers -> Arguments.of(fixture, workers)));
    }

    /** Today's lines stand for the release's once their digests agree, and let a failure name the line that differs. */
    @BeforeAll
    static void runWithoutInterruption() {
        EveryOperatorRun run = new EveryOperatorRun(0);
        try (Engine engine = run.builder(0, 256, StateBackend.MEMORY).start()) {
            run.feedUntil(engine, CHECKPOINT_ROUNDS);
            linesAtCheckpoint = run.lines().size();
            run.feedUntil(engine, KILL_ROUNDS);
            linesAtKill = run.lines().size();
            finish(run, engine);
        }
        assertThat(run.digest())
                .as("the uninterrupted run, which reads no fixture")
                .isEqualTo(UNINTERRUPTED);
        expected = run.lines();
    }

    @ParameterizedTest
    @MethodSource("fixtures")
    void aFixtureIsSoundAndHasOpenStateAndAJournalTail(Fixture fixture) throws IOException {
        restore(fixture);

        JournalSummary journal = JournalSummary.of(dir);
        assertThat(journal.damage()).isEmpty();
        assertThat(journal.files().get(0).firstSequence() > 1).isEqualTo(fixture.pruned());
        assertThat(Checkpoints.verify(dir)).isEmpty();
        Checkpoint newest = Checkpoints.list(dir).get(1);
        assertThat(newest.state()).isEqualTo(fixture.backend());
        assertThat(newest.sequence())
                .isLessThan(journal.files().get(journal.files().size() - 1).lastSequence());
        assertThat(newest.parts())
                .filteredOn(part -> part.name().startsWith("operator"))
                .hasSizeGreaterThan(40)
                .filteredOn(part -> part.slots() == 0)
                .extracting(Checkpoint.Part::name)
                // A union has only watermarks, and a window's final results are ranked as soon as they are given.
                .containsExactlyInAnyOrder("operator 'union'", "operator 'ranked-rank'", "operator 'ranked-rank-2'");
    }

    @ParameterizedTest
    @MethodSource("fixtures")
    void aKilledRunReplaysUpToTheKill(Fixture fixture) throws IOException {
        restore(fixture);

        EveryOperatorRun whole = new EveryOperatorRun(0);
        whole.builder(2, 256, fixture.backend()).replay(dir);
        if (fixture.pruned()) {
            assertThat(whole.digest()).isEqualTo(PRUNED_UNTIL_KILL);
        } else {
            assertSameLines(whole.lines(), 0, linesAtKill);
        }

        EveryOperatorRun tail = new EveryOperatorRun(0);
        Instant afterCheckpoint = Instant.ofEpochSecond(0, EveryOperatorRun.nanosAfter(CHECKPOINT_ROUNDS) + 1);
        tail.builder(1, 256, fixture.backend()).replay(dir, ReplayRange.all().from(afterCheckpoint));
        assertSameLines(tail.lines(), linesAtCheckpoint, linesAtKill);
    }

    @ParameterizedTest
    @MethodSource("fixturesAndWorkers")
    void aKilledRunResumesAndThenReplaysToTheEnd(Fixture fixture, int workers) throws IOException {
        restore(fixture);

        assertResumes(fixture.backend(), workers);

        EveryOperatorRun replayed = new EveryOperatorRun(0);
        replayed.addStats(replayed.builder(workers, 256, StateBackend.MEMORY).replay(dir));
        if (fixture.pruned()) {
            assertThat(replayed.digest()).isEqualTo(PRUNED_UNTIL_END);
        } else {
            assertSameLines(replayed.lines(), 0, expected.size());
        }
    }

    /** The first stop comes before most state has changed, so its checkpoint may lean on the release's snapshots. */
    @ParameterizedTest
    @MethodSource("fixtures")
    void checkpointsTakenAfterResumingCanBeResumedToo(Fixture fixture) throws IOException {
        restore(fixture);

        EveryOperatorRun run = new EveryOperatorRun(KILL_ROUNDS);
        for (int rounds : List.of(KILL_ROUNDS, RESTART_ROUNDS)) {
            try (Engine engine =
                    run.builder(2, 7, fixture.backend()).directory(dir).start()) {
                run.feedUntil(engine, rounds);
            }
        }
        try (Engine engine = run.builder(1, 1, fixture.backend()).directory(dir).start()) {
            finish(run, engine);
        }

        assertSameLines(run.lines(), linesAtCheckpoint, expected.size());
    }

    /** Also leaves in {@code target} the fixtures to add when a format has a new version. */
    @ParameterizedTest
    @EnumSource
    void aRunKilledTodayResumesTheSame(StateBackend backend, @TempDir Path recorded) throws IOException {
        Path target = Path.of(System.getProperty("millrace.root"), "engine", "target");
        Path pruned = target.resolve(baseName(backend, true) + ".zip");
        EveryOperatorRun run = new EveryOperatorRun(0);
        try (Engine engine = run.builder(2, 16, backend)
                .directory(recorded)
                .journalFileBytes(8192)
                .start()) {
            for (int rounds : List.of(CHECKPOINT_ROUNDS - 1, CHECKPOINT_ROUNDS)) {
                run.feedUntil(engine, rounds);
                engine.checkpoint();
            }
            run.feedUntil(engine, KILL_ROUNDS);
            DirectoryImage.of(recorded).zip(target.resolve(baseName(backend, false) + ".zip"));
            assertThat(JournalCare.prune(recorded, 0).files()).isPositive();
            DirectoryImage.of(recorded).zip(pruned);
        }
        DirectoryImage.unzip(Files.newInputStream(pruned)).restore(dir);

        assertResumes(backend, 3);
    }

    /** Sinks are given again what followed the newest checkpoint, so falling back on an older one would show. */
    private void assertResumes(StateBackend backend, int workers) {
        EveryOperatorRun run = new EveryOperatorRun(KILL_ROUNDS);
        try (Engine engine = run.builder(workers, 1024, backend).directory(dir).start()) {
            assertThat(run.journaledRounds(engine)).isEqualTo(KILL_ROUNDS);
            finish(run, engine);
        }
        assertSameLines(run.lines(), linesAtCheckpoint, expected.size());
    }

    private static void finish(EveryOperatorRun run, Engine engine) {
        run.feedUntil(engine, EveryOperatorRun.ROUNDS);
        engine.finish();
        run.addStats(engine.stats());
    }

    /** Reports the first line that differs, since there are thousands. */
    private static void assertSameLines(List<String> actual, int from, int to) {
        for (int i = 0; i < Math.min(actual.size(), to - from); i++) {
            assertThat(actual.get(i))
                    .as("line %d of the uninterrupted run", from + i + 1)
                    .isEqualTo(expected.get(from + i));
        }
        assertThat(actual.size()).as("the number of lines").isEqualTo(to - from);
    }

    private void restore(Fixture fixture) throws IOException {
        DirectoryImage.unzip(getClass().getResourceAsStream(fixture.toString())).restore(dir);
    }
}
