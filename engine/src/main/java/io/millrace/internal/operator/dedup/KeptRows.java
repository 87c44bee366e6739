package io.millrace.internal.operator.dedup;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.keyed.DeferredResults;
import io.millrace.internal.operator.keyed.OperatorContext;

/** The rows of one batch that deduplication keeps. Each takes its place among the results at once, and its columns are copied later. */
final class KeptRows extends DeferredResults {
    /** Selects the rows that have no columns yet. */
    private final Batch view;

    private final int[] positions;

    KeptRows(OperatorContext context) {
        super(context);
        view = Batch.view(context.node().schema());
        positions = new int[context.capacity()];
    }

    /** Called before each batch, whose rows all fit one batch of results. It decodes the columns, so that copying them cannot fail. */
    void turnTo(Batch batch) {
        for (int i = 0; i < batch.columnCount(); i++) {
            view.useColumn(i, batch.column(i));
        }
    }

    void add(Batch batch, int row, long time) {
        int position = reserve();
        positions[position - from] = row;
        out.emit(time, batch.timeline().kind(row));
    }

    @Override
    protected void fill() {
        view.select(positions, to - from);
        out.batch().copyRows(from, view, 0, to - from);
    }
}
