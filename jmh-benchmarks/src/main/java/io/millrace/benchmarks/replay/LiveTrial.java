package io.millrace.benchmarks.replay;

import io.millrace.benchmarks.millrace.MillraceBars;
import io.millrace.benchmarks.millrace.MillraceJob;
import io.millrace.benchmarks.millrace.MillraceSettings;
import io.millrace.benchmarks.millrace.SymbolForm;
import io.millrace.benchmarks.rig.Feed;
import io.millrace.benchmarks.rig.Trades;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** The JVM that runs {@code tumbling} live, and keeps its whole journal. The first half of the rows are its warm-up. */
final class LiveTrial {
    static final Duration WINDOW = Duration.ofMinutes(1);

    private static final int KEYS = 1_000;
    private static final Duration NO_LIMIT = Duration.ofDays(1);

    private LiveTrial() {}

    /** Takes the run's directory, the number of rows, and the file to report to. */
    public static void main(String[] arguments) throws IOException {
        Files.write(
                Path.of(arguments[2]),
                run(Path.of(arguments[0]), Long.parseLong(arguments[1])).toLines());
    }

    static Outcome run(Path directory, long rows) {
        MillraceSettings settings =
                MillraceSettings.production(SymbolForm.HANDLES).withoutPruning();
        Feed feed = new Feed(Trades.rowsIn(WINDOW), rows, NO_LIMIT, NO_LIMIT);
        long checksum =
                new MillraceJob(Trades.withKeys(KEYS), MillraceBars.tumbling(WINDOW), settings).run(feed, directory);
        return new Outcome(checksum, feed.timing().rowsPerSecond());
    }
}
