package io.millrace.benchmarks.latency;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ContenderTest {
    @ParameterizedTest
    @EnumSource(names = {"FLOOR", "MILLRACE_0", "MILLRACE_1_CHECKPOINTS", "BLOCKING_QUEUE", "MILLRACE_DEFAULT"})
    void everyRowGivesItsRunningTotals(Contender contender, @TempDir Path directory) throws Exception {
        Arrivals arrivals = new Arrivals(System::nanoTime);
        List<Lap> laps = List.of(new Lap(100_000, 1_000), new Lap(100_000, 2_000));
        contender.job().run(new Pacer(laps, arrivals, System::nanoTime), arrivals, directory);
        assertThat(arrivals.checked(3_000).getTotalCount()).isEqualTo(2_000);
    }
}
