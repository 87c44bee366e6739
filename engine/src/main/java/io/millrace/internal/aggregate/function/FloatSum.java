package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import java.util.List;

/** Sums a float64 column over the rows that also have a {@code partner}, which may be the same column. */
record FloatSum(InputColumn value, InputColumn partner, FloatTotal total) implements Fold {
    static FloatTotal claim(StatePlan plan, NumberColumn value, NumberColumn partner) {
        return plan.share(
                        FloatSum.class,
                        List.of(value.operand().index(), partner.operand().index()),
                        () -> new FloatSum(value.operand(), partner.operand(), FloatTotal.claim(plan)))
                .total;
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (value.isPresent(batch, row) && partner.isPresent(batch, row)) {
            total.add(state, Double.longBitsToDouble(value.getLong(batch, row)));
        }
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        total.merge(state, other);
    }
}
