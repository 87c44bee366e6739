package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.OverflowException;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.KeyHash;

/**
 * The layout of a set of entries in a blob. They lie in order of arrival, and a hash index with linear probing follows
 * them. So growth moves no entry, and a merge reads a dense array in an order that cannot pile up probes. The layout is
 * versioned with the snapshot that holds it.
 *
 * <pre>
 * 0      4       8
 * | size | slots | header | room for slots / 2 - 2 entries | an int for each slot: 0, or an entry's number from 1 |
 * </pre>
 *
 * @param holdsBlocks whether the entries are {@link IntegerBlocks}, which are known by their first words. Such a set
 *     stores its number of slots negated. Any other entry is known by all its bytes
 * @param column its name, for a message
 */
record EntrySet(int headerBytes, int entryBytes, boolean holdsBlocks, String column) {
    private static final int SIZE_OFFSET = 0;
    private static final int SLOTS_OFFSET = 4;
    private static final int HEADER_OFFSET = 8;
    private static final int FIRST_SLOTS = 16;

    /** 2^64 over the golden ratio, whose multiples spread consecutive numbers evenly. */
    private static final long BLOCK_FACTOR = 0x9E37_79B9_7F4A_7C15L;

    /** The address of a set is 0 until it has an entry. */
    static int size(long set) {
        return set == 0 ? 0 : Memory.getInt(set + SIZE_OFFSET);
    }

    static boolean isOfBlocks(long set) {
        return set != 0 && Memory.getInt(set + SLOTS_OFFSET) < 0;
    }

    /** The address of the bytes that are its user's. */
    static long header(long set) {
        return set + HEADER_OFFSET;
    }

    long entry(long set, int position) {
        return header(set) + headerBytes + (long) position * entryBytes;
    }

    boolean isFull(long set) {
        return size(set) == room(slots(set));
    }

    /** The entry that is known by one word, or 0. */
    long findWord(long set, long wanted) {
        int slots = slots(set);
        long index = entry(set, room(slots));
        for (int i = home(wanted, slots); ; i++) {
            int number = Memory.getInt(slot(index, i, slots));
            if (number == 0) {
                return 0;
            }
            if (Memory.getLong(entry(set, number - 1)) == wanted) {
                return entry(set, number - 1);
            }
        }
    }

    /** Whether it has an entry with the same bytes as the one at an address. */
    boolean has(long set, long wanted) {
        int slots = slots(set);
        long index = entry(set, room(slots));
        for (int i = (int) KeyHash.of(wanted, entryBytes); ; i++) {
            int number = Memory.getInt(slot(index, i, slots));
            if (number == 0 || Memory.equalWords(entry(set, number - 1), wanted, entryBytes)) {
                return number != 0;
            }
        }
    }

    /** Makes room for one more entry, and returns its address. Once it is written, {@link #enterNext} adds it. */
    long next(long handle, Blobs blobs) {
        long set = blobs.address(handle);
        if (set == 0 || isFull(set)) {
            set = grow(handle, set == 0 ? FIRST_SLOTS : 2 * slots(set), blobs);
        }
        return entry(set, size(set));
    }

    /** The set must have no such entry yet. */
    void enterNext(long set) {
        int size = size(set);
        index(set, size);
        Memory.putInt(set + SIZE_OFFSET, size + 1);
    }

    private void index(long set, int position) {
        int slots = slots(set);
        long index = entry(set, room(slots));
        long entry = entry(set, position);
        int i = holdsBlocks ? home(Memory.getLong(entry), slots) : (int) KeyHash.of(entry, entryBytes);
        while (Memory.getInt(slot(index, i, slots)) != 0) {
            i++;
        }
        Memory.putInt(slot(index, i, slots), position + 1);
    }

    private long grow(long handle, int slots, Blobs blobs) {
        long bytes = entry(0, room(slots)) + (long) slots * Integer.BYTES;
        if (bytes > Integer.MAX_VALUE) {
            long full = blobs.address(handle);
            throw new OverflowException("Column '" + column + "' has "
                    + (holdsBlocks ? Memory.getLong(header(full)) : size(full)) + " distinct values in one"
                    + " window, which is all that its set can hold. Use shorter windows, or more keys.");
        }
        int oldBytes = blobs.length(handle);
        long set = blobs.resize(handle, (int) bytes);
        int size = size(set);
        long oldIndex = entry(set, size);
        Memory.zero(oldIndex, Math.max(0, set + oldBytes - oldIndex));
        Memory.putInt(set + SLOTS_OFFSET, holdsBlocks ? -slots : slots);
        for (int i = 0; i < size; i++) {
            index(set, i);
        }
        return set;
    }

    private int slots(long set) {
        int stored = Memory.getInt(set + SLOTS_OFFSET);
        return holdsBlocks ? -stored : stored;
    }

    private int home(long word, int slots) {
        return (int)
                (holdsBlocks ? (word * BLOCK_FACTOR) >>> Long.numberOfLeadingZeros(slots - 1L) : KeyHash.ofWord(word));
    }

    private static long slot(long index, int place, int slots) {
        return index + (long) (place & (slots - 1)) * Integer.BYTES;
    }

    /** Two short of half, so that with its headers a set of single words just fills a block of a power of two. */
    private static int room(int slots) {
        return slots / 2 - 2;
    }
}
