package io.millrace.internal.operator.window.tumbling;

import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/** Moves or copies the entries of a {@link WindowLog} into table slots, several at a time so that their cache misses overlap. */
final class WindowStorage {
    private final KeyExtractor extractor;
    private final SlotTable table;
    private final WindowLog log;
    private final int stateBytes;

    // For a strip of entries: each one and then its slot, its key and that key's hash, and room for the keys.
    private final long[] entries;
    private final long[] keys;
    private final long[] hashes;
    private final long keyRoom;

    WindowStorage(OperatorContext context, KeyExtractor extractor, SlotTable table, WindowLog log, int stateBytes) {
        this.extractor = extractor;
        this.table = table;
        this.log = log;
        this.stateBytes = stateBytes;
        entries = new long[context.stripRows()];
        keys = new long[entries.length];
        hashes = new long[entries.length];
        keyRoom = context.stage().buffer((long) entries.length * extractor.keyBytes());
    }

    /** Moves the entries of a window that are in a range of numbers, and returns how many. It takes the dictionary of their keys, if any. */
    int move(int first, int until, long end, @Nullable TextDictionary dictionary) {
        int moved = 0;
        for (int from = first; from < until; from += entries.length) {
            int count = gather(from, until, end, dictionary);
            for (int i = 0; i < count; i++) {
                hashes[i] = extractor.hashOf(keys[i]);
                table.prefetch(hashes[i], end);
            }
            for (int i = 0; i < count; i++) {
                long entry = entries[i];
                entries[i] = table.create(keys[i], hashes[i], end, log.origin(entry));
                Memory.copyWords(entry, entries[i], stateBytes);
                Memory.zeroWords(entry, stateBytes);
            }
            table.scheduleAll(entries, count, end);
            moved += count;
        }
        return moved;
    }

    /** Likewise, but only to be saved: no lookup finds the slots, and they share their blobs with the entries. */
    void copy(int first, int until, long end, @Nullable TextDictionary dictionary) {
        for (int from = first; from < until; from += entries.length) {
            int count = gather(from, until, end, dictionary);
            for (int i = 0; i < count; i++) {
                long entry = entries[i];
                entries[i] = table.createUnlisted(keys[i], end, log.origin(entry));
                Memory.copyWords(entry, entries[i], stateBytes);
            }
            table.scheduleAll(entries, count, end);
        }
    }

    /** Empties a table that holds nothing but copies. */
    void removeCopies() {
        for (int count; (count = table.pollDue(Nanos.END, entries)) > 0; ) {
            for (int i = 0; i < count; i++) {
                // The blobs stay with the entry.
                Memory.zeroWords(entries[i], stateBytes);
            }
            table.removeAll(entries, 0, count);
        }
    }

    /** Lists a window's entries among a strip of numbers, with their keys, and returns how many. */
    private int gather(int from, int until, long end, @Nullable TextDictionary dictionary) {
        int count = 0;
        for (int number = from; number < Math.min(until, from + entries.length); number++) {
            entries[count] = log.entry(number);
            count += log.end(entries[count]) == end ? 1 : 0;
        }
        for (int i = 0; i < count; i++) {
            keys[i] = dictionary == null ? log.key(entries[i]) : keyRoom + (long) i * extractor.keyBytes();
        }
        for (int i = 0; dictionary != null && i < count; i++) {
            for (int column = 0; column < extractor.columnCount(); column++) {
                extractor.format().readText(dictionary, column, log.textId(entries[i], column), keys[i]);
            }
        }
        return count;
    }
}
