package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.rig.Feed;
import io.millrace.benchmarks.rig.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The JVM of one {@link Trial}. A job that fills its share of the journal's medium before its time is up is run again
 * on an empty directory, with a warm-up of its own, until enough has been timed.
 */
final class TrialMain {
    private TrialMain() {}

    /** Takes the arguments that {@link Trial} gives, and then the file to report to. */
    public static void main(String[] arguments) throws Exception {
        Workload workload = Workload.named(arguments[0]);
        Entrant entrant = workload.entrants().stream()
                .filter(each -> each.id().equals(arguments[1]))
                .findFirst()
                .orElseThrow();
        long maxRows = Long.parseLong(arguments[2]);
        long warmUpRows = workload.rowsToFillState(entrant) + Feed.MIN_WARM_UP_LAPS * workload.lapRows();
        Duration warmUp = Duration.parse(arguments[3]);
        Duration remaining = Duration.parse(arguments[4]);

        List<String> lines = new ArrayList<>();
        while (remaining.toNanos() > 0) {
            Feed feed = new Feed(workload.lapRows(), warmUpRows, maxRows, warmUp, remaining);
            Scratch scratch = new Scratch(Path.of(arguments[5]));
            Run run = Run.of(entrant.job(), feed, scratch.path());
            lines.add(run.toLine());
            remaining = remaining.minusNanos(run.timing().nanos());
            if (remaining.toNanos() > 0) {
                scratch.close();
            }
        }
        Files.write(Path.of(arguments[6]), lines);
        if (entrant.contender() == Contender.FLINK) {
            // Flink is still stopping its cluster and deleting its files. The parent clears up once this JVM is gone.
            Runtime.getRuntime().halt(0);
        }
        // An orderly exit lets a profiler write its recording.
        System.exit(0);
    }
}
