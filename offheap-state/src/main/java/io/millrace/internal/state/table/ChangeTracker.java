package io.millrace.internal.state.table;

import io.millrace.internal.state.memory.Arena;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.Slab;
import io.millrace.internal.state.memory.SlotHeader;
import java.io.IOException;
import java.util.BitSet;

/**
 * Tracks the slots of a table that were created, changed or removed since it was last saved or loaded, for incremental snapshots. It
 * tracks nothing before the first save or load.
 *
 * <p>Changed slots are listed by a bit in their chunk of the {@link Slab}, and chunks by a bit here. So noting a change
 * takes no native memory and cannot fail, churn cannot lengthen the list, and it is read in the order of addresses.
 * That is mostly the order of creation, in which timers are cheapest to schedule again.
 *
 * <pre>
 * a chunk's marks:  | changed slots (8) | those of them that no snapshot holds (8) |
 * </pre>
 */
public final class ChangeTracker {
    private static final int CHANGED_OFFSET = 0;
    private static final int UNSAVED_OFFSET = 8;
    private static final int BATCH_SLOTS = 2 * Slab.CHUNK_SLOTS;

    private final Slab slab;
    private final Tombstones tombstones;
    private final BitSet changedChunks = new BitSet();
    private final long[] batch = new long[BATCH_SLOTS];
    private boolean known;
    private long saves;
    private long savedSlots;
    private long changedSlots;

    /** Java has no prefetch, so loads are summed into this unread field, which keeps the JIT from dropping them. */
    long touched;

    @FunctionalInterface
    public interface SlotWriter {
        void write(long header) throws IOException;
    }

    ChangeTracker(Arena arena, Slab slab, int keyBytes) {
        this.slab = slab;
        tombstones = new Tombstones(arena, keyBytes);
    }

    /** Returns whether a delta can be written. */
    public boolean areKnown() {
        return known;
    }

    /** How many times a save has begun. */
    long saves() {
        return saves;
    }

    /** The number of records in that delta. */
    public long count() {
        return changedSlots + tombstones.size();
    }

    /** Notes that some slots of a chunk are new. */
    void created(int chunk, long bits) {
        if (known) {
            changed(chunk, bits);
            set(slab.marks(chunk) + UNSAVED_OFFSET, bits);
        }
    }

    /** Notes the first change to some slots of a chunk since they were saved. */
    void changed(int chunk, long bits) {
        if (known) {
            if (set(slab.marks(chunk) + CHANGED_OFFSET, bits) == 0) {
                changedChunks.set(chunk / Slab.CHUNK_SLOTS);
            }
            changedSlots += Long.bitCount(bits);
        }
    }

    /** Notes the removal of some slots of a chunk, while their keys can still be read. */
    void removed(int chunk, long bits) {
        if (!known) {
            return;
        }
        long marks = slab.marks(chunk);
        changedSlots -= Long.bitCount(clear(marks + CHANGED_OFFSET, bits));
        for (long saved = bits ^ clear(marks + UNSAVED_OFFSET, bits); saved != 0; saved &= saved - 1) {
            long header = slab.address(chunk + Long.numberOfTrailingZeros(saved));
            // With half of the saved slots gone, or no room for a tombstone, the next snapshot had better be whole.
            if (2 * tombstones.size() >= savedSlots
                    || !tombstones.add(SlotHeader.key(header), SlotHeader.namespace(header))) {
                forget();
                return;
            }
        }
    }

    /** Writes all slots, or else the changed ones and then the removed. {@link #begin} follows, if that succeeds. */
    public void save(boolean all, SlotWriter slots, Tombstones.Writer removals) throws IOException {
        // Should a write fail, some flags will have been cleared, and only a whole snapshot can follow.
        known = false;
        saves++;
        int size = 0;
        for (int chunk = nextChunk(all, 0); chunk != 0; chunk = nextChunk(all, chunk)) {
            long bits = all ? slab.usedBits(chunk) : Memory.getLong(slab.marks(chunk) + CHANGED_OFFSET);
            for (; bits != 0; bits &= bits - 1) {
                batch[size++] = slab.address(chunk + Long.numberOfTrailingZeros(bits));
            }
            if (size > BATCH_SLOTS - Slab.CHUNK_SLOTS) {
                saveBatch(size, slots);
                size = 0;
            }
        }
        saveBatch(size, slots);
        if (!all) {
            tombstones.writeTo(removals);
        }
    }

    /** Starts from a table whose slots are all in a snapshot, and none flagged as changed. */
    public void begin(long slots) {
        forget();
        savedSlots = slots;
        known = true;
    }

    /** Keeps nothing more until the next snapshot, which will be whole. */
    public void forget() {
        known = false;
        for (int chunk = nextChunk(false, 0); chunk != 0; chunk = nextChunk(false, chunk)) {
            Memory.zeroWords(slab.marks(chunk), Slab.MARK_BYTES);
        }
        changedChunks.clear();
        changedSlots = 0;
        tombstones.clear();
    }

    private int nextChunk(boolean all, int chunk) {
        return all
                ? slab.nextChunk(chunk)
                : Math.max(0, changedChunks.nextSetBit(chunk / Slab.CHUNK_SLOTS + 1)) * Slab.CHUNK_SLOTS;
    }

    private void saveBatch(int size, SlotWriter slots) throws IOException {
        long lastWord = slab.slotBytes() - Long.BYTES;
        long sum = 0;
        for (int i = 0; i < size; i++) {
            sum += Memory.getLong(batch[i]) + Memory.getLong(batch[i] + lastWord);
        }
        touched = sum;
        for (int i = 0; i < size; i++) {
            slots.write(batch[i]);
            SlotHeader.clearFlag(batch[i], SlotHeader.CHANGED);
        }
    }

    /** Sets some bits, and returns the word as it was. */
    private static long set(long address, long bits) {
        long word = Memory.getLong(address);
        Memory.putLong(address, word | bits);
        return word;
    }

    /** Clears some bits, and returns those of them that were set. */
    private static long clear(long address, long bits) {
        long word = Memory.getLong(address);
        Memory.putLong(address, word & ~bits);
        return word & bits;
    }
}
