package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.ColumnWord;
import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.number.Words;
import io.millrace.internal.state.memory.Memory;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps the first or the last value of a column, by event time and then by arrival. */
public record FirstOrLast(InputColumn value, boolean last, int timeOffset, StoredValue kept) implements Fold {
    static StoredValue claim(StatePlan plan, InputColumn value, boolean last) {
        Supplier<FirstOrLast> fold =
                () -> new FirstOrLast(value, last, plan.claim(Long.BYTES), StoredValue.claim(plan, value));
        return plan.share(FirstOrLast.class, List.of(value, last), fold).kept;
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (value.isPresent(batch, row)) {
            if (value.isWord()) {
                offerWord(state, value.getLong(batch, row), time);
            } else {
                offer(state, value.stage(batch, row, workspace), time);
            }
        }
    }

    @Override
    public @Nullable List<ColumnWord> words() {
        return value.isWord() ? value.words() : null;
    }

    @Override
    public void addWords(long state, long first, long second, long time) {
        offerWord(state, first, time);
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        if (kept.isPresent(other)) {
            long time = Memory.getLong(other + timeOffset);
            if (value.isWord()) {
                offerWord(state, Memory.getLong(kept.address(other)), time);
            } else {
                offer(state, kept.address(other), time);
            }
        }
    }

    private void offerWord(long state, long candidate, long time) {
        long held = Memory.getLong(state + timeOffset);
        long at = kept.address(state);
        // The difference of two times of one sign cannot overflow.
        if (last && kept.isPresent(state) && (time ^ held) >= 0) {
            // Disorder makes it unpredictable whether a row is the last, so this takes no branch.
            long later = time - held;
            long isEarlier = later >> 63;
            Memory.putLong(state + timeOffset, time - (later & isEarlier));
            Memory.putLong(at, Words.choose(isEarlier, Memory.getLong(at), candidate));
        } else if ((last ? time >= held : time < held) || !kept.isPresent(state)) {
            Memory.putLong(state + timeOffset, time);
            Memory.putLong(at, candidate);
            kept.seen().set(state);
        }
    }

    private void offer(long state, long candidate, long time) {
        long held = Memory.getLong(state + timeOffset);
        if ((last ? time >= held : time < held) || !kept.isPresent(state)) {
            Memory.putLong(state + timeOffset, time);
            kept.put(state, candidate);
        }
    }
}
