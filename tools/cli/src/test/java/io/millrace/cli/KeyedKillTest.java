package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Checkpoints;
import io.millrace.StateBackend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Kills a program with joins, timers, a pattern and results that update, on both backends. */
class KeyedKillTest {
    private static final int KILLS = 3;

    @TempDir
    Path dir;

    @ParameterizedTest
    @EnumSource(StateBackend.class)
    void outputsEndAsInAnUndisturbedRunOnTheMemoryBackend(StateBackend state) throws IOException {
        Path undisturbed = Files.createDirectory(dir.resolve("undisturbed"));
        Path disturbed = Files.createDirectory(dir.resolve("disturbed"));
        Desk.main(undisturbed.toString(), "1", "MEMORY");
        long wholeBytes = Files.size(undisturbed.resolve("joined"));

        for (int kill = 1; kill <= KILLS; kill++) {
            long killAtBytes = wholeBytes * kill / (KILLS + 2);
            try (Child child =
                    Child.startProgram(Desk.class, Child.FLAGS, dir.resolve("stderr"), disturbed, kill, state)) {
                child.await(() -> disturbed.resolve("joined").toFile().length() > killAtBytes);
                assertThat(child.kill()).as(child.err()).isEqualTo(128 + 9);
            }
        }
        assertThat(Checkpoints.list(disturbed.resolve("run"))).isNotEmpty();
        Desk.main(disturbed.toString(), "0", state.name());

        for (String output : Desk.OUTPUTS) {
            assertThat(Files.readAllLines(undisturbed.resolve(output))).hasSizeGreaterThan(1000);
            assertThat(Files.mismatch(disturbed.resolve(output), undisturbed.resolve(output)))
                    .as(output)
                    .isEqualTo(-1);
        }
    }
}
