package io.millrace.benchmarks.against;

import java.util.List;
import java.util.stream.Stream;

/**
 * What one run of the {@link Program} gave. A faster build takes more rows in its time, so runs are compared at
 * <em>marks</em>: after {@link #FIRST_MARK_ROWS} rows, and whenever that number has doubled.
 *
 * @param checksums of all results up to each mark that the run reached
 */
record Outcome(double rowsPerSecond, List<Long> checksums) {
    static final long FIRST_MARK_ROWS = 100_000;

    static Outcome parse(List<String> lines) {
        return new Outcome(
                Double.parseDouble(lines.get(0)),
                lines.stream().skip(1).map(Long::valueOf).toList());
    }

    List<String> toLines() {
        return Stream.concat(Stream.of(rowsPerSecond), checksums.stream())
                .map(String::valueOf)
                .toList();
    }

    /** The rows up to the last mark, which are at least half of the run's. */
    long checkedRows() {
        return FIRST_MARK_ROWS << (checksums.size() - 1);
    }

    /** Whether the checksums are equal at every mark that both runs reached. */
    boolean agreesWith(Outcome other) {
        int shared = Math.min(checksums.size(), other.checksums.size());
        return checksums.subList(0, shared).equals(other.checksums.subList(0, shared));
    }
}
