package io.millrace.internal.batch;

import io.millrace.extension.RowFilter;
import io.millrace.row.Schema;

/**
 * A filter that tests a whole batch at a time, which the engine then prefers to calling {@link #test} for each row. The instance
 * that {@link #forWorker} returns must be one too.
 */
public interface BatchFilter extends RowFilter {
    /**
     * Puts the positions of the selected rows that pass into {@code kept}, in order, and returns how many they are. If it
     * throws, the engine calls {@link #test} on each row to find the first that fails.
     */
    int select(Batch rows, int[] kept);

    /** Whether it was made for rows of a schema. If not, only {@link #test} is called, which says what is wrong. */
    boolean reads(Schema schema);
}
