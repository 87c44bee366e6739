package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.ColumnType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps in a blob the set of the values of some columns, and the state of folds that see each value once.
 * That state is the header of the {@link EntrySet}.
 *
 * @param word the column, if the values are just its words
 * @param integers keeps those words, if they are only counted
 */
record DistinctValues(
        List<Part> parts,
        EntrySet list,
        List<Fold> folds,
        int handleOffset,
        @Nullable InputColumn word,
        @Nullable IntegerBlocks integers)
        implements Fold {

    /** One column of the values, and its place in each. */
    record Part(String name, InputColumn column, boolean isFloat, int offset) {}

    /** A set of which only the {@link #count} is read. */
    static DistinctValues claimCounted(StatePlan plan, List<String> columns) {
        return claim(plan, columns, List.of(), 0, /* isOnlyCounted= */ true);
    }

    /** The folds' state must have no blobs. */
    static DistinctValues claim(StatePlan plan, List<String> columns, List<Fold> folds, int foldBytes) {
        return claim(plan, columns, folds, foldBytes, /* isOnlyCounted= */ false);
    }

    private static DistinctValues claim(
            StatePlan plan, List<String> columns, List<Fold> folds, int foldBytes, boolean isOnlyCounted) {
        List<Part> parts = new ArrayList<>();
        int bytes = 0;
        for (String name : columns) {
            InputColumn column = plan.operand(name);
            boolean isFloat = plan.input().schema().column(name).type().family() == ColumnType.Family.FLOAT64;
            parts.add(new Part(name, column, isFloat, bytes));
            bytes += column.bytes();
        }
        plan.reserveScratch(Math.max(bytes, IntegerBlocks.SCRATCH_BYTES));
        Part first = parts.get(0);
        InputColumn word = parts.size() == 1 && first.column.isWord() && !first.isFloat ? first.column : null;
        EntrySet list = new EntrySet(foldBytes, bytes, /* holdsBlocks= */ false, first.name);
        IntegerBlocks integers = isOnlyCounted && word != null ? IntegerBlocks.beside(list) : null;
        Supplier<DistinctValues> fold = () ->
                new DistinctValues(List.copyOf(parts), list, List.copyOf(folds), plan.claimBlob(), word, integers);
        return plan.share(DistinctValues.class, List.of(parts, folds, integers != null), fold);
    }

    /** The address of its folds' state, once it has a value. */
    long foldState(long state, Blobs blobs) {
        return EntrySet.header(blobs.address(state + handleOffset));
    }

    /** Adds all its values to the state of other folds. */
    void replay(long state, List<Fold> others, long into, Workspace workspace) {
        long set = workspace.blobs().address(state + handleOffset);
        for (int i = 0, size = EntrySet.size(set); i < size; i++) {
            feed(list.entry(set, i), others, into, workspace);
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

    long count(long state, Blobs blobs) {
        return IntegerBlocks.count(blobs.address(state + handleOffset));
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (word == null) {
            addValue(state, batch, row, workspace);
        } else if (word.isPresent(batch, row)) {
            if (integers != null) {
                integers.add(state + handleOffset, word.getLong(batch, row), workspace);
            } else if (!hasWord(workspace.blobs().address(state + handleOffset), word.getLong(batch, row))) {
                addValue(state, batch, row, workspace);
            }
        }
    }

    private boolean hasWord(long set, long wanted) {
        return set != 0 && list.findWord(set, wanted) != 0;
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
        long theirs = blobs.address(other + handleOffset);
        if (theirs == 0) {
            return;
        }
        if (blobs.length(handle) == 0) {
            int bytes = blobs.length(other + handleOffset);
            Memory.copy(theirs, blobs.resize(handle, bytes), bytes);
        } else if (integers != null) {
            integers.addAll(handle, theirs, workspace);
        } else {
            for (int i = 0, size = EntrySet.size(theirs); i < size; i++) {
                offer(handle, list.entry(theirs, i), workspace);
            }
        }
    }

    /** Most values are repeats, for which nothing is written. */
    private void offer(long handle, long candidate, Workspace workspace) {
        long set = workspace.blobs().address(handle);
        if (set == 0 || !list.has(set, candidate)) {
            insert(handle, candidate, workspace);
        }
    }

    private void insert(long handle, long value, Workspace workspace) {
        long place = list.next(handle, workspace.blobs());
        long set = workspace.blobs().address(handle);
        Memory.copyWords(value, place, list.entryBytes());
        list.enterNext(set);
        if (!folds.isEmpty()) {
            feed(place, folds, EntrySet.header(set), workspace);
        }
    }
}
