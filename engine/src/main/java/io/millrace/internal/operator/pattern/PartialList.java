package io.millrace.internal.operator.pattern;

import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.state.table.SlotTable;

/**
 * One key's partial matches, in a blob, and the list that is being made to replace them. The new list overwrites the old
 * from the front, for as long as it does not overtake the one that is being read. The rest waits in a buffer until {@link #commit}.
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
        if (listHandle == SlotTable.NONE) {
            begin(listHandle, 0, 0);
        } else {
            begin(listHandle, blobs.address(listHandle), blobs.length(listHandle) / partialBytes);
        }
    }

    private void begin(long listHandle, long address, int length) {
        handle = listHandle;
        old = address;
        oldSize = length;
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

    /** Moves one of the old list to the new, and returns its address as {@link #addCopy} does. Neither it nor those before it may be read again. */
    long keep(int index) {
        if (size > inPlace) {
            return addCopy(old(index));
        }
        if (size < index) {
            Memory.copyWords(old(index), old(size), partialBytes);
        }
        inPlace++;
        return old(size++);
    }

    /** Adds a copy of a partial match, and returns its address, which is valid until another is added. */
    long addCopy(long partial) {
        long offset = (long) (size - inPlace) * partialBytes;
        long copy = tail.ensure(offset + partialBytes) + offset;
        Memory.copyWords(partial, copy, partialBytes);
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
        long blob = size == oldSize ? old : blobs.resizeToFill(listHandle, size * partialBytes);
        if (size > inPlace) {
            Memory.copy(tail.address(), blob + (long) inPlace * partialBytes, (long) (size - inPlace) * partialBytes);
        }
        begin(listHandle, blob, size);
    }

    /** Removes the first n of the old list at once, and begins the new one again. */
    void dropOldest(int count) {
        int bytesLeft = (oldSize - count) * partialBytes;
        Memory.copy(old(count), old, bytesLeft);
        begin(handle, blobs.resize(handle, bytesLeft), oldSize - count);
    }
}
