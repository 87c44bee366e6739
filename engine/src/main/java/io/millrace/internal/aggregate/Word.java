package io.millrace.internal.aggregate;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Vector;

/** One word of each of a column's values: the only or lower one, or else the upper one of a wide decimal. */
record Word(int column, boolean isUpper) {
    long[] in(Batch batch) {
        Vector vector = batch.loadedColumn(column);
        return isUpper ? vector.highs() : vector.words();
    }
}
