package io.millrace.extension;

import io.millrace.row.Row;
import io.millrace.row.RowBuilder;

/**
 * Turns one row into another, which keeps the first one's event time and kind. It must be pure, since it may be called for the same row on
 * every worker at the same time, and again in recovery and replay. Whatever it throws stops the engine.
 */
@FunctionalInterface
public interface RowMapper {
    /** Fills {@code out}, which starts with every column null. */
    void map(Row in, RowBuilder out);

    /** The instance that one worker is to use. A mapper with scratch fields returns a new one. */
    default RowMapper forWorker() {
        return this;
    }
}
