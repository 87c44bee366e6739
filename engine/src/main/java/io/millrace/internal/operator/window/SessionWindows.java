package io.millrace.internal.operator.window;

import io.millrace.internal.aggregate.Accumulator;
import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.Inspector;
import io.millrace.internal.operator.SlotHints;
import io.millrace.internal.operator.TimeIndex;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.state.Memory;
import io.millrace.internal.state.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import java.util.List;

/**
 * Keeps a slot for each session, under a number that lasts while its bounds change, and for each key an index of its
 * sessions by start. A session has been emitted exactly when its end is at or before the watermark.
 *
 * <pre>
 * session:  | aggregates | start | end |
 * key:      | index | sessions so far |
 * </pre>
 */
final class SessionWindows extends WindowOperator {
    private static final long NONE = SlotTable.NONE;
    private static final int NUMBER_OFFSET = Long.BYTES;

    private final long gapNanos;
    private final SlotTable sessions;
    private final SlotTable keys;
    private final TimeIndex index;
    private final Accumulator accumulator;
    private final ResultWriter results;
    private final int startOffset;
    private final int endOffset;
    private final SlotHints heads;

    private final LastSessions lastSessions;

    /** In a run, the end that each row has given its session. */
    private final long[] ends;

    /** In a run, the index of the row in hand. Those before it have their slots, and may be yet to be added to them. */
    private int placed;

    SessionWindows(Setting setting, WindowSpec.Session spec) {
        super(setting);
        AggregateSet set = setting.aggregates();
        gapNanos = spec.gapNanos();
        startOffset = set.stateBytes();
        endOffset = startOffset + Long.BYTES;
        sessions = setting.site().table("sessions", keyer, endOffset + Long.BYTES, set.blobOffsets());
        keys = setting.site().table("keys", keyer, 2 * Long.BYTES, List.of(0));
        index = new TimeIndex(keys.blobs());
        accumulator = site.accumulator(set, sessions);
        heads = site.hints(keys);
        lastSessions = site.keyIds().add(new LastSessions(sessions));
        ends = new long[site.capacity()];
        results = new ResultWriter(setting, keyer, accumulator);
    }

    @Override
    protected void prepare(Batch batch) {
        accumulator.prepare(batch);
    }

    /** Rows that are on time reach only open sessions, so those that close among them can wait. */
    @Override
    protected long runLimit() {
        return Nanos.END;
    }

    @Override
    protected long nextDue() {
        return sessions.earliestTimer();
    }

    @Override
    protected void addRun(Batch batch, int from, int to) {
        long[] times = batch.timeline().times();
        int[] rows = keyer.rows();
        beginRun(from);
        lastSessions.prepare(keyer);
        for (int i = from; i < to; i++) {
            int first = i;
            i = lastSessions.extendAll(keyer, times, gapNanos, first, to, slots, ends);
            storeEnds(first, i);
            if (i < to) {
                placed = i;
                turnTo(batch, rows[i]);
                slots[i] = place(batch, times[rows[i]]);
                sessions.schedule(slots[i], end(slots[i]));
            }
        }
        placed = to;
        addUpTo(placed, accumulator, batch);
    }

    private void storeEnds(int from, int to) {
        SlotTable table = sessions;
        long[] extended = slots;
        long[] newEnds = ends;
        int offset = endOffset;
        for (int i = from; i < to; i++) {
            long session = extended[i];
            long end = newEnds[i];
            Memory.putLong(session + offset, end);
            table.postpone(session, end);
        }
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        lastSessions.prepare(keyer);
        long session = place(batch, time);
        if (session == NONE) {
            late.setAside(batch, row);
            return;
        }
        accumulator.add(session, batch, row);
        if (end(session) > watermark) {
            sessions.schedule(session, end(session));
        } else {
            emit(session, Kind.UPDATE);
            sessions.schedule(session, expiry(end(session)));
        }
    }

