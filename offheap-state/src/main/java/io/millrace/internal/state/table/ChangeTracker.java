package io.millrace.internal.state.table;

import io.millrace.internal.state.memory.Arena;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryCheck;
import io.millrace.internal.state.memory.Slab;
import io.millrace.internal.state.memory.SlotHeader;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the slots of a table that were created, changed or removed since it was last frozen or loaded, for incremental
 * snapshots. It tracks nothing before the first of those.
 *
 * <p>Changed slots are listed by a bit in their chunk of the {@link Slab}, and chunks by a bit here. So noting a change takes no
 * native memory and cannot fail, churn cannot lengthen the list, and it is read in the order of addresses. That is mostly the
 * order of creation, in which timers are cheapest to schedule again.
 *
 * <p>To {@linkplain #freeze freeze} a table takes constant time: it fixes which slots are <em>pending</em>, or wanted by the snapshot.
 * Each is then saved by {@link #saveSome}, or just before it is first changed or removed, whichever comes first. A chunk's marks
 * catch up with a freeze when they are next used.
 *
 * <pre>
 * a chunk's marks: | the last freeze that they know of (4) | changed slots (8) | those of them that no snapshot holds (8) | pending slots (8) |
 * </pre>
 */
public final class ChangeTracker {
    private static final int FREEZE_OFFSET = 0;
    private static final int CHANGED_OFFSET = 4;
    private static final int UNSAVED_OFFSET = 12;
    private static final int PENDING_OFFSET = 20;

    // The most that one call of saveSome does, apart from its last slot.
    private static final int STEP_SLOTS = Slab.CHUNK_SLOTS;
    private static final int STEP_CHUNKS = 128;
    private static final int STEP_BYTES = 32 << 10;

    private final Slab slab;
    private final long[] batch = new long[STEP_SLOTS + Slab.CHUNK_SLOTS];

    /** Null unless memory is checked. */
    private final @Nullable UnchangedSlots unchanged;

    private Tombstones tombstones;
    private BitSet changedChunks = new BitSet();
    private boolean known;
    private long freezes;
    private long savedSlots;
    private long changedSlots;

    // The snapshot that is being saved, if the writer is not null.
    private @Nullable Writer writer;
    private boolean savesAll;
    private Tombstones frozenTombstones;
    private BitSet frozenChunks = new BitSet();

    /** No chunk before this has a pending slot, and none at all if it is 0. */
    private int cursor;

    /** Java has no prefetch, so loads are summed into this unread field, which keeps the JIT from dropping them. */
    long touched;

    /** Takes the records of a snapshot. It may be called in the middle of any change to the table, so it must not throw. */
    public interface Writer {
        /** Takes a slot, whose header may no longer say whether its timer was set. It returns the length of the record. */
        long slot(long header, boolean hasTimer);

        void tombstone(long key, long namespace);
    }

    ChangeTracker(Arena arena, Slab slab, SlotShape shape, Blobs blobs) {
        this.slab = slab;
        tombstones = new Tombstones(arena, shape.keyBytes());
        frozenTombstones = new Tombstones(arena, shape.keyBytes());
        unchanged = MemoryCheck.ENABLED ? new UnchangedSlots(arena.tag(), slab, shape, blobs) : null;
    }

    /** Returns whether a delta can be written. */
    public boolean areKnown() {
        return known;
    }

    /** The number of records in that delta. */
    public long count() {
        return changedSlots + tombstones.size();
    }

    /** How many times it has been frozen. */
    long freezes() {
        return freezes;
    }

    /** Notes a slot that has just been allocated. */
    void created(int id) {
        int chunk = Slab.chunkOf(id);
        if (writer != null) {
            clear(pendingMarks(chunk), Slab.bit(id));
        }
        if (known) {
            changed(chunk, Slab.bit(id));
            set(slab.marks(chunk) + UNSAVED_OFFSET, Slab.bit(id));
        }
    }

    /** Whether {@link #beforeChange} has anything to do. While a snapshot is being saved, a slot's flag may be from before the freeze. */
    boolean mustHearOf(long header) {
        return !SlotHeader.hasFlag(header, SlotHeader.CHANGED) || writer != null;
    }

    /** Called before a slot is changed, except that its timer may just have fired. */
    void beforeChange(long header, boolean hadTimer) {
        preserve(header, hadTimer);
        if (!SlotHeader.hasFlag(header, SlotHeader.CHANGED)) {
            SlotHeader.setFlag(header, SlotHeader.CHANGED);
            changed(Slab.chunkOf(SlotHeader.id(header)), Slab.bit(SlotHeader.id(header)));
        }
    }

    /** Called before a slot is taken apart. */
    void beforeRemoval(long header) {
        if (writer != null || MemoryCheck.ENABLED) {
            preserve(header, SlotHeader.hasTimer(header));
        }
    }

    void referenceMended() {
        if (unchanged != null) {
            unchanged.releaseAll();
        }
    }

    private void preserve(long header, boolean hasTimer) {
        if (unchanged != null) {
            unchanged.release(header, hasTimer);
        }
        if (writer != null) {
            saveIfPending(writer, header, hasTimer);
        }
    }

    private long saveIfPending(Writer out, long header, boolean hasTimer) {
        int id = SlotHeader.id(header);
        if (clear(pendingMarks(Slab.chunkOf(id)), Slab.bit(id)) == 0) {
            return 0;
        }
        SlotHeader.clearFlag(header, SlotHeader.CHANGED);
        return out.slot(header, hasTimer);
    }

    /** The address of a chunk's pending slots, once its marks have caught up with the last freeze. */
    private long pendingMarks(int chunk) {
        long marks = slab.marks(chunk);
        if (Memory.getInt(marks + FREEZE_OFFSET) != (int) freezes) {
            Memory.putInt(marks + FREEZE_OFFSET, (int) freezes);
            Memory.putLong(
                    marks + PENDING_OFFSET, savesAll ? slab.usedBits(chunk) : Memory.getLong(marks + CHANGED_OFFSET));
            clearChanges(marks);
        }
        return marks + PENDING_OFFSET;
    }

    private void changed(int chunk, long bit) {
        if (known) {
            if (set(slab.marks(chunk) + CHANGED_OFFSET, bit) == 0) {
                changedChunks.set(chunk / Slab.CHUNK_SLOTS);
            }
            changedSlots++;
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

    /**
     * Begins a snapshot of the table as it is now: of all its slots, or else of the changed ones and then the removed. Changes are
     * counted from here on. The caller goes on with {@link #saveSome} until that returns false.
     */
    public void freeze(boolean all, long slots, Writer out) {
        if (writer != null) {
            throw new IllegalStateException("A table was frozen before its last snapshot had been saved");
        }
        writer = out;
        savesAll = all;
        freezes++;
        BitSet noChunks = frozenChunks;
        frozenChunks = changedChunks;
        changedChunks = noChunks;
        if (all) {
            tombstones.clear();
        } else {
            Tombstones none = frozenTombstones;
            frozenTombstones = tombstones;
            tombstones = none;
        }
        cursor = nextFrozen(0);
        countFrom(slots);
    }

    /** Saves a few records, which takes some microseconds unless a slot is very large. It returns false once all have been saved. */
    public boolean saveSome() {
        Writer out = writer;
        if (out == null) {
            return false;
        }
        if (cursor != 0) {
            saveBatch(out, gather());
        } else if (!frozenTombstones.writeSome(out, STEP_SLOTS)) {
            frozenTombstones.clear();
            frozenChunks.clear();
            writer = null;
        }
        return writer != null;
    }

    /** Moves the cursor on, lists the next pending slots, and returns how many. */
    private int gather() {
        int size = 0;
        for (int chunk = cursor, seen = 0; chunk != 0 && size < STEP_SLOTS && seen < STEP_CHUNKS; seen++) {
            for (long bits = Memory.getLong(pendingMarks(chunk)); bits != 0; bits &= bits - 1) {
                batch[size++] = slab.address(chunk + Long.numberOfTrailingZeros(bits));
            }
            chunk = nextFrozen(chunk);
            if (size == 0) {
                cursor = chunk;
            }
        }
        return size;
    }

    private void saveBatch(Writer out, int size) {
        long lastWord = slab.slotBytes() - Long.BYTES;
        long sum = 0;
        for (int i = 0; i < size; i++) {
            sum += Memory.getLong(batch[i]) + Memory.getLong(batch[i] + lastWord);
        }
        touched = sum;
        long bytes = 0;
        for (int i = 0; i < size && bytes < STEP_BYTES; i++) {
            bytes += saveIfPending(out, batch[i], SlotHeader.hasTimer(batch[i]));
        }
    }

    private int nextFrozen(int chunk) {
        return savesAll ? slab.nextChunk(chunk) : next(frozenChunks, chunk);
    }

    private static int next(BitSet chunks, int chunk) {
        return Math.max(0, chunks.nextSetBit(chunk / Slab.CHUNK_SLOTS + 1)) * Slab.CHUNK_SLOTS;
    }

    /** Starts from a table whose slots are all in a snapshot, and none flagged as changed. */
    public void begin(long slots) {
        forget();
        countFrom(slots);
    }

    private void countFrom(long slots) {
        savedSlots = slots;
        changedSlots = 0;
        known = true;
        if (unchanged != null) {
            unchanged.watchAll();
        }
    }

    /** Keeps nothing more until the next snapshot, which will be whole. One that is being saved is not affected. */
    public void forget() {
        known = false;
        for (int chunk = next(changedChunks, 0); chunk != 0; chunk = next(changedChunks, chunk)) {
            clearChanges(slab.marks(chunk));
        }
        changedChunks.clear();
        changedSlots = 0;
        tombstones.clear();
    }

    private static void clearChanges(long marks) {
        Memory.putLong(marks + CHANGED_OFFSET, 0);
        Memory.putLong(marks + UNSAVED_OFFSET, 0);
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
