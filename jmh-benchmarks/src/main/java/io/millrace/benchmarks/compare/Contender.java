package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.rig.TrialJvm;
import java.time.Duration;
import java.util.Locale;

/** The table's columns, in order. */
enum Contender {
    MILLRACE("Millrace", 2, TrialJvm.MILLRACE_FLAGS),
    // A throughput collector, and a young generation in which most of a window's state dies.
    FLINK("Flink", 2, "-XX:+UseParallelGC -Xms4g -Xmx4g -Xmn3g"),
    // The same, and the access to the JDK that Hazelcast asks for.
    JET(
            "Jet",
            2,
            "-XX:+UseParallelGC -Xms4g -Xmx4g -Xmn3g --add-modules=java.se"
                    + " --add-exports=java.base/jdk.internal.ref=ALL-UNNAMED"
                    + " --add-opens=java.base/java.lang=ALL-UNNAMED"
                    + " --add-opens=java.base/sun.nio.ch=ALL-UNNAMED"
                    + " --add-opens=java.management/sun.management=ALL-UNNAMED"
                    + " --add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED");

    private final String title;
    private final int warmUpFactor;
    private final String jvmFlags;

    Contender(String title, int warmUpFactor, String jvmFlags) {
        this.title = title;
        this.warmUpFactor = warmUpFactor;
        this.jvmFlags = jvmFlags;
    }

    String title() {
        return title;
    }

    String jsonName() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The peers have far more code to compile, so they get longer. */
    Duration warmUp(Effort effort) {
        return effort.warmUp().multipliedBy(warmUpFactor);
    }

    TrialJvm jvm() {
        return TrialJvm.with(jvmFlags);
    }
}
