package io.millrace.internal.operator.window.session;

import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.collection.TimeIndex;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.operator.window.base.ResultWriter;
import io.millrace.internal.operator.window.base.WindowOperator;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;

/**
 * Opens, stretches, merges and closes sessions. {@link CachedSessions} takes the usual row, which falls in its key's last session or
 * after it. Any other is placed among the {@link StoredSessions}. A session has been emitted exactly when its end is at or before the
 * watermark.
 */
public final class SessionWindows extends WindowOperator {
    private static final long NONE = SlotTable.NONE;

    /** Each new session breaks off the first loop, and on longer strips than usual both loops run better. */
    private static final int STRIP_ROWS = 256;

    private final long gapNanos;
    private final StoredSessions stored;
    private final SlotTable sessions;
    private final TimeIndex index;
    private final SlotHints heads;
    private final CachedSessions cached;
    private final ClosingSessions closing;
    private final Accumulator accumulator;
    private final ResultWriter results;

    /** In a run, the index of the current row. Those before it have their slots, and may be yet to be added to them. */
    private int placed;

    public SessionWindows(Setup setup, WindowSpec.Session spec) {
        super(setup);
        gapNanos = spec.gapNanos();
        stored = new StoredSessions(context, extractor, setup.aggregates());
        sessions = stored.sessions;
        index = stored.index;
        heads = context.hints(stored.heads);
        cached = new CachedSessions(context, extractor, stored, gapNanos);
        closing = cached.closing;
        accumulator = context.accumulator(setup.aggregates(), sessions);
        results = new ResultWriter(setup, extractor, accumulator);
    }

    @Override
    protected void prepare(Batch batch) {
        accumulator.prepare(batch);
        cached.prepare(extractor.count());
    }

    /** Rows that are on time reach only open sessions, so those that close among them can wait. */
    @Override
    protected long runLimit() {
        return Nanos.END;
    }

    @Override
    protected int stripRows() {
        return context.stripRows() == 1 ? 1 : STRIP_ROWS;
    }

    @Override
    protected boolean maySkipWatermarks() {
        return latenessNanos == 0;
    }

    @Override
    protected long nextDue() {
        return Math.min(Math.min(cached.earliestEnd(), closing.firstEnd()), sessions.earliestTimer());
    }

    @Override
    protected void addRun(Batch batch, int from, int to) {
        long[] times = batch.timeline().times();
        beginRun(from);
        for (int i = from; (i = cached.extendAll(times, i, to, slots)) < to; i++) {
            int row = extractor.rows()[i];
            placed = i;
            turnTo(batch, row);
            slots[i] = placeOnTime(batch, times[row]);
        }
        placed = to;
        addUpTo(placed, accumulator, batch);
    }

    private long placeOnTime(Batch batch, long time) {
        boolean isKnown = cached.hasKey() || stored.heads.size() == 0 || heads.peek(extractor, 0) == NONE;
        long session = isKnown ? cached.place(time, order.origin()) : NONE;
        return session != NONE ? session : placeAndHold(batch, time);
    }

    private long placeAndHold(Batch batch, long time) {
        long session = place(batch, time);
        boolean isLast = index.time(index.size() - 1) == stored.start(session);
        if (!isLast || !cached.adopt(session, StoredSessions.nextNumber(heads.peek(extractor, 0)))) {
            sessions.schedule(session, stored.end(session));
        }
        return session;
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        long session = place(batch, time);
        if (session == NONE) {
            late.setAside(batch, row);
            return;
        }
        accumulator.add(session, batch, row);
        if (stored.end(session) > watermark) {
            sessions.schedule(session, stored.end(session));
        } else {
            emit(session, Kind.UPDATE);
            sessions.schedule(session, expiry(stored.end(session)));
        }
    }

