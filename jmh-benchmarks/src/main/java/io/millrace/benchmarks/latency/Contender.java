package io.millrace.benchmarks.latency;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** The table's rows, in order. */
enum Contender {
    FLOOR("floor", Family.FLOOR, false),
    MILLRACE_0("Millrace, 0 workers", Family.MILLRACE, false),
    MILLRACE_0_CHECKPOINTS("Millrace, 0 workers", Family.MILLRACE, true),
    MILLRACE_1("Millrace, 1 worker", Family.MILLRACE, false),
    MILLRACE_1_CHECKPOINTS("Millrace, 1 worker", Family.MILLRACE, true),
    FLINK("Flink", Family.FLINK, false),
    FLINK_CHECKPOINTS("Flink", Family.FLINK, true),
    FLINK_CHAINED("Flink, chained", Family.FLINK, false),
    BLOCKING_QUEUE("JDK blocking queue", Family.SLEEPING, false),
    MILLRACE_DEFAULT("Millrace, default settings", Family.SLEEPING, false);

    enum Family {
        FLOOR,
        MILLRACE,
        FLINK,
        /** Those whose consumer sleeps between rows, which are compared with each other. */
        SLEEPING
    }

    private final String setUp;
    private final Family family;
    private final boolean checkpoints;

    Contender(String setUp, Family family, boolean checkpoints) {
        this.setUp = setUp;
        this.family = family;
        this.checkpoints = checkpoints;
    }

    PacedJob job() {
        Duration interval = Duration.ofSeconds(checkpoints ? 1 : 0);
        return switch (this) {
            case FLOOR -> new Floor();
            case MILLRACE_0, MILLRACE_0_CHECKPOINTS -> PacedMillrace.spinning(0, interval);
            case MILLRACE_1, MILLRACE_1_CHECKPOINTS -> PacedMillrace.spinning(1, interval);
            case FLINK, FLINK_CHECKPOINTS -> new PacedFlink(false, interval);
            case FLINK_CHAINED -> new PacedFlink(true, interval);
            case BLOCKING_QUEUE -> new QueueHandOver();
            case MILLRACE_DEFAULT -> new PacedMillrace(builder -> builder);
        };
    }

    String title() {
        return checkpoints ? setUp + ", checkpoints" : setUp;
    }

    /** Its name on the command line and in the names of files. */
    String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    Family family() {
        return family;
    }

    boolean checkpoints() {
        return checkpoints;
    }

    /** Flink has far more code to compile, so it gets longer. */
    int warmUpSeconds(int asked) {
        return family == Family.FLINK ? 2 * asked : asked;
    }

    List<String> jvmFlags() {
        return family == Family.FLINK
                ? List.of("-XX:+UseParallelGC", "-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch")
                : List.of("-XX:+UseSerialGC", "-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch");
    }
}
