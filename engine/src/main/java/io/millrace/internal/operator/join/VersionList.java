package io.millrace.internal.operator.join;

import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import java.util.List;

/**
 * A flyweight over a slot with one key's right rows, sorted by time and then arrival. It owns the form of both.
 *
 * <pre>
 * slot:    | handle of a blob of versions | count (4) | capacity (4) |
 * version: | time | origin | expiry by the journal clock | row |
 * </pre>
 */
final class VersionList {
    static final int SLOT_BYTES = 16;
    static final List<Integer> BLOB_OFFSETS = List.of(0);

    private static final int COUNT = 8;
    private static final int CAPACITY = 12;
    private static final int ORIGIN = 8;
    private static final int EXPIRY = 16;
    private static final int ROW = 24;

    private final Blobs blobs;
    private final RowLayout layout;
    final int versionBytes;
    private long slot;
    private long first;
    private int count;

    VersionList(Blobs blobs, RowLayout layout) {
        this.blobs = blobs;
        this.layout = layout;
        this.versionBytes = ROW + layout.paddedBytes();
    }

    static long time(long version) {
        return Memory.getLong(version);
    }

    static long origin(long version) {
        return Memory.getLong(version + ORIGIN);
    }

    static long expiry(long version) {
        return Memory.getLong(version + EXPIRY);
    }

    static long row(long version) {
        return version + ROW;
    }

    void write(long version, long time, long origin, long expiry, long row) {
        Memory.putLong(version, time);
        Memory.putLong(version + ORIGIN, origin);
        Memory.putLong(version + EXPIRY, expiry);
        layout.copy(row, row(version));
    }

    void copy(long from, long to) {
        Memory.copyWords(from, to, versionBytes);
    }

    void wrap(long listSlot) {
        slot = listSlot;
        first = blobs.address(slot);
        count = Memory.getInt(slot + COUNT);
    }

    int size() {
        return count;
    }

    boolean isFull() {
        return count == Memory.getInt(slot + CAPACITY);
    }

    long get(int index) {
        return first + (long) index * versionBytes;
    }

    long last() {
        return get(count - 1);
    }

    /** The index of the last version at or before a time, or -1. */
    int indexAt(long time) {
        int index = -1;
        while (index + 1 < count && time(get(index + 1)) <= time) {
            index++;
        }
        return index;
    }

    /** Drops the versions that another at or before a time has replaced. */
    void dropReplaced(long time) {
        int replaced = indexAt(time);
        if (replaced > 0) {
            for (int i = replaced; i < count; i++) {
                copy(get(i), get(i - replaced));
            }
            count -= replaced;
            Memory.putInt(slot + COUNT, count);
        }
    }

    /** Opens a place after all versions at or before a time, and returns it. */
    long insert(long time) {
        if (isFull()) {
            int capacity = Math.max(1, 2 * count);
            first = blobs.resize(slot, capacity * versionBytes);
            Memory.putInt(slot + CAPACITY, capacity);
        }
        long place = get(count);
        for (; place != first && time(place - versionBytes) > time; place -= versionBytes) {
            copy(place - versionBytes, place);
        }
        Memory.putInt(slot + COUNT, ++count);
        return place;
    }
}
