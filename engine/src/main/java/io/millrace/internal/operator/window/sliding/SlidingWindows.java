package io.millrace.internal.operator.window.sliding;

import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.OpenSlots;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.operator.window.base.EarlyResults;
import io.millrace.internal.operator.window.base.ResultWriter;
import io.millrace.internal.operator.window.base.WindowOperator;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import org.jspecify.annotations.Nullable;

/**
 * The operator of sliding windows, which adds each row to one slice of time and merges slices into windows. Where it can, it keeps
 * the slices of all keys in a {@link SliceGrid}. Otherwise they are in {@link SliceStacks}, with one timer for each key: for the end
 * of its next window that holds a row, so that a silence costs nothing; or else for when its last slice expires.
 */
public final class SlidingWindows extends WindowOperator {
    private final Slicing slicing;
    private final SliceStacks stacks;
    private final SlotTable table;
    private final SlotHints heads;
    private final OpenSlots open;
    private final Accumulator accumulator;
    private final ResultWriter results;
    private final LateOutput outOfRange;
    private final Counter partlyLate;
    private final @Nullable EarlyResults early;
    private final @Nullable GridLoader loader;

    // The slice of the last row, and the ends of the first and last windows that hold it.
    private long sliceStart;
    private long sliceEnd;
    private long firstEnd;
    private long lastEnd;

    /** Whether no row of the current batch is near an end of time. */
    private boolean inRange;

    /** For a strip of rows, the indexes of those whose slices were not known. */
    private final int[] missed;

    // The indexes of the current strip, if there is one.
    private int stripFrom;
    private int stripTo;

    private long keyForm;

    // For some keys whose timers fire together: their heads, and the heads and states of those that close a window.
    private final long[] due;
    private final long[] closing;
    private final long[] closingStates;

    /** No window ends after the watermark and before this. */
    private long nextEndOfAny = Nanos.BEGINNING;

    public SlidingWindows(Setup setup, WindowSpec.Sliding spec) {
        super(setup);
        slicing = Slicing.of(spec);
        stacks = new SliceStacks(setup, extractor);
        table = stacks.table;
        accumulator = stacks.accumulator;
        due = new long[stacks.keysAtATime];
        closing = new long[due.length];
        closingStates = new long[due.length];
        missed = new int[context.stripRows()];
        heads = context.hints(table);
        open = context.openSlots(table);
        results = new ResultWriter(setup, extractor, accumulator);
        outOfRange = context.lateOutput("out_of_range");
        partlyLate = context.stage().counter(node, Counter.Measure.PARTLY_LATE);
        early = EarlyResults.of(setup, this, this::emitEarly);
        boolean suitsGrid = stacks.arePlain()
                && early == null
                && latenessNanos == 0
                && context.stage().tier() == null;
        SliceGrid grid = suitsGrid ? new SliceGrid(context, slicing, stacks, heads, results) : null;
        loader = grid == null ? null : new GridLoader(context, grid, open::nextEpoch);
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        if (!turnToSlice(time)) {
            outOfRange.setAside(batch, row);
            return;
        }
        if (firstEnd > watermark) {
            accumulator.add(openSlice(batch, row, time), batch, row);
        } else if (expiry(lastEnd) > watermark) {
            unloadGrid();
            addBehind(batch, row);
        } else {
            late.setAside(batch, row);
            return;
        }
        if (early != null) {
            for (long end = firstOpenEnd(); end <= lastEnd; end += slicing.slideNanos()) {
                if (early.added(end)) {
                    emitCombined(extractor.key(), end, Kind.EARLY);
                }
            }
        }
    }

    private long openSlice(Batch batch, int row, long time) {
        if (loader != null && loader.isLoaded()) {
            long slice = loader.grid.find(row, time);
            if (slice != SlotTable.NONE) {
                return slice;
            }
            loader.giveUp();
        }
        return slice(batch, order.origin());
    }

    private void unloadGrid() {
        if (loader != null) {
            loader.unload();
        }
    }

    @Override
    protected void prepare(Batch batch) {
        accumulator.prepare(batch);
        if (keyForm != extractor.form()) {
            // A key may now have another id, and its slices may move without a word to the former.
            keyForm = extractor.form();
            open.nextEpoch();
        }
        inRange = slicing.areWellInRange(batch.timeline().times(), batch.selection(), batch.count());
    }

    /**
     * A run ends where a window closes, since a key that is freed there begins anew with its next row. Rows near the ends of time are
     * set aside, and so are taken by themselves.
     */
    @Override
    protected long runLimit() {
        if (early != null || !inRange) {
            return NO_RUNS;
        }
        if (watermark >= nextEndOfAny) {
            nextEndOfAny = slicing.isInRange(watermark) ? slicing.endAfter(watermark) : Nanos.plus(watermark, 1);
        }
        return Math.min(nextEndOfAny, nextDue());
    }

