package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.rig.TrialJvm;
import java.util.Locale;

/** The table's columns, in order. */
enum Contender {
    MILLRACE("Millrace", TrialJvm.MILLRACE_FLAGS),
    // A throughput collector, and a young generation in which most of a window's state dies.
    FLINK("Flink", "-XX:+UseParallelGC -Xms4g -Xmx4g -Xmn3g"),
    // The same, and the access to the JDK that Hazelcast asks for.
    JET(
            "Jet",
            "-XX:+UseParallelGC -Xms4g -Xmx4g -Xmn3g --add-modules=java.se"
                    + " --add-exports=java.base/jdk.internal.ref=ALL-UNNAMED"
                    + " --add-opens=java.base/java.lang=ALL-UNNAMED"
                    + " --add-opens=java.base/sun.nio.ch=ALL-UNNAMED"
                    + " --add-opens=java.management/sun.management=ALL-UNNAMED"
                    + " --add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED");

    private final String title;
    private final String jvmFlags;

    Contender(String title, String jvmFlags) {
        this.title = title;
        this.jvmFlags = jvmFlags;
    }

    String title() {
        return title;
    }

    String jsonName() {
        return name().toLowerCase(Locale.ROOT);
    }

    TrialJvm jvm() {
        return TrialJvm.with(jvmFlags);
    }
}
