package io.millrace.internal.operator.window.tumbling;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Placement;
import io.millrace.internal.time.Grid;

/** Drops the rows that are outside a calendar's hours, and counts them as filtered. */
public final class HoursFilter {
    private final Grid grid;
    private final Counter filtered;

    /** Where every worker sees every row, only the first counts. */
    private final boolean counts;

    private final Batch result;
    private final int[] kept;

    public HoursFilter(OperatorContext context, Grid grid) {
        Node node = context.node();
        this.grid = grid;
        filtered = context.stage().counter(node, Counter.Measure.FILTERED);
        counts = context.stage().worker() == 0 || node.input().placement() == Placement.PARTITIONED;
        result = Batch.view(node.input().schema());
        kept = new int[context.capacity()];
    }

    public Batch apply(Batch batch) {
        long[] times = batch.timeline().times();
        int[] selection = batch.selection();
        int count = 0;
        for (int i = 0; i < batch.count(); i++) {
            kept[count] = selection[i];
            count += grid.isOpen(times[selection[i]]) ? 1 : 0;
        }
        if (count == batch.count()) {
            return batch;
        }
        filtered.add(counts ? batch.count() - count : 0);
        result.share(batch);
        result.select(kept, count);
        return result;
    }
}
