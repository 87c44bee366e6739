package io.millrace.internal.state.rocksdb;

import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.SlotHeader;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotShape;
import io.millrace.internal.state.table.SlotTable;
import java.util.List;

/**
 * The in-memory cache of a {@link TieredTable}, which loads slots from RocksDB and writes them back. A note after each value says
 * what RocksDB holds of it. A removed slot that RocksDB holds stays, dead, until the next write.
 *
 * <pre>
 * | value | time of the stored timer (8) | flags (4) | key group (4) |
 * </pre>
 */
final class SlotCache implements AutoCloseable {
    private static final int NOTE_BYTES = 16;
    private static final int FLAGS_OFFSET = 8;
    private static final int GROUP_OFFSET = 12;

    private static final int STORED = 1;
    private static final int TIMER_STORED = 2;
    private static final int DEAD = 4;

    /** A slot's part of the index and of the heap of timers, when those are at their emptiest. */
    private static final int OVERHEAD_BYTES = 96;

    private final OffHeapTable slots;
    private final TierFormat format;
    private final RocksSession session;
    private final List<Integer> blobOffsets;
    private final int noteOffset;
    private final long slotBytes;
    private long dead;

    SlotCache(SlotShape shape, MemoryAccount account, TierFormat format, RocksSession session) {
        this.format = format;
        this.session = session;
        blobOffsets = shape.blobOffsets();
        noteOffset = shape.valueBytes();
        slotBytes = (long) SlotHeader.BYTES + shape.keyBytes() + noteOffset + NOTE_BYTES + OVERHEAD_BYTES;
        slots = new OffHeapTable(new SlotShape(shape.keyBytes(), noteOffset + NOTE_BYTES, blobOffsets), account);
    }

    /** The table itself, dead slots and all. */
    OffHeapTable slots() {
        return slots;
    }

    long liveSlots() {
        return slots.size() - dead;
    }

    /** About the most that its contents take. A blob's block is up to twice its length. */
    long bytes() {
        return slots.size() * slotBytes + 2 * slots.blobs().paddedBytes();
    }

    boolean isDead(long slot) {
        return has(slot, DEAD);
    }

    int group(long slot) {
        return Memory.getInt(slot + noteOffset + GROUP_OFFSET);
    }

    /** Reads a slot that is not here, dead or alive; or returns {@link SlotTable#NONE}. */
    long load(long key, long keyHash, long namespace) {
        format.slotKey(session, key, namespace);
        long record = session.get();
        if (record == 0) {
            return SlotTable.NONE;
        }
        long slot = format.restoreSlot(record, key, keyHash, namespace, slots);
        Memory.putInt(slot + noteOffset + GROUP_OFFSET, KeyHash.group(keyHash));
        noteStored(slot);
        return slot;
    }

    long create(long key, long keyHash, long namespace, long origin) {
        long former = dead == 0 ? SlotTable.NONE : slots.peek(key, keyHash, namespace);
        long slot = slots.create(key, keyHash, namespace, origin);
        Memory.putInt(slot + noteOffset + GROUP_OFFSET, KeyHash.group(keyHash));
        if (former != SlotTable.NONE) {
            // The stored timer is named by the former origin, which is about to be forgotten.
            deleteTimer(former);
            setFlags(slot, STORED);
            drop(former);
        }
        return slot;
    }

    void remove(long slot) {
        if (!has(slot, STORED)) {
            slots.remove(slot);
            return;
        }
        slots.cancel(slot);
        for (int i = 0; i < blobOffsets.size(); i++) {
            slots.blobs().resize(slot + blobOffsets.get(i), 0);
        }
        setFlags(slot, flags(slot) | DEAD);
        dead++;
    }

    /** Gives RocksDB a slot, or its removal, if it has changed. */
    void write(long slot) {
        long header = slots.header(slot);
        if (!SlotHeader.hasFlag(header, SlotHeader.CHANGED)) {
            return;
        }
        boolean hasTimer = SlotHeader.hasTimer(header);
        boolean sameTimer =
                hasTimer && has(slot, TIMER_STORED) && Memory.getLong(slot + noteOffset) == SlotHeader.time(header);
        if (!sameTimer) {
            deleteTimer(slot);
            if (hasTimer) {
                format.timerKey(session, SlotHeader.time(header), header);
                session.value(0);
                session.put();
            }
        }
        format.slotKey(session, SlotHeader.key(header), SlotHeader.namespace(header));
        if (isDead(slot)) {
            session.delete();
        } else {
            format.slotValue(session, header, slots.blobs());
            session.put();
            noteStored(slot);
        }
        SlotHeader.clearFlag(header, SlotHeader.CHANGED);
    }

    /** Forgets a slot that has been written. */
    void drop(long slot) {
        if (isDead(slot)) {
            dead--;
        }
        slots.remove(slot);
    }

    private void deleteTimer(long slot) {
        if (has(slot, TIMER_STORED)) {
            format.timerKey(session, Memory.getLong(slot + noteOffset), slots.header(slot));
            session.delete();
        }
    }

    private void noteStored(long slot) {
        long header = slots.header(slot);
        Memory.putLong(slot + noteOffset, SlotHeader.time(header));
        setFlags(slot, SlotHeader.hasTimer(header) ? STORED | TIMER_STORED : STORED);
    }

    private boolean has(long slot, int flag) {
        return (flags(slot) & flag) != 0;
    }

    private int flags(long slot) {
        return Memory.getInt(slot + noteOffset + FLAGS_OFFSET);
    }

    private void setFlags(long slot, int flags) {
        Memory.putInt(slot + noteOffset + FLAGS_OFFSET, flags);
    }

    @Override
    public void close() {
        slots.close();
    }
}
