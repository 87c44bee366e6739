package io.millrace.benchmarks.compare;

import io.millrace.benchmarks.rig.Feed;
import io.millrace.benchmarks.rig.Job;
import io.millrace.benchmarks.rig.Timing;
import io.millrace.benchmarks.rig.TrialException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * One job from start to finish, as a trial's JVM reports it in a line of text.
 *
 * @param rows all rows sent, timed or not; the checksum covers them all
 */
record Run(long rows, long checksum, Timing timing, double journalBytesPerRow) {
    static Run of(Job job, Feed feed, Path directory) throws Exception {
        long checksum = job.run(feed, directory);
        return new Run(feed.rows(), checksum, feed.timing(), job.journalBytesPerRow(directory));
    }

    static Run parse(String line) {
        String[] words = line.split(" ", -1);
        long[] numbers = Stream.of(words).limit(5).mapToLong(Long::parseLong).toArray();
        return new Run(
                numbers[0], numbers[1], new Timing(numbers[2], numbers[3], numbers[4]), Double.parseDouble(words[5]));
    }

    String toLine() {
        return rows + " " + checksum + " " + timing.rows() + " " + timing.nanos() + " " + timing.allocatedBytes() + " "
                + journalBytesPerRow;
    }

    /** The timing, which counts only if the results were right. */
    Timing checkedTiming(Workload workload, String entrant) {
        long expected = workload.referenceChecksum(rows);
        if (checksum != expected) {
            throw new TrialException(String.format(
                    Locale.ROOT,
                    "%s gave wrong results for %s: checksum %016x over %,d rows, where the reference has %016x.",
                    entrant,
                    workload.name(),
                    checksum,
                    rows,
                    expected));
        }
        return timing;
    }
}
