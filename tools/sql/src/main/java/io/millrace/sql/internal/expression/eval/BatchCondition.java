package io.millrace.sql.internal.expression.eval;

/** An expression that is true, false or null. It narrows a selection, and so needs no vector for its results. */
@FunctionalInterface
public interface BatchCondition {
    /**
     * Evaluates the condition on some rows, and on no others.
     *
     * @param truth the result that is looked for
     * @param matching is set to the rows that have that result; it may be {@code rows} itself
     * @param unknown is set to the rows whose result is null
     */
    void split(EvalContext in, SelectedRows rows, boolean truth, SelectedRows matching, SelectedRows unknown);

    default BatchCondition negate() {
        return (in, rows, truth, matching, unknown) -> split(in, rows, !truth, matching, unknown);
    }
}
