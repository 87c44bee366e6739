package io.millrace.internal.operator.join;

import io.millrace.internal.operator.ResultOrder;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.collection.TimeIndex;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.OrderBuffer;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import java.util.List;

/**
 * Stores the rows of one side of an interval join, from their release in time order until no partner can come. Each is a slot with a
 * timer for its time, and each key has an index of them. They come and go in the order of time and then arrival.
 *
 * <pre>
 * | paired (8) | row |
 * </pre>
 */
final class IntervalRows {
    private static final int ROW = Long.BYTES;

    private final ResultOrder order;
    private final KeyExtractor extractor;
    private final RowLayout layout;
    private final SlotTable rows;
    private final SlotTable indexes;
    private final TimeIndex index;

    /** Takes a held row, together with the row of the other side that lies near it, and returns whether they pair. */
    interface Partner {
        boolean pair(long held, long heldTime, long other, long otherTime);
    }

    IntervalRows(OperatorContext context, String side, KeyExtractor extractor) {
        this.order = context.order();
        this.extractor = extractor;
        layout = extractor.format().layout();
        rows = context.table(side + " rows", extractor, ROW + layout.paddedBytes(), List.of());
        indexes = context.table(side + " times", extractor, Long.BYTES, List.of(0));
        index = new TimeIndex(indexes.blobs());
    }

    boolean isEmpty() {
        return rows.size() == 0;
    }

    /** Adds the row that the key extractor is on. */
    void add(long row, long time, long origin, boolean paired) {
        long key = extractor.key();
        long keyHash = extractor.hash();
        long slot = rows.create(key, keyHash, origin, origin);
        Memory.putLong(slot, paired ? 1 : 0);
        layout.copy(row, slot + ROW);
        rows.schedule(slot, time);
        long times = indexes.find(key, keyHash, 0);
        index.wrap(times == SlotTable.NONE ? indexes.create(key, keyHash, 0, origin) : times);
        index.insert(index.size(), time, origin);
    }

    /** Pairs a row of the other side with a key's rows from one time to another, and returns whether there were any. */
    boolean pair(long key, long keyHash, long from, long to, long other, long otherTime, Partner partner) {
        if (!turnTo(key, keyHash)) {
            return false;
        }
        boolean paired = false;
        for (int next = index.countBefore(from); next < index.size() && index.time(next) <= to; next++) {
            long slot = rows.peek(key, keyHash, index.tag(next));
            if (partner.pair(slot + ROW, index.time(next), other, otherTime)) {
                paired = true;
                if (Memory.getLong(slot) == 0) {
                    Memory.putLong(rows.find(key, keyHash, index.tag(next)), 1);
                }
            }
        }
        return paired;
    }

    /** Frees the rows up to a time, and shows those that never paired. */
    void free(long latest, OrderBuffer.Reader unpaired) {
        for (long slot; (slot = rows.pollDue(latest)) != SlotTable.NONE; ) {
            long key = rows.key(slot);
            if (Memory.getLong(slot) == 0) {
                order.firing(rows.timerTime(slot), rows.origin(slot));
                unpaired.row(slot + ROW, rows.timerTime(slot));
            }
            long times = indexes.find(key, extractor.hashOf(key), 0);
            index.wrap(times);
            index.remove(0);
            if (index.size() == 0) {
                indexes.remove(times);
            }
            rows.remove(slot);
        }
    }

    void show(long key, long keyHash, String part, StateInspector.Findings findings) {
        if (turnTo(key, keyHash)) {
            for (int i = 0; i < index.size(); i++) {
                findings.add(part, layout, rows.peek(key, keyHash, index.tag(i)) + ROW);
            }
        }
    }

    private boolean turnTo(long key, long keyHash) {
        long times = indexes.peek(key, keyHash, 0);
        if (times != SlotTable.NONE) {
            index.wrap(times);
        }
        return times != SlotTable.NONE;
    }
}
