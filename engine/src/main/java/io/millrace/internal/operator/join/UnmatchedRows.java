package io.millrace.internal.operator.join;

import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.List;

/**
 * Stores the {@link Candidates} of left rows that wait for their keys' next right rows, and then until it is their turn to leave. Each is a slot
 * with a timer for its time. A key's unmatched rows form a queue, numbered by their namespaces, with a timer for the deadline of its first.
 *
 * <pre>
 * queue: | namespace of the first (8) | namespace of the next (8) |
 * </pre>
 */
final class UnmatchedRows {
    private static final int NEXT = Long.BYTES;

    private final OperatorContext context;
    private final KeyExtractor extractor;
    private final Candidates candidates;
    private final SlotTable queues;
    private final SlotTable unmatched;
    private final SlotTable matched;

    private long earliest;
    private boolean knowsEarliest;

    UnmatchedRows(OperatorContext context, KeyExtractor extractor, Candidates candidates) {
        this.context = context;
        this.extractor = extractor;
        this.candidates = candidates;
        queues = context.table("queues", extractor, 2 * Long.BYTES, List.of());
        unmatched = context.table("unmatched rows", extractor, candidates.bytes(), List.of());
        matched = context.table("matched rows", extractor, candidates.bytes(), List.of());
    }

    /** The time of the earliest row that is unmatched, or {@link Nanos#END}. The operator must hold no slot. */
    long earliest() {
        if (!knowsEarliest) {
            // The table's own earliest timer is only a bound, which may differ from run to run.
            long first = unmatched.pollDue(Nanos.END);
            earliest = first == SlotTable.NONE ? Nanos.END : unmatched.timerTime(first);
            if (first != SlotTable.NONE) {
                unmatched.schedule(first, earliest);
            }
            knowsEarliest = true;
        }
        return earliest;
    }

    /** Adds a row to its key's queue. Rows come in the order of time. */
    void add(long key, long keyHash, long row, long time, long origin) {
        long queue = queues.find(key, keyHash, 0);
        if (queue == SlotTable.NONE) {
            queue = queues.create(key, keyHash, 0, origin);
            queues.schedule(queue, candidates.deadline(row));
        }
        long namespace = Memory.getLong(queue + NEXT);
        Memory.putLong(queue + NEXT, namespace + 1);
        long slot = unmatched.create(key, keyHash, namespace, origin);
        Memory.copyWords(row, slot, candidates.bytes());
        unmatched.schedule(slot, time);
        earliest = Math.min(earliest, time);
    }

    /** Adds a row whose matches are final, but which must wait for its turn. */
    void addMatched(long key, long row, long time, long origin) {
        long slot = matched.createUnlisted(key, origin, origin);
        Memory.copyWords(row, slot, candidates.bytes());
        matched.schedule(slot, time);
    }

    /** Offers a key's next right row to all its unmatched rows, whose matches are then final. The key and the row must lie in no table. */
    void offer(long key, long keyHash, long rightRow, long time) {
        long queue = queues.find(key, keyHash, 0);
        if (queue == SlotTable.NONE) {
            return;
        }
        long namespace = Memory.getLong(queue);
        long end = Memory.getLong(queue + NEXT);
        queues.remove(queue);
        for (; namespace < end; namespace++) {
            long slot = unmatched.find(key, keyHash, namespace);
            candidates.offer(slot, rightRow, time);
            finish(slot);
            context.settle();
        }
    }

    /** Makes the matches final whose deadlines are at or before a time. */
    void expire(long latest) {
        for (long queue; (queue = queues.pollDue(latest)) != SlotTable.NONE; ) {
            long key = queues.key(queue);
            long keyHash = extractor.hashOf(key);
            long first = Memory.getLong(queue);
            finish(unmatched.find(key, keyHash, first++));
            Memory.putLong(queue, first);
            if (first == Memory.getLong(queue + NEXT)) {
                queues.remove(queue);
            } else {
                queues.schedule(queue, candidates.deadline(unmatched.peek(key, keyHash, first)));
            }
        }
    }

    private void finish(long slot) {
        long time = unmatched.timerTime(slot);
        addMatched(unmatched.key(slot), slot, time, unmatched.origin(slot));
        unmatched.remove(slot);
        knowsEarliest &= time > earliest;
    }

    /** Emits the matched rows up to a time, in the order of time and then arrival. */
    void emitMatched(long latest) {
        for (long slot; (slot = matched.pollDue(latest)) != SlotTable.NONE; ) {
            candidates.emit(slot, matched.timerTime(slot), matched.origin(slot));
            matched.remove(slot);
        }
    }
}
