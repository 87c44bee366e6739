package io.millrace.internal.aggregate.fold;

import io.millrace.internal.batch.Batch;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Writes one result from the state that folds keep. Each is a record, for the same reasons as a {@link Fold}. */
public interface AggregateOutput {
    /** As {@link Accumulator#write}. */
    void write(long state, Batch results, int row, Workspace workspace);

    /** Writes results straight from totals in single words, where that is easy. */
    interface Quick {
        /** Writes a range of positions, each from its totals, up to the first that is not easy. It returns the position of that. */
        int writeAll(long[][] totals, Batch results, int from, int to);
    }

    /** Returns its {@link Quick} form, or null if it has none. The function gives each exact total's index among the totals. */
    default @Nullable Quick quick(ToIntFunction<ExactTotal> places) {
        return null;
    }
}
