package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class TwoProcessesTest {
    @TempDir
    Path dir;

    private Child start(String name) throws IOException {
        Path out = dir.resolve(name + ".csv");
        Child child = Child.start(
                Child.FLAGS + " -Dmillrace.cpuClaims=" + dir, dir.resolve(name), "bars - --every 1s --out", out);
        child.process().getOutputStream().write("time,symbol,price,size\n2025-01-06T09:30:00Z,A,1,1\n".getBytes(UTF_8));
        child.process().getOutputStream().flush();
        child.await(() -> out.toFile().length() > 0);
        return child;
    }

    /** The CPUs to which single threads are bound, as the kernel has them. */
    private static List<String> pinned(Child child) throws IOException {
        List<String> cpus = new ArrayList<>();
        try (Stream<Path> threads =
                Files.list(Path.of("/proc/" + child.process().pid() + "/task"))) {
            for (Path thread : threads.toList()) {
                Files.readAllLines(thread.resolve("status")).stream()
                        .filter(line -> line.matches("Cpus_allowed_list:\\s*\\d+"))
                        .forEach(cpus::add);
            }
        }
        return cpus;
    }

    @Test
    void theyNeverPinTheSameCpuAndAKillFreesOne() throws IOException {
        try (Child first = start("first");
                Child second = start("second")) {
            List<String> taken = pinned(first);
            assumeTrue(taken.size() == 1, "needs two CPUs, and no quota");
            assertThat(pinned(second)).doesNotContainAnyElementsOf(taken);

            first.kill();
            try (Child third = start("third")) {
                assertThat(pinned(third)).isEqualTo(taken);
            }
        }
    }
}
