package io.millrace.benchmarks.churn;

import io.millrace.internal.state.memory.NativeMemory;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * This process's memory at one moment.
 *
 * @param residentBytes what is resident apart from mapped files, which are the page cache's to drop
 */
record Footprint(long residentBytes, long stateBytes, long heapBytes) {
    static final String HEADING =
            String.format(Locale.ROOT, "%15s %14s %14s %14s", "rows", "resident KiB", "state KiB", "live heap KiB");

    private static final String RESIDENT_FIELD = "RssAnon:";
    private static final long KIB = 1 << 10;
    private static final long MIB = 1 << 20;

    /** The compiler's working memory comes and goes. */
    private static final long RESIDENT_SLACK_BYTES = 32 * MIB;

    /** A table whose index is nearly full will by chance split it one day, once. That takes a page, and there are eight. */
    private static final long STATE_SLACK_BYTES = 8 * MIB;

    private static final long HEAP_SLACK_BYTES = 2 * MIB;

    static Footprint measure() throws IOException {
        ManagementFactory.getMemoryMXBean().gc();
        long heapBytes =
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        return new Footprint(readResidentBytes(), outstandingStateBytes(), heapBytes);
    }

    static long outstandingStateBytes() {
        return NativeMemory.outstanding().values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    private static long readResidentBytes() throws IOException {
        Path status = Path.of("/proc/self/status");
        for (String line : Files.readAllLines(status)) {
            if (line.startsWith(RESIDENT_FIELD)) {
                return Long.parseLong(line.replaceAll("\\D", "")) * KIB;
            }
        }
        throw new IOException(status + " has no " + RESIDENT_FIELD + " line. The soak needs Linux 4.5 or later.");
    }

    /** A message for each measure that is above an earlier one by more than noise. */
    List<String> growthSince(Footprint first) {
        return Stream.of(
                        growth("Resident memory", first.residentBytes, residentBytes, RESIDENT_SLACK_BYTES),
                        growth("Native state", first.stateBytes, stateBytes, STATE_SLACK_BYTES),
                        growth("The live heap", first.heapBytes, heapBytes, HEAP_SLACK_BYTES))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<String> growth(String measure, long fromBytes, long toBytes, long slackBytes) {
        return toBytes <= fromBytes + slackBytes
                ? Optional.empty()
                : Optional.of(String.format(
                        Locale.ROOT, "%s grew from %,d to %,d KiB.", measure, fromBytes / KIB, toBytes / KIB));
    }

    String line(long rows) {
        return String.format(
                Locale.ROOT, "%,15d %,14d %,14d %,14d", rows, residentBytes / KIB, stateBytes / KIB, heapBytes / KIB);
    }
}
