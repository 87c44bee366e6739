package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import java.util.List;

/** Sums the products of two columns, of which one at least is float64. */
record FloatProductSum(NumberColumn a, NumberColumn b, FloatTotal total) implements Fold {
    static FloatTotal claim(StatePlan plan, NumberColumn a, NumberColumn b) {
        if (a.operand().index() > b.operand().index()) {
            return claim(plan, b, a);
        }
        return plan.share(
                        FloatProductSum.class,
                        List.of(a.operand().index(), b.operand().index()),
                        () -> new FloatProductSum(a, b, FloatTotal.claim(plan)))
                .total;
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (a.operand().isPresent(batch, row) && b.operand().isPresent(batch, row)) {
            total.add(state, a.toDouble(batch, row, workspace) * b.toDouble(batch, row, workspace));
        }
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        total.merge(state, other);
    }
}
