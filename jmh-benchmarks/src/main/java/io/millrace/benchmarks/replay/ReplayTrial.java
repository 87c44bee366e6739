package io.millrace.benchmarks.replay;

import io.millrace.benchmarks.millrace.MillraceReplay;
import io.millrace.benchmarks.rig.Timing;
import io.millrace.benchmarks.rig.TrialException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** The JVM that replays a journal again and again: first to warm up, and then until enough has been timed. */
final class ReplayTrial {
    /** With both cores busy, the JIT needs about four seconds. */
    private static final Duration PHASE = Duration.ofSeconds(5);

    private ReplayTrial() {}

    /** Takes the run's directory, the number of workers, and the file to report to. */
    public static void main(String[] arguments) throws IOException {
        Files.write(
                Path.of(arguments[2]),
                run(Path.of(arguments[0]), Integer.parseInt(arguments[1]), PHASE)
                        .toLines());
    }

    /** The warm-up and the timed part each last at least {@code phase}, and at least one replay. */
    static Outcome run(Path directory, int workers, Duration phase) {
        MillraceReplay first = MillraceReplay.of(directory, LiveTrial.WINDOW, workers);
        repeat(
                directory,
                workers,
                first.checksum(),
                phase.minusNanos(first.timing().nanos()));
        return new Outcome(
                first.checksum(),
                repeat(directory, workers, first.checksum(), phase).rowsPerSecond());
    }

    private static Timing repeat(Path directory, int workers, long checksum, Duration atLeast) {
        Timing total = Timing.NONE;
        while (total.nanos() < atLeast.toNanos()) {
            MillraceReplay replay = MillraceReplay.of(directory, LiveTrial.WINDOW, workers);
            if (replay.checksum() != checksum) {
                throw new TrialException("Two replays of one journal gave different bars.");
            }
            total = total.plus(replay.timing());
        }
        return total;
    }
}
