package io.millrace.row;

/**
 * What a row means for the table that its flow describes. A consumer that upserts by window and key, and deletes on
 * {@link #RETRACT}, ends with the right table.
 */
public enum Kind {
    /** An input row, or a window's result at the time that the window closed. */
    RESULT,
    /** Replaces a row: a corrected one, or a closed window's result after a row that came within the allowed lateness. */
    UPDATE,
    /** Withdraws a result given earlier. */
    RETRACT,
    /** A window's result so far, before it has closed. */
    EARLY
}
