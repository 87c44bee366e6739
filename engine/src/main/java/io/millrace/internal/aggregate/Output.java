package io.millrace.internal.aggregate;

import io.millrace.internal.batch.Batch;

/** Writes one result from the state that folds keep. Each is a record, for the same reasons as a {@link Fold}. */
interface Output {
    /** As {@link Accumulator#write}. */
    void write(long state, Batch results, int row, Workspace workspace);
}
