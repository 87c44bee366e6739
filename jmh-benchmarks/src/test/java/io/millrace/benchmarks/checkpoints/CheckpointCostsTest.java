package io.millrace.benchmarks.checkpoints;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckpointCostsTest {
    @Test
    void changingOneKeyInAHundredWritesUnderATenthOfAFullCheckpoint(@TempDir Path directory) throws IOException {
        Costs costs = CheckpointCosts.measure(20_000, directory);

        long fullBytes = costs.full().writtenBytes();
        assertThat(costs.incremental())
                .isNotEmpty()
                .allSatisfy(
                        checkpoint -> assertThat(checkpoint.writtenBytes()).isBetween(fullBytes / 200, fullBytes / 10));
        assertThat(costs.table()).contains("Incremental / full", "Restore / read");
    }

    @Test
    void pausesAreMeasuredWhileRowsComeAndAllStateIsWritten(@TempDir Path directory) throws IOException {
        List<CheckpointPauses.Round> rounds = new CheckpointPauses().measure(20_000, 1, 2, directory);

        assertThat(rounds).hasSize(2).allSatisfy(round -> {
            assertThat(round.checkpoint().writtenBytes()).isGreaterThan(20_000 * 100);
            assertThat(round.gapNanos()).isPositive();
        });
    }
}
