package io.millrace.internal.operator.correction;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.KeyedOperator;
import io.millrace.internal.operator.window.base.EarlyResults;
import io.millrace.internal.operator.window.base.ResultWriter;
import io.millrace.internal.operator.window.base.WindowOperator;
import io.millrace.internal.operator.window.sliding.Slicing;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import org.jspecify.annotations.Nullable;

/**
 * The base class of windows over {@linkplain Change changes}. The rows are in {@link RowChunks}. Each window has a slot, with its start as
 * the namespace, and a timer for its close and then for its expiry.
 *
 * <pre>
 * | the aggregates as last computed | end | when it closes | flags | complete rows |
 * </pre>
 */
public abstract class RevisingWindows extends WindowOperator {
    static final long NONE = SlotTable.NONE;

    private static final int CLOSE = 8;
    private static final int FLAGS = 16;

    /** At least this many of its rows have all that exact totals read. While one has, another row can be subtracted from those. */
    private static final int COMPLETE_ROWS = 24;

    private static final int FIELD_BYTES = 32;

    /** The aggregates have just the window's rows. From then on, each change must reach the slot. */
    private static final long CURRENT = 1;

    /** A consumer has a result of the window. */
    private static final long SHOWN = 2;

    /** A row has been hidden, and the change is not complete. */
    private static final long PENDING = 4;

    final SlotTable windows;
    final RowChunks rows;
    final @Nullable EarlyResults early;
    private final Accumulator accumulator;
    private final ResultWriter results;
    private final int stateBytes;
    private final long queried;
    private final boolean givesEmptyResults;

    /** Whether rows may be added in any order, and subtracted. */
    private final boolean hasOnlyTotals;

    /** The totals of the row that is being hidden. */
    private final long leaving;

    /** Whether the current row is one of the {@link #COMPLETE_ROWS}. */
    private boolean isComplete;

    @SuppressWarnings("this-escape") // The stage calls back only once all its operators are built.
    RevisingWindows(Setup setup, RowChunks.Panes panes, long horizonNanos) {
        super(setup);
        AggregateSet set = setup.aggregates();
        stateBytes = set.stateBytes();
        windows = context.table("windows", extractor, stateBytes + FIELD_BYTES, set.blobOffsets());
        rows = new RowChunks(setup, extractor, panes, horizonNanos);
        accumulator = context.accumulator(set, windows);
        results = new ResultWriter(setup, extractor, accumulator);
        early = EarlyResults.of(setup, this, this::emitEarly);
        queried = context.scratch(stateBytes);
        givesEmptyResults = setup.rules().fill();
        hasOnlyTotals = set.hasOnlyTotals();
        leaving = context.scratch(stateBytes);
    }

    /** Creates the operator for rows that can change until the watermark is more than a horizon past them. */
    public static KeyedOperator of(Setup setup, long horizonNanos) {
        WindowSpec spec = setup.rules().spec();
        if (spec instanceof WindowSpec.Tumbling tumbling) {
            return new RevisingFixedWindows(setup, new FixedWindows.Tumbling(tumbling.grid()), horizonNanos);
        } else if (spec instanceof WindowSpec.Sliding sliding) {
            return new RevisingFixedWindows(setup, new FixedWindows.Sliding(Slicing.of(sliding)), horizonNanos);
        } else if (spec instanceof WindowSpec.Session session) {
            return new RevisingSessions(setup, session.gapNanos(), horizonNanos);
        }
        Expiry ttl = ((WindowSpec.Global) spec).ttl();
        return new RevisingGlobalWindows(setup, ttl == null ? 0 : ttl.nanos(), horizonNanos);
    }

    /** Whether a row leaves a window only by being hidden, so that the window can count its rows. */
    boolean subtracts() {
        return true;
    }

    /** Takes a {@link Change#PUT}, and returns false if it is late. */
    abstract boolean put(Batch batch, int row, long time);

    /** Calls {@link #rowHidden} for the windows of a row that has been hidden. */
    abstract void hidden(long time);

    /** Completes the change of a row that has been dropped. */
    abstract void dropped(long time);

    /** Frees what only a window that has expired still needs. The rows are turned to its key. */
    abstract void expired(long window);

    /** A key's first window that starts at or after a time, or none. The rows are turned to the key. */
    abstract long windowFrom(long key, long keyHash, long leastStart);

    @Override
    protected final void prepare(Batch batch) {
        accumulator.prepare(batch);
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        rows.turnTo(extractor.key(), extractor.hash());
        Change change = Change.of(batch, row);
        isComplete = subtracts() && accumulator.canSubtractBeside(batch, row);
        if (change == Change.PUT) {
            if (!put(batch, row, time)) {
                late.setAside(batch, row);
            }
        } else if (change == Change.HIDE) {
            if (rows.hide(batch, row, time)) {
                if (hasOnlyTotals) {
                    accumulator.clear(leaving);
                    accumulator.add(leaving, batch, row);
                }
                hidden(time);
            } else {
                late.setAside(batch, row);
            }
        } else if (rows.drop(time, Change.placeOf(batch, row))) {
            dropped(time);
        }
    }

