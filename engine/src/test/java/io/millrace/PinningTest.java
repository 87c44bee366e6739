package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.row.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
@ExtendWith(NoLeaks.class)
class PinningTest {
    private final Pipeline pipeline = Pipeline.create();
    private final Source source = Ticks.source(pipeline, "p", 0);
    private final Map<String, String> cpusByThread = new ConcurrentHashMap<>();

    /** What the kernel says of the calling thread. */
    private static String allowedCpus() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/thread-self/status"))) {
            return lines.filter(line -> line.startsWith("Cpus_allowed_list:"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst()
                    .orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int[] firstAndLastCpu() {
        String[] cpus = allowedCpus().split("[,-]", -1);
        assumeTrue(cpus.length > 1 && Runtime.getRuntime().availableProcessors() > 1, "needs two CPUs");
        return new int[] {Integer.parseInt(cpus[0]), Integer.parseInt(cpus[cpus.length - 1])};
    }

    private boolean note() {
        cpusByThread.put(Thread.currentThread().getName(), allowedCpus());
        return true;
    }

    private void run(EngineBuilder builder) {
        source.filter(row -> note()).to("out", row -> note());
        try (Engine engine = builder.start()) {
            Ticks.fill(engine.writer(source), 1, "a", 1).publish();
        }
    }

    @Test
    void eachThreadRunsOnTheCpuThatItWasGiven() {
        int[] cpus = firstAndLastCpu();
        String mine = allowedCpus();
        run(Engine.builder(pipeline).workers(2).cpus(cpus[1], cpus[0], cpus[1]));
        assertThat(cpusByThread)
                .isEqualTo(Map.of(
                        "millrace-worker-0",
                        "" + cpus[1],
                        "millrace-worker-1",
                        "" + cpus[0],
                        "millrace-collector",
                        "" + cpus[1]));
        assertThat(allowedCpus()).isEqualTo(mine);
    }

    @Test
    void theOnlyWorkerTakesASpareCpuUnlessTold(@TempDir Path claims) {
        int[] cpus = firstAndLastCpu();
        // Other engines may be running on this machine.
        System.setProperty("millrace.cpuClaims", claims.toString());
        try {
            run(Engine.builder(pipeline));
        } finally {
            System.clearProperty("millrace.cpuClaims");
        }
        assertThat(cpusByThread).isEqualTo(Map.of("millrace-worker-0", "" + cpus[1]));
    }

    @Test
    void aCpuThatDoesNotExistIsRefusedBeforeAnySinkOpens() {
        source.to("untouched", new Sink<>() {
            @Override
            public long open(SinkPosition checkpointed) {
                note();
                return 0;
            }

            @Override
            public void accept(Row row) {}
        });
        assertThatThrownBy(() -> run(Engine.builder(pipeline).cpus(1023))).hasMessageContaining("CPU 1023");
        assertThat(cpusByThread).isEmpty();
    }
}
