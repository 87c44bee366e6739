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

    /** The row taken so many rows before that one. The offset is below {@link io.millrace.RowPattern#keeping}, as all offsets are. */
    Row previous(int offset);

    /** The row taken so many rows after the very first, by whichever step. */
    Row first(int offset);

    /** The first row that a step took. */
    Row first(String step);

    /** The row that a step took so many rows after its first. */
    Row first(String step, int offset);

    /** The last row that a step has taken. */
    Row last(String step);

    /** The row that a step took so many rows before its last. */
    Row last(String step, int offset);

    /** The number of rows that all steps have taken. */
    long count();

    /** The number of rows that a step has taken. */
    long count(String step);

    /**
     * The result of one of the pattern's {@linkplain io.millrace.RowPattern#aggregate aggregates}, as a row of one column. In a
     * condition it includes the row that is being tested, if that step's rows count.
     */
    Row aggregate(String name);
}
