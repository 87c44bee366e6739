package io.millrace.internal.operator;

import io.millrace.internal.batch.Batch;

/** One input of an operator. The defaults are those of an input with nothing after it, such as a sink's. */
public interface OperatorInput {
    /** Discards all that it is given. */
    OperatorInput NONE = batch -> {};

    /**
     * Takes the selected rows of a batch, and the watermarks among them. Results must be the same however rows are cut into
     * batches, and must all have been passed on when this returns.
     */
    void accept(Batch batch);

    /** Whether this operator or any after it acts on watermarks. If none does, batches may leave them out. */
    default boolean needsWatermarks() {
        return false;
    }

    /**
     * Whether it would make no difference, for the next batch, if the last watermark came alone and after all rows, and if all rows were
     * said to be on time. That spares a source the search for each row's watermark.
     *
     * <p>True also means that those watermarks give no results and are not passed on, so each worker may answer for itself.
     *
     * @param leastTime no row is earlier than this
     */
    default boolean needsOnlyLastWatermark(long leastTime, long lastWatermark) {
        return false;
    }

    /** How many {@linkplain ResultOrder steps} one row or watermark can take from here on, on one of several workers. */
    default long steps() {
        return 0;
    }
}
