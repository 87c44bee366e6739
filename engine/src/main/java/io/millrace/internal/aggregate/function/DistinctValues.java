package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.OverflowException;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.row.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Keeps in a blob the set of the values of some columns, and the state of folds that see each value once.
 * The values lie in order of arrival, and a hash index with linear
 * probing follows them. So growth moves no value, and a merge reads a dense array in an order that cannot pile up
 * probes. The layout is versioned with the snapshot that holds it.
 *
 * <pre>
 * 0       4       8
 * | count | slots | the folds' state | room for slots / 2 - 2 values | an int for each slot: 0, or a value's number from 1 |
 * </pre>
 */
record DistinctValues(List<Part> parts, int valueBytes, List<Fold> folds, int foldBytes, int handleOffset)
        implements Fold {
    private static final int COUNT_OFFSET = 0;
    private static final int SLOTS_OFFSET = 4;
    private static final int FOLDS_OFFSET = 8;
    private static final int FIRST_SLOTS = 16;

    /** One column of the values, and its place in each. */
    record Part(String name, InputColumn column, boolean isFloat, int offset) {}

    /** The folds' state must have no blobs. */
    static DistinctValues claim(StatePlan plan, List<String> columns, List<Fold> folds, int foldBytes) {
        List<Part> parts = new ArrayList<>();
        int bytes = 0;
        for (String name : columns) {
            InputColumn column = plan.operand(name);
            boolean isFloat = plan.input().schema().column(name).type().family() == ColumnType.Family.FLOAT64;
            parts.add(new Part(name, column, isFloat, bytes));
            bytes += column.bytes();
        }
        int valueBytes = bytes;
        Supplier<DistinctValues> fold = () ->
                new DistinctValues(List.copyOf(parts), valueBytes, List.copyOf(folds), foldBytes, plan.claimBlob());
        return plan.share(DistinctValues.class, List.of(parts, folds), fold);
    }

    /** The address of its folds' state, once it has a value. */
    long foldState(long state, Blobs blobs) {
        return blobs.address(state + handleOffset) + FOLDS_OFFSET;
    }

    /** Adds all its values to the state of other folds. */
    void replay(long state, List<Fold> others, long into, Workspace workspace) {
        long set = workspace.blobs().address(state + handleOffset);
        for (int i = 0, count = count(state, workspace.blobs()); i < count; i++) {
            feed(valueAt(set, i), others, into, workspace);
        }
    }

    private void feed(long value, List<Fold> takers, long state, Workspace workspace) {
        Batch row = workspace.spareRow();
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            row.loadedColumn(part.column.index()).load(0, value + part.offset, part.column.bytes());
        }
        for (int i = 0; i < takers.size(); i++) {
            takers.get(i).add(state, row, 0, 0, workspace);
        }
    }

    @Override
    public boolean ignoresGrouping() {
        return folds.stream().allMatch(Fold::ignoresGrouping);
    }

    int count(long state, Blobs blobs) {
        long handle = state + handleOffset;
        return blobs.length(handle) == 0 ? 0 : Memory.getInt(blobs.address(handle) + COUNT_OFFSET);
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        for (int i = 0; i < parts.size(); i++) {
            if (!parts.get(i).column.isPresent(batch, row)) {
                return;
            }
        }
        long set = withRoom(state + handleOffset, workspace.blobs());
        long place = firstFree(set);
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            long at = place + part.offset;
            batch.loadedColumn(part.column.index()).store(row, at, part.column.bytes());
            if (part.isFloat) {
                // Adding zero turns -0.0 into 0.0, and doubleToLongBits gives every NaN the same bits.
                Memory.putLong(at, Double.doubleToLongBits(Memory.getDouble(at) + 0.0));
            }
        }
        keepIfNew(set, place, workspace);
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        Blobs blobs = workspace.blobs();
        long handle = state + handleOffset;
        int count = count(other, blobs);
        if (count == 0) {
            return;
        }
        long theirs = blobs.address(other + handleOffset);
        if (blobs.length(handle) == 0) {
            int bytes = blobs.length(other + handleOffset);
            Memory.copy(theirs, blobs.resize(handle, bytes), bytes);
            return;
        }
        for (int i = 0; i < count; i++) {
            long set = withRoom(handle, blobs);
            long place = firstFree(set);
            Memory.copyWords(valueAt(theirs, i), place, valueBytes);
            keepIfNew(set, place, workspace);
        }
    }

    private long firstFree(long set) {
        return valueAt(set, Memory.getInt(set + COUNT_OFFSET));
    }

    /** A candidate is put in the first free place, and stays there only if it is new. */
    private void keepIfNew(long set, long place, Workspace workspace) {
        int count = Memory.getInt(set + COUNT_OFFSET);
        long slot = slotFor(set, place);
        if (Memory.getInt(slot) == 0) {
            Memory.putInt(slot, count + 1);
            Memory.putInt(set + COUNT_OFFSET, count + 1);
            if (!folds.isEmpty()) {
                feed(place, folds, set + FOLDS_OFFSET, workspace);
            }
        } else {
            Memory.zeroWords(place, valueBytes);
        }
    }

    /** The slot that names an equal value, or else the free one where this value belongs. */
    private long slotFor(long set, long wanted) {
        int slots = Memory.getInt(set + SLOTS_OFFSET);
        long index = valueAt(set, room(slots));
        for (int i = (int) KeyHash.of(wanted, valueBytes); ; i++) {
            long slot = index + (long) (i & (slots - 1)) * Integer.BYTES;
            int number = Memory.getInt(slot);
            if (number == 0 || Memory.equalWords(valueAt(set, number - 1), wanted, valueBytes)) {
                return slot;
            }
        }
    }

    private long withRoom(long handle, Blobs blobs) {
        if (blobs.length(handle) == 0) {
            return grow(handle, FIRST_SLOTS, blobs);
        }
        long set = blobs.address(handle);
        int slots = Memory.getInt(set + SLOTS_OFFSET);
        return Memory.getInt(set + COUNT_OFFSET) < room(slots) ? set : grow(handle, 2 * slots, blobs);
    }

    private long grow(long handle, int slots, Blobs blobs) {
        long bytes = valueAt(0, room(slots)) + (long) slots * Integer.BYTES;
        if (bytes > Integer.MAX_VALUE) {
            throw new OverflowException(
                    "Column '" + parts.get(0).name + "' has " + room(slots / 2) + " distinct values in one"
                            + " window, which is all that its set can hold. Use shorter windows, or more keys.");
        }
        int oldBytes = blobs.length(handle);
        long set = blobs.resize(handle, (int) bytes);
        int count = Memory.getInt(set + COUNT_OFFSET);
        long oldIndex = valueAt(set, count);
        Memory.zero(oldIndex, Math.max(0, set + oldBytes - oldIndex));
        Memory.putInt(set + SLOTS_OFFSET, slots);
        for (int i = 0; i < count; i++) {
            Memory.putInt(slotFor(set, valueAt(set, i)), i + 1);
        }
        return set;
    }

    private long valueAt(long set, int position) {
        return set + FOLDS_OFFSET + foldBytes + (long) position * valueBytes;
    }

    /** Two short of half, so that with its headers a set of single words just fills a block of a power of two. */
    private static int room(int slots) {
        return slots / 2 - 2;
    }
}
