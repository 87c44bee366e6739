package io.millrace.internal.operator.process;

import io.millrace.extension.TimerClock;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.Objects;

/**
 * The base class of a function's value, list and map state. A key that has any rows has a <em>head</em> slot, whose timer is at or
 * before the expiry of the oldest. Rows expire in the order that they were written, so only the oldest need be looked at. Without a
 * time to live they expire when the input ends.
 */
abstract class NativeState {
    private static final long HEAD = 0;
    private static final int ROWS_SWEPT_AT_ONCE = 64;

    /** The clock by which its rows expire. */
    final TimerClock clock;

    protected final FunctionCall call;
    protected final StateSpec spec;
    protected final RowLayout layout;
    protected final SlotTable heads;

    private final SlotHints hints;
    private final long lifeNanos;

    /** When the row that is being written expires. */
    protected long newExpiry;

    NativeState(FunctionCall call, StateSpec spec, RowLayout layout, int headBytes) {
        this.call = call;
        this.spec = spec;
        this.layout = layout;
        heads = call.table(spec.title(), headBytes);
        hints = call.context.hints(heads);
        Expiry ttl = spec.ttl();
        lifeNanos = ttl == null ? 0 : ttl.nanos();
        clock = ttl != null && ttl.onProcessingTime() ? TimerClock.PROCESSING : TimerClock.EVENT;
    }

    static NativeState of(FunctionCall call, StateSpec spec) {
        RowLayout layout = new RowLayout(spec.row());
        return switch (spec.form()) {
            case VALUE -> new NativeValueState(call, spec, layout);
            case LIST -> new NativeListState(call, spec, layout);
            case MAP -> new NativeMapState(call, spec, new RowLayout(Objects.requireNonNull(spec.mapKey())), layout);
            case SORTED_MAP ->
                new NativeSortedMapState(call, spec, new RowLayout(Objects.requireNonNull(spec.mapKey())), layout);
        };
    }

    protected abstract long oldestExpiry(long head);

    protected abstract long newestExpiry(long head);

    /** Removes the oldest row, and the head with the last. */
    protected abstract void removeOldest(long head);

    /** Shows the rows of the current key, oldest first. */
    abstract void inspect(StateInspector.Findings findings);

    /** Removes what has expired for the current call, whether or not it will look. */
    void beginCall() {
        if (lifeNanos > 0) {
            expire(call.now(clock), Long.MAX_VALUE);
        }
    }

    /**
     * Removes what has expired of every key. A table can empty its cache only when it is polled, so a key with many such
     * rows is polled again after every few, and they need not fit in memory together.
     */
    final void sweep(long now) {
        for (long head; (head = heads.pollDue(now)) != SlotTable.NONE; ) {
            call.turnTo(heads.key(head), heads.origin(head));
            if (expire(now, ROWS_SWEPT_AT_ONCE)) {
                long kept = findHead();
                heads.schedule(kept, oldestExpiry(kept));
            }
        }
    }

    /** Removes at most this many expired rows, and returns whether any rows are left. */
    private boolean expire(long now, long most) {
        long head = peekHead();
        for (long removed = 0; removed < most && head != SlotTable.NONE && oldestExpiry(head) <= now; removed++) {
            removeOldest(findHead());
            head = peekHead();
        }
        return head != SlotTable.NONE;
    }

    public final void clear() {
        call.check();
        try {
            expire(Nanos.END, Long.MAX_VALUE);
        } catch (RuntimeException e) {
            throw call.fail(e);
        }
    }

    /** Sets {@link #newExpiry} for a row that is about to be written, and returns the key's head, which it makes if need be. */
    protected final long beginWrite() {
        long head = findHead();
        newExpiry = nextExpiry(head);
        return head != SlotTable.NONE ? head : remember(call.create(heads, HEAD, newExpiry));
    }

    private long nextExpiry(long head) {
        if (lifeNanos == 0) {
            return Nanos.END;
        }
        long expiry = Nanos.plus(call.now(clock), lifeNanos);
        return head == SlotTable.NONE ? expiry : Math.max(expiry, newestExpiry(head));
    }

    protected final long peekHead() {
        long head = hints.peek(call.keyId(), HEAD);
        return head != SlotTable.NONE ? head : remember(call.peek(heads, HEAD));
    }

    protected final long findHead() {
        long head = hints.find(call.keyId(), HEAD);
        return head != SlotTable.NONE ? head : remember(call.find(heads, HEAD));
    }

    private long remember(long head) {
        return head == SlotTable.NONE ? head : hints.remember(call.keyId(), head);
    }

    /** Throws unless a map's cursor can be used. */
    protected final void checkOnEntry(boolean onEntry) {
        call.check();
        if (!onEntry) {
            throw new IllegalStateException("The cursor of the " + spec.title()
                    + " is on no entry. Use it only after next() has returned true.");
        }
    }
}
