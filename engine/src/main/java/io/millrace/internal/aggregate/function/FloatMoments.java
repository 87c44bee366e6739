package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.state.memory.Memory;
import java.util.List;

/**
 * The count, mean and squared deviations of a float64 column, by Welford's update and Chan's merge. Values are taken
 * relative to the first, so that the mean keeps its precision when the spread is tiny beside the level.
 */
record FloatMoments(InputColumn value, int offset) implements Fold {
    private static final int COUNT = 0;
    private static final int ORIGIN = 8;
    private static final int MEAN = 16;
    private static final int SQUARES = 24;
    private static final int BYTES = 32;

    static FloatMoments claim(StatePlan plan, InputColumn value) {
        return plan.share(FloatMoments.class, List.of(value.index()), () -> new FloatMoments(value, plan.claim(BYTES)));
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (!value.isPresent(batch, row)) {
            return;
        }
        long at = state + offset;
        double x = Double.longBitsToDouble(value.getLong(batch, row));
        long count = count(state) + 1;
        if (count == 1) {
            Memory.putDouble(at + ORIGIN, x);
        }
        double shifted = x - Memory.getDouble(at + ORIGIN);
        double gap = shifted - Memory.getDouble(at + MEAN);
        double mean = Memory.getDouble(at + MEAN) + gap / (double) count;
        Memory.putLong(at + COUNT, count);
        Memory.putDouble(at + MEAN, mean);
        Memory.putDouble(at + SQUARES, squares(state) + gap * (shifted - mean));
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        long at = state + offset;
        long from = other + offset;
        long own = count(state);
        long added = count(other);
        if (own == 0) {
            Memory.copyWords(from, at, BYTES);
        } else if (added != 0) {
            double gap = (Memory.getDouble(from + ORIGIN) - Memory.getDouble(at + ORIGIN))
                    + (Memory.getDouble(from + MEAN) - Memory.getDouble(at + MEAN));
            double step = gap * ((double) added / (double) (own + added));
            Memory.putLong(at + COUNT, own + added);
            Memory.putDouble(at + MEAN, Memory.getDouble(at + MEAN) + step);
            Memory.putDouble(at + SQUARES, squares(state) + squares(other) + gap * step * (double) own);
        }
    }

    long count(long state) {
        return Memory.getLong(state + offset + COUNT);
    }

    /** The sum of the squared distances from the mean. */
    double squares(long state) {
        return Memory.getDouble(state + offset + SQUARES);
    }

    @Override
    public boolean ignoresGrouping() {
        return false;
    }
}
