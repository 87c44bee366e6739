package io.millrace.internal.state.rocksdb;

import io.millrace.internal.state.snapshot.SnapshotException;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.SlotShape;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The metadata that RocksDB stores for one table: its number, its shape and its count of slots. Its version also covers
 * {@link TierFormat}. Numbers are big-endian.
 *
 * <pre>
 * | 0 (4) | table's name, in UTF-8 |  →  | magic "MRRT" | version (4) | version of KeyHash (4) | table's number (4) |
 *     | key bytes (4) | value bytes (4) | blobs (4) | offset of each (4) ... | least namespace (8) | greatest (8) |
 *     | slots of each key group (8) ... |
 * </pre>
 */
final class TableSummary {
    private static final int MAGIC = 0x4D52_5254;
    private static final int VERSION = 1;
    private static final int FIXED_BYTES = 7 * Integer.BYTES + (2 + KeyHash.GROUPS) * Long.BYTES;

    final int number;
    final SlotShape shape;

    private final long[] slotsByGroup = new long[KeyHash.GROUPS];
    private long slots;
    private long leastNamespace = Long.MAX_VALUE;
    private long greatestNamespace = Long.MIN_VALUE;

    TableSummary(int number, SlotShape shape) {
        this.number = number;
        this.shape = shape;
    }

    long slots() {
        return slots;
    }

    long leastNamespace() {
        return leastNamespace;
    }

    long greatestNamespace() {
        return greatestNamespace;
    }

    void created(int group, long namespace) {
        count(group, 1);
        leastNamespace = Math.min(leastNamespace, namespace);
        greatestNamespace = Math.max(greatestNamespace, namespace);
    }

    void removed(int group) {
        count(group, -1);
    }

    private void count(int group, long change) {
        slotsByGroup[group] += change;
        slots += change;
    }

    /** Adds what another summary of the same table has in some key groups. */
    void add(TableSummary other, BitSet groups) {
        long before = slots;
        groups.stream().forEach(group -> count(group, other.slotsByGroup[group]));
        if (slots > before) {
            leastNamespace = Math.min(leastNamespace, other.leastNamespace);
            greatestNamespace = Math.max(greatestNamespace, other.greatestNamespace);
        }
    }

    static byte[] key(String table) {
        byte[] name = table.getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(Integer.BYTES + name.length)
                .putInt(0)
                .put(name)
                .array();
    }

    /** The table whose summary has a key, or null for the key of a slot or a timer. */
    static @Nullable String tableOf(byte[] key) {
        ByteBuffer in = ByteBuffer.wrap(key);
        return in.getInt() == 0 ? StandardCharsets.UTF_8.decode(in).toString() : null;
    }

    byte[] encode() {
        ByteBuffer out = ByteBuffer.allocate(FIXED_BYTES + shape.blobOffsets().size() * Integer.BYTES);
        out.putInt(MAGIC).putInt(VERSION).putInt(KeyHash.VERSION).putInt(number);
        shape.write(out);
        out.putLong(leastNamespace).putLong(greatestNamespace).asLongBuffer().put(slotsByGroup);
        return out.array();
    }

    static TableSummary decode(String table, byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        if (in.getInt() != MAGIC) {
            throw new SnapshotException("What RocksDB holds of '" + table + "' is no table of Millrace's");
        }
        requireVersion(table, "format", in.getInt(), VERSION);
        requireVersion(table, "key hash", in.getInt(), KeyHash.VERSION);
        TableSummary summary = new TableSummary(in.getInt(), SlotShape.read(in));
        summary.leastNamespace = in.getLong();
        summary.greatestNamespace = in.getLong();
        for (int group = 0; group < KeyHash.GROUPS; group++) {
            summary.count(group, in.getLong());
        }
        return summary;
    }

    private static void requireVersion(String table, String of, int found, int known) {
        if (found != known) {
            throw new TierException("RocksDB holds '" + table + "' in " + of + " version " + found
                    + ", and this Millrace reads version " + known + ". Use a newer Millrace.");
        }
    }
}
