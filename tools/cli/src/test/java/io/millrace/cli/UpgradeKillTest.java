package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.diagnostic.Message;
import io.millrace.jobs.StoredRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Kills a job, and then its upgrade. {@code -Dmillrace.upgradeKills=N} runs more seeds. */
class UpgradeKillTest {
    private static final int ROWS = 30_000;

    @TempDir
    Path dir;

    static IntStream seeds() {
        return IntStream.rangeClosed(1, Integer.getInteger("millrace.upgradeKills", 1));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aKilledUpgradeLeavesTheOldJobOrTheNew(int seed) throws IOException {
        Random random = new Random(seed * 7919L);
        String input = Files.writeString(dir.resolve("trades.csv"), ChangingJob.trades(0, ROWS))
                .toString();
        Path live = dir.resolve("live");
        Path run = dir.resolve("run");
        ChangingJob old = ChangingJob.first(random);
        ChangingJob changed = Stream.generate(() -> old.next(random, 1))
                .filter(job -> !old.files().values().containsAll(job.files().values()))
                .findFirst()
                .orElseThrow();
        Outcome.of("run", changed.writeIn(dir.resolve("whole"), input)).results();

        long barBytes = 1000L + random.nextInt(10_000);
        kill(
                () -> live.resolve(old.files().get("bars")).toFile().length() > barBytes,
                0,
                old.writeIn(live, input),
                "--dir",
                run);
        List<Message> before = StoredRun.open(run).settings();
        Path next = run.resolve("job.1.properties");
        kill(() -> Files.exists(next), random.nextInt(600), changed.writeIn(live, input), "--upgrade --dir", run);

        // Whichever job the directory says it has must resume without an upgrade.
        boolean isOld = StoredRun.open(run).settings().equals(before);
        if (!isOld || seed % 2 == 1) {
            Outcome.of("run", changed.writeIn(live, input), isOld ? "--upgrade --dir" : "--dir", run)
                    .results();
            changed.assertOutputs(live, dir.resolve("whole"));
        } else {
            Outcome.of("run", old.writeIn(live, input), "--dir", run).results();
            Outcome.of("run", old.writeIn(dir.resolve("whole"), input)).results();
            old.assertOutputs(live, dir.resolve("whole"));
        }
    }

    private void kill(BooleanSupplier when, int laterMillis, Object... words) throws IOException {
        Object[] command = Stream.concat(Stream.of("run --checkpoint-every 50ms"), Stream.of(words))
                .toArray();
        try (Child child = Child.start(Child.FLAGS, dir.resolve("stderr"), command)) {
            child.await(when);
            LockSupport.parkNanos(laterMillis * 1_000_000L);
            // On a fast machine it may have finished.
            assertThat(child.kill()).as(child.err()).isIn(0, 128 + 9);
        }
    }
}