    @Override
    protected boolean maySkipWatermarks() {
        return latenessNanos == 0;
    }

    @Override
    protected long nextDue() {
        return loader != null && loader.isLoaded() ? loader.grid.nextEnd() : table.earliestTimer();
    }

    @Override
    protected void addRun(Batch batch, int from, int to) {
        beginRun(from);
        if (loader == null || !findInGrid(loader, batch, from, to)) {
            findInStacks(batch, from, to);
        }
        addUpTo(to, accumulator, batch);
    }

    private boolean findInGrid(GridLoader gridLoader, Batch batch, int from, int to) {
        if (!gridLoader.isLoaded()) {
            gridLoader.served(to - from);
            if (!gridLoader.review(watermark)) {
                return false;
            }
        }
        if (!gridLoader.grid.findAll(batch.timeline().times(), from, to, slots)) {
            gridLoader.giveUp();
        }
        return gridLoader.isLoaded();
    }

    private void findInStacks(Batch batch, int from, int to) {
        long[] times = batch.timeline().times();
        int[] rows = extractor.rows();
        int[] ids = extractor.ids();
        open.followTable();
        open.prefetch(ids, rows, from, to);
        turnToSlice(times[rows[from]]);
        int misses = open.getAll(extractor, times, from, to, sliceStart, sliceEnd, slots, missed);
        stripFrom = from;
        stripTo = to;
        for (int i = 0; i < misses; i++) {
            int row = rows[missed[i]];
            turnToSlice(times[row]);
            long slice = open.get(ids[row], sliceStart);
            if (slice == SlotTable.NONE) {
                extractor.turnTo(row);
                slice = open.put(ids[row], sliceStart, slice(batch, extractor.originAt(row)));
            }
            slots[missed[i]] = slice;
        }
        stripTo = from;
    }

    /** Makes a time's slice the current one. It returns false, and changes nothing, if that is too near an end of time. */
    private boolean turnToSlice(long time) {
        return (time >= sliceStart && time < sliceEnd) || locate(time);
    }

    private boolean locate(long time) {
        if (!slicing.isInRange(time)) {
            return false;
        }
        long lastStart = slicing.lastStart(time);
        long end = slicing.endAfter(time);
        long start = Math.max(lastStart, end - slicing.slideNanos());
        long until = Math.min(end, lastStart + slicing.slideNanos());
        if (!slicing.isInRange(start) || !slicing.isInRange(until)) {
            return false;
        }
        sliceStart = start;
        sliceEnd = until;
        firstEnd = end;
        lastEnd = lastStart + slicing.sizeNanos();
        return true;
    }

    /** The first window of the current slice that has not closed; END if all have. */
    private long firstOpenEnd() {
        if (firstEnd > watermark) {
            return firstEnd;
        }
        return lastEnd > watermark ? slicing.endAfter(watermark) : Nanos.END;
    }

    /** The current slice of the key extractor's key, which is made if it is new. */
    private long slice(Batch batch, long origin) {
        long head = heads.find(extractor, SliceStacks.HEAD);
        if (head == SlotTable.NONE) {
            head = stacks.begin(heads.create(extractor, SliceStacks.HEAD, origin));
        }
        stacks.turnTo(head);
        Slices slices = stacks.slices();
        int place = slices.countBeforeRecent(sliceStart);
        if (place == slices.size() || slices.start(place) != sliceStart) {
            if (stacks.addSlice(place, sliceStart)) {
                followMove(batch);
            }
            long nextEnd = stacks.nextEnd();
            if (nextEnd == Nanos.END || nextEnd > firstEnd) {
                stacks.setNextEnd(Math.min(nextEnd, firstOpenEnd()));
                table.schedule(head, timerTime());
            }
        }
        stacks.slices().change(place);
        return stacks.slices().state(place);
    }

    /** Corrects what is known of where the slices of the current key lie. */
    private void followMove(Batch batch) {
        open.forget(extractor.id());
        for (int i = stripFrom; i < stripTo; i++) {
            if (stacks.hasMoved(slots[i])) {
                long time = batch.timeline().times()[extractor.rows()[i]];
                int place = stacks.slices().countBefore(time + 1) - 1;
                stacks.slices().change(place);
                slots[i] = stacks.slices().state(place);
            }
        }
    }

