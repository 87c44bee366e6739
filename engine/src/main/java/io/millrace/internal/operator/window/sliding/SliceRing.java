package io.millrace.internal.operator.window.sliding;

import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;

/**
 * The dense form of a key's slices: all lie in one blob, as a ring, so that a slide creates and removes no slot. It serves while
 * they are not many and come nearly in order, and only for aggregates that have no blobs of their own.
 *
 * <pre>
 * shape, one word: | capacity (16 bits) | first (16) | size (16) |
 * slice:           | its rows | start | suffix |
 * </pre>
 */
final class SliceRing implements Slices {
    private static final int MOST_SLICES = 512;
    private static final int MOST_BYTES = 256 << 10;
    private static final int MOST_OVERTAKEN = 16;
    private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;
    private static final int FIELD_BITS = 16;
    private static final int FIELD_MASK = (1 << FIELD_BITS) - 1;

    private final Blobs blobs;
    private final int stateBytes;
    private final int sliceBytes;
    private final int mostSlices;
    private long shape;
    private long handle;
    private long cells;
    private int capacity;
    private int first;
    private int size;

    SliceRing(Blobs blobs, int stateBytes) {
        this.blobs = blobs;
        this.stateBytes = stateBytes;
        sliceBytes = 2 * stateBytes + Long.BYTES;
        mostSlices = Math.min(MOST_SLICES, Integer.highestOneBit(MOST_BYTES / sliceBytes));
    }

    /** Whether it can hold any slices of this width. */
    boolean isUsable() {
        return stateBytes > 0 && mostSlices > 0;
    }

    /** Makes an empty ring. Its shape is never zero. */
    void create(long shapeAddress, long blobHandle) {
        blobs.resize(blobHandle, sliceBytes);
        Memory.putLong(shapeAddress, 1L << (2 * FIELD_BITS));
    }

    void wrap(long shapeAddress, long blobHandle) {
        shape = shapeAddress;
        handle = blobHandle;
        cells = blobs.address(handle);
        long word = Memory.getLong(shape);
        capacity = (int) (word >>> (2 * FIELD_BITS));
        first = (int) (word >>> FIELD_BITS) & FIELD_MASK;
        size = (int) word & FIELD_MASK;
    }

    private void store() {
        Memory.putLong(shape, (long) capacity << (2 * FIELD_BITS) | (long) first << FIELD_BITS | size);
    }

    private long cell(int place) {
        return cells + (long) ((first + place) & (capacity - 1)) * sliceBytes;
    }

    /** Where its slices begin. */
    long address() {
        return cells;
    }

    long bytes() {
        return (long) capacity * sliceBytes;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public long start(int place) {
        return Memory.getLong(cell(place) + stateBytes);
    }

    @Override
    public long state(int place) {
        return cell(place);
    }

    @Override
    public long suffix(int place) {
        return cell(place) + stateBytes + Long.BYTES;
    }

    @Override
    public int countBefore(long time) {
        if (size == 0 || start(0) >= time) {
            return 0;
        }
        return size == 1 || start(1) >= time ? 1 : search(time);
    }

    @Override
    public int countBeforeRecent(long time) {
        if (size == 0 || start(size - 1) < time) {
            return size;
        }
        if (size == 1 || start(size - 2) < time) {
            return size - 1;
        }
        return size == 2 || start(size - 3) < time ? size - 2 : search(time);
    }

    private int search(long time) {
        int low = 0;
        for (int high = size; low < high; ) {
            int middle = (low + high) >>> 1;
            if (start(middle) < time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    public void change(int place) {}

    /** Whether it can take a slice at a place. */
    boolean takes(int place) {
        return size < mostSlices && size - place <= MOST_OVERTAKEN;
    }

    /** Whether a slice at a place would leave the others where they are. */
    boolean appends(int place) {
        return place == size && size < capacity;
    }

    @Override
    public void insert(int place, long start) {
        if (size == capacity) {
            grow();
        }
        for (int i = size++; i > place; i--) {
            Memory.copyWords(cell(i - 1), cell(i), sliceBytes);
        }
        Memory.putLong(cell(place) + stateBytes, start);
        Memory.zeroWords(state(place), stateBytes);
        store();
    }

    /** Puts two copies end to end, so that the ring may begin in either. */
    private void grow() {
        cells = blobs.resize(handle, 2 * capacity * sliceBytes);
        Memory.copy(cells, cells + (long) capacity * sliceBytes, (long) capacity * sliceBytes);
        // Blobs lie a power of two apart, so rings that were all at one cell would crowd the same sets of the caches.
        first += (int) ((handle * SPREAD) >>> Integer.SIZE) & capacity;
        capacity *= 2;
    }

    @Override
    public void removeOldest() {
        first = (first + 1) & (capacity - 1);
        size--;
        store();
    }
}
