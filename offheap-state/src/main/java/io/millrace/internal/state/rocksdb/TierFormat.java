package io.millrace.internal.state.rocksdb;

import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.SlotHeader;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotShape;
import java.nio.ByteBuffer;

/**
 * The layout of one table's slots and timers in RocksDB. {@link TableSummary} holds the version.
 *
 * <pre>
 * slot:   | 2 × table (4) | namespace (8) | key |  →  | timer is set (8) | origin (8) | time (8) | value | blobs |
 * timer:  | 2 × table + 1 (4) | time (8) | origin (8) | namespace (8) | key |  →  nothing
 * </pre>
 *
 * <p>Tables are numbered from 1. Numbers in keys are big-endian, those of 8 bytes with the sign bit flipped, so that
 * bytes sort in {@code TimerOrder}. The rest is as in {@code SnapshotFormat}: little-endian, with a blob's length in the
 * place of its handle, and each blob padded to a word. Nothing says which worker owns a key, so any number can read it.
 */
final class TierFormat {
    private static final int PREFIX_BYTES = Integer.BYTES;
    private static final int SLOT_KEY_OFFSET = PREFIX_BYTES + Long.BYTES;

    private static final int TIMER_ORIGIN_OFFSET = PREFIX_BYTES + Long.BYTES;
    private static final int TIMER_NAMESPACE_OFFSET = TIMER_ORIGIN_OFFSET + Long.BYTES;
    private static final int TIMER_KEY_OFFSET = TIMER_NAMESPACE_OFFSET + Long.BYTES;

    private static final int ORIGIN_OFFSET = 8;
    private static final int TIME_OFFSET = 16;
    private static final int VALUE_OFFSET = 24;

    private final int slotPrefix;
    private final int timerPrefix;
    private final int keyBytes;
    private final int valueBytes;
    private final int[] blobOffsets;

    TierFormat(int table, SlotShape shape) {
        slotPrefix = 2 * table;
        timerPrefix = slotPrefix + 1;
        keyBytes = shape.keyBytes();
        valueBytes = shape.valueBytes();
        blobOffsets = shape.orderedBlobOffsets();
    }

    int mostKeyBytes() {
        return TIMER_KEY_OFFSET + keyBytes;
    }

    void slotKey(RocksSession session, long key, long namespace) {
        long to = session.key(SLOT_KEY_OFFSET + keyBytes);
        Memory.putInt(to, Integer.reverseBytes(slotPrefix));
        putOrdered(to + PREFIX_BYTES, namespace);
        Memory.copyWords(key, to + SLOT_KEY_OFFSET, keyBytes);
    }

    void timerKey(RocksSession session, long time, long header) {
        long to = session.key(mostKeyBytes());
        putTimer(to, time, SlotHeader.origin(header), SlotHeader.namespace(header));
        Memory.copyWords(SlotHeader.key(header), to + TIMER_KEY_OFFSET, keyBytes);
    }

    /** A key that precedes those of this timer and all later ones. */
    void timersFrom(RocksSession session, long time, long origin, long namespace) {
        putTimer(session.key(TIMER_KEY_OFFSET), time, origin, namespace);
    }

    /** A key that follows those of all timers up to a time. */
    byte[] timersAfter(long time) {
        ByteBuffer key = ByteBuffer.allocate(TIMER_ORIGIN_OFFSET);
        return time == Long.MAX_VALUE
                ? key.putInt(timerPrefix + 1).array()
                : key.putInt(timerPrefix).putLong((time + 1) ^ Long.MIN_VALUE).array();
    }

    private void putTimer(long to, long time, long origin, long namespace) {
        Memory.putInt(to, Integer.reverseBytes(timerPrefix));
        putOrdered(to + PREFIX_BYTES, time);
        putOrdered(to + TIMER_ORIGIN_OFFSET, origin);
        putOrdered(to + TIMER_NAMESPACE_OFFSET, namespace);
    }

    static long timeOfTimer(long timer) {
        return getOrdered(timer + PREFIX_BYTES);
    }

    static long originOfTimer(long timer) {
        return getOrdered(timer + TIMER_ORIGIN_OFFSET);
    }

    static long namespaceOfTimer(long timer) {
        return getOrdered(timer + TIMER_NAMESPACE_OFFSET);
    }

    static long keyOfTimer(long timer) {
        return timer + TIMER_KEY_OFFSET;
    }

    void slotValue(RocksSession session, long header, Blobs blobs) {
        long slot = SlotHeader.key(header) + keyBytes;
        long bytes = (long) VALUE_OFFSET + valueBytes;
        for (int offset : blobOffsets) {
            bytes += Blobs.padded(blobs.length(slot + offset));
        }
        if (bytes > Integer.MAX_VALUE) {
            throw new TierException(
                    "One key has " + bytes
                            + " bytes of state, and RocksDB takes at most 2 GiB. Keep less for each key, or keep state in memory.");
        }
        long record = session.value((int) bytes);
        Memory.putLong(record, SlotHeader.hasTimer(header) ? 1 : 0);
        Memory.putLong(record + ORIGIN_OFFSET, SlotHeader.origin(header));
        Memory.putLong(record + TIME_OFFSET, SlotHeader.time(header));
        Memory.copyWords(slot, record + VALUE_OFFSET, valueBytes);
        long blob = record + VALUE_OFFSET + valueBytes;
        for (int offset : blobOffsets) {
            int length = blobs.length(slot + offset);
            Memory.putLong(record + VALUE_OFFSET + offset, length);
            if (length > 0) {
                Memory.putLong(blob + Blobs.padded(length) - Long.BYTES, 0);
                Memory.copy(blobs.address(slot + offset), blob, length);
                blob += Blobs.padded(length);
            }
        }
    }

    /** Makes an unchanged slot from a record, in a table that lacks it. */
    long restoreSlot(long record, long key, long keyHash, long namespace, OffHeapTable table) {
        long slot = table.create(key, keyHash, namespace, Memory.getLong(record + ORIGIN_OFFSET));
        table.restore(
                slot,
                record + VALUE_OFFSET,
                valueBytes,
                Memory.getLong(record + TIME_OFFSET),
                Memory.getLong(record) != 0);
        return slot;
    }

    private static void putOrdered(long address, long value) {
        Memory.putLong(address, Long.reverseBytes(value ^ Long.MIN_VALUE));
    }

    private static long getOrdered(long address) {
        return Long.reverseBytes(Memory.getLong(address)) ^ Long.MIN_VALUE;
    }
}
