package io.millrace.internal.operator.join;

import io.millrace.internal.operator.collection.TimeIndex;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyFormat;
import io.millrace.internal.operator.keyed.KeyIds;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.List;

/**
 * Stores the right rows that an {@link OffsetJoin} may still match. Each key's are added in the order of time and then arrival. A row is a
 * slot, and each key has an index of them, with a timer for the earliest target that has no use for its first row.
 *
 * <pre>
 * index: | handle of a TimeIndex, whose tags are the rows' namespaces | the next namespace |
 * </pre>
 */
final class RightHistory {
    private static final int NEXT_NAMESPACE = Long.BYTES;

    private final KeyExtractor extractor;
    private final RowLayout layout;
    private final SlotTable rows;
    private final SlotTable indexes;
    private final TimeIndex index;
    private final VersionExpiry tolerance;
    private final boolean looksBack;
    private final long gap;

    // The key that it is on.
    private long key;
    private long keyHash;

    RightHistory(OperatorContext context, KeyFormat format, JoinRule.AsOf rule, VersionExpiry tolerance) {
        this.tolerance = tolerance;
        looksBack = rule.direction() != JoinRule.Direction.FORWARD;
        gap = rule.strict() ? 1 : 0;
        extractor = new KeyExtractor(context, format);
        layout = format.layout();
        rows = context.table("right rows", extractor, layout.paddedBytes(), List.of());
        indexes = context.table("right times", extractor, 2 * Long.BYTES, List.of(0));
        index = new TimeIndex(indexes.blobs());
    }

    /** The origin may be that of any row of the same key. */
    void add(long row, long time, long origin) {
        extractor.turnToStored(row, KeyIds.NONE);
        long slot = indexes.find(extractor.key(), extractor.hash(), 0);
        if (slot == SlotTable.NONE) {
            slot = indexes.create(extractor.key(), extractor.hash(), 0, origin);
        }
        long namespace = Memory.getLong(slot + NEXT_NAMESPACE);
        Memory.putLong(slot + NEXT_NAMESPACE, namespace + 1);
        layout.copy(row, rows.create(extractor.key(), extractor.hash(), namespace, origin));
        index.wrap(slot);
        index.insert(index.size(), time, namespace);
        if (index.size() <= 2) {
            indexes.schedule(slot, endOfFirst());
        }
    }

    /** The earliest target from which on none can match the key's first row. */
    private long endOfFirst() {
        if (!looksBack) {
            return Nanos.plus(index.time(0), 1);
        }
        long tooOld = Nanos.plus(tolerance.lastTime(index.time(0)), 1);
        return index.size() == 1 ? tooOld : Math.min(tooOld, Nanos.plus(index.time(1), gap));
    }

    /** Frees the rows that no target from this one on can match. */
    void settle(long earliestTarget) {
        for (long slot; (slot = indexes.pollDue(earliestTarget)) != SlotTable.NONE; ) {
            long due = indexes.key(slot);
            index.wrap(slot);
            rows.remove(rows.find(due, extractor.hashOf(due), index.tag(0)));
            index.remove(0);
            if (index.size() == 0) {
                indexes.remove(slot);
            } else {
                indexes.schedule(slot, endOfFirst());
            }
        }
    }

    /** Moves to a key, and returns whether it has rows. If so, the methods below read them, until the caches settle or rows change. */
    boolean turnTo(long rowsKey, long rowsKeyHash) {
        key = rowsKey;
        keyHash = rowsKeyHash;
        long slot = indexes.peek(key, keyHash, 0);
        if (slot != SlotTable.NONE) {
            index.wrap(slot);
        }
        return slot != SlotTable.NONE;
    }

    int size() {
        return index.size();
    }

    /** The place of the match that looking back from a target finds, or -1. */
    int placeBefore(long target) {
        int place = index.countBefore(Nanos.plus(target, 1 - gap)) - 1;
        return place >= 0 && target <= tolerance.lastTime(index.time(place)) ? place : -1;
    }

    /** The place of the first row that looking forward from a target finds, however far away, or -1. */
    int placeAfter(long target) {
        int place = index.countBefore(Nanos.plus(target, gap));
        return place < index.size() ? place : -1;
    }

    long time(int place) {
        return index.time(place);
    }

    long row(int place) {
        return rows.peek(key, keyHash, index.tag(place));
    }
}
