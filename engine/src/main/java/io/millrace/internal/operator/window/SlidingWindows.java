package io.millrace.internal.operator.window;

import io.millrace.internal.aggregate.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.Inspector;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.OpenSlots;
import io.millrace.internal.operator.SlotHints;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.state.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Adds each row to one slice, and has one timer for each key: for the end of its next window that holds a row, so that a
 * silence costs nothing; or else for when its last slice expires.
 */
final class SlidingWindows extends WindowOperator {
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

    // The slice of the last row, and the ends of the first and last windows that hold it.
    private long sliceStart;
    private long sliceEnd;
    private long firstEnd;
    private long lastEnd;

    /** Whether no row of the batch in hand is near an end of time. */
    private boolean inRange;

    /** In a run, the index of the row in hand. Those before it have their slices, and may be yet to be added to them. */
    private int placed;

    // The last two slices whose expiry was asked for, since finding one takes a division.
    private final long[] askedStarts = {Nanos.END, Nanos.END};
    private final long[] askedExpiries = new long[2];

    /** No window ends after the watermark and before this. */
    private long nextEndOfAny = Nanos.BEGINNING;

    SlidingWindows(Setting setting, WindowSpec.Sliding spec) {
        super(setting);
        slicing = Slicing.of(spec);
        stacks = new SliceStacks(setting, keyer);
        table = stacks.table;
        accumulator = stacks.accumulator;
        heads = site.hints(table);
        open = site.openSlots(table, () -> {});
        results = new ResultWriter(setting, keyer, accumulator);
        outOfRange = setting.site().lateOutput("out_of_range");
        partlyLate = setting.stage().counter(setting.node(), Counter.Measure.PARTLY_LATE);
        early = EarlyResults.of(setting, this, this::emitEarly);
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        if ((time < sliceStart || time >= sliceEnd) && !locate(time)) {
            outOfRange.setAside(batch, row);
            return;
        }
        if (firstEnd > watermark) {
            accumulator.add(slice(batch, order.origin()), batch, row);
        } else if (expiry(lastEnd) > watermark) {
            addBehind(batch, row);
        } else {
            late.setAside(batch, row);
            return;
        }
        if (early != null) {
            for (long end = firstOpenEnd(); end <= lastEnd; end += slicing.slideNanos()) {
                if (early.added(end)) {
                    emitCombined(keyer.key(), end, Kind.EARLY);
                }
            }
        }
    }

    @Override
    protected void prepare(Batch batch) {
        accumulator.prepare(batch);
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
        return Math.min(nextEndOfAny, table.earliestTimer());
    }

    @Override
    protected long nextDue() {
        return table.earliestTimer();
    }

    @Override
    protected void addRun(Batch batch, int from, int to) {
        long[] times = batch.timeline().times();
        int[] rows = keyer.rows();
        int[] ids = keyer.ids();
        beginRun(from);
        open.followTable();
        open.prefetch(ids, rows, from, to);
        for (int i = from; i < to; i++) {
            int row = rows[i];
            if (times[row] < sliceStart || times[row] >= sliceEnd) {
                locate(times[row]);
            }
            long slice = open.get(ids[row], sliceStart);
            if (slice == SlotTable.NONE) {
                keyer.turnTo(row);
                placed = i;
                slice = open.put(ids[row], sliceStart, slice(batch, keyer.originAt(row)));
            }
            slots[i] = slice;
        }
        placed = to;
        addUpTo(to, accumulator, batch);
    }

    /** Returns false, and changes nothing, for a time whose slice is too near an end of time. */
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

    /** The first window of the slice in hand that has not closed; END if all have. */
    private long firstOpenEnd() {
        if (firstEnd > watermark) {
            return firstEnd;
        }
        return lastEnd > watermark ? slicing.endAfter(watermark) : Nanos.END;
    }

    /** The slice in hand of the keyer's key, which is made if it is new. */
    private long slice(Batch batch, long origin) {
        long head = heads.find(keyer, SliceStacks.HEAD);
        if (head == SlotTable.NONE) {
            head = stacks.begin(heads.create(keyer, SliceStacks.HEAD, origin));
        }
        stacks.turnTo(head);
        Slices slices = stacks.slices();
        int place = slices.countBefore(sliceStart);
        if (place == slices.size() || slices.start(place) != sliceStart) {
            if (stacks.wouldMove(place)) {
                addUpTo(placed, accumulator, batch);
                open.nextEpoch();
            }
            stacks.addSlice(place, sliceStart);
            stacks.setNextEnd(Math.min(stacks.nextEnd(), firstOpenEnd()));
            schedule(head);
        }
        stacks.slices().change(place);
        return stacks.slices().state(place);
    }

    /** Takes a row of which some windows have closed. */
    private void addBehind(Batch batch, int row) {
        accumulator.add(slice(batch, order.origin()), batch, row);

        stacks.addedBehind(sliceStart, batch, row);
        long end = firstEnd;
        if (expiry(firstEnd) <= watermark) {
            partlyLate.add(1);
            end = slicing.endAfter(watermark - latenessNanos);
        }
        for (; end <= Math.min(lastEnd, watermark); end += slicing.slideNanos()) {
            emitCombined(keyer.key(), end, Kind.UPDATE);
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
        int warmed = 0;
        for (long head = table.pollDue(watermark); head != SlotTable.NONE; head = table.pollDue(watermark)) {
            if (warmed-- == 0) {
                warmed = stacks.warmDue(watermark);
            }
            stacks.turnTo(head);
            if (stacks.nextEnd() != Nanos.END) {
                close(head, stacks.nextEnd());
            }
            // By the timer's time, not the watermark: windows between the two have yet to close.
            Slices slices = stacks.slices();
            while (slices.size() > 0 && sliceExpiry(slices.start(0)) <= table.timerTime(head)) {
                slices.removeOldest();
            }
            if (slices.size() == 0) {
                table.remove(head);
            } else {
                schedule(head);
            }
        }
    }

    private void close(long head, long end) {
        long start = end - slicing.sizeNanos();
        order.firing(end, table.origin(head));
        results.emit(table.key(head), start, end, stacks.slideTo(start, end), Kind.RESULT);
        if (early != null) {
            early.closed(table.key(head), end);
        }
        Slices slices = stacks.slices();
        int next = slices.countBefore(start + slicing.slideNanos());
        if (next == slices.size()) {
            stacks.setNextEnd(Nanos.END);
        } else {
            long following = end + slicing.slideNanos();
            stacks.setNextEnd(slices.start(next) < following ? following : slicing.endAfter(slices.start(next)));
        }
    }

    private void schedule(long head) {
        Slices slices = stacks.slices();
        long nextEnd = stacks.nextEnd();
        table.schedule(head, nextEnd != Nanos.END ? nextEnd : sliceExpiry(slices.start(slices.size() - 1)));
    }

    private long sliceExpiry(long start) {
        if (start != askedStarts[0] && start != askedStarts[1]) {
            askedStarts[0] = askedStarts[1];
            askedExpiries[0] = askedExpiries[1];
            askedStarts[1] = start;
            askedExpiries[1] = expiry(slicing.lastStart(start) + slicing.sizeNanos());
        }
        return askedExpiries[start == askedStarts[0] ? 0 : 1];
    }

    @Override
    protected void inspect(long key, long keyHash, Inspector.Findings findings) {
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
