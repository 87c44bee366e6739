package io.millrace.internal.operator.over;

import io.millrace.internal.batch.Batch;

/** Computes some columns for each row of a {@link SortedPartition} in turn. */
interface ColumnWriter {
    /** Sets them for the partition's current row, at a position of the results. */
    void write(Batch results, int position);
}
