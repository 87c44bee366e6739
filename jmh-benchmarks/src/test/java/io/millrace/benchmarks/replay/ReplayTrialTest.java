package io.millrace.benchmarks.replay;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTrialTest {
    @Test
    void replaysOnOneWorkerAndTwoGiveTheLiveChecksum(@TempDir Path directory) {
        Outcome live = LiveTrial.run(directory, 1_800_000);

        assertThat(live.checksum()).isNotZero();
        for (int workers = 1; workers <= 2; workers++) {
            Outcome replayed = ReplayTrial.run(directory, workers, Duration.ofNanos(1));
            assertThat(replayed.checksum()).isEqualTo(live.checksum());
            assertThat(replayed.rowsPerSecond()).isPositive().isFinite();
            assertThat(Outcome.parse(replayed.toLines())).isEqualTo(replayed);
        }
    }
}
