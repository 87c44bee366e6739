package io.millrace.sql.internal.expression;

/** An expression that is true, false or null. It narrows a selection, and so needs no vector for its results. */
@FunctionalInterface
interface Condition {
    /**
     * Evaluates the condition on some rows, and on no others.
     *
     * @param truth the result that is looked for
     * @param matching is set to the rows that have that result; it may be {@code rows} itself
     * @param unknown is set to the rows whose result is null
     */
    void split(Frame in, Selection rows, boolean truth, Selection matching, Selection unknown);

    default Condition negate() {
        return (in, rows, truth, matching, unknown) -> split(in, rows, !truth, matching, unknown);
    }
}