    /** Adds a row that belongs to some windows which have already closed. */
    private void addBehind(Batch batch, int row) {
        accumulator.add(slice(batch, order.origin()), batch, row);

        stacks.addedBehind(sliceStart, batch, row);
        long end = firstEnd;
        if (expiry(firstEnd) <= watermark) {
            partlyLate.add(1);
            end = slicing.endAfter(watermark - latenessNanos);
        }
        for (; end <= Math.min(lastEnd, watermark); end += slicing.slideNanos()) {
            emitCombined(extractor.key(), end, Kind.UPDATE);
        }
    }

    private void emitEarly(long key, long keyHash, long end) {
        stacks.turnTo(table.peek(key, keyHash, SliceStacks.HEAD));
        emitCombined(key, end, Kind.EARLY);
    }

    private void emitCombined(long key, long end, Kind kind) {
        long start = end - slicing.sizeNanos();
        results.emit(key, start, end, stacks.combine(start, end), kind);
    }

    @Override
    protected void advance(long previousWatermark) {
        while (loader != null && loader.isLoaded() && isDue(loader.grid.nextEnd()) && loader.review(watermark)) {
            loader.grid.slide();
        }
        for (int count; (count = table.pollDue(watermark, due)) > 0; ) {
            if (loader != null) {
                loader.served(count);
            }
            long time = table.timerTime(due[0]);
            stacks.prefetchOldest(due, count);
            close(count, time);
            moveOn(count, time);
        }
    }

    private boolean isDue(long end) {
        return end <= watermark && end != Nanos.END;
    }

    /** Emits the window that ends at a time, for those of the due keys that have rows in it. */
    private void close(int count, long end) {
        long start = end - slicing.sizeNanos();
        int closed = 0;
        for (int i = 0; i < count; i++) {
            stacks.turnTo(due[i]);
            if (stacks.nextEnd() != Nanos.END) {
                closing[closed] = due[i];
                closingStates[closed] = stacks.slideTo(start, end, closed);
                closed++;
            }
        }
        results.closeAll(table, closing, closingStates, 0, closed, start, end);
        for (int i = 0; early != null && i < closed; i++) {
            early.closed(table.key(closing[i]), end);
        }
    }

    /** Frees what the due keys no longer need after their timers' time, and sets their next timers. */
    private void moveOn(int count, long time) {
        // By the timers' time, not the watermark: windows between the two have yet to close.
        long firstKept = time == Nanos.END ? time : slicing.firstStartEndingAfter(Nanos.minus(time, latenessNanos));
        long following = time + slicing.slideNanos();
        int sliding = 0;
        for (int i = 0; i < count; i++) {
            long head = due[i];
            stacks.turnTo(head);
            Slices slices = stacks.slices();
            while (slices.size() > 0 && slices.start(0) < firstKept) {
                slices.removeOldest();
            }
            if (slices.size() == 0) {
                table.remove(head);
                continue;
            }
            if (stacks.nextEnd() != Nanos.END) {
                stacks.setNextEnd(firstEndFrom(following, slices));
            }
            if (stacks.nextEnd() == following) {
                due[sliding++] = head;
            } else {
                table.schedule(head, timerTime());
            }
        }
        table.scheduleAll(due, sliding, following);
    }

    /** The first end of a window, from one on, that holds any of a key's slices; or END. */
    private long firstEndFrom(long end, Slices slices) {
        int next = slices.countBefore(end - slicing.sizeNanos());
        return next == slices.size() ? Nanos.END : slicing.firstEndHolding(slices.start(next), end);
    }

    /** When the current key next closes a window, or else when its last slice expires. */
    private long timerTime() {
        Slices slices = stacks.slices();
        return stacks.nextEnd() != Nanos.END
                ? stacks.nextEnd()
                : expiry(slicing.lastStart(slices.start(slices.size() - 1)) + slicing.sizeNanos());
    }

    @Override
    protected void inspect(long key, long keyHash, StateInspector.Findings findings) {
        context.rearrange(this::unloadGrid);
        long head = table.peek(key, keyHash, SliceStacks.HEAD);
        if (head == SlotTable.NONE) {
            return;
        }
        stacks.turnTo(head);
        Slices slices = stacks.slices();
        long end = Nanos.BEGINNING;
        for (int i = 0; i < slices.size(); i++) {
            long last = slicing.lastStart(slices.start(i)) + slicing.sizeNanos();
            for (end = Math.max(end, slicing.endAfter(slices.start(i))); end <= last; end += slicing.slideNanos()) {
                if (expiry(end) > watermark) {
                    long start = end - slicing.sizeNanos();
                    results.show(key, start, end, stacks.combine(start, end), findings);
                }
            }
        }
    }
}
