package io.millrace.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Engine;
import io.millrace.StateBackend;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the jobs that claim to suit early watermarks to the results of a batch. {@code -Dmillrace.seeds=N} tries more. */
class EarlyWatermarksTest {
    private static final int SEEDS = Integer.getInteger("millrace.seeds", 150);

    @TempDir
    Path directory;

    private static LongStream suitedSeeds(int seeds) {
        return LongStream.range(0, seeds).filter(seed -> new BatchScenario(seed).suitsEarlyWatermarks());
    }

    static LongStream manySeeds() {
        return suitedSeeds(SEEDS);
    }

    static LongStream fewSeeds() {
        return suitedSeeds(SEEDS / 8);
    }

    private static Map<String, List<String>> batchResults(long seed) {
        BatchScenario batch = new BatchScenario(seed);
        try (Engine engine =
                batch.builder(new RunSettings(0, 1024, StateBackend.MEMORY)).start()) {
            batch.write(engine, batch.rows(), new Dice(seed), 0);
            engine.finish();
            batch.noteStats(engine.stats());
        }
        return batch.linesBySink();
    }

    private static void assertIsTheBatch(BatchScenario early, long seed) {
        Map<String, List<String>> expected = batchResults(seed);
        Map<String, List<String>> actual = early.linesBySink();
        assertThat(actual.keySet()).as(early.description()).isEqualTo(expected.keySet());
        expected.forEach((sink, lines) -> {
            List<String> given = actual.get(sink);
            int line = Arrays.mismatch(lines.toArray(), given.toArray());
            assertThat(line < 0 ? List.of() : given.stream().skip(line).limit(1).toList())
                    .as("seed %d, line %d of %s%n%s%n", seed, line, sink, early.description())
                    .isEqualTo(
                            line < 0
                                    ? List.of()
                                    : lines.stream().skip(line).limit(1).toList());
        });
    }

    @ParameterizedTest
    @MethodSource("manySeeds")
    void everySinkGetsWhatABatchGivesIt(long seed) {
        BatchScenario early = new BatchScenario(seed);
        Dice dice = new Dice(~seed);
        try (Engine engine = early.builder(RunSettings.forSeed(seed)).start()) {
            early.write(engine, early.rows(), dice, dice.oneOf(1, 10, 100));
            engine.finish();
            early.noteStats(engine.stats());
        }
        assertIsTheBatch(early, seed);
    }

    @ParameterizedTest
    @MethodSource("fewSeeds")
    void soItDoesAcrossARestartAndInAReplay(long seed) {
        BatchScenario early = new BatchScenario(seed);
        Dice dice = new Dice(~seed);
        for (int until : new int[] {dice.between(0, early.rows() - 1), early.rows()}) {
            try (Engine engine = early.builder(RunSettings.forSeed(seed + until))
                    .directory(directory)
                    .start()) {
                // The second run may give no watermark at all.
                early.write(engine, until, dice, until < early.rows() ? 100 : dice.oneOf(0, 20));
                if (until == early.rows()) {
                    engine.finish();
                    early.noteStats(engine.stats());
                }
            }
        }
        assertIsTheBatch(early, seed);

        BatchScenario replayed = new BatchScenario(seed);
        replayed.noteStats(replayed.builder(RunSettings.forSeed(seed)).replay(directory));
        assertIsTheBatch(replayed, seed);
    }
}