    /** Finds, stretches, merges or opens the session of the row in hand, and returns it; or none, if the row is late. */
    private long place(Batch batch, long time) {
        long rowEnd = Nanos.plus(time, gapNanos);
        long head = heads.find(keyer, 0);
        int place = 0;
        long around = NONE;
        long after = NONE;
        if (head != NONE) {
            // Sessions are a gap long at least and never overlap, so a row can reach only its two neighbours.
            index.wrap(head);
            place = index.countBefore(time + 1);
            around = place > 0 ? session(place - 1) : NONE;
            around = around != NONE && end(around) > time ? around : NONE;
            after = place < index.size() && index.time(place) < rowEnd ? session(place) : NONE;
        }
        if (around == NONE && Nanos.plus(time, latenessNanos) < watermark) {
            return NONE;
        }
        long session;
        if (after != NONE) {
            if (around != NONE) {
                addUpTo(placed, accumulator, batch);
            }
            session = joinNext(around, after, place, time);
        } else if (around != NONE) {
            session = around;
            if (rowEnd > end(session)) {
                retractIfEmitted(session);
                Memory.putLong(session + endOffset, rowEnd);
            }
        } else {
            session = open(head, place, time, rowEnd);
        }
        if (index.time(index.size() - 1) == start(session)) {
            lastSessions.put(keyer, session, start(session), end(session));
        }
        return session;
    }

    private long open(long existingHead, int place, long start, long end) {
        long head = existingHead != NONE ? existingHead : heads.create(keyer, 0, order.origin());
        long number = Memory.getLong(head + NUMBER_OFFSET);
        Memory.putLong(head + NUMBER_OFFSET, number + 1);
        long session = sessions.create(keyer.key(), keyer.hash(), number, order.origin());
        Memory.putLong(session + startOffset, start);
        Memory.putLong(session + endOffset, end);
        index.wrap(head);
        index.insert(place, start, number);
        return session;
    }

    /** Stretches the session after a row back to that row, or merges it with the one that the row is in. */
    private long joinNext(long around, long after, int place, long time) {
        if (around == NONE) {
            retractIfEmitted(after);
            Memory.putLong(after + startOffset, time);
            index.set(place, time, sessions.namespace(after));
            return after;
        }
        retractIfEmitted(around);
        retractIfEmitted(after);
        // The one whose first row came first lives on, and keeps its place among keys that close together.
        long kept = sessions.origin(around) <= sessions.origin(after) ? around : after;
        long merged = kept == around ? after : around;
        Memory.putLong(kept + startOffset, start(around));
        Memory.putLong(kept + endOffset, end(after));
        accumulator.merge(kept, merged);
        sessions.remove(merged);
        index.set(place - 1, start(kept), sessions.namespace(kept));
        index.remove(place);
        return kept;
    }

    private void retractIfEmitted(long session) {
        if (end(session) <= watermark) {
            emit(session, Kind.RETRACT);
        }
    }

    @Override
    protected void advance(long previousWatermark) {
        for (long session = sessions.pollDue(watermark); session != NONE; session = sessions.pollDue(watermark)) {
            if (sessions.timerTime(session) == end(session)) {
                order.firing(end(session), sessions.origin(session));
                emit(session, Kind.RESULT);
            }
            if (expiry(end(session)) <= watermark) {
                free(session);
            } else {
                sessions.schedule(session, expiry(end(session)));
            }
        }
    }

    private void free(long session) {
        long key = sessions.key(session);
        long head = keys.find(key, keyer.hashOf(key), 0);
        index.wrap(head);
        if (index.size() == 1) {
            keys.remove(head);
        } else {
            index.remove(index.countBefore(start(session)));
        }
        sessions.remove(session);
    }

    private void emit(long session, Kind kind) {
        results.emit(sessions.key(session), start(session), end(session), session, kind);
    }

    private long session(int place) {
        return sessions.find(keyer.key(), keyer.hash(), index.tag(place));
    }

    private long start(long session) {
        return Memory.getLong(session + startOffset);
    }

    private long end(long session) {
        return Memory.getLong(session + endOffset);
    }

    @Override
    protected void inspect(long key, long keyHash, Inspector.Findings findings) {
        long head = keys.peek(key, keyHash, 0);
        if (head == NONE) {
            return;
        }
        index.wrap(head);
        for (int place = 0; place < index.size(); place++) {
            long session = sessions.peek(key, keyHash, index.tag(place));
            results.show(key, start(session), end(session), session, findings);
        }
    }
}
