package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.ColumnWord;
import io.millrace.internal.aggregate.fold.ExactTotal;
import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts the rows in which a column is not null, or all rows if it has no column. */
record ValueCount(@Nullable InputColumn value, ExactTotal total) implements Fold {
    static ExactTotal claim(StatePlan plan, @Nullable InputColumn value) {
        List<Integer> key = value == null ? List.of() : List.of(value.index());
        return plan.share(ValueCount.class, key, () -> new ValueCount(value, plan.claimTotal(1, 0))).total;
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (value == null || value.isPresent(batch, row)) {
            total.increment(state);
        }
    }

    @Override
    public List<ColumnWord> words() {
        return List.of();
    }

    @Override
    public void addWords(long state, long first, long second, long time) {
        total.increment(state);
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        total.merge(state, other);
    }

    @Override
    public ExactTotal soleTotal() {
        return total;
    }
}
