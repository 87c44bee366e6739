package io.millrace.internal.operator.window;

import io.millrace.internal.operator.KeyIds;
import io.millrace.internal.operator.TimeSorter;
import io.millrace.internal.state.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;

/** The keys of a {@link SliceGrid}. Each has a place, from 1 on, and they are listed in the order of their origins. */
final class GridKeys implements KeyIds.Notes {
    static final int NO_PLACE = 0;

    // By place.
    long[] heads = {};
    long[] pivots = {};

    /** The suffix of the oldest slice, if that is before the pivot; else none. */
    long[] fronts = {};

    /** Whether any slice has been merged into the head since the pivot was set. */
    boolean[] hasBack = {};

    /** How many slices of the last window to close are still kept. */
    int[] slicesInWindow = {};

    private final SlotTable table;
    private final TimeSorter sorter = new TimeSorter();
    private int[] ids = {};
    private int[] placesById = {};

    /** The places in use, and after them the free ones. */
    private int[] listed = {};

    private long[] origins = {};
    private int size;
    private boolean isSorted = true;

    GridKeys(SlotTable table) {
        this.table = table;
    }

    /** Gives it the places below a bound. It must be empty. */
    void resize(int bound) {
        if (heads.length != bound) {
            heads = new long[bound];
            pivots = new long[bound];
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

    int placeBound() {
        return heads.length;
    }

    int size() {
        return size;
    }

    boolean isFull() {
        return size == listed.length;
    }

    /** Gives a head a place, as a key without slices, and returns that. */
    int add(long head) {
        int place = listed[size];
        origins[size] = table.origin(head);
        isSorted &= size == 0 || origins[size - 1] < origins[size];
        size++;
        heads[place] = head;
        pivots[place] = Nanos.BEGINNING;
        fronts[place] = SlotTable.NONE;
        hasBack[place] = false;
        slicesInWindow[place] = 0;
        return place;
    }

    /** An array that begins with the places in use, by origin. */
    int[] inOrder() {
        if (!isSorted) {
            sorter.sort(origins, listed, 0, size);
            isSorted = true;
        }
        return listed;
    }

    /** By key id: its place, or none if that is not known. */
    int[] placesById() {
        return placesById;
    }

    /** Has an id find a place, instead of any that did. */
    void name(int place, int id) {
        placesById[ids[place]] = NO_PLACE;
        ids[place] = id;
        placesById[id] = id == KeyIds.NONE ? NO_PLACE : place;
    }

    /** Gives up a place, which stays listed until {@link #compact}. */
    void release(int place) {
        name(place, KeyIds.NONE);
        heads[place] = SlotTable.NONE;
    }

    void compact() {
        int kept = 0;
        for (int i = 0; i < size; i++) {
            int place = listed[i];
            if (heads[place] != SlotTable.NONE) {
                listed[i] = listed[kept];
                listed[kept] = place;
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
        placesById = Arrays.copyOf(placesById, idBound);
    }
}
