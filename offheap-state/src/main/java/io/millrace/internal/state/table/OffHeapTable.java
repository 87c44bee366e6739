package io.millrace.internal.state.table;

import io.millrace.internal.state.memory.Arena;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.Slab;
import io.millrace.internal.state.memory.SlotHeader;
import io.millrace.internal.state.timer.TimerQueue;
import java.util.function.LongConsumer;

/**
 * A {@link SlotTable} held wholly in native memory. One thread uses it.
 *
 * <p>The memory of removed slots is reused, and returns to the budget at {@link #close()}. Besides {@code create},
 * {@code schedule}, {@code pollDue} and the growth of a blob may throw {@code BudgetExceededException}; each then leaves
 * the table's contents as they were.
 */
public final class OffHeapTable implements SlotTable {
    /** Past this width, a call into the JVM zeroes a value faster than a loop does. */
    private static final int NARROW_VALUE_BYTES = 256;

    /** Java has no prefetch, so loads are summed into this unread field, which keeps the JIT from dropping them. */
    long touched;

    private final SlotShape shape;
    private final int keyBytes;
    private final int valueBytes;
    private final long valueOffset;
    private final int[] blobOffsets;
    private final Arena arena;
    private final Slab slab;
    private final SlotIndex index;

    private final TimerQueue timers;
    private final Blobs blobs;
    private final ChangeTracker changes;
    private long size;
    private long leastNamespace = Long.MAX_VALUE;
    private long greatestNamespace = Long.MIN_VALUE;

    /** Allocates an empty table of about a kibibyte, or throws {@code BudgetExceededException}. */
    public OffHeapTable(SlotShape shape, MemoryAccount account) {
        this.shape = shape;
        keyBytes = shape.keyBytes();
        valueBytes = shape.valueBytes();
        valueOffset = (long) SlotHeader.BYTES + keyBytes;
        blobOffsets = shape.orderedBlobOffsets();
        arena = new Arena(account);
        try {
            slab = new Slab(arena, valueOffset + valueBytes);
            index = new SlotIndex(arena, slab, keyBytes);

            timers = new TimerQueue(arena, slab);
            blobs = new Blobs(arena);
            changes = new ChangeTracker(arena, slab, shape, blobs);
        } catch (RuntimeException | Error e) {
            arena.close();
            throw e;
        }
    }

    @Override
    public void prefetch(long keyHash, long namespace) {
        index.prefetch(SlotIndex.tag(keyHash, namespace));
    }

    @Override
    public void keepWarm() {
        touched = size == 0 ? 0 : slab.keepWarm();
    }

    @Override
    public long peek(long key, long keyHash, long namespace) {
        long header = index.find(SlotIndex.tag(keyHash, namespace), key, namespace);
        return header == 0 ? NONE : header + valueOffset;
    }

    @Override
    public long find(long key, long keyHash, long namespace) {
        return changedSlot(index.find(SlotIndex.tag(keyHash, namespace), key, namespace));
    }

    @Override
    public long create(long key, long keyHash, long namespace, long origin) {
        int tag = SlotIndex.tag(keyHash, namespace);
        index.reserve(tag);
        long slot = newSlot(key, tag, namespace, origin);
        index.insert(tag, SlotHeader.id(header(slot)));
        return slot;
    }

    @Override
    public long createUnlisted(long key, long namespace, long origin) {
        return newSlot(key, SlotHeader.UNLISTED, namespace, origin);
    }

    @Override
    public long recall(long formerSlot, long origin, long namespace) {
        long header = header(formerSlot);
        boolean same = SlotHeader.origin(header) == origin
                && SlotHeader.namespace(header) == namespace
                && SlotHeader.isLive(header);
        return same ? formerSlot : NONE;
    }

    @Override
    public int reference(long slot) {
        return SlotHeader.id(header(slot));
    }

    @Override
    public long follow(int reference, long origin, long namespace) {
        return slab.has(reference) ? recall(slab.address(reference) + valueOffset, origin, namespace) : NONE;
    }

    @Override
    public void referenceMended() {
        changes.referenceMended();
    }

    @Override
    public void list(long slot) {
        long header = header(slot);
        int tag = SlotIndex.tag(KeyHash.of(SlotHeader.key(header), keyBytes), SlotHeader.namespace(header));
        index.reserve(tag);
        SlotHeader.list(header, tag);
        index.insert(tag, SlotHeader.id(header));
    }

    @Override
    public long epoch() {
        return changes.freezes();
    }

    @Override
    public long change(long slot) {
        markChanged(header(slot));
        return slot;
    }

    @Override
    public void postpone(long slot, long time) {
        TimerQueue.postpone(header(slot), time);
    }

    @Override
    public long earliestTimer() {
        return timers.earliestTime();
    }

    private long newSlot(long key, int tagAndFlags, long namespace, long origin) {
        int id = slab.allocate();
        size++;
        leastNamespace = Math.min(leastNamespace, namespace);
        greatestNamespace = Math.max(greatestNamespace, namespace);
        changes.created(id);
        long header = slab.address(id);
        long keyWidth = keyBytes;
        long valueWidth = valueBytes;
        long slot = SlotHeader.key(header) + keyWidth;
        SlotHeader.init(header, id, tagAndFlags | SlotHeader.CHANGED, namespace, origin);
        Memory.copyWords(key, SlotHeader.key(header), (int) keyWidth);
        if (valueWidth <= NARROW_VALUE_BYTES) {
            Memory.zeroWords(slot, (int) valueWidth);
        } else {
            Memory.zero(slot, valueWidth);
        }
        return slot;
    }

