package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.ExactTotal;
import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.number.WideInt;
import java.util.List;
import java.util.function.Supplier;

/**
 * Sums a column over the rows that also have a {@code partner}, or sums the products of the two, where a decfloat is among the terms'
 * factors. Its exact total is wide enough for every term at one scale, so it is exact.
 */
record DecfloatSum(NumberColumn value, NumberColumn partner, boolean multiplies, ExactTotal total) implements Fold {
    /** One for carries, and one since each word of a term is added as a signed pair. */
    private static final int SPARE_WORDS = 2;

    static ExactTotal claim(StatePlan plan, NumberColumn value, NumberColumn partner, boolean multiplies) {
        int words = value.words() + (multiplies ? partner.words() : 0) + SPARE_WORDS;
        int scale = value.scale() + (multiplies ? partner.scale() : 0);
        Supplier<DecfloatSum> fold = () -> new DecfloatSum(value, partner, multiplies, plan.claimTotal(words, scale));
        return plan.share(DecfloatSum.class, List.of(value, partner, multiplies), fold).total;
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (value.operand().isPresent(batch, row) && partner.operand().isPresent(batch, row)) {
            WideInt term = value.load(batch, row, workspace.left());
            total.add(state, multiplies ? term.multiply(partner.load(batch, row, workspace.right())) : term);
        }
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        total.merge(state, other);
    }
}
