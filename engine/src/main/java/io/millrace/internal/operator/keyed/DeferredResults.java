package io.millrace.internal.operator.keyed;

import io.millrace.internal.operator.OperatorOutput;

/** Results whose positions in the output batch are reserved at once, and whose columns are filled later, many rows at a time. */
public abstract class DeferredResults {
    protected final OperatorOutput out;

    // The positions that have no columns yet.
    protected int from;
    protected int to;

    protected DeferredResults(OperatorContext context) {
        out = context.out();
    }

    /** Sets the columns of the positions that have none. There is at least one. */
    protected abstract void fill();

    /** Reserves the position of the next result, after completing a batch that is full. */
    protected final int reserve() {
        if (out.isFull()) {
            complete();
        }
        int position = out.reserve();
        from = from == to ? position : from;
        to = position + 1;
        return position;
    }

    /** Sets their columns, which must be done before they are passed on. */
    public final void complete() {
        if (from < to) {
            fill();
            from = to;
        }
    }

    /** Called after a failure. Completes the results that are safe to complete, which by default is all, and withdraws the rest. */
    protected void abandon() {
        complete();
    }

    /** Takes back the results that have no columns yet. */
    protected final void withdrawAll() {
        if (from < to) {
            out.truncate(from);
            to = from;
        }
    }
}
