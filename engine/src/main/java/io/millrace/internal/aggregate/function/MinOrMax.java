package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.row.ValueOrder;
import io.millrace.row.ColumnType;
import java.util.List;

/** Keeps the least or the greatest value of a column; of equal values, such as 0.0 and -0.0, the first. */
public record MinOrMax(InputColumn value, ColumnType.Family family, boolean greatest, StoredValue kept)
        implements Fold {
    static StoredValue claim(StatePlan plan, InputColumn value, ColumnType type, boolean greatest) {
        return plan.share(
                        MinOrMax.class,
                        List.of(value.index(), greatest),
                        () -> new MinOrMax(value, type.family(), greatest, StoredValue.claim(plan, value)))
                .kept;
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (value.isPresent(batch, row)) {
            offer(state, value.stage(batch, row, workspace));
        }
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        if (kept.isPresent(other)) {
            offer(state, kept.address(other));
        }
    }

    private void offer(long state, long candidate) {
        if (!kept.isPresent(state) || beats(candidate, kept.address(state))) {
            kept.put(state, candidate);
        }
    }

    private boolean beats(long candidate, long holder) {
        int order = ValueOrder.compare(family, candidate, holder, value.bytes());
        return greatest ? order > 0 : order < 0;
    }
}
