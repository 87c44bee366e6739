package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import java.util.List;
import java.util.function.Supplier;

/**
 * Sums a float64 column over the rows that also have a {@code partner}, which may be the same column; or sums the products of the two,
 * of which one at least is float64.
 */
record FloatSum(NumberColumn value, NumberColumn partner, boolean multiplies, FloatTotal total) implements Fold {
    static FloatTotal claim(StatePlan plan, NumberColumn value, NumberColumn partner) {
        return share(plan, value, partner, false);
    }

    static FloatTotal claimProducts(StatePlan plan, NumberColumn a, NumberColumn b) {
        return a.operand().index() <= b.operand().index() ? share(plan, a, b, true) : share(plan, b, a, true);
    }

    private static FloatTotal share(StatePlan plan, NumberColumn value, NumberColumn partner, boolean multiplies) {
        Supplier<FloatSum> fold = () -> new FloatSum(value, partner, multiplies, FloatTotal.claim(plan));
        return plan.share(FloatSum.class, List.of(value, partner, multiplies), fold).total;
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (value.operand().isPresent(batch, row) && partner.operand().isPresent(batch, row)) {
            double term = value.toDouble(batch, row, workspace);
            total.add(state, multiplies ? term * partner.toDouble(batch, row, workspace) : term);
        }
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        total.merge(state, other);
    }

    @Override
    public boolean ignoresGrouping() {
        return false;
    }
}
