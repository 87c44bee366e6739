package io.millrace.internal.operator.window.tumbling;

import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.window.base.EarlyResults;
import io.millrace.internal.operator.window.base.ResultWriter;
import io.millrace.internal.operator.window.base.WindowOperator;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Grid;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The operator of tumbling windows. If they close only once, it keeps the newest in {@link CachedWindows}. Any other window has a
 * slot for each key, with the window's end as its namespace. That slot's timer is set for the end, and then for the end of the
 * allowed lateness.
 */
public class TumblingWindows extends WindowOperator {
    /** A query looks up each window between the first and the last that any key has, while the worker waits. */
    private static final int MOST_WINDOWS_SEARCHED = 1 << 20;

    final Grid grid;
    final SlotTable table;
    final Accumulator accumulator;
    final ResultWriter results;

    // The window last located, since the next row or timer is most likely in it too and finding one is slow.
    long start;
    long end;

    private final WindowSlots windows;

    private final long[] due;

    private final @Nullable EarlyResults early;
    private final @Nullable CachedWindows cached;
    private final @Nullable PartialWindows partials;
    private final @Nullable HoursFilter hours;

    /** Shows the watermarks of a batch whose rows have gone to the partial windows. */
    private final Batch noRows;

    /** Whether a range of watermarks is being processed, after which results are completed. */
    private boolean inStretch;

    public TumblingWindows(Setup setup, Grid grid) {
        this(setup, grid, setup.aggregates().stateBytes());
    }

    /** A slot's value begins with the aggregates' state. */
    TumblingWindows(Setup setup, Grid grid, int valueBytes) {
        super(setup);
        this.grid = grid;
        table = context.table(
                "windows", extractor, valueBytes, setup.aggregates().blobOffsets());
        accumulator = context.accumulator(setup.aggregates(), table);
        windows = new WindowSlots(context, extractor, table, valueBytes);
        due = new long[context.stripRows()];
        results = new ResultWriter(setup, extractor, accumulator);
        early = EarlyResults.of(setup, this, this::emitEarly);
        boolean closesOnce =
                early == null && latenessNanos == 0 && !setup.rules().fill();
        boolean isCached = closesOnce && context.stage().tier() == null;
        // Before a checkpoint, these must be merged first.
        partials = isCached ? PartialWindows.of(setup, extractor, this) : null;
        cached = isCached ? new CachedWindows(context, extractor, table, valueBytes, results) : null;
        noRows = Batch.view(node.input().schema());
        hours = setup.rules().spec() instanceof WindowSpec.Tumbling spec && spec.hasCalendar()
                ? new HoursFilter(context, spec.grid())
                : null;
    }

    final void locate(long time) {
        if (time < start || time >= end) {
            start = grid.start(time);
            end = grid.end(time);
        }
    }

    @Override
    protected final void add(Batch batch, int row, long time) {
        locate(time);
        if (end <= watermark) {
            addToClosed(batch, row);
            return;
        }
        if (cached != null) {
            int index = extractor.indexOf(row);
            addRun(batch, index, index + 1);
            return;
        }
        long slot = windows.findOrCreate(end, order.origin(), end);
        accumulate(slot, batch, row);
        if (early != null && early.added(end)) {
            results.emit(table.key(slot), start, end, slot, Kind.EARLY);
        }
    }

    void accumulate(long slot, Batch batch, int row) {
        accumulator.add(slot, batch, row);
    }

    private void addToClosed(Batch batch, int row) {
        if (expiry(end) <= watermark) {
            late.setAside(batch, row);
            return;
        }
        long slot = windows.findOrCreate(end, order.origin(), expiry(end));
        accumulate(slot, batch, row);
        results.emit(extractor.key(), start, end, slot, Kind.UPDATE);
    }

    private void emitEarly(long key, long keyHash, long windowEnd) {
        locate(windowEnd - 1);
        results.emit(key, start, end, table.peek(key, keyHash, end), Kind.EARLY);
    }

    @Override
    protected final void watermarks(Timeline timeline, int from, int to) {
        inStretch = true;
        super.watermarks(timeline, from, to);
        inStretch = false;
        if (cached != null) {
            cached.complete();
        }
    }

    @Override
    protected void advance(long previousWatermark) {
        if (cached == null) {
            fireTimers();
            return;
        }
        cached.prepareToClose(watermark);
        fireTimers();
        cached.close(watermark);
        if (!inStretch) {
            cached.complete();
        }
    }

    private void fireTimers() {
        for (int count; (count = table.pollDue(watermark, due)) > 0; ) {
            for (int from = 0, to; from < count; from = to) {
                long windowEnd = table.namespace(due[from]);
                to = from + 1;
                while (to < count && table.namespace(due[to]) == windowEnd) {
                    to++;
                }
                fire(from, to, windowEnd, table.timerTime(due[from]));
            }
        }
    }

