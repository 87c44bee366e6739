package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.row.ValueOrder;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.ColumnType;
import java.util.List;
import java.util.function.Supplier;

/** Keeps a column's value in the row where another is least or greatest. Of equal rows it keeps the earliest, by event time and then by arrival. */
record ArgMinOrMax(
        InputColumn value,
        InputColumn by,
        ColumnType.Family family,
        boolean greatest,
        int timeOffset,
        StoredValue best,
        StoredValue kept)
        implements Fold {
    static StoredValue claim(
            StatePlan plan, InputColumn value, InputColumn by, ColumnType.Family family, boolean greatest) {
        Supplier<ArgMinOrMax> fold = () -> new ArgMinOrMax(
                value,
                by,
                family,
                greatest,
                plan.claim(Long.BYTES),
                StoredValue.claim(plan, by),
                StoredValue.claim(plan, value));
        return plan.share(ArgMinOrMax.class, List.of(value, by, greatest), fold).kept;
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (value.isPresent(batch, row)
                && by.isPresent(batch, row)
                && takes(state, by.stage(batch, row, workspace), time)) {
            kept.put(state, value.stage(batch, row, workspace));
        }
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        if (best.isPresent(other) && takes(state, best.address(other), Memory.getLong(other + timeOffset))) {
            kept.put(state, kept.address(other));
        }
    }

    /** Makes a candidate the best if it beats the one that is held, and returns whether it did. */
    private boolean takes(long state, long candidate, long time) {
        if (best.isPresent(state)) {
            int order = ValueOrder.compare(family, candidate, best.address(state), by.bytes());
            if (order == 0 ? time >= Memory.getLong(state + timeOffset) : (order > 0) != greatest) {
                return false;
            }
        }
        best.put(state, candidate);
        Memory.putLong(state + timeOffset, time);
        return true;
    }
}
