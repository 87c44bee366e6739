package io.millrace.extension;

import io.millrace.row.Row;

/**
 * The rows that a pattern's steps have taken. It and its rows are valid only during the call that it is passed to, and
 * nothing here allocates. Where there is no such row yet, it gives a row of nulls whose time is 0. A name that no step
 * has throws {@link IllegalArgumentException}.
 *
 * <p>Only Millrace implements this interface, and later versions may add methods.
 */
public interface MatchedRows {
    /** The row taken last, by whichever step. */
    Row previous();

    /** The first row that a step took. */
    Row first(String step);

    /** The last row that a step has taken. */
    Row last(String step);

    /** The number of rows that a step has taken. */
    long count(String step);
}
