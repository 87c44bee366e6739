package io.millrace.internal.aggregate.fold;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Vector;

/** Names one 64-bit word of a column's values: the only or lower one, or the upper one of a wide decimal. */
public record ColumnWord(int column, boolean isUpper) {
    public long[] in(Batch batch) {
        Vector vector = batch.loadedColumn(column);
        return isUpper ? vector.highs() : vector.words();
    }
}
