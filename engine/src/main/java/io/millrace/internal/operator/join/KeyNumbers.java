package io.millrace.internal.operator.join;

import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyIds;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotShape;
import io.millrace.internal.state.table.SlotTable;
import java.util.Arrays;
import java.util.List;

/**
 * Numbers the keys of a {@link RightLog} from 1. Unlike with {@linkplain KeyIds key ids}, each key has exactly one number, which a row that has
 * waited in a table can find too. Most rows find theirs by their ids.
 */
final class KeyNumbers implements KeyIds.Notes {
    static final int NONE = 0;

    private final SlotTable table;

    private int[] byId = {};

    /** By number: the slot that holds it. */
    private long[] slots = new long[2];

    private int count;

    KeyNumbers(OperatorContext context, int keyBytes) {
        table = new OffHeapTable(
                new SlotShape(keyBytes, Long.BYTES, List.of()), context.stage().account(context.node()));
        context.stage().onClose(table::close);
    }

    int count() {
        return count;
    }

    /** The number that is known for a key id, or {@link #NONE}. */
    int ofId(int id) {
        return byId[id];
    }

    /** Replaces a range of key ids by their numbers. It stops at the first whose number is not known, and returns that index. */
    int translate(int[] ids, int from, int to) {
        int[] known = byId;
        int i = from;
        for (; i < to && known[ids[i]] != NONE; i++) {
            ids[i] = known[ids[i]];
        }
        return i;
    }

    /** The number of the key that an extractor is on, or {@link #NONE}. */
    int find(KeyExtractor extractor) {
        long slot = table.peek(extractor.key(), extractor.hash(), 0);
        return slot == SlotTable.NONE ? NONE : remember(extractor, Memory.getInt(slot));
    }

    /** Likewise, but gives a new key the next number. */
    int findOrAdd(KeyExtractor extractor, long origin) {
        int known = find(extractor);
        if (known != NONE) {
            return known;
        }
        long slot = table.create(extractor.key(), extractor.hash(), 0, origin);
        if (++count == slots.length) {
            slots = Arrays.copyOf(slots, 2 * count);
        }
        slots[count] = slot;
        Memory.putInt(slot, count);
        return remember(extractor, count);
    }

    private int remember(KeyExtractor extractor, int number) {
        if (extractor.hasId()) {
            byId[extractor.id()] = number;
        }
        return number;
    }

    /** The address of a key. */
    long key(int number) {
        return table.key(slots[number]);
    }

    /** The origin of one of a key's rows. */
    long origin(int number) {
        return table.origin(slots[number]);
    }

    /** Takes back all numbers. */
    void reset() {
        if (count > 0) {
            table.removeAll(slots, 1, count + 1);
            count = 0;
            clear();
        }
    }

    @Override
    public void growTo(int idBound) {
        byId = Arrays.copyOf(byId, idBound);
    }

    @Override
    public void clear() {
        Arrays.fill(byId, NONE);
    }
}
