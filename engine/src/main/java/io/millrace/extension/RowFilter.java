package io.millrace.extension;

import io.millrace.row.Row;

/**
 * Decides which rows are kept. It must be pure, since it may be called for the same row on every worker at the same time, and again in
 * recovery and replay. Whatever it throws stops the engine.
 */
@FunctionalInterface
public interface RowFilter {
    /** Whether to keep a row. */
    boolean test(Row row);

    /** The instance that one worker is to use. A filter with scratch fields returns a new one. */
    default RowFilter forWorker() {
        return this;
    }
}
