package io.millrace.internal.aggregate.fold;

/** A running total in state, exact or not. */
public interface Total {
    double toDouble(long state, Workspace workspace);
}
