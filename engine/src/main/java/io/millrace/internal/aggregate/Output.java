package io.millrace.internal.aggregate;

import io.millrace.internal.batch.Batch;
import java.util.function.ToIntFunction;

/** Writes one result from the state that folds keep. Each is a record, for the same reasons as a {@link Fold}. */
interface Output {
    /** As {@link Accumulator#write}. */
    void write(long state, Batch results, int row, Workspace workspace);

    /** Writes a result straight from {@linkplain Accumulator#setTotals a count and sums}, where that is easy. */
    interface Quick {
        /** Returns false if it has not. */
        boolean write(long[] totals, int index, Batch results, int row);
    }

    /** Takes what gives each tally's place among the count and the sums. */
    default Quick quick(ToIntFunction<Tally> places) {
        return (totals, index, results, row) -> false;
    }
}
