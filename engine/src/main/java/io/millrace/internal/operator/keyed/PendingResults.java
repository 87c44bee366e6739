package io.millrace.internal.operator.keyed;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.ColumnarRing;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.ResultOrder;
import io.millrace.row.Kind;

/**
 * Deferred results for an operator that adds columns to the rows of its {@link OrderBuffer}, so that it can compute them for many
 * rows at once. A released row takes its place among the results and their watermarks at once, and its columns are set later, with
 * those of its neighbours.
 */
public final class PendingResults implements DeferredResults {
    private final ResultOrder order;
    private final OperatorOutput out;
    private final OrderBuffer waiting;
    private final Completer completer;

    // By position in the batch of results.
    private final long[] rows;
    private final int[] keyIds;
    private int from;
    private int to;

    /** Whether a pending row came from the buffer's table. */
    private boolean hasStored;

    /** Sets the added columns of a range of positions in the batch of results. */
    public interface Completer {
        void complete(Batch results, int from, int to);
    }

    /** The columns of the waiting rows are the first of the results. */
    public PendingResults(OperatorContext context, OrderBuffer waiting, Completer completer) {
        this.order = context.order();
        this.out = context.out();
        this.waiting = waiting;
        this.completer = completer;
        rows = new long[context.capacity()];
        keyIds = new int[context.capacity()];
    }

    /** A position's row in the stored layout, which is valid until the next call. */
    public long row(int position) {
        return waiting.row(rows[position]);
    }

    public int[] keyIds() {
        return keyIds;
    }

    /** Emits the row that the buffer has just released, and as many of the next up to a time as are at hand and fit the batch. */
    public void add(long latest) {
        if (out.isFull()) {
            complete();
        }
        int row = out.reserve();
        from = from == to ? row : from;
        rows[row] = waiting.handle();
        hasStored = (hasStored && from < row) || !ColumnarRing.isCell(rows[row]);
        keyIds[row] = waiting.keyId();
        order.firing(waiting.time(), waiting.origin());
        out.emit(waiting.time(), Kind.RESULT);
        to = waiting.releaseInto(latest, rows, keyIds, out.batch().timeline(), row + 1);
        out.emitUpTo(to);
    }

    /** Takes back the last rows that have a time, and returns the position of the first of them. */
    public int withdraw(long time) {
        while (to > from && out.batch().timeline().times()[to - 1] == time) {
            to--;
        }
        out.truncate(to);
        return to;
    }

    /** Must come before the results are passed on, and before the buffer takes another row. */
    @Override
    public void complete() {
        int first = from;
        if (first == to) {
            return;
        }
        from = to;
        try {
            waiting.intake().ring().loadAll(rows, !hasStored, out.batch(), first, to);
            completer.complete(out.batch(), first, to);
        } catch (Throwable e) {
            out.truncate(first);
            throw e;
        }
    }

    @Override
    public void abandon() {
        if (from < to) {
            out.truncate(from);
            to = from;
        }
    }
}
