package io.millrace.internal.state.table;

import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.Slab;
import io.millrace.internal.state.memory.SlotHeader;
import org.agrona.collections.Long2LongHashMap;

/**
 * With checked memory, finds a slot that was written before it was counted as changed. A snapshot that was being saved at the time
 * would have held that write, which came after its barrier. It keeps a hash of each slot from a freeze or a load until its first change.
 */
final class UnchangedSlots {
    private static final long NONE = 0;

    /** In place of the hash of a slot whose bytes may change by reading. Hashes are odd. */
    private static final long REARRANGED = 2;

    private static final long FACTOR = 0x9E3779B97F4A7C15L;

    private final String owner;
    private final Slab slab;
    private final SlotShape shape;
    private final Blobs blobs;
    private final int[] blobOffsets;
    private final Long2LongHashMap hashesByHeader = new Long2LongHashMap(NONE);

    UnchangedSlots(String owner, Slab slab, SlotShape shape, Blobs blobs) {
        this.owner = owner;
        this.slab = slab;
        this.shape = shape;
        this.blobs = blobs;
        blobOffsets = shape.orderedBlobOffsets();
    }

    /** Checks the slots that it has been watching, and watches all from now on. */
    void watchAll() {
        for (int chunk = slab.nextChunk(0); chunk != 0; chunk = slab.nextChunk(chunk)) {
            for (long bits = slab.usedBits(chunk); bits != 0; bits &= bits - 1) {
                long header = slab.address(chunk + Long.numberOfTrailingZeros(bits));
                long hash = hash(header, SlotHeader.hasTimer(header));
                check(hashesByHeader.put(header, hash), hash);
            }
        }
    }

    /** Checks a slot that is about to be changed or removed, and stops watching it. */
    void release(long header, boolean hasTimer) {
        long former = hashesByHeader.isEmpty() ? NONE : hashesByHeader.remove(header);
        if (former != NONE) {
            check(former, hash(header, hasTimer));
        }
    }

    /** Watches none until the next {@link #watchAll}. */
    void releaseAll() {
        hashesByHeader.clear();
    }

    private void check(long former, long hash) {
        if (former != NONE && former != hash && hash != REARRANGED) {
            throw new AssertionError(
                    "A slot of '" + owner + "' was written before it was counted as changed: " + shape);
        }
    }

    private long hash(long header, boolean hasTimer) {
        long value = SlotHeader.key(header) + shape.keyBytes();
        long hash = mix(mix(hasTimer ? 1 : 2, SlotHeader.time(header)), value, shape.valueBytes());
        for (int offset : blobOffsets) {
            if (blobs.isRearranged(value + offset)) {
                return REARRANGED;
            }
            int length = blobs.length(value + offset);
            hash = mix(mix(hash, length), blobs.address(value + offset), Blobs.padded(length));
        }
        return hash | 1;
    }

    private static long mix(long seed, long address, long bytes) {
        long hash = seed;
        for (long at = 0; at < bytes; at += Long.BYTES) {
            hash = mix(hash, Memory.getLong(address + at));
        }
        return hash;
    }

    private static long mix(long hash, long word) {
        return Long.rotateLeft((hash + word) * FACTOR, 29);
    }
}
