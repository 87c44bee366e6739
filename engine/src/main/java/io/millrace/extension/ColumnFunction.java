package io.millrace.extension;

import io.millrace.row.Row;
import io.millrace.row.ValueBuilder;

/**
 * Computes one more column of a row. It must be pure, since it may be called for the same row on every worker at the same time, and
 * again in recovery and replay. Whatever it throws stops the engine.
 */
@FunctionalInterface
public interface ColumnFunction {
    /** Sets {@code value}, or leaves it null. */
    void compute(Row in, ValueBuilder value);

    /** The instance that one worker is to use. A function with scratch fields returns a new one. */
    default ColumnFunction forWorker() {
        return this;
    }
}
