package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.ColumnWord;
import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.ColumnType;
import java.util.List;

/** A {@link MinOrMax} for a column that is one signed word, which can be compared in a register. */
public record WordMinOrMax(InputColumn value, boolean greatest, StoredValue kept) implements Fold {
    static boolean suits(InputColumn value, ColumnType type) {
        return value.bytes() == Long.BYTES
                && type.family() != ColumnType.Family.FLOAT64
                && type.family() != ColumnType.Family.TEXT;
    }

    static StoredValue claim(StatePlan plan, InputColumn value, boolean greatest) {
        return plan.share(
                        WordMinOrMax.class,
                        List.of(value.index(), greatest),
                        () -> new WordMinOrMax(value, greatest, StoredValue.claim(plan, value)))
                .kept;
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (value.isPresent(batch, row)) {
            offer(state, value.getLong(batch, row));
        }
    }

    @Override
    public List<ColumnWord> words() {
        return value.words();
    }

    @Override
    public void addWords(long state, long first, long second, long time) {
        offer(state, first);
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        if (kept.isPresent(other)) {
            offer(state, Memory.getLong(kept.address(other)));
        }
    }

    private void offer(long state, long candidate) {
        long at = kept.address(state);
        if (kept.isPresent(state)) {
            long holder = Memory.getLong(at);
            // The JIT makes this a branch where it is seldom taken, and a conditional move where it cannot be
            // predicted.
            Memory.putLong(at, (greatest ? candidate > holder : candidate < holder) ? candidate : holder);
        } else {
            Memory.putLong(at, candidate);
            kept.seen().set(state);
        }
    }
}
