package io.millrace.internal.operator.pattern;

import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.state.table.SlotTable;

/**
 * One key's partial matches, in a blob, and the list that is being made to replace them. The old ones stay readable until
 * {@link #commit}. Those at the front that merely go on waiting are not copied.
 */
final class PartialList {
    private final Blobs blobs;
    private final NativeBuffer tail;
    private final int partialBytes;

    private long handle;
    private long old;
    private int oldSize;
    private int inPlace;
    private int size;

    PartialList(Blobs blobs, NativeBuffer tail, int partialBytes) {
        this.blobs = blobs;
        this.tail = tail;
        this.partialBytes = partialBytes;
    }

    /** Moves to the list with this handle, or to an empty one for {@link SlotTable#NONE}, and begins a new one. */
    void wrap(long listHandle) {
        handle = listHandle;
        old = handle == SlotTable.NONE ? 0 : blobs.address(handle);
        oldSize = handle == SlotTable.NONE ? 0 : blobs.length(handle) / partialBytes;
        inPlace = 0;
        size = 0;
    }

    int oldSize() {
        return oldSize;
    }

    long old(int index) {
        return old + (long) index * partialBytes;
    }

    /** The length of the new list. */
    int size() {
        return size;
    }

    /** Adds one of the old list to the new. */
    void keep(int index) {
        if (size == inPlace && index == inPlace) {
            size = ++inPlace;
        } else {
            addCopy(old(index));
        }
    }

    /** Adds a copy of a partial match, and returns its address, which is valid until another is added. */
    long addCopy(long partial) {
        long offset = (long) (size - inPlace) * partialBytes;
        long copy = tail.ensure(offset + partialBytes) + offset;
        Memory.copy(partial, copy, partialBytes);
        size++;
        return copy;
    }

    /** Shortens the new list to this size. */
    void truncate(int newSize) {
        size = newSize;
        inPlace = Math.min(inPlace, newSize);
    }

    /** Stores the new list under a handle, which is the old list's if that had one, and turns to it. */
    void commit(long listHandle) {
        long blob = blobs.resize(listHandle, size * partialBytes);
        if (size > inPlace) {
            Memory.copy(tail.address(), blob + (long) inPlace * partialBytes, (long) (size - inPlace) * partialBytes);
        }
        wrap(listHandle);
    }

    /** Removes the first n of the old list at once, and begins the new one again. */
    void dropOldest(int count) {
        int bytesLeft = (oldSize - count) * partialBytes;
        Memory.copy(old(count), old, bytesLeft);
        blobs.resize(handle, bytesLeft);
        wrap(handle);
    }
}
