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
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import java.util.List;
import java.util.function.Supplier;

/**
 * Keeps the set of a column's values in a blob. The values lie in order of arrival, and a hash index with linear
 * probing follows them. So growth moves no value, and a merge reads a dense array in an order that cannot pile up
 * probes. The layout is versioned with the snapshot that holds it.
 *
 * <pre>
 * 0       4       8
 * | count | slots | room for slots / 2 - 2 values | an int for each slot: 0, or a value's number from 1 |
 * </pre>
 */
record DistinctValues(String column, InputColumn value, boolean isFloat, int handleOffset) implements Fold {
    private static final int COUNT_OFFSET = 0;
    private static final int SLOTS_OFFSET = 4;
    private static final int VALUES_OFFSET = 8;
    private static final int FIRST_SLOTS = 16;

    static DistinctValues claim(StatePlan plan, Column column) {
        InputColumn value = plan.operand(column.name());
        boolean isFloat = column.type().family() == ColumnType.Family.FLOAT64;
        Supplier<DistinctValues> fold = () -> new DistinctValues(column.name(), value, isFloat, plan.claimBlob());
        return plan.share(DistinctValues.class, List.of(value), fold);
    }

    int count(long state, Blobs blobs) {
        long handle = state + handleOffset;
        return blobs.length(handle) == 0 ? 0 : Memory.getInt(blobs.address(handle) + COUNT_OFFSET);
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (value.isPresent(batch, row)) {
            offer(state + handleOffset, value.stage(batch, row, workspace), workspace.blobs());
        }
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
            offer(handle, valueAt(theirs, i), blobs);
        }
    }

    /** The candidate is put in the first free place, and stays there only if it is new. */
    private void offer(long handle, long candidate, Blobs blobs) {
        long set = withRoom(handle, blobs);
        int count = Memory.getInt(set + COUNT_OFFSET);
        long place = valueAt(set, count);
        if (isFloat) {
            // Adding zero turns -0.0 into 0.0, and doubleToLongBits gives every NaN the same bits.
            Memory.putLong(place, Double.doubleToLongBits(Memory.getDouble(candidate) + 0.0));
        } else {
            Memory.copyWords(candidate, place, value.bytes());
        }
        long slot = slotFor(set, place);
        if (Memory.getInt(slot) == 0) {
            Memory.putInt(slot, count + 1);
            Memory.putInt(set + COUNT_OFFSET, count + 1);
        } else {
            Memory.zeroWords(place, value.bytes());
        }
    }

    /** The slot that names an equal value, or else the free one where this value belongs. */
    private long slotFor(long set, long wanted) {
        int slots = Memory.getInt(set + SLOTS_OFFSET);
        long index = valueAt(set, room(slots));
        for (int i = (int) KeyHash.of(wanted, value.bytes()); ; i++) {
            long slot = index + (long) (i & (slots - 1)) * Integer.BYTES;
            int number = Memory.getInt(slot);
            if (number == 0 || Memory.equalWords(valueAt(set, number - 1), wanted, value.bytes())) {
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
            throw new OverflowException("Column '" + column + "' has " + room(slots / 2) + " distinct values in one"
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
        return set + VALUES_OFFSET + (long) position * value.bytes();
    }

    /** Two short of half, so that with its headers a set of single words just fills a block of a power of two. */
    private static int room(int slots) {
        return slots / 2 - 2;
    }
}
