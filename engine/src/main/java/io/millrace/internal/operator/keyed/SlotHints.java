package io.millrace.internal.operator.keyed;

import io.millrace.internal.state.table.SlotTable;
import java.util.Arrays;

/**
 * Caches the address of one slot for each {@linkplain KeyIds key id}, which spares most rows the hashing and lookup of their keys.
 * The table checks an address before it is used, so a stale one is harmless.
 */
public final class SlotHints implements KeyIds.Notes {
    // A hint is a slot, its origin and its namespace.
    private static final int WORDS = 3;

    private final SlotTable table;
    private long[] hints = new long[WORDS];

    /** The ids that have hints, so that clearing takes no longer than setting them did. */
    private int[] used = {};

    private int usedCount;

    SlotHints(SlotTable table) {
        this.table = table;
    }

    /** The key's slot of a namespace, counted as changed, if that is the one remembered; else {@link SlotTable#NONE}. */
    public long find(int id, long namespace) {
        long slot = peek(id, namespace);
        return slot == SlotTable.NONE ? slot : table.change(slot);
    }

    /** Likewise, for reading only. */
    public long peek(int id, long namespace) {
        int at = id * WORDS;
        long slot = hints[at];
        return hints[at + 2] == namespace && slot != SlotTable.NONE
                ? table.recall(slot, hints[at + 1], namespace)
                : SlotTable.NONE;
    }

    /** The address that is remembered, unchecked, or none. It can be read, but may hold anything. */
    public long unchecked(int id) {
        return hints[id * WORDS];
    }

    /** The slot of the key extractor's key, counted as changed, by its hint or else by a lookup; {@link SlotTable#NONE} if it has none. */
    public long find(KeyExtractor extractor, long namespace) {
        long slot = peek(extractor, namespace);
        return slot == SlotTable.NONE ? slot : table.change(slot);
    }

    /** Likewise, for reading only. */
    public long peek(KeyExtractor extractor, long namespace) {
        long slot = peek(extractor.id(), namespace);
        return slot != SlotTable.NONE ? slot : lookUp(extractor, namespace);
    }

    private long lookUp(KeyExtractor extractor, long namespace) {
        long slot = table.peek(extractor.key(), extractor.hash(), namespace);
        return slot == SlotTable.NONE ? slot : remember(extractor.id(), slot);
    }

    /** Creates a slot for the key extractor's key, and remembers it. */
    public long create(KeyExtractor extractor, long namespace, long origin) {
        return remember(extractor.id(), table.create(extractor.key(), extractor.hash(), namespace, origin));
    }

    /** Returns the slot. */
    public long remember(int id, long slot) {
        if (id != KeyIds.NONE) {
            int at = id * WORDS;
            if (hints[at] == SlotTable.NONE) {
                used[usedCount++] = id;
            }
            hints[at] = slot;
            hints[at + 1] = table.origin(slot);
            hints[at + 2] = table.namespace(slot);
        }
        return slot;
    }

    @Override
    public void clear() {
        for (int i = 0; i < usedCount; i++) {
            hints[used[i] * WORDS] = SlotTable.NONE;
        }
        usedCount = 0;
    }

    @Override
    public void growTo(int idBound) {
        hints = Arrays.copyOf(hints, idBound * WORDS);
        used = Arrays.copyOf(used, idBound);
    }
}
