package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.ColumnWord;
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
import org.jspecify.annotations.Nullable;

/** Keeps the least or the greatest value of a column; of equal values, such as 0.0 and -0.0, the first. */
public record MinOrMax(InputColumn value, ColumnType.Family family, boolean greatest, StoredValue kept)
        implements Fold {
    static StoredValue claim(StatePlan plan, InputColumn value, ColumnType.Family family, boolean greatest) {
        Supplier<MinOrMax> fold = () -> new MinOrMax(value, family, greatest, StoredValue.claim(plan, value));
        return plan.share(MinOrMax.class, List.of(value, greatest), fold).kept;
    }

    /** Whether a value is one signed word, which can be compared in a register. */
    private boolean isSignedWord() {
        return value.isWord() && family != ColumnType.Family.FLOAT64;
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (value.isPresent(batch, row)) {
            if (isSignedWord()) {
                offerWord(state, value.getLong(batch, row));
            } else {
                offer(state, value.stage(batch, row, workspace));
            }
        }
    }

    @Override
    public @Nullable List<ColumnWord> words() {
        return isSignedWord() ? value.words() : null;
    }

    @Override
    public void addWords(long state, long first, long second, long time) {
        offerWord(state, first);
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        if (kept.isPresent(other)) {
            if (isSignedWord()) {
                offerWord(state, Memory.getLong(kept.address(other)));
            } else {
                offer(state, kept.address(other));
            }
        }
    }

    private void offerWord(long state, long candidate) {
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
