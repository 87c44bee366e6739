package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kills processes that write Parquet, compressed text or daily files, and wants the bytes of an undisturbed run. */
class OutputKillTest {
    private static final int KILLS = Integer.getInteger("millrace.kills", 12) / 6;

    @TempDir
    static Path inputs;

    @TempDir
    Path dir;

    private final Random random = new Random(Long.getLong("millrace.killSeed", 1));

    @BeforeAll
    static void generateDays() {
        Outcome.of("generate --symbols 50 --rate 1 --rows 300000 --out", inputs.resolve("trades.csv"))
                .results();
    }

    private Object[] command(String into, String output, String options) {
        return new Object[] {
            "bars --every 10s --out-of-order 1s",
            inputs.resolve("trades.csv"),
            "--out",
            dir.resolve(into).resolve(output),
            "--dir",
            dir.resolve(into + "-run"),
            options
        };
    }

    @ParameterizedTest
    @ValueSource(strings = {"bars.parquet", "bars.csv.gz", "{date}.jsonl.zst", "{date}.parquet"})
    @Timeout(value = 2, unit = TimeUnit.HOURS)
    void filesEndAsInAnUndisturbedRun(String output) throws IOException {
        Path undisturbed = Files.createDirectory(dir.resolve("undisturbed"));
        Path disturbed = Files.createDirectory(dir.resolve("disturbed"));
        Outcome.of(command("undisturbed", output, "--workers 1")).results();
        long wholeBytes = bytesIn(undisturbed);

        int kills = 0;
        while (kills < KILLS) {
            String options =
                    "--workers " + random.nextInt(3) + " --checkpoint-every " + (kills % 2 == 0 ? "20ms" : "1h");
            try (Child child = Child.start(Child.FLAGS, dir.resolve("stderr"), command("disturbed", output, options))) {
                long target = wholeBytes * (kills + 1) / (KILLS + 2);
                child.await(() -> bytesIn(disturbed) > target
                        && (!child.err().contains("Resuming") || child.err().contains("Recovered")));
                LockSupport.parkNanos(1000L * random.nextInt(20_000));
                int exit = child.kill();
                assertThat(child.err()).doesNotContain("millrace:");
                if (exit == 0) {
                    break;
                }
                kills++;
            }
        }
        Outcome.of(command("disturbed", output, "--workers 2")).results();

        assertThat(kills).isPositive();
        assertThat(disturbed.toFile().list())
                .hasSize(output.startsWith("{") ? 5 : 1)
                .containsExactlyInAnyOrder(undisturbed.toFile().list());
        for (String name : undisturbed.toFile().list()) {
            assertThat(Files.mismatch(disturbed.resolve(name), undisturbed.resolve(name)))
                    .as(name)
                    .isEqualTo(-1);
        }
    }

    private static long bytesIn(Path folder) {
        return Stream.of(folder.toFile().listFiles()).mapToLong(File::length).sum();
    }
}
