package io.millrace.internal.operator.join;

import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.List;

/**
 * Holds rows that never change, in the order of arrival. Each is a slot, linked to its key's row before it, so adding or freeing one touches
 * no other. Its timer is for the greatest time of its key so far, so that a chain is freed from its old end. A walk goes back as far as it must,
 * linking the rows forward as it goes, and then gives them in order.
 *
 * <pre>
 * key:  | link to its newest row |
 * row:  | link to the row before | link to the row after | entry |
 * link: | arrival, or 0 for no row | reference | the time of its timer |
 * </pre>
 */
final class ChainedRows extends HeldRows {
    private static final int REFERENCE = 8;
    private static final int TIMER = 16;
    private static final int LINK_BYTES = 24;

    /** A link forward needs no time. */
    private static final int NEXT = LINK_BYTES;

    private static final int ENTRY = NEXT + TIMER;

    private final SlotTable keys;
    private final SlotTable rows;
    private final SlotHints hints;

    /** No row has a timer before this. It only spares lookups, and so is not saved. */
    private long earliestKept = Nanos.BEGINNING;

    private long slot;

    ChainedRows(OperatorContext context, String side, KeyExtractor extractor) {
        super(context, extractor);
        keys = context.table(side + " keys", extractor, LINK_BYTES, List.of());
        rows = context.table(side + " rows", extractor, ENTRY + ROW + layout.paddedBytes(), List.of());
        hints = context.hints(keys);
    }

    @Override
    long add(KeyExtractor key, long time, long place, long arrival) {
        long head = hints.find(key, 0);
        long timer = time;
        if (head == SlotTable.NONE) {
            head = hints.create(key, 0, arrival);
            keys.schedule(head, timer);
        } else {
            timer = Math.max(time, Memory.getLong(head + TIMER));
            keys.postpone(head, timer);
        }
        long added = rows.createUnlisted(keys.key(head), arrival, arrival);
        rows.schedule(added, timer);
        Memory.copyWords(head, added, LINK_BYTES);
        link(head, arrival, rows.reference(added));
        Memory.putLong(head + TIMER, timer);
        Memory.putLong(added + ENTRY, time);
        Memory.putLong(added + ENTRY + PLACE, place);
        Memory.putLong(added + ENTRY + ARRIVAL, arrival);
        return added + ENTRY;
    }

    private static void link(long link, long arrival, int reference) {
        Memory.putLong(link, arrival);
        Memory.putInt(link + REFERENCE, reference);
    }

    /** The row that a link names, or none. The caches may settle, after which the link's address is not valid. */
    private long follow(long link) {
        long arrival = Memory.getLong(link);
        int reference = Memory.getInt(link + REFERENCE);
        if (arrival == 0) {
            return SlotTable.NONE;
        } else if (isTimeToSettle()) {
            context.settle();
        }
        return find(arrival, reference);
    }

    private long find(long arrival, int reference) {
        long row = rows.follow(reference, arrival, arrival);
        return row != SlotTable.NONE ? row : rows.peek(extractor.key(), extractor.hash(), arrival);
    }

    @Override
    boolean begin() {
        long link = hints.peek(extractor, 0);
        long arrival = 0;
        int reference = 0;
        for (long earliest = Math.max(from, earliestKept);
                link != SlotTable.NONE && Memory.getLong(link + TIMER) >= earliest; ) {
            link = follow(link);
            if (link != SlotTable.NONE) {
                if (Memory.getLong(link + NEXT) != arrival) {
                    rows.change(link);
                }
                link(link + NEXT, arrival, reference);
                arrival = rows.namespace(link);
                reference = rows.reference(link);
            }
        }
        if (arrival == 0) {
            return false;
        }
        slot = find(arrival, reference);
        return isWithin() || next();
    }

    private boolean isWithin() {
        long time = time(entry());
        return (time >= from && time <= to) || time == TIMELESS;
    }

    @Override
    boolean next() {
        do {
            slot = follow(slot + NEXT);
        } while (slot != SlotTable.NONE && !isWithin());
        return slot != SlotTable.NONE;
    }

    @Override
    long entry() {
        return slot + ENTRY;
    }

    @Override
    long change() {
        return rows.change(slot) + ENTRY;
    }

    @Override
    void free(long latest) {
        earliestKept = latest;
        free(rows, latest);
        free(keys, latest);
    }

    private void free(SlotTable table, long latest) {
        for (long due; (due = table.pollDue(latest)) != SlotTable.NONE; context.settle()) {
            table.remove(due);
        }
    }
}
