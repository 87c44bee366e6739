package io.millrace.internal.operator.correction;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.collection.TimeIndex;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.List;

/**
 * Sessions over {@linkplain Change changes}. A row may join two, and its removal may split one. A session whose bounds change is withdrawn,
 * and others are opened in its place. Each key has an index of its sessions' starts and ends.
 */
final class RevisingSessions extends RevisingWindows {
    private final long gapNanos;
    private final SlotTable heads;
    private final TimeIndex index;
    private long head;

    RevisingSessions(Setup setup, long gapNanos, long horizonNanos) {
        super(setup, (earlier, later) -> later < Nanos.plus(earlier, gapNanos), horizonNanos);
        this.gapNanos = gapNanos;
        heads = context.table("sessions", extractor, Long.BYTES, List.of(0));
        index = new TimeIndex(heads.blobs());
    }

    /** Moves to a key's index, and returns how many of its sessions start before a time. */
    private int countBefore(long key, long keyHash, long time) {
        head = heads.find(key, keyHash, 0);
        if (head == NONE) {
            return 0;
        }
        index.wrap(head);
        return index.countBefore(time);
    }

    /** The position of the current key's last session that starts at or before a time, or -1. */
    private int positionOf(long time) {
        return countBefore(extractor.key(), extractor.hash(), time + 1) - 1;
    }

    @Override
    boolean put(Batch batch, int row, long time) {
        long end = Nanos.plus(time, gapNanos);
        int position = positionOf(time);
        boolean isInside = position >= 0 && index.tag(position) > time;
        if (!isInside && Nanos.plus(time, latenessNanos) < watermark) {
            return false;
        }
        rows.put(batch, row, time);
        boolean reachesNext = head != NONE && position + 1 < index.size() && index.time(position + 1) < end;
        if (isInside && !reachesNext && end <= index.tag(position)) {
            rowPut(find(index.time(position)), batch, row);
            return true;
        }
        if (head == NONE) {
            head = heads.create(extractor.key(), extractor.hash(), 0, order.origin());
            index.wrap(head);
        }
        long start = isInside ? index.time(position) : time;
        long origin = order.origin();
        position += isInside ? 0 : 1;
        for (int joined = (isInside ? 1 : 0) + (reachesNext ? 1 : 0); joined > 0; joined--) {
            end = Math.max(end, index.tag(position));
            origin = Math.min(origin, remove(position));
        }
        insert(position, start, end, origin);
        return true;
    }

    @Override
    void hidden(long time) {
        int position = positionOf(time);
        rowHidden(find(index.time(position)));
    }

    @Override
    void dropped(long time) {
        int position = positionOf(time);
        long start = index.time(position);
        long end = index.tag(position);
        boolean hasEarlier = rows.timeBefore() >= start;
        boolean hasLater = rows.timeAfter() < end;
        long endOfEarlier = Nanos.plus(rows.timeBefore(), gapNanos);
        boolean keepsStart = hasEarlier || rows.timeAfter() == start;
        boolean keepsEnd = hasLater || endOfEarlier == end;
        boolean splits = hasEarlier && hasLater && rows.timeAfter() >= endOfEarlier;
        if (keepsStart && keepsEnd && !splits) {
            rowDropped(find(start));
            return;
        }
        long origin = remove(position);
        if (hasEarlier) {
            insert(position++, start, endOfEarlier, origin);
        }
        if (hasLater) {
            insert(position, rows.timeAfter(), end, origin);
        }
        removeHeadIfEmpty();
    }

    private void insert(int position, long start, long end, long origin) {
        index.insert(position, start, end);
        changed(open(start, end, end, origin));
    }

    /** Withdraws a session, and returns its origin. */
    private long remove(int position) {
        long session = find(index.time(position));
        long origin = windows.origin(session);
        withdraw(session);
        windows.remove(session);
        index.remove(position);
        return origin;
    }

    private void removeHeadIfEmpty() {
        if (index.size() == 0) {
            heads.remove(head);
        }
    }

    @Override
    void expired(long session) {
        long key = windows.key(session);
        int position = countBefore(key, extractor.hashOf(key), start(session));
        index.remove(position);
        removeHeadIfEmpty();
        rows.removeBefore(end(session));
    }

    @Override
    long windowFrom(long key, long keyHash, long leastStart) {
        int position = countBefore(key, keyHash, leastStart);
        return head == NONE || position == index.size() ? NONE : windows.peek(key, keyHash, index.time(position));
    }

    /** A session also loses rows when it is split. */
    @Override
    boolean subtracts() {
        return false;
    }
}
