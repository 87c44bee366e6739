package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.OverflowException;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;

/**
 * Keeps each value of a column with its time, in a blob, since a row that comes out of order cuts short the value before it. Rows
 * are appended, and sorted only when they are read. Reading so changes the blob's bytes, but never its length or meaning.
 *
 * <pre>
 * | points that are sorted | points in the summary | lag | summary | points: each a time and a value |
 * </pre>
 *
 * The summary spares repeated results the older points. It leaves out the last <em>lag</em> points, among which rows have been
 * seen to arrive.
 *
 * @param mergesInOrder as {@link RowOrder#ORDERED_MERGES}. A state that is merged into then keeps a summary alone
 */
record TimedValues(StepArea steps, boolean mergesInOrder, int handleOffset) implements TimeWeightedAverage.Steps {
    private static final int SORTED = 0;
    private static final int SUMMED = 4;
    private static final int LAG = 8;
    private static final int SUMMARY = 16;

    /** One very late row must not make every later result slow. */
    private static final int MOST_LAG = 1024;

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        InputColumn value = steps.value().operand();
        if (value.isPresent(batch, row)) {
            long point = extend(state + handleOffset, pointBytes(), workspace.blobs());
            Memory.putLong(point, time);
            Memory.putLong(point + Long.BYTES, value.getLong(batch, row));
            if (!value.isWord()) {
                Memory.putLong(point + 2 * Long.BYTES, value.getHigh(batch, row));
            }
        }
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        Blobs blobs = workspace.blobs();
        int length = blobs.length(other + handleOffset);
        if (length == 0) {
            return;
        }
        if (mergesInOrder) {
            summarize(other, workspace.scratch(), workspace);
            steps.append(extend(state + handleOffset, 0, blobs) - steps.bytes(), workspace.scratch(), workspace);
        } else {
            int bytes = length - headBytes();
            long room = extend(state + handleOffset, bytes, blobs);
            Memory.copy(blobs.address(other + handleOffset) + headBytes(), room, bytes);
        }
    }

    /** Makes room for more points, and returns its address. */
    private long extend(long handle, int bytes, Blobs blobs) {
        int length = Math.max(headBytes(), blobs.length(handle));
        if (length + bytes < 0) {
            throw new OverflowException("A time-weighted average has " + length / pointBytes()
                    + " rows in one window, which is all that it can hold. Use shorter windows, or a rolling column.");
        }
        return blobs.resize(handle, length + bytes) + length;
    }

    @Override
    public void summarize(long state, long summary, Workspace workspace) {
        int length = workspace.blobs().length(state + handleOffset);
        if (length == 0) {
            Memory.zeroWords(summary, steps.bytes());
            return;
        }
        long blob = workspace.blobs().address(state + handleOffset);
        int count = (length - headBytes()) / pointBytes();
        workspace.blobs().markRearranged(state + handleOffset);
        sort(blob, count);
        int summed = Math.max(Memory.getInt(blob + SUMMED), count - Memory.getInt(blob + LAG));
        addPoints(blob, Memory.getInt(blob + SUMMED), summed, blob + SUMMARY, workspace);
        Memory.putInt(blob + SUMMED, summed);
        Memory.copyWords(blob + SUMMARY, summary, steps.bytes());
        addPoints(blob, summed, count, summary, workspace);
    }

    private void sort(long blob, int count) {
        int sorted = Memory.getInt(blob + SORTED);
        int unmoved = TimeSort.sortIn(blob + headBytes(), pointBytes(), sorted, count);
        Memory.putInt(blob + SORTED, count);
        Memory.putInt(blob + LAG, Math.min(MOST_LAG, Math.max(Memory.getInt(blob + LAG), 2 * (sorted - unmoved))));
        if (unmoved < Memory.getInt(blob + SUMMED)) {
            Memory.putInt(blob + SUMMED, 0);
            Memory.zeroWords(blob + SUMMARY, steps.bytes());
        }
    }

    private void addPoints(long blob, int from, int to, long summary, Workspace workspace) {
        for (int i = from; i < to; i++) {
            long point = blob + headBytes() + (long) i * pointBytes();
            long low = Memory.getLong(point + Long.BYTES);
            long high = steps.value().operand().isWord() ? low >> 63 : Memory.getLong(point + 2 * Long.BYTES);
            steps.add(summary, Memory.getLong(point), high, low, workspace);
        }
    }

    private int headBytes() {
        return SUMMARY + steps.bytes();
    }

    private int pointBytes() {
        return Long.BYTES + steps.value().operand().bytes();
    }

    @Override
    public boolean ignoresGrouping() {
        return !steps.value().isFloat();
    }
}
