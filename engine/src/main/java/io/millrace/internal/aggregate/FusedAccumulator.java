package io.millrace.internal.aggregate;

import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.aggregate.fold.AggregateOutput;
import io.millrace.internal.aggregate.fold.ColumnWord;
import io.millrace.internal.aggregate.fold.ExactTotal;
import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.state.memory.Memory;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * The template that {@link Fusion} copies; it is never used as itself. The fields are written out one by one because
 * the JIT treats a static final field as a constant, but not an element of an array. One thread uses an instance.
 */
final class FusedAccumulator implements Accumulator {
    private static final Fusion.Parts PARTS = Fusion.partsOf(MethodHandles.lookup());

    private static final Fold FOLD_0 = PARTS.fold(0);
    private static final Fold FOLD_1 = PARTS.fold(1);
    private static final Fold FOLD_2 = PARTS.fold(2);
    private static final Fold FOLD_3 = PARTS.fold(3);
    private static final Fold FOLD_4 = PARTS.fold(4);
    private static final Fold FOLD_5 = PARTS.fold(5);
    private static final Fold FOLD_6 = PARTS.fold(6);
    private static final Fold FOLD_7 = PARTS.fold(7);

    private static final Fusion.Feed FEED_0 = PARTS.feed(0);
    private static final Fusion.Feed FEED_1 = PARTS.feed(1);
    private static final Fusion.Feed FEED_2 = PARTS.feed(2);
    private static final Fusion.Feed FEED_3 = PARTS.feed(3);
    private static final Fusion.Feed FEED_4 = PARTS.feed(4);
    private static final Fusion.Feed FEED_5 = PARTS.feed(5);
    private static final Fusion.Feed FEED_6 = PARTS.feed(6);
    private static final Fusion.Feed FEED_7 = PARTS.feed(7);

    private static final @Nullable ColumnWord WORD_A = PARTS.word(0);
    private static final @Nullable ColumnWord WORD_B = PARTS.word(1);
    private static final @Nullable ColumnWord WORD_C = PARTS.word(2);
    private static final @Nullable ColumnWord WORD_D = PARTS.word(3);

    private static final AggregateOutput OUTPUT_0 = PARTS.output(0);
    private static final AggregateOutput OUTPUT_1 = PARTS.output(1);
    private static final AggregateOutput OUTPUT_2 = PARTS.output(2);
    private static final AggregateOutput OUTPUT_3 = PARTS.output(3);
    private static final AggregateOutput OUTPUT_4 = PARTS.output(4);
    private static final AggregateOutput OUTPUT_5 = PARTS.output(5);
    private static final AggregateOutput OUTPUT_6 = PARTS.output(6);
    private static final AggregateOutput OUTPUT_7 = PARTS.output(7);

    private final Workspace workspace;

    /** The copy that holds the parts for which this one had no room. */
    private final @Nullable Accumulator next;

    FusedAccumulator(Workspace workspace, @Nullable Accumulator next) {
        this.workspace = workspace;
        this.next = next;
    }

    @Override
    public void prepare(Batch batch) {
        workspace.prepare(batch);
    }

    @Override
    public void add(long state, Batch batch, int row) {
        addHere(state, batch, row, batch.timeline().times()[row], workspace);
        if (next != null) {
            next.add(state, batch, row);
        }
    }

    /**
     * Its three loops are in one method so that it is too long to be inlined: over 325 bytes of bytecode. Within a large caller, the
     * JIT might run out of room to inline the folds.
     */
    @Override
    public void addAll(long[] states, Batch batch, int[] rows, int from, int to) {
        long[] times = batch.timeline().times();
        long[] as = WORD_A == null ? times : WORD_A.in(batch);
        long[] bs = WORD_B == null ? times : WORD_B.in(batch);
        long[] cs = WORD_C == null ? times : WORD_C.in(batch);
        long[] ds = WORD_D == null ? times : WORD_D.in(batch);
        int i = from;
        try {
            if (workspace.hasNulls()) {
                for (; i < to; i++) {
                    int row = rows[i];
                    addHere(states[i], batch, row, times[row], workspace);
                }
            } else if (from < to && rows[to - 1] == to - 1) {
                // Positions that rise from 0 or more can end at their own index only if all are at theirs. With one
                // index, the loop fits the registers.
                for (; i < to; i++) {
                    long state = states[i];
                    long time = times[i];
                    long a = as[i];
                    long b = bs[i];
                    addWords(state, a, b, cs[i], ds[i], time, batch, i);
                }
            } else {
                for (; i < to; i++) {
                    int row = rows[i];
                    long state = states[i];
                    long time = Memory.wordAt(times, row);
                    long a = WORD_A == null ? 0 : Memory.wordAt(as, row);
                    long b = WORD_B == null ? 0 : Memory.wordAt(bs, row);
                    long c = WORD_C == null ? 0 : Memory.wordAt(cs, row);
                    long d = WORD_D == null ? 0 : Memory.wordAt(ds, row);
                    addWords(state, a, b, c, d, time, batch, row);
                }
            }
        } catch (Throwable e) {
            workspace.failedAt(rows[i]);
            throw e;
        }
        if (next != null) {
            next.addAll(states, batch, rows, from, to);
        }
    }

