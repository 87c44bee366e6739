package io.millrace.benchmarks.rig;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrialJvmTest {
    @Test
    void touchesTheHeapBeforeTheTrialBegins(@TempDir Path directory) throws Exception {
        try (Scratch data = new Scratch(directory)) {
            List<String> report = TrialJvm.with("-Xms32m -Xmx32m")
                    .run("A trial", ReportOption.class, List.of("AlwaysPreTouch"), data);

            assertThat(report).containsExactly("true");
        }
    }

    /** Reports the value of one of its JVM's options. */
    static final class ReportOption {
        private ReportOption() {}

        public static void main(String[] arguments) throws IOException {
            HotSpotDiagnosticMXBean jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            Files.writeString(
                    Path.of(arguments[1]), jvm.getVMOption(arguments[0]).getValue());
        }
    }
}
