package io.millrace.internal.operator.join;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * Holds rows that never change, in the order of arrival. Each is a slot, linked to its key's row before it, so adding or freeing one touches
 * no other. Its timer is no earlier than that row's, so that a chain is freed from its old end. It is put off a little, to the greatest time of all keys so far, since timers that come in order are much cheaper. A walk goes back as far as it must,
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
    private final LongSupplier greatestTime;
    private final long slackNanos;
    private final long[] keyAddresses;

    /** No row has a timer before this. It only spares lookups, and so is not saved. */
    private long earliestKept = Nanos.BEGINNING;

    private long slot;

    /** {@code slackNanos} is the most that a timer is put off towards the greatest time. */
    ChainedRows(
            OperatorContext context, String side, KeyExtractor extractor, LongSupplier greatestTime, long slackNanos) {
        super(context, extractor);
        keys = context.table(side + " keys", extractor, LINK_BYTES, List.of());
        rows = context.table(side + " rows", extractor, ENTRY + ROW + layout.paddedBytes(), List.of());
        this.greatestTime = greatestTime;
        this.slackNanos = slackNanos;
        keyAddresses = new long[context.capacity()];
    }

    @Override
    void prepare(KeyExtractor rowsKeys) {
        rowsKeys.prefetch(keys, 0, rowsKeys.rows(), rowsKeys.count(), keyAddresses);
    }

    @Override
    void add(KeyExtractor key, Batch batch, int row, long time, long place, long arrival, long partners) {
        fill(create(key, time, place, arrival), batch, row, partners);
    }

    boolean isEmpty() {
        return keys.size() == 0;
    }

    /** Adds an entry for the key that an extractor is on. The caller sets its status and its row. */
    long create(KeyExtractor key, long time, long place, long arrival) {
        long head = keys.find(key.key(), key.hash(), 0);
        long timer = putOff(time);
        if (head == SlotTable.NONE) {
            head = keys.create(key.key(), key.hash(), 0, arrival);
            keys.schedule(head, timer);
        } else {
            timer = Math.max(timer, Memory.getLong(head + TIMER));
        }
        long added = rows.createUnlisted(keys.key(head), arrival, arrival);
        rows.schedule(added, timer);
        Memory.copyWords(head, added, LINK_BYTES);
        link(head, arrival, rows.reference(added));
        Memory.putLong(head + TIMER, timer);
        setHead(added + ENTRY, time, place, arrival);
        return added + ENTRY;
    }

    private long putOff(long time) {
        return Math.min(greatestTime.getAsLong(), Nanos.plus(time, slackNanos));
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
        long link = keys.peek(extractor.key(), extractor.hash(), 0);
        long arrival = 0;
        int reference = 0;
        for (long earliest = Math.max(from, earliestKept);
                link != SlotTable.NONE && Memory.getLong(link + TIMER) >= earliest; ) {
            link = follow(link);
            if (link != SlotTable.NONE) {
                if (Memory.getLong(link + NEXT) != arrival) {
                    link(rows.change(link) + NEXT, arrival, reference);
                }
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
        for (long due; (due = rows.pollDue(latest)) != SlotTable.NONE; context.settle()) {
            rows.remove(due);
        }
        for (long due; (due = keys.pollDue(latest)) != SlotTable.NONE; context.settle()) {
            long newest = Memory.getLong(due + TIMER);
            if (newest <= latest) {
                keys.remove(due);
            } else {
                keys.schedule(due, putOff(newest));
            }
        }
    }
}
