package io.millrace.internal.operator.keyed;

/** Results that have their places in an operator's batch, and get their columns later, many at a time. */
public interface DeferredResults {
    /** Sets their columns, which must be done before they are handed on. */
    void complete();

    /** After a failure, completes those that it safely can, and takes back the others. */
    void abandon();
}