    /** A row's words are read once, and reach the folds in registers. */
    private void addWords(long state, long a, long b, long c, long d, long time, Batch batch, int row) {
        feed(FEED_0, state, a, b, c, d, time, batch, row);
        feed(FEED_1, state, a, b, c, d, time, batch, row);
        feed(FEED_2, state, a, b, c, d, time, batch, row);
        feed(FEED_3, state, a, b, c, d, time, batch, row);
        feed(FEED_4, state, a, b, c, d, time, batch, row);
        feed(FEED_5, state, a, b, c, d, time, batch, row);
        feed(FEED_6, state, a, b, c, d, time, batch, row);
        feed(FEED_7, state, a, b, c, d, time, batch, row);
    }

    private void feed(Fusion.Feed feed, long state, long a, long b, long c, long d, long time, Batch batch, int row) {
        if (feed.first() == Fusion.Feed.NO_WORDS) {
            feed.fold().add(state, batch, row, time, workspace);
        } else {
            long first = Fusion.Feed.pick(feed.first(), a, b, c, d);
            long second = Fusion.Feed.pick(feed.second(), a, b, c, d);
            feed.fold().addWords(state, first, second, time);
        }
    }

    private static void addHere(long state, Batch batch, int row, long time, Workspace workspace) {
        FOLD_0.add(state, batch, row, time, workspace);
        FOLD_1.add(state, batch, row, time, workspace);
        FOLD_2.add(state, batch, row, time, workspace);
        FOLD_3.add(state, batch, row, time, workspace);
        FOLD_4.add(state, batch, row, time, workspace);
        FOLD_5.add(state, batch, row, time, workspace);
        FOLD_6.add(state, batch, row, time, workspace);
        FOLD_7.add(state, batch, row, time, workspace);
    }

    @Override
    public boolean canSubtractBeside(Batch batch, int row) {
        return workspace.canSubtractBeside(batch, row);
    }

    @Override
    public void subtract(long state, long other) {
        subtract(FOLD_0.soleTotal(), state, other);
        subtract(FOLD_1.soleTotal(), state, other);
        subtract(FOLD_2.soleTotal(), state, other);
        subtract(FOLD_3.soleTotal(), state, other);
        subtract(FOLD_4.soleTotal(), state, other);
        subtract(FOLD_5.soleTotal(), state, other);
        subtract(FOLD_6.soleTotal(), state, other);
        subtract(FOLD_7.soleTotal(), state, other);
        if (next != null) {
            next.subtract(state, other);
        }
    }

    private static void subtract(@Nullable ExactTotal total, long state, long other) {
        if (total != null) {
            total.subtract(state, other);
        }
    }

    @Override
    public void useWindowEnds(int column) {
        workspace.useWindowEnds(column);
    }

    @Override
    public int failedRow() {
        return workspace.failedRow();
    }

    @Override
    public boolean mergesExactly() {
        return workspace.canCopyState();
    }

    @Override
    public void set(long state, long other) {
        if (workspace.canCopyState()) {
            Memory.copyWords(other, state, PARTS.stateBytes());
        } else {
            clear(state);
            merge(state, other);
        }
    }

    @Override
    public void merge(long state, long other) {
        FOLD_0.merge(state, other, workspace);
        FOLD_1.merge(state, other, workspace);
        FOLD_2.merge(state, other, workspace);
        FOLD_3.merge(state, other, workspace);
        FOLD_4.merge(state, other, workspace);
        FOLD_5.merge(state, other, workspace);
        FOLD_6.merge(state, other, workspace);
        FOLD_7.merge(state, other, workspace);
        if (next != null) {
            next.merge(state, other);
        }
    }

    @Override
    public void write(long state, Batch results, int row) {
        OUTPUT_0.write(state, results, row, workspace);
        OUTPUT_1.write(state, results, row, workspace);
        OUTPUT_2.write(state, results, row, workspace);
        OUTPUT_3.write(state, results, row, workspace);
        OUTPUT_4.write(state, results, row, workspace);
        OUTPUT_5.write(state, results, row, workspace);
        OUTPUT_6.write(state, results, row, workspace);
        OUTPUT_7.write(state, results, row, workspace);
        if (next != null) {
            next.write(state, results, row);
        }
    }

    @Override
    public void writeAll(long[] states, Batch results, int from, int to) {
        int row = from;
        try {
            for (; row < to; row++) {
                write(states[row], results, row);
            }
        } catch (Throwable e) {
            workspace.failedAt(row);
            throw e;
        }
    }

    @Override
    public void clearAll(long[] states, int from, int to) {
        for (int i = from; i < to; i++) {
            clear(states[i]);
        }
    }

    @Override
    public void clear(long state) {
        workspace.freeBlobs(state);
        Memory.zeroWords(state, PARTS.stateBytes());
    }
}
