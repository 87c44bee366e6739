package io.millrace.internal.operator.join;

import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyIds;
import io.millrace.internal.operator.keyed.LatestRows;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.PendingResults;
import io.millrace.internal.operator.keyed.RecentRows;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stores the right rows of an as-of or table join that a left row may still match.
 *
 * <p>A row waits among the {@link RecentRows} until the left rows reach its time, and is then its key's
 * {@linkplain LatestRows latest}. Rows that are stored, or spilled before their time, lie in their key's {@link VersionList}.
 * What does not fit there, as in a batch job or on a very busy key, waits in a slot of its own. So no order of arrival is slow, and no
 * value is large. Of a key's rows in the tables, the newest is always in its list, and decides when that is freed.
 */
final class VersionStore {
    /** Stands for a missing right row, whose columns are null in the result. */
    static final long NO_ROW = 0;

    private static final int MAX_LISTED = 16;

    private final OperatorContext context;
    private final Stage stage;

    /** Where rows are added. */
    final RecentRows recent;

    private final LatestRows latestRows;
    private final KeyIds keyIds;
    private final SlotHints listHints;
    private final KeyExtractor extractor;
    private final VersionExpiry lifetime;
    private final SlotTable lists;
    private final SlotTable overflow;
    private final @Nullable SlotTable clockTimers;
    private final VersionList list;
    private final RowLayout layout;
    private final boolean strict;
    /** Room for a stored row at each position of the results, since one in a table may move with the next. */
    private final long copies;

    /** No right row before this time will be looked for. */
    private long settled = Nanos.BEGINNING;

    /** No row in the tables is later than this. */
    private long storedUpTo = Nanos.BEGINNING;

    /** What {@link KeyIds#oneFormFrom} was when the latest rows were taken. */
    private long oneFormFrom;

    VersionStore(OperatorContext context, JoinOperation join) {
        layout = join.right().node().layout();
        strict = join.rule().isStrict();
        copies = context.stage().buffer((long) context.capacity() * layout.paddedBytes());
        this.context = context;
        stage = context.stage();
        extractor = new KeyExtractor(context, join.keyFormat(join.right()));
        lifetime = VersionExpiry.of(join);
        keyIds = context.keyIds();
        recent = new RecentRows(context, layout, this::store);
        latestRows = keyIds.add(new LatestRows(recent, () -> {
            store(recent);
            context.settle();
        }));
        if (lifetime.onClock()) {
            recent.keepClocks();
        }
        lists = context.table("right rows", extractor, VersionList.SLOT_BYTES, VersionList.BLOB_OFFSETS);
        listHints = context.hints(lists);
        list = new VersionList(lists.blobs(), layout);
        overflow = context.table("waiting right rows", extractor, list.versionBytes, List.of());
        SlotTable timers = lifetime.onClock() ? context.table("expiries", extractor, 0, List.of()) : null;
        clockTimers = timers;
        if (timers != null) {
            context.onClock(clockNanos -> expire(timers, clockNanos));
        }
    }

    /** Says how late the rows that a checkpoint has put in the tables can be. */
    void restoredUpTo(long time) {
        storedUpTo = time;
    }

    /** Adds to the tables a row that has been released or spilled. */
    private void store(RecentRows taken) {
        long time = taken.time();
        storedUpTo = Math.max(storedUpTo, time);
        long origin = taken.origin();
        long row = taken.row();
        extractor.turnToStored(row, taken.keyId());
        long slot = listHints.find(extractor, 0);
        if (slot == SlotTable.NONE) {
            slot = listHints.create(extractor, 0, origin);
            lists.schedule(slot, Nanos.END);
        }
        list.wrap(slot);
        long place = makePlace(time, origin);
        list.write(place, time, origin, lifetime.expiry(taken.clockNanos()), row);
        if (lifetime.canEnd() && place == list.last()) {
            scheduleEnd(slot, place);
        }
    }

