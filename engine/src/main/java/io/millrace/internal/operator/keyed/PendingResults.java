package io.millrace.internal.operator.keyed;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.ColumnarRing;
import io.millrace.internal.operator.ResultOrder;
import io.millrace.row.Kind;

/**
 * Deferred results for an operator that adds columns to the rows of its {@link OrderBuffer}, so that it can compute them for many
 * rows at once. A released row takes its place among the results and their watermarks at once, and its columns are set later, with
 * those of its neighbours. They must be completed before the buffer takes another row.
 */
public final class PendingResults extends DeferredResults {
    private final ResultOrder order;
    private final OrderBuffer waiting;
    private final Completer completer;

    // By position in the batch of results.
    private final long[] rows;
    private final int[] keyIds;

    /** Whether a pending row came from the buffer's table. */
    private boolean hasStored;

    /** Sets the added columns of a range of positions in the batch of results. */
    public interface Completer {
        void complete(Batch results, int from, int to);
    }

    /** The columns of the waiting rows are the first of the results. */
    public PendingResults(OperatorContext context, OrderBuffer waiting, Completer completer) {
        super(context);
        this.order = context.order();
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
        int row = reserve();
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

    @Override
    protected void fill() {
        try {
            waiting.intake().ring().loadAll(rows, !hasStored, out.batch(), from, to);
            completer.complete(out.batch(), from, to);
        } catch (Throwable e) {
            withdrawAll();
            throw e;
        }
    }

    @Override
    protected void abandon() {
        withdrawAll();
    }
}
