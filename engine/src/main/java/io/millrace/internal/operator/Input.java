package io.millrace.internal.operator;

import io.millrace.internal.batch.Batch;

/** One input of an operator. */
public interface Input {
    /** Takes nothing. */
    Input NONE = new Input() {
        @Override
        public void accept(Batch batch) {}

        @Override
        public boolean needsWatermarks() {
            return false;
        }

        @Override
        public long steps() {
            return 0;
        }
    };

    /**
     * Takes the selected rows of a batch, and the watermarks among them. Results must be the same however rows are cut into
     * batches, and must all have been handed on when this returns.
     */
    void accept(Batch batch);

    /** If not, nothing from here on acts on a watermark, and batches may leave them out. */
    boolean needsWatermarks();

    /** How many {@linkplain Order steps} one row or watermark can take from here on, on one of several workers. */
    long steps();
}