    private long makePlace(long time, long origin) {
        if (list.size() > 1) {
            list.dropReplaced(settled);
        }
        if (time <= settled && list.size() == 1 && VersionList.time(list.last()) <= time) {
            return list.last();
        }
        return list.size() < MAX_LISTED ? list.insert(time) : placeBeyondList(time, origin);
    }

    private long placeBeyondList(long time, long origin) {
        long newest = list.last();
        if (time < VersionList.time(newest)) {
            return overflowSlot(time, origin);
        }
        list.copy(newest, overflowSlot(VersionList.time(newest), VersionList.origin(newest)));
        return newest;
    }

    private long overflowSlot(long time, long origin) {
        long slot = overflow.createUnlisted(extractor.key(), origin, origin);
        overflow.schedule(slot, time);
        return slot;
    }

    private void scheduleEnd(long slot, long newest) {
        long time = VersionList.time(newest);
        lists.schedule(slot, lifetime.deletes(VersionList.row(newest)) ? time : lifetime.lastTime(time));
        if (clockTimers != null) {
            long timer = clockTimers.find(extractor.key(), extractor.hash(), 0);
            if (timer == SlotTable.NONE) {
                timer = clockTimers.create(extractor.key(), extractor.hash(), 0, VersionList.origin(newest));
            }
            clockTimers.schedule(timer, VersionList.expiry(newest));
        }
    }

    /** An expired row still hides those before it, so like a deletion it stays until the watermarks have passed it. */
    private void expire(SlotTable timers, long clockNanos) {
        for (long timer; (timer = timers.pollDue(clockNanos)) != SlotTable.NONE; ) {
            long key = timers.key(timer);
            long slot = lists.find(key, extractor.hashOf(key), 0);
            list.wrap(slot);
            lists.schedule(slot, VersionList.time(list.last()));
            timers.remove(timer);
        }
    }

    /**
     * For a range of left rows, which are in the order of time, puts at each position the handle of the newest right row of its key that is valid
     * for it, or else {@link #NO_ROW}. Those are valid until a right row is added, or the position is used again.
     */
    void findAll(KeyExtractor left, PendingResults pending, Timeline timeline, int from, int to, long[] found) {
        long[] times = timeline.times();
        int[] ids = pending.keyIds();
        int first = from;
        for (; strict && first < to && times[first] == Nanos.BEGINNING; first++) {
            found[first] = NO_ROW;
        }
        if (first == to) {
            return;
        }
        long lag = strict ? 1 : 0;
        prepareToTake(times[to - 1] - lag);
        for (int row = first; row < to; row++) {
            if (recent.firstTime() >= storedUpTo && overflow.earliestTimer() > times[to - 1]) {
                int end = latestRows.matchAll(timeline, ids, row, to, lag, oneFormFrom, found);
                dropEnded(times, row, end, found);
                row = end;
                if (row == to) {
                    settled = Math.max(settled, times[to - 1] - lag);
                    return;
                }
            }
            long time = times[row];
            takeUpTo(time - lag);
            if (timeline.origin(row) >= oneFormFrom && latestRows.has(ids[row])) {
                found[row] = latestRows.handle(ids[row]);
                dropEnded(times, row, row + 1, found);
            } else {
                left.turnToStored(pending.row(row), ids[row]);
                found[row] = copyOf(findStored(left, timeline.origin(row), time - lag, time), row);
                context.settle();
            }
        }
    }

    /** Of a range of recent rows that have been found, takes out those that are not valid at their left rows' times. */
    private void dropEnded(long[] times, int from, int to, long[] found) {
        for (int row = from; lifetime.canEnd() && row < to; row++) {
            recent.turnToHandle(found[row]);
            if ((lifetime.deleted() != null && lifetime.deletes(recent.row()))
                    || hasEnded(recent.time(), lifetime.expiry(recent.clockNanos()), times[row])) {
                found[row] = NO_ROW;
            }
        }
    }

