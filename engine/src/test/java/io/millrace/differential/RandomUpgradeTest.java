package io.millrace.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import io.millrace.EarlierJobs;
import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.JournalSummary;
import io.millrace.StateBackend;
import io.millrace.UpgradePlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs a seeded job without some of its sinks, kills it well after a checkpoint, and upgrades it to the job without some others.
 * {@code -Dmillrace.upgrades=N} tries more seeds.
 */
class RandomUpgradeTest {
    @TempDir
    Path dir;

    /** One seed's job, with about a third of its sinks left out. */
    private record Job(JobDraft draft, List<RandomSource> sources, Transcript transcript) {
        static Job of(long seed, int leftOut) {
            Dice dice = new Dice(seed);
            Transcript transcript = new Transcript();
            JobDraft draft = new JobDraft(dice, InputShape.random(dice), transcript);
            List<RandomSource> sources = RandomJob.build(draft, transcript);
            EarlierJobs.removeSinks(
                    draft.pipeline(), sink -> new Dice(seed + sink.hashCode()).oneOf(0, 0, 0, 1, 2, 2) == leftOut);
            return new Job(draft, sources, transcript);
        }

        EngineBuilder builder(long settings, StateBackend backend, AtomicLong clock) {
            return RunSettings.forSeed(settings)
                    .builder(draft.pipeline(), clock)
                    .state(backend);
        }

        List<String> results(String sink) {
            return transcript.lines().stream()
                    .filter(line -> line.startsWith(sink + " "))
                    .toList();
        }
    }

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("millrace.upgrades", 6));
    }

    private static StateBackend backend(long seed) {
        return seed % 7 == 3 ? StateBackend.ROCKSDB : StateBackend.MEMORY;
    }

    /** Returns the checkpoint that is left as the newest. */
    private Checkpoint runOldJob(long seed) throws IOException {
        Job old = Job.of(seed, 0);
        InputShape shape = old.draft.shape();
        AtomicLong clock = new AtomicLong(shape.startNanos());
        List<Checkpoint> taken = new ArrayList<>();
        Path live = dir.resolve("run");
        try (Engine engine = EarlierJobs.in(
                        live, old.builder(seed, backend(seed), clock).batchRows(256))
                .journalFileBytes(Math.max(4096, 8L * shape.rows()))
                .start()) {
            new Feed(old.draft.dice(), shape, engine, clock, new Transcript()).run(old.sources, sent -> {
                if (taken.isEmpty() && sent > shape.rows() * 0.6) {
                    taken.add(engine.checkpoint());
                }
            });
        }
        for (Checkpoint later : Checkpoints.list(live)) {
            if (later.sequence() > taken.get(0).sequence()) {
                Files.delete(later.path());
            }
        }
        return taken.get(0);
    }

    private Job replayNewJob(long seed) {
        Job whole = Job.of(seed, 1);
        whole.builder(0, StateBackend.MEMORY, new AtomicLong()).replay(dir.resolve("run"));
        return whole;
    }

    private EngineBuilder upgradeTo(Job next, long seed) {
        return EarlierJobs.in(dir.resolve("run"), next.builder(seed / 4, backend(seed), new AtomicLong()))
                .upgrade();
    }

    private static List<UpgradePlan.Part> sinksOf(UpgradePlan plan) {
        return plan.parts().stream()
                .filter(part -> part.role().equals("sink") && part.action() != UpgradePlan.Action.DROPPED)
                .toList();
    }

    /** What a plain callback has yet to get. */
    private static List<String> owed(Job whole, UpgradePlan.Part sink, Checkpoint checkpoint) {
        return whole.results(sink.name()).stream()
                .skip(checkpoint.results().getOrDefault(sink.name(), 0L))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everySinkGetsTheResultsOfTheNewJobRunFromTheStart(long seed) throws IOException {
        Checkpoint checkpoint = runOldJob(seed);
        Job whole = replayNewJob(seed);
        Job next = Job.of(seed, 1);
        UpgradePlan plan = upgradeTo(next, seed).explainUpgrade();

        upgradeTo(next, seed).start().close();

        assertThat(plan.parts()).noneMatch(part -> part.action() == UpgradePlan.Action.REBUILT);
        for (UpgradePlan.Part sink : sinksOf(plan)) {
            assertThat(next.results(sink.name()))
                    .as("%s of %s", sink, next.draft.description())
                    .isEqualTo(owed(whole, sink, checkpoint));
        }
        assertThat(upgradeTo(next, seed).explainUpgrade().changesNothing()).isTrue();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void overAPrunedJournalNoPartialResultIsGivenAndNoneAfterTheWithheldOnesIsMissing(long seed) throws IOException {
        Checkpoint checkpoint = runOldJob(seed);
        Job whole = replayNewJob(seed);
        List<? extends JournalSummary.File> files =
                JournalSummary.of(dir.resolve("run")).files();
        for (int i = 0;
                i + 1 < files.size() && files.get(i + 1).firstSequence() <= checkpoint.sequence() / 2 + 1;
                i++) {
            Files.delete(files.get(i).path());
        }
        Job next = Job.of(seed, 1);
        UpgradePlan plan = upgradeTo(next, seed).explainUpgrade();
        if (!plan.refusals().isEmpty()) {
            assertThatThrownBy(upgradeTo(next, seed)::start).hasMessageContaining("the journal has been pruned");
            assertThat(next.transcript.lines()).isEmpty();
            return;
        }

        upgradeTo(next, seed).start().close();

        for (UpgradePlan.Part sink : sinksOf(plan)) {
            List<String> given = next.results(sink.name());
            List<String> owed = owed(whole, sink, checkpoint);
            String what = sink + " of " + String.join("\n", next.draft.description());
            if (sink.action() == UpgradePlan.Action.KEPT) {
                assertThat(given).as(what).isEqualTo(owed);
            } else if (sink.withheldUntil().isPresent()) {
                long until = Duration.between(
                                Instant.EPOCH, sink.withheldUntil().get())
                        .toNanos();
                assertThat(given.stream().sorted().toList())
                        .as(what)
                        .isEqualTo(owed.stream()
                                .filter(line -> timeOf(line) > until)
                                .sorted()
                                .toList());
            } else {
                assertThat(new HashSet<>(owed).containsAll(given)).as(what).isTrue();
            }
        }
    }

    private static long timeOf(String line) {
        return Long.parseLong(line.split(" ", -1)[2].substring(1));
    }
}