    /**
     * Finds, stretches, merges or opens the stored session of the current row, and returns it; or none, if the row is late. It leaves
     * the index wrapped around that of the key.
     */
    private long place(Batch batch, long time) {
        cached.storeKey();
        long rowEnd = Nanos.plus(time, gapNanos);
        long head = heads.find(extractor, 0);
        int place = 0;
        long around = NONE;
        long after = NONE;
        if (head != NONE) {
            // Sessions are a gap long at least and never overlap, so a row can reach only its two neighbours.
            index.wrap(head);
            place = index.countBefore(time + 1);
            around = place > 0 ? session(place - 1) : NONE;
            around = around != NONE && stored.end(around) > time ? around : NONE;
            after = place < index.size() && index.time(place) < rowEnd ? session(place) : NONE;
        }
        if (around == NONE && Nanos.plus(time, latenessNanos) < watermark) {
            return NONE;
        }
        if (after != NONE) {
            if (around != NONE) {
                addUpTo(placed, accumulator, batch);
            }
            return joinNext(around, after, place, time);
        }
        if (around == NONE) {
            return open(head, time, rowEnd);
        }
        if (rowEnd > stored.end(around)) {
            retractIfEmitted(around);
            stored.setBounds(around, stored.start(around), rowEnd);
        }
        return around;
    }

    private long open(long existingHead, long start, long end) {
        long head = existingHead != NONE ? existingHead : heads.create(extractor, 0, order.origin());
        long session =
                sessions.create(extractor.key(), extractor.hash(), StoredSessions.nextNumber(head), order.origin());
        stored.setBounds(session, start, end);
        stored.enter(head, session);
        return session;
    }

    /** Stretches the session after a row back to that row, or merges it with the one that the row is in. */
    private long joinNext(long around, long after, int place, long time) {
        if (around == NONE) {
            retractIfEmitted(after);
            stored.setBounds(after, time, stored.end(after));
            index.set(place, time, sessions.namespace(after));
            return after;
        }
        retractIfEmitted(around);
        retractIfEmitted(after);
        // The one whose first row came first lives on, and keeps its place among keys that close together.
        long kept = sessions.origin(around) <= sessions.origin(after) ? around : after;
        long merged = kept == around ? after : around;
        stored.setBounds(kept, stored.start(around), stored.end(after));
        stored.keepLargerBlobs(kept, merged);
        accumulator.merge(kept, merged);
        sessions.remove(merged);
        index.set(place - 1, stored.start(kept), sessions.namespace(kept));
        index.remove(place);
        return kept;
    }

    private void retractIfEmitted(long session) {
        if (stored.end(session) <= watermark) {
            emit(session, Kind.RETRACT);
        }
    }

    /** One sweep serves a whole stretch of watermarks. */
    @Override
    protected void watermarks(Timeline timeline, int from, int to) {
        long greatest = Nanos.BEGINNING;
        for (int i = to - 1; i >= from && greatest <= Nanos.IDLE; i--) {
            greatest = timeline.watermark(i);
        }
        cached.sweep(Math.max(greatest, watermark), latenessNanos == 0);
        super.watermarks(timeline, from, to);
    }

    @Override
    protected void advance(long previousWatermark) {
        cached.sweep(watermark, latenessNanos == 0);
        for (long session; (session = sessions.pollDue(watermark)) != NONE; ) {
            long end = stored.end(session);
            closeBefore(end, sessions.origin(session));
            if (sessions.timerTime(session) == end) {
                close(session);
            }
            if (expiry(end) <= watermark) {
                stored.remove(session);
            } else {
                sessions.schedule(session, expiry(end));
            }
        }
        closeBefore(watermark, Long.MAX_VALUE);
    }

    /** Emits and frees the closing sessions that a timer would have to follow. */
    private void closeBefore(long time, long origin) {
        for (long session; (session = closing.pollBefore(time, origin)) != NONE; ) {
            close(session);
            sessions.remove(session);
        }
    }

    private void close(long session) {
        order.firing(stored.end(session), sessions.origin(session));
        emit(session, Kind.RESULT);
    }

    private void emit(long session, Kind kind) {
        results.emit(sessions.key(session), stored.start(session), stored.end(session), session, kind);
    }

    private long session(int place) {
        return sessions.find(extractor.key(), extractor.hash(), index.tag(place));
    }

    @Override
    protected void inspect(long key, long keyHash, StateInspector.Findings findings) {
        context.rearrange(cached::clear);
        long head = stored.heads.peek(key, keyHash, 0);
        if (head == NONE) {
            return;
        }
        index.wrap(head);
        for (int place = 0; place < index.size(); place++) {
            long session = sessions.peek(key, keyHash, index.tag(place));
            results.show(key, stored.start(session), stored.end(session), session, findings);
        }
    }
}
