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
import org.jspecify.annotations.Nullable;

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
 *
 * @param word the column, if the values are just its words
 */
record DistinctValues(
        List<Part> parts,
        int valueBytes,
        List<Fold> folds,
        int foldBytes,
        int handleOffset,
        @Nullable InputColumn word) implements Fold {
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
        plan.reserveScratch(valueBytes);
        Part first = parts.get(0);
        InputColumn word = parts.size() == 1 && first.column.isWord() && !first.isFloat ? first.column : null;
        Supplier<DistinctValues> fold = () -> new DistinctValues(
                List.copyOf(parts), valueBytes, List.copyOf(folds), foldBytes, plan.claimBlob(), word);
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
        long set = blobs.address(state + handleOffset);
        return set == 0 ? 0 : Memory.getInt(set + COUNT_OFFSET);
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (word == null
                || (word.isPresent(batch, row)
                        && !hasWord(workspace.blobs().address(state + handleOffset), word.getLong(batch, row)))) {
            addValue(state, batch, row, workspace);
        }
    }

    /** As {@link #slotFor} finds, with the value in a register. */
    private boolean hasWord(long set, long wanted) {
        if (set == 0) {
            return false;
        }
        int slots = Memory.getInt(set + SLOTS_OFFSET);
        long index = valueAt(set, room(slots));
        for (int i = (int) KeyHash.ofWord(wanted); ; i++) {
            int number = Memory.getInt(index + (long) (i & (slots - 1)) * Integer.BYTES);
            if (number == 0 || Memory.getLong(valueAt(set, number - 1)) == wanted) {
                return number != 0;
            }
        }
    }

    private void addValue(long state, Batch batch, int row, Workspace workspace) {
        for (int i = 0; i < parts.size(); i++) {
            if (!parts.get(i).column.isPresent(batch, row)) {
                return;
            }
        }
        long candidate = workspace.scratch();
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            long at = candidate + part.offset;
            batch.loadedColumn(part.column.index()).store(row, at, part.column.bytes());
            if (part.isFloat) {
                // Adding zero turns -0.0 into 0.0, and doubleToLongBits gives every NaN the same bits.
                Memory.putLong(at, Double.doubleToLongBits(Memory.getDouble(at) + 0.0));
            }
        }
        offer(state + handleOffset, candidate, workspace);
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
            offer(handle, valueAt(theirs, i), workspace);
        }
    }

    /** Most values are repeats, for which nothing is written. */
    private void offer(long handle, long candidate, Workspace workspace) {
        long set = workspace.blobs().address(handle);
        if (set == 0 || Memory.getInt(slotFor(set, candidate)) == 0) {
            insert(withRoom(handle, workspace.blobs()), candidate, workspace);
        }
    }

    private void insert(long set, long value, Workspace workspace) {
        int count = Memory.getInt(set + COUNT_OFFSET);
        long place = valueAt(set, count);
        Memory.putInt(slotFor(set, value), count + 1);
        Memory.copyWords(value, place, valueBytes);
        Memory.putInt(set + COUNT_OFFSET, count + 1);
        if (!folds.isEmpty()) {
            feed(place, folds, set + FOLDS_OFFSET, workspace);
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
