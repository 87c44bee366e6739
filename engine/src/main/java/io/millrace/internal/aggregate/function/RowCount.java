package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.ColumnWord;
import io.millrace.internal.aggregate.fold.ExactTotal;
import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import java.util.List;

/** Counts rows. */
record RowCount(ExactTotal tally) implements Fold {
    static ExactTotal claim(StatePlan plan) {
        return plan.share(RowCount.class, List.of(), () -> new RowCount(plan.claimTally(1, 0))).tally;
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        tally.increment(state);
    }

    @Override
    public List<ColumnWord> words() {
        return List.of();
    }

    @Override
    public void addWords(long state, long first, long second, long time) {
        tally.increment(state);
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        tally.merge(state, other);
    }

    @Override
    public ExactTotal soleTally() {
        return tally;
    }
}