    @Override
    public void remove(long slot) {
        int id = detach(header(slot));
        free(Slab.chunkOf(id), Slab.bit(id));
    }

    @Override
    public void removeAll(long[] slots, int from, int to) {
        int chunk = 0;
        long bits = 0;
        for (int i = from; i < to; i++) {
            int id = detach(header(slots[i]));
            if (Slab.chunkOf(id) != chunk) {
                free(chunk, bits);
                chunk = Slab.chunkOf(id);
                bits = 0;
            }
            bits |= Slab.bit(id);
        }
        free(chunk, bits);
    }

    /** Takes a slot out of the timers and the index, frees its blobs, and returns its id. */
    private int detach(long header) {
        int id = SlotHeader.id(header);
        if (!SlotHeader.isLive(header)) {
            throw new IllegalStateException("A slot of '" + arena.tag() + "' was removed twice");
        }
        changes.beforeRemoval(header);
        timers.cancel(header);
        for (int offset : blobOffsets) {
            blobs.free(header + valueOffset + offset);
        }
        SlotHeader.markFree(header);
        if (!SlotHeader.hasFlag(header, SlotHeader.UNLISTED)) {
            index.remove(SlotHeader.tag(header), id);
        }
        return id;
    }

    private void free(int chunk, long bits) {
        if (bits != 0) {
            changes.removed(chunk, bits);
            slab.free(chunk, bits);
            size -= Long.bitCount(bits);
        }
    }

    @Override
    public long key(long slot) {
        return SlotHeader.key(header(slot));
    }

    @Override
    public long namespace(long slot) {
        return SlotHeader.namespace(header(slot));
    }

    @Override
    public long origin(long slot) {
        return SlotHeader.origin(header(slot));
    }

    @Override
    public void schedule(long slot, long time) {
        markChanged(header(slot));
        timers.schedule(header(slot), time);
    }

    @Override
    public void cancel(long slot) {
        markChanged(header(slot));
        timers.cancel(header(slot));
    }

    @Override
    public long timerTime(long slot) {
        return SlotHeader.time(header(slot));
    }

    @Override
    public long pollDue(long now) {
        long header = timers.pollDue(now);
        return header == 0 ? NONE : firedSlot(header);
    }

    @Override
    public int pollDue(long now, long[] slots) {
        int count = timers.pollDue(now, slots);
        for (int i = 0; i < count; i++) {
            slots[i] = firedSlot(slots[i]);
        }
        return count;
    }

    @Override
    public void scheduleAll(long[] slots, int count, long time) {
        timers.scheduleAll(slots, valueOffset, count, time);
    }

    @Override
    public Blobs blobs() {
        return blobs;
    }

    @Override
    public long leastNamespace() {
        return leastNamespace;
    }

    @Override
    public long greatestNamespace() {
        return greatestNamespace;
    }

    @Override
    public long size() {
        return size;
    }

    /** Frees all of the table's memory, after which nothing else may be called. A second call does nothing. */
    @Override
    public void close() {
        arena.close();
    }

    /** The table behind the interface, for snapshots. */
    public static OffHeapTable of(SlotTable table) {
        if (table instanceof OffHeapTable offHeap) {
            return offHeap;
        }
        throw new IllegalArgumentException("A " + table.getClass().getName() + " cannot be saved or loaded");
    }

    public SlotShape shape() {
        return shape;
    }

    public ChangeTracker changes() {
        return changes;
    }

    public TimerQueue timers() {
        return timers;
    }

    /** Visits the slots in the order of their addresses. The action may remove the one that it is given. */
    public void forEachSlot(LongConsumer action) {
        for (int chunk = slab.nextChunk(0); chunk != 0; chunk = slab.nextChunk(chunk)) {
            for (long bits = slab.usedBits(chunk); bits != 0; bits &= bits - 1) {
                action.accept(slab.address(chunk + Long.numberOfTrailingZeros(bits)) + valueOffset);
            }
        }
    }

    /**
     * Gives a new slot its stored value and timer, and counts it as unchanged. The stored value has each blob's length
     * in place of its handle, and its padded blobs follow it. It may be narrower than this table's values.
     */
    public void restore(long slot, long storedValue, int storedBytes, long timerTime, boolean timerSet) {
        Memory.copyWords(storedValue, slot, storedBytes);
        // Every handle is made valid before any blob can fail for want of memory.
        for (int offset : blobOffsets) {
            Memory.putLong(slot + offset, 0);
        }
        long blob = storedValue + storedBytes;
        for (int offset : blobOffsets) {
            int length = (int) Memory.getLong(storedValue + offset);
            if (length > 0) {
                Memory.copy(blob, blobs.resize(slot + offset, length), length);
                blob += Blobs.padded(length);
            }
        }
        long header = header(slot);
        if (timerSet) {
            timers.schedule(header, timerTime);
        } else {
            SlotHeader.setTime(header, timerTime);
        }
        SlotHeader.clearFlag(header, SlotHeader.CHANGED);
    }

    public long header(long slot) {
        return slot - valueOffset;
    }

    private long changedSlot(long header) {
        if (header == 0) {
            return NONE;
        }
        markChanged(header);
        return header + valueOffset;
    }

    private long firedSlot(long header) {
        if (changes.mustHearOf(header)) {
            changes.beforeChange(header, /* hadTimer= */ true);
        }
        return header + valueOffset;
    }

    /** Every change to a slot, other than the firing of its timer, passes through here first. */
    private void markChanged(long header) {
        if (changes.mustHearOf(header)) {
            changes.beforeChange(header, SlotHeader.hasTimer(header));
        }
    }
}