    private long copyOf(long stored, int position) {
        if (stored == NO_ROW) {
            return stored;
        }
        long copy = copies + (long) position * layout.paddedBytes();
        layout.copy(stored, copy);
        return copy;
    }

    /** For the key that a key extractor is on, the newest stored row up to {@code latest}, if it is valid at {@code time}. */
    private long findStored(KeyExtractor left, long origin, long latest, long time) {
        if (!left.hasId() || origin < oneFormFrom) {
            latestRows.clear();
        }
        long slot = listHints.peek(left, 0);
        if (slot == SlotTable.NONE) {
            return NO_ROW;
        }
        list.wrap(slot);
        int index = list.indexAt(latest);
        return index < 0 ? NO_ROW : rowIfValid(list.get(index), time);
    }

    /** A key's newest row of all, if it is valid at a time. */
    long newest(long key, long keyHash, long time) {
        context.rearrange(recent::spill);
        long slot = lists.peek(key, keyHash, 0);
        if (slot == SlotTable.NONE) {
            return NO_ROW;
        }
        list.wrap(slot);
        return rowIfValid(list.last(), time);
    }

    private long rowIfValid(long version, long time) {
        long row = VersionList.row(version);
        boolean hasEnded = hasEnded(VersionList.time(version), VersionList.expiry(version), time);
        return hasEnded || lifetime.deletes(row) ? NO_ROW : row;
    }

    private boolean hasEnded(long rowTime, long expiry, long time) {
        return time > lifetime.lastTime(rowTime) || (lifetime.onClock() && stage.clockNanos() >= expiry);
    }

    /** Called before rows are taken up to this time, or to earlier ones. */
    private void prepareToTake(long latest) {
        if (oneFormFrom != keyIds.oneFormFrom()) {
            oneFormFrom = keyIds.oneFormFrom();
            latestRows.clear();
        }
        recent.sort(latest);
    }

    /** Brings the lists up to a time, before which no row will be looked for again. */
    private void takeUpTo(long latest) {
        settled = Math.max(settled, latest);
        keepLatest(latest);
        if (recent.hasDue(latest) || overflow.earliestTimer() <= latest) {
            storeUpTo(latest);
        }
    }

    /** A row may stay out of the tables only if it hides all that they have, and can be found by its key's one id. */
    private void keepLatest(long latest) {
        if (recent.firstTime() >= storedUpTo) {
            latestRows.takeUpTo(latest, oneFormFrom);
        }
    }

    private void storeUpTo(long latest) {
        while (recent.next(latest)) {
            latestRows.clear();
            store(recent);
            context.settle();
            keepLatest(latest);
        }
        takeOverflow(latest);
    }

    /** Each row that is due becomes the first of its list, unless one of its own time arrived after it. */
    private void takeOverflow(long latest) {
        for (long due; (due = overflow.pollDue(latest)) != SlotTable.NONE; ) {
            long key = overflow.key(due);
            long time = VersionList.time(due);
            list.wrap(lists.find(key, extractor.hashOf(key), 0));
            list.dropReplaced(time);
            long oldest = list.get(0);
            if (VersionList.time(oldest) > time) {
                list.copy(due, list.insert(time));
            } else if (VersionList.time(oldest) < time || VersionList.origin(oldest) < VersionList.origin(due)) {
                list.copy(due, oldest);
            }
            overflow.remove(due);
        }
    }

    /** Frees the keys whose newest row is valid for no time after one. */
    void settle(long latest) {
        prepareToTake(latest);
        takeUpTo(latest);
        if (latest == Nanos.END) {
            latestRows.clear();
        }
        for (long slot; (slot = lists.pollDue(latest)) != SlotTable.NONE; ) {
            if (clockTimers != null) {
                long key = lists.key(slot);
                long timer = clockTimers.find(key, extractor.hashOf(key), 0);
                if (timer != SlotTable.NONE) {
                    clockTimers.remove(timer);
                }
            }
            lists.remove(slot);
        }
    }
}
