package io.millrace.internal.operator.window.tumbling;

import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OpenSlots;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;

/** Finds and creates the slots of tumbling windows in their table, one for each key and window end. */
final class WindowSlots {
    /** Fewer slots than this are quicker to find one by one. */
    private static final int LEAST_TOGETHER = 3;

    /** Java has no prefetch, so loads are summed into this unread field, which keeps the JIT from dropping them. */
    long touched;

    private final KeyExtractor extractor;
    private final SlotTable table;
    private final OpenSlots open;

    // For a strip of rows: the indexes of those whose slots were not known, and room to prefetch some together.
    private final int[] missed;
    private final int[] positions;
    private final long[] addresses;

    // Where the first and last words of a value are. For an empty value, both are the word before it.
    private final int firstWord;
    private final int lastWord;

    WindowSlots(OperatorContext context, KeyExtractor extractor, SlotTable table, int valueBytes) {
        missed = new int[context.stripRows()];
        positions = new int[missed.length];
        addresses = new long[missed.length];
        lastWord = valueBytes - Long.BYTES;
        firstWord = Math.min(0, lastWord);
        this.extractor = extractor;
        this.table = table;
        this.open = context.openSlots(table);
    }

    /**
     * Takes the key extractor's rows from an index on, for as long as they are in one window that has not closed, and returns the index after
     * them. It puts each row's slot at its index. The first row counts as in the window.
     */
    int findAll(Timeline timeline, int from, int to, long start, long end, long[] slots) {
        int[] rows = extractor.rows();
        int[] ids = extractor.ids();
        int until = timeline.endOfTimesWithin(start, end, rows, from + 1, to);
        open.followTable();
        open.prefetch(ids, rows, from, until);
        int i = open.getWhileKnown(ids, rows, from, until, end, slots);
        int misses = 0;
        for (; i < until; i++) {
            int row = rows[i];
            // Once one key is new, it is unpredictable which others are.
            long slot = open.getWithoutBranch(ids[row], end);
            slots[i] = slot;
            missed[misses] = i;
            misses += (int) ((slot - 1) >>> 63);
        }
        if (!open.staysInCache()) {
            prefetchSlots(slots, from, i);
        }
        if (misses >= LEAST_TOGETHER) {
            prefetchIndex(misses, end);
        }
        for (int miss = 0; miss < misses; miss++) {
            int row = rows[missed[miss]];
            extractor.turnTo(row);
            slots[missed[miss]] = findOrCreate(end, extractor.originAt(row), end);
        }
        return i;
    }

    /** Prefetches a range of slots, of which some are none. */
    private void prefetchSlots(long[] slots, int from, int to) {
        int count = 0;
        for (int i = from; i < to; i++) {
            addresses[count] = slots[i];
            count += (int) (-slots[i] >>> 63);
        }
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += Memory.getLong(addresses[i] + firstWord) + Memory.getLong(addresses[i] + lastWord);
        }
        touched = sum;
    }

    private void prefetchIndex(int misses, long end) {
        for (int i = 0; i < misses; i++) {
            positions[i] = extractor.rows()[missed[i]];
        }
        extractor.turnTo(positions[0]);
        extractor.prefetch(table, end, positions, misses, addresses);
    }

    /** The slot of the key extractor's key in a window that has not expired. A new one gets an origin and a timer. */
    long findOrCreate(long end, long origin, long timer) {
        open.followTable();
        long slot = open.get(extractor.id(), end);
        if (slot != SlotTable.NONE) {
            return slot;
        }
        slot = table.find(extractor.key(), extractor.hash(), end);
        if (slot == SlotTable.NONE) {
            slot = table.create(extractor.key(), extractor.hash(), end, origin);
            table.schedule(slot, timer);
        }
        return open.put(extractor.id(), end, slot);
    }
}
