package io.millrace.internal.operator.window.sliding;

import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.operator.collection.TimeSorter;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyIds;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The keys of a {@link SliceGrid}, as parallel arrays. Each has a cell, from 1 on, and they are listed in the order of their origins. */
final class GridKeys implements KeyIds.Notes {
    static final int NO_CELL = 0;

    // By cell.
    long[] heads = {};
    long[] pivots = {};

    /** That of the row with which the key came to have slices. A head that has been {@linkplain IdleHeads idle} has an earlier one. */
    long[] origins = {};

    /** For a key of one text column: its id in the {@link #dictionary}, or 0 if that is not known. */
    int[] textIds = {};

    /** The end of the last window that the key has closed. */
    long[] mergedUntil = {};

    /** The suffix of the oldest slice, if that is before the pivot; else none. */
    long[] fronts = {};

    /** Whether any slice has been merged into the head since the pivot was set. */
    boolean[] hasBack = {};

    /** How many slices of the last window to close are still kept. */
    int[] slicesInWindow = {};

    private final TimeSorter sorter = new TimeSorter();
    private int[] ids = {};
    private int[] cellsById = {};

    /** The cells in use, and after them the free ones. */
    private int[] listed = {};

    /** Room to sort by origin. */
    private long[] listedOrigins = {};

    private @Nullable TextDictionary dictionary;
    private int generation;
    private int size;
    private boolean isSorted = true;

    /** Gives it the cells below a bound. It must be empty. */
    void resize(int bound) {
        if (heads.length != bound) {
            heads = new long[bound];
            pivots = new long[bound];
            mergedUntil = new long[bound];
            fronts = new long[bound];
            hasBack = new boolean[bound];
            slicesInWindow = new int[bound];
            origins = new long[bound];
            textIds = new int[bound];
            ids = new int[bound];
            listed = new int[bound - 1];
            listedOrigins = new long[bound - 1];
            sorter.growTo(bound);
        }
        for (int i = 0; i < listed.length; i++) {
            listed[i] = i + 1;
        }
    }

    int cellBound() {
        return heads.length;
    }

    int size() {
        return size;
    }

    boolean isFull() {
        return size == listed.length;
    }

    /** Gives a head a cell, as a key without slices, and returns that. */
    int add(long head, long origin) {
        int cell = listed[size];
        origins[cell] = origin;
        isSorted &= size == 0 || origins[listed[size - 1]] < origin;
        size++;
        heads[cell] = head;
        pivots[cell] = Nanos.BEGINNING;
        mergedUntil[cell] = Nanos.BEGINNING;
        fronts[cell] = SlotTable.NONE;
        hasBack[cell] = false;
        slicesInWindow[cell] = 0;
        return cell;
    }

    /** An array that begins with the cells in use, by origin. */
    int[] inOrder() {
        if (!isSorted) {
            for (int i = 0; i < size; i++) {
                listedOrigins[i] = origins[listed[i]];
            }
            sorter.sort(listedOrigins, listed, 0, size);
            isSorted = true;
        }
        return listed;
    }

    /** By key id: its cell, or none if that is not known. */
    int[] cellsById() {
        return cellsById;
    }

    /** Notes the ids of a cell's key, from the row at a position of a key extractor's batch. */
    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a GC write barrier.
    void name(int cell, KeyExtractor extractor, int row) {
        name(cell, extractor.ids()[row]);
        TextDictionary given = extractor.columnCount() == 1 ? extractor.textDictionary() : null;
        if (given != null) {
            textIds[cell] = (int) extractor.column(0).words()[row];
            generation = given.generation();
            if (dictionary != given) {
                dictionary = given;
            }
        }
    }

    /** Null unless the {@link #textIds} still stand for their texts. Before any of a later generation is noted, all are cleared. */
    @Nullable
    TextDictionary dictionary() {
        return dictionary != null && dictionary.generation() == generation ? dictionary : null;
    }

    /** Makes a key id find a cell, in place of any id that did. */
    private void name(int cell, int id) {
        textIds[cell] = 0;
        cellsById[ids[cell]] = NO_CELL;
        ids[cell] = id;
        cellsById[id] = id == KeyIds.NONE ? NO_CELL : cell;
    }

    /** Gives up a cell, which stays listed until {@link #compact}. */
    void release(int cell) {
        name(cell, KeyIds.NONE);
        heads[cell] = SlotTable.NONE;
    }

    void compact() {
        int kept = 0;
        for (int i = 0; i < size; i++) {
            int cell = listed[i];
            listed[i] = listed[kept];
            listed[kept] = cell;
            // Which keys are left is unpredictable, so this takes no branch.
            kept += (int) ((SlotTable.NONE - heads[cell]) >>> 63);
        }
        size = kept;
    }

    @Override
    public void clear() {
        for (int i = 0; i < size; i++) {
            name(listed[i], KeyIds.NONE);
        }
    }

    @Override
    public void growTo(int idBound) {
        cellsById = Arrays.copyOf(cellsById, idBound);
    }
}