    /** Fires a range of the slots that are due, which are of one window and have timers of one time. */
    private void fire(int from, int to, long windowEnd, long time) {
        if (time == windowEnd) {
            locate(windowEnd - 1);
            close(due, from, to);
            for (int i = from; early != null && i < to; i++) {
                early.closed(table.key(due[i]), windowEnd);
            }
        }
        long expiry = expiry(windowEnd);
        if (expiry <= watermark) {
            table.removeAll(due, from, to);
        } else {
            for (int i = from; i < to; i++) {
                table.schedule(due[i], expiry);
            }
        }
    }

    /** Emits a range of slots of the window that has been located. */
    void close(long[] slots, int from, int to) {
        results.closeAll(table, slots, slots, from, to, start, end);
    }

    @Override
    protected final Batch takeWhole(Batch given) {
        Batch batch = hours == null ? given : hours.apply(given);
        if (partials == null || !partials.takes(batch, watermark)) {
            return batch;
        }
        noRows.useTimeline(batch.timeline());
        return noRows;
    }

    @Override
    protected void prepare(Batch batch) {
        accumulator.prepare(batch);
        if (cached != null) {
            cached.prepare();
        }
    }

    /** Rows that are on time reach only open windows, so those that close among them can wait. */
    @Override
    protected long runLimit() {
        return early == null ? Nanos.END : NO_RUNS;
    }

    @Override
    protected final boolean maySkipWatermarks() {
        return cached != null;
    }

    /** A row that is behind the watermark is added like any other, as long as its window is open. */
    @Override
    public final boolean needsOnlyLastWatermark(long leastTime, long lastWatermark) {
        if (cached == null || context.passesWatermarksOn() || lastWatermark >= nextDue()) {
            return false;
        }
        locate(leastTime);
        return lastWatermark < end;
    }

    @Override
    protected final long nextDue() {
        long due = cached == null ? table.earliestTimer() : Math.min(table.earliestTimer(), cached.firstEnd());
        return partials == null ? due : Math.min(due, partials.pendingEnd());
    }

    @Override
    protected void addRun(Batch batch, int from, int to) {
        beginRun(from);
        makeRoom(from, to);
        for (int i = from; i < to; ) {
            i = findSlots(batch.timeline(), i, to);
            addUpTo(i, accumulator, batch);
            giveUpIfStuck(i, to);
        }
    }

    private void makeRoom(int from, int to) {
        if (cached != null) {
            cached.makeRoom(to - from);
            cached.expect(from, to);
        }
    }

    /** Finds the slots of a range of the key extractor's rows, and returns the index after those that it could. */
    private int findSlots(Timeline timeline, int from, int to) {
        int i = from;
        while (i < to) {
            locate(timeline.times()[extractor.rows()[i]]);
            int until = cached == null || !cached.takes(end)
                    ? windows.findAll(timeline, i, to, start, end, slots)
                    : cached.findAll(timeline, i, to, start, end, slots);
            if (until == i) {
                break;
            }
            i = until;
        }
        return i;
    }

    /** Follows {@link #findSlots} once those slots have been used, since it may move them. */
    private void giveUpIfStuck(int found, int wanted) {
        if (cached != null && found < wanted) {
            cached.giveUp();
        }
    }

    /**
     * Merges partial states into the windows. The batch has the keys, with their origins and a time in their window, and the
     * array has each position's partial state.
     */
    final void mergePartials(Batch keys, long[] states) {
        extractor.takeKeys(keys);
        Objects.requireNonNull(cached).prepare();
        for (int from = 0, count = extractor.count(); from < count; from += context.stripRows()) {
            mergeStrip(keys.timeline(), states, from, Math.min(count, from + context.stripRows()));
        }
    }

    private void mergeStrip(Timeline timeline, long[] states, int from, int to) {
        makeRoom(from, to);
        for (int i = from; i < to; ) {
            int found = findSlots(timeline, i, to);
            for (; i < found; i++) {
                accumulator.merge(slots[i], states[extractor.rows()[i]]);
            }
            giveUpIfStuck(found, to);
        }
    }

    /** Moves the cached windows, if there are any, into the table. */
    final void spill() {
        if (cached != null) {
            cached.spill();
        }
    }

    @Override
    protected final void beforeQuery() {
        if (partials != null) {
            context.rearrange(partials::mergeAll);
        }
    }

    @Override
    protected void inspect(long key, long keyHash, StateInspector.Findings findings) {
        context.rearrange(this::spill);
        long from = Math.max(table.leastNamespace() - 1, Nanos.minus(watermark, latenessNanos));
        for (long time = from, tried = 0; time < table.greatestNamespace(); time = end, tried++) {
            if (tried == MOST_WINDOWS_SEARCHED) {
                throw new IllegalStateException("Its open windows lie more than " + MOST_WINDOWS_SEARCHED
                        + " windows apart. Give the source an out-of-order bound.");
            }
            locate(time);
            long slot = table.peek(key, keyHash, end);
            if (slot != SlotTable.NONE && hasRows(slot)) {
                results.show(key, start, end, slot, findings);
            }
        }
    }

    boolean hasRows(long slot) {
        return true;
    }
}
