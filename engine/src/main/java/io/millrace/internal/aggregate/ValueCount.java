package io.millrace.internal.aggregate;

import io.millrace.internal.batch.Batch;
import java.util.List;

/** Counts the rows in which a column is not null. */
record ValueCount(Operand value, Tally tally) implements Fold {
    static Tally claim(StatePlan plan, Operand value) {
        return plan.share(ValueCount.class, List.of(value.index()), () -> new ValueCount(value, plan.claimTally(1, 0)))
                .tally;
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (value.isPresent(batch, row)) {
            tally.increment(state);
        }
    }

    @Override
    public List<Word> words() {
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
    public Tally soleTally() {
        return tally;
    }
}
