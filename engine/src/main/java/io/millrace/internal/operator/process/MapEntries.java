package io.millrace.internal.operator.process;

import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.KeyHash;
import io.millrace.internal.state.table.SlotTable;

/**
 * The entries of a key's map, found by number or by map key. Each is a slot named by its number, which is never 0. A
 * bucket is a slot named by the hash of a map key, and starts the chain of the entries that have that hash.
 *
 * <pre>
 * bucket: | first number |
 * entry:  | next number in the bucket | the owner's words | map key | value |
 * </pre>
 */
final class MapEntries {
    /** Stands for "no entry" in place of a number. */
    static final long NO_ENTRY = 0;

    /** Where the owner's words begin. */
    static final int OWN = 8;

    private final FunctionCall call;
    private final SlotTable entries;
    private final SlotTable buckets;
    private final int keyOffset;
    private final int keyBytes;
    private final int valueBytes;

    MapEntries(FunctionCall call, String title, int keyOffset, int keyBytes, int valueBytes) {
        this.call = call;
        this.keyOffset = keyOffset;
        this.keyBytes = keyBytes;
        this.valueBytes = valueBytes;
        entries = call.table("entries of " + title, keyOffset + keyBytes + valueBytes);
        buckets = call.table("buckets of " + title, Long.BYTES);
    }

    long peek(long number) {
        return call.peek(entries, number);
    }

    long find(long number) {
        return call.find(entries, number);
    }

    long keyOf(long entry) {
        return entry + keyOffset;
    }

    long valueOf(long entry) {
        return entry + keyOffset + keyBytes;
    }

    /** The number of the entry with this map key, or {@link #NO_ENTRY}. */
    long numberOf(long mapKey) {
        long bucket = call.peek(buckets, KeyHash.of(mapKey, keyBytes));
        long number = bucket == SlotTable.NONE ? NO_ENTRY : Memory.getLong(bucket);
        while (number != NO_ENTRY) {
            long entry = peek(number);
            if (Memory.equalWords(keyOf(entry), mapKey, keyBytes)) {
                break;
            }
            number = Memory.getLong(entry);
        }
        return number;
    }

    /** Adds an entry whose number and map key are both new, and returns it. */
    long add(long number, long mapKey, long value) {
        long hash = KeyHash.of(mapKey, keyBytes);
        long bucket = call.find(buckets, hash);
        if (bucket == SlotTable.NONE) {
            bucket = call.create(buckets, hash);
        }
        long entry = call.create(entries, number);
        Memory.copyWords(mapKey, keyOf(entry), keyBytes);
        Memory.copyWords(value, valueOf(entry), valueBytes);
        Memory.putLong(entry, Memory.getLong(bucket));
        Memory.putLong(bucket, number);
        return entry;
    }

    /** Removes an entry that {@link #find} gave. */
    void remove(long entry) {
        long number = entries.namespace(entry);
        long bucket = call.find(buckets, KeyHash.of(keyOf(entry), keyBytes));
        long link = bucket;
        while (Memory.getLong(link) != number) {
            link = find(Memory.getLong(link));
        }
        Memory.putLong(link, Memory.getLong(entry));
        entries.remove(entry);
        if (Memory.getLong(bucket) == NO_ENTRY) {
            buckets.remove(bucket);
        }
    }
}
