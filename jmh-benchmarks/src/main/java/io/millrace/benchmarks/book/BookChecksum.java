package io.millrace.benchmarks.book;

import io.millrace.benchmarks.rig.Checksum;
import io.millrace.row.RowBatch;

/** Sums up the results of any contender in the same way, a batch at a time. */
final class BookChecksum {
    static final int IMBALANCE = 4 * BookFeed.DEPTH;

    /** For each level the bid's price and size and the ask's, and then the bits of the imbalance. What is missing is 0. */
    final long[][] fields = new long[IMBALANCE + 1][RowBatch.MAX_COUNT];

    private final Checksum checksum = new Checksum();

    /** Takes the first rows of the fields. */
    void add(int rows) {
        checksum.addResults(fields, rows);
    }

    long value() {
        return checksum.value();
    }
}