    final long start(long window) {
        return windows.namespace(window);
    }

    final long end(long window) {
        return Memory.getLong(window + stateBytes);
    }

    final long closeTime(long window) {
        return Memory.getLong(window + stateBytes + CLOSE);
    }

    /** Puts off the close of an open window. Its timer finds that out when it fires. */
    final void setCloseTime(long window, long time) {
        Memory.putLong(window + stateBytes + CLOSE, time);
    }

    private boolean is(long window, long flag) {
        return (Memory.getLong(window + stateBytes + FLAGS) & flag) != 0;
    }

    private void mark(long window, long set, long cleared) {
        Memory.putLong(window + stateBytes + FLAGS, (Memory.getLong(window + stateBytes + FLAGS) & ~cleared) | set);
    }

    /** The current key's window of a start, or none. */
    final long find(long start) {
        return windows.find(extractor.key(), extractor.hash(), start);
    }

    /** Adds a window of the current key. */
    final long open(long start, long end, long closeTime, long origin) {
        long window = windows.create(extractor.key(), extractor.hash(), start, origin);
        Memory.putLong(window + stateBytes, end);
        setCloseTime(window, closeTime);
        windows.schedule(window, closeTime > watermark ? closeTime : expiry(closeTime));
        return window;
    }

    /** Follows the putting of a row that is in a window. */
    final void rowPut(long window, Batch batch, int row) {
        // Until a window has been given, it may not be told of each row that leaves.
        countComplete(window, is(window, SHOWN) ? 1 : 0);
        if (is(window, CURRENT) && (hasOnlyTotals || rows.isLastOfItsTime())) {
            accumulator.add(window, batch, row);
        } else {
            mark(window, 0, CURRENT);
        }
        changed(window);
    }

    final void rowHidden(long window) {
        if (countComplete(window, -1) > 0 && is(window, CURRENT)) {
            accumulator.subtract(window, leaving);
            mark(window, PENDING, 0);
        } else {
            mark(window, PENDING, CURRENT);
        }
    }

    private long countComplete(long window, int change) {
        long count = Math.max(0, Memory.getLong(window + stateBytes + COMPLETE_ROWS) + (isComplete ? change : 0));
        Memory.putLong(window + stateBytes + COMPLETE_ROWS, count);
        return count;
    }

    /** A window that has the row's replacement has already been given with it. */
    final void rowDropped(long window) {
        if (is(window, PENDING)) {
            changed(window);
        }
    }

    /** Gives a window's result now, if it has closed or an early one is due. */
    final void changed(long window) {
        mark(window, 0, PENDING);
        if (closeTime(window) <= watermark) {
            show(window, Kind.UPDATE);
        } else if (early != null && early.added(start(window))) {
            show(window, Kind.EARLY);
        }
    }

    private void emitEarly(long key, long keyHash, long start) {
        rows.turnTo(key, keyHash);
        show(windows.find(key, keyHash, start), Kind.EARLY);
    }

    private void show(long window, Kind kind) {
        if (!is(window, CURRENT)) {
            if (!givesEmptyResults && !rows.hasRows(start(window), end(window))) {
                withdraw(window);
                return;
            }
            rows.aggregate(start(window), end(window), accumulator, window);
        }
        mark(window, CURRENT | SHOWN, 0);
        results.emit(windows.key(window), start(window), end(window), window, kind);
    }

    /** Retracts a window's result, if a consumer has one. */
    final void withdraw(long window) {
        if (is(window, SHOWN)) {
            mark(window, 0, SHOWN);
            results.emit(windows.key(window), start(window), end(window), window, Kind.RETRACT);
        }
    }

    /** Gives a window's result as it closes. The rows are turned to its key. */
    final void close(long window) {
        show(window, Kind.RESULT);
        if (early != null) {
            early.closed(windows.key(window), start(window));
        }
    }

    @Override
    protected void advance(long previousWatermark) {
        for (long window; (window = windows.pollDue(watermark)) != NONE; ) {
            long closeTime = closeTime(window);
            long fired = windows.timerTime(window);
            if (fired < closeTime) {
                windows.schedule(window, closeTime);
                continue;
            }
            rows.turnTo(windows.key(window), extractor.hashOf(windows.key(window)));
            if (fired == closeTime) {
                close(window);
            }
            if (fired == expiry(closeTime)) {
                expired(window);
                windows.remove(window);
            } else {
                windows.schedule(window, expiry(closeTime));
            }
            context.settle();
        }
        rows.freeze(watermark);
    }

    @Override
    protected final void inspect(long key, long keyHash, StateInspector.Findings findings) {
        rows.turnTo(key, keyHash);
        for (long window = windowFrom(key, keyHash, Nanos.BEGINNING);
                window != NONE;
                window = windowFrom(key, keyHash, start(window) + 1)) {
            if (rows.hasRows(start(window), end(window))) {
                rows.aggregate(start(window), end(window), accumulator, queried);
                results.show(key, start(window), end(window), queried, findings);
                accumulator.clear(queried);
            }
        }
    }
}
