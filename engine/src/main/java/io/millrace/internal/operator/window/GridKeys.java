package io.millrace.internal.operator.window;

import io.millrace.internal.operator.KeyIds;
import io.millrace.internal.operator.TimeSorter;
import io.millrace.internal.state.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;

/** The keys of a {@link SliceGrid}. Each has a cell, from 1 on, and they are listed in the order of their origins. */
final class GridKeys implements KeyIds.Notes {
    static final int NO_CELL = 0;

    // By cell.
    long[] heads = {};
    long[] pivots = {};

    /** The end of the last window that the key has closed. */
    long[] mergedUntil = {};

    /** The suffix of the oldest slice, if that is before the pivot; else none. */
    long[] fronts = {};

    /** Whether any slice has been merged into the head since the pivot was set. */
    boolean[] hasBack = {};

    /** How many slices of the last window to close are still kept. */
    int[] slicesInWindow = {};

    private final SlotTable table;
    private final TimeSorter sorter = new TimeSorter();
    private int[] ids = {};
    private int[] cellsById = {};

    /** The cells in use, and after them the free ones. */
    private int[] listed = {};

    private long[] origins = {};
    private int size;
    private boolean isSorted = true;

    GridKeys(SlotTable table) {
        this.table = table;
    }

    /** Gives it the cells below a bound. It must be empty. */
    void resize(int bound) {
        if (heads.length != bound) {
            heads = new long[bound];
            pivots = new long[bound];
            mergedUntil = new long[bound];
            fronts = new long[bound];
            hasBack = new boolean[bound];
            slicesInWindow = new int[bound];
            ids = new int[bound];
            listed = new int[bound - 1];
            origins = new long[bound - 1];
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
    int add(long head) {
        int cell = listed[size];
        origins[size] = table.origin(head);
        isSorted &= size == 0 || origins[size - 1] < origins[size];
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
            sorter.sort(origins, listed, 0, size);
            isSorted = true;
        }
        return listed;
    }

    /** By key id: its cell, or none if that is not known. */
    int[] cellsById() {
        return cellsById;
    }

    /** Has an id find a cell, instead of any that did. */
    void name(int cell, int id) {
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
            if (heads[cell] != SlotTable.NONE) {
                listed[i] = listed[kept];
                listed[kept] = cell;
                origins[kept++] = origins[i];
            }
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
