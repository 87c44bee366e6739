package io.millrace.internal.operator.keyed;

/** Results whose positions in the output batch are reserved at once, and whose columns are filled later, many rows at a time. */
public interface DeferredResults {
    /** Sets their columns, which must be done before they are passed on. */
    void complete();

    /** Called after a failure. Completes the results that are safe to complete, which by default is all, and withdraws the rest. */
    default void abandon() {
        complete();
    }
}
