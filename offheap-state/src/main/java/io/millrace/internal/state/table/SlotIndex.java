package io.millrace.internal.state.table;

import io.millrace.internal.state.memory.Arena;
import io.millrace.internal.state.memory.BlockPool;
import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.Slab;
import io.millrace.internal.state.memory.SlotHeader;

/**
 * The hash index that finds slots by key and namespace, by linear probing within segments that are at most half full. A full segment
 * splits in two, so a step of growth moves some two thousand entries, however large the table. An entry is one word, 0 if empty:
 *
 * <pre>
 * | tag (high 32 bits) | slot id (low 32 bits) |
 * </pre>
 *
 * <p>The tag's low bits choose the segment and its high bits the place there, so moving an entry never reads its slot.
 *
 * <p>Deletion shifts entries back and leaves no tombstone. It is done a few entries at a time, so that their cache
 * misses overlap. An entry that waits for it is harmless, because a lookup trusts only the slot that it leads to.
 */
final class SlotIndex {
    private static final int ENTRY_BYTES = Long.BYTES;
    private static final int FIRST_SHIFT = Integer.SIZE - 6;
    private static final int FULL_SHIFT = Integer.SIZE - 12;
    /** Any deeper, and the bits that choose a segment would reach those that choose a place. */
    private static final int MAX_DEPTH = FULL_SHIFT - SlotHeader.FLAG_BITS;

    private static final int DELETION_BATCH = 32;
    private static final long NAMESPACE_FACTOR = 0x9E3779B97F4A7C15L;
    private static final long TAG_FACTOR = 0xA54FF53A5F1D36F1L;

    private final Slab slab;
    private final int keyBytes;
    private final BlockPool segments;
    private final SegmentDirectory directory;
    private final long[] deletions = new long[DELETION_BATCH];
    private int deletionCount;

    /** Java has no prefetch. A load whose value reaches a field is one that the JIT must keep; nothing reads it. */
    long touched;

    SlotIndex(Arena arena, Slab slab, int keyBytes) {
        this.slab = slab;
        this.keyBytes = keyBytes;
        segments = new BlockPool(arena);
        directory = new SegmentDirectory(arena);
        directory.assign(0, 0, newSegment(FIRST_SHIFT), FIRST_SHIFT, 0);
    }

    /** Mixes in every bit of the hash, so tags are even also where all keys are of a few groups. */
    static int tag(long keyHash, long namespace) {
        long mixed = keyHash + namespace * NAMESPACE_FACTOR;
        return (int) (((mixed ^ (mixed >>> Integer.SIZE)) * TAG_FACTOR) >>> Integer.SIZE) & SlotHeader.TAG_MASK;
    }

    /** Returns the slot's header, or 0. */
    long find(int tag, long key, long namespace) {
        long row = directory.row(tag);
        long segment = SegmentDirectory.segment(row);
        int shift = SegmentDirectory.shift(row);
        for (int place = tag >>> shift; ; place = after(place, shift)) {
            long entry = entryAt(segment, place);
            if (entry == 0) {
                return 0;
            }
            if (tagOf(entry) == tag) {
                long header = slab.address((int) entry);
                if (holds(header, key, namespace)) {
                    return header;
                }
            }
        }
    }

    void prefetch(int tag) {
        touched += homeEntry(tag);
    }

    /** Whether a slot, which may be free, is the one of this key and namespace. */
    private boolean holds(long header, long key, long namespace) {
        return SlotHeader.namespace(header) == namespace
                && sameKey(SlotHeader.key(header), key)
                && SlotHeader.isLive(header);
    }

    /** Makes room for one more entry with this tag, so that {@link #insert} cannot fail. */
    void reserve(int tag) {
        while (isFull(tag)) {
            if (deletionCount > 0) {
                deleteBatch();
            } else {
                grow(tag);
            }
        }
    }

    void insert(int tag, int id) {
        long row = directory.row(tag);
        put(SegmentDirectory.segment(row), SegmentDirectory.shift(row), entry(tag, id));
        directory.addToCount(tag, row, 1);
    }

    /** Drops the entry of a slot, which the caller marks as free. */
    void remove(int tag, int id) {
        deletions[deletionCount++] = entry(tag, id);
        if (deletionCount == DELETION_BATCH) {
            deleteBatch();
        }
    }

    private boolean sameKey(long a, long b) {
        long difference = 0;
        int offset = 0;
        // Keys are short, and straight code spares them the set-up of an unrolled loop.
        if (keyBytes >= 2 * Long.BYTES) {
            difference = wordDifference(a, b, 0) | wordDifference(a, b, Long.BYTES);
            offset = 2 * Long.BYTES;
        }
        if (offset < keyBytes) {
            difference |= wordDifference(a, b, offset);
            for (offset += Long.BYTES; offset < keyBytes; offset += Long.BYTES) {
                difference |= wordDifference(a, b, offset);
            }
        }
        return difference == 0;
    }

    private static long wordDifference(long a, long b, int offset) {
        return Memory.getLong(a + offset) ^ Memory.getLong(b + offset);
    }

    private long homeEntry(int tag) {
        long row = directory.row(tag);
        return entryAt(SegmentDirectory.segment(row), tag >>> SegmentDirectory.shift(row));
    }

    private boolean isFull(int tag) {
        long row = directory.row(tag);
        return directory.count(tag, row) > lastPlace(SegmentDirectory.shift(row)) / 2;
    }

    private void deleteBatch() {
        for (int i = 0; i < deletionCount; i++) {
            prefetch(tagOf(deletions[i]));
        }
        for (int i = 0; i < deletionCount; i++) {
            delete(deletions[i]);
        }
        deletionCount = 0;
    }

    private void delete(long doomed) {
        int tag = tagOf(doomed);
        long row = directory.row(tag);
        long segment = SegmentDirectory.segment(row);
        int shift = SegmentDirectory.shift(row);
        int mask = lastPlace(shift);
        int hole = tag >>> shift;
        for (long entry; (entry = entryAt(segment, hole)) != doomed; hole = after(hole, shift)) {
            if (entry == 0) {
                throw new IllegalStateException("A slot is missing from its index: its header was overwritten");
            }
        }
        long entry;
        for (int place = after(hole, shift); (entry = entryAt(segment, place)) != 0; place = after(place, shift)) {
            int home = tagOf(entry) >>> shift;
            if (((place - home) & mask) >= ((place - hole) & mask)) {
                setEntry(segment, hole, entry);
                hole = place;
            }
        }
        setEntry(segment, hole, 0);
        directory.addToCount(tag, row, -1);
    }

    private void grow(int tag) {
        long row = directory.row(tag);
        long segment = SegmentDirectory.segment(row);
        int shift = SegmentDirectory.shift(row);
        int depth = SegmentDirectory.depth(row);
        int count = directory.count(tag, row);
        if (shift <= FULL_SHIFT && depth < MAX_DEPTH) {
            int upperCount = countWithBit(segment, shift, SegmentDirectory.splitBit(depth));
            // Splitting would not part colliding tags, and would double the directory each time that it failed to.
            if (Math.min(upperCount, count - upperCount) >= count / 8) {
                split(tag, depth, segment, shift, count - upperCount, upperCount);
                return;
            }
        }
        long doubled = newSegment(shift - 1);
        moveEntries(segment, shift, 0, doubled, doubled, shift - 1);
        directory.assign(tag, depth, doubled, shift - 1, count);
    }

    private void split(int tag, int depth, long segment, int shift, int lowerCount, int upperCount) {
        directory.deepenPast(depth);
        long lower = newSegment(shift);
        long upper;
        try {
            upper = newSegment(shift);
        } catch (BudgetExceededException e) {
            segments.free(lower, order(shift));
            throw e;
        }
        int bit = SegmentDirectory.splitBit(depth);
        moveEntries(segment, shift, bit, lower, upper, shift);
        directory.assign(tag & ~bit, depth + 1, lower, shift, lowerCount);
        directory.assign(tag | bit, depth + 1, upper, shift, upperCount);
    }

    /** Deals a segment's entries out by one bit of their tags, and frees it. */
    private void moveEntries(long from, int fromShift, int bit, long lower, long upper, int toShift) {
        for (int place = 0; place <= lastPlace(fromShift); place++) {
            long entry = entryAt(from, place);
            if (entry != 0) {
                put((tagOf(entry) & bit) == 0 ? lower : upper, toShift, entry);
            }
        }
        segments.free(from, order(fromShift));
    }

    private long newSegment(int shift) {
        long segment = segments.allocate(order(shift));
        Memory.zero(segment, 1L << order(shift));
        return segment;
    }

    private static int countWithBit(long segment, int shift, int bit) {
        int count = 0;
        for (int place = 0; place <= lastPlace(shift); place++) {
            count += Integer.bitCount(tagOf(entryAt(segment, place)) & bit);
        }
        return count;
    }

    private static void put(long segment, int shift, long entry) {
        int place = tagOf(entry) >>> shift;
        while (entryAt(segment, place) != 0) {
            place = after(place, shift);
        }
        setEntry(segment, place, entry);
    }

    private static int order(int shift) {
        return BlockPool.orderFor((lastPlace(shift) + 1L) * ENTRY_BYTES);
    }

    private static int lastPlace(int shift) {
        return -1 >>> shift;
    }

    private static int after(int place, int shift) {
        return (place + 1) & lastPlace(shift);
    }

    private static long entry(int tag, int id) {
        return ((long) tag << Integer.SIZE) | id;
    }

    private static int tagOf(long entry) {
        return (int) (entry >>> Integer.SIZE);
    }

    private static long entryAt(long segment, int place) {
        return Memory.getLong(segment + (long) place * ENTRY_BYTES);
    }

    private static void setEntry(long segment, int place, long entry) {
        Memory.putLong(segment + (long) place * ENTRY_BYTES, entry);
    }
}
