package io.millrace.internal.operator.window;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.OpenSlots;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.operator.window.base.ResultWriter;
import io.millrace.internal.operator.window.base.WindowOperator;
import io.millrace.internal.operator.window.tumbling.HoursFilter;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * The operator of cumulative windows. A row is added to the slot of its key and step. A key's period has a slot with the total of the steps
 * that have closed, and a timer for the end of the next. Each slot's namespace is the end of its step or period.
 */
final class CumulativeWindows extends WindowOperator {
    /** A query looks up each period between the first and the last that any key has, while the worker waits. */
    private static final int MOST_PERIODS_SEARCHED = 1 << 20;

    private final SharedWindows windows;
    private final SlotTable steps;
    private final SlotTable totals;
    private final OpenSlots openSteps;
    private final SlotHints totalHints;
    private final Accumulator ofSteps;
    private final Accumulator ofTotals;
    private final ResultWriter results;
    private final @Nullable HoursFilter hours;
    private final Counter partlyLate;
    private final long queried;

    // The totals whose timers have fired together, and their steps.
    private final long[] due;
    private final long[] closedSteps;

    // A span of times that are all in the step last located, and the end of its period.
    private long locatedFrom;
    private long stepEnd;
    private long periodEnd;

    CumulativeWindows(Setup setup, WindowSpec.Cumulative spec) {
        super(setup);
        AggregateSet set = setup.aggregates();
        windows = SharedWindows.of(spec);
        steps = context.table("steps", extractor, set.stateBytes(), set.blobOffsets());
        totals = context.table("totals", extractor, set.stateBytes(), set.blobOffsets());
        openSteps = context.openSlots(steps);
        totalHints = context.hints(totals);
        ofSteps = context.accumulator(set, steps);
        ofTotals = context.accumulator(set, totals);
        results = new ResultWriter(setup, extractor, ofTotals);
        hours = spec.periods().hasCalendar()
                ? new HoursFilter(context, spec.periods().grid())
                : null;
        partlyLate = context.stage().counter(node, Counter.Measure.PARTLY_LATE);
        queried = context.scratch(set.stateBytes());
        due = new long[context.stripRows()];
        closedSteps = new long[due.length];
    }

    private void locate(long time) {
        if (time < locatedFrom || time >= stepEnd) {
            locatedFrom = time;
            stepEnd = windows.firstEnd(time);
            periodEnd = windows.lastEnd(time);
        }
    }

    @Override
    protected Batch takeWhole(Batch batch) {
        return hours == null ? batch : hours.apply(batch);
    }

    @Override
    protected void prepare(Batch batch) {
        ofSteps.prepare(batch);
    }

    /** A row whose step has closed goes to the first that is open, as long as its period lasts. */
    @Override
    protected void add(Batch batch, int row, long time) {
        locate(time);
        if (periodEnd <= watermark) {
            late.setAside(batch, row);
            return;
        }
        if (stepEnd <= watermark) {
            partlyLate.add(1);
            locate(watermark);
        }
        openSteps.followTable();
        ofSteps.add(step(order.origin()), batch, row);
    }

    @Override
    protected long runLimit() {
        return Nanos.END;
    }

    @Override
    protected void addRun(Batch batch, int from, int to) {
        int[] rows = extractor.rows();
        int[] ids = extractor.ids();
        long[] times = batch.timeline().times();
        beginRun(from);
        openSteps.followTable();
        for (int i = from; i < to; i++) {
            locate(times[rows[i]]);
            slots[i] = openSteps.get(ids[rows[i]], stepEnd);
            if (slots[i] == SlotTable.NONE) {
                extractor.turnTo(rows[i]);
                slots[i] = step(extractor.originAt(rows[i]));
            }
        }
        addUpTo(to, ofSteps, batch);
    }

    /** The current key's slot in the step that has been located. */
    private long step(long origin) {
        long step = steps.find(extractor.key(), extractor.hash(), stepEnd);
        if (step == SlotTable.NONE) {
            step = steps.create(extractor.key(), extractor.hash(), stepEnd, origin);
            long total = totalHints.peek(extractor, periodEnd);
            if (total == SlotTable.NONE) {
                totals.schedule(totalHints.create(extractor, periodEnd, origin), stepEnd);
            } else if (totals.timerTime(total) > stepEnd) {
                totals.schedule(total, stepEnd);
            }
        }
        return openSteps.put(extractor.id(), stepEnd, step);
    }

    @Override
    protected long nextDue() {
        return totals.earliestTimer();
    }

    @Override
    protected boolean maySkipWatermarks() {
        return true;
    }

    @Override
    protected void advance(long previousWatermark) {
        for (int count; (count = totals.pollDue(watermark, due)) > 0; ) {
            close(count, totals.timerTime(due[0]));
        }
    }

    /** Gives the window of one end for the first n totals that are due, which are all of its period. */
    private void close(int count, long end) {
        int ready = 0;
        int merged = 0;
        try {
            for (; ready < count; ready++) {
                long key = totals.key(due[ready]);
                long step = steps.find(key, extractor.hashOf(key), end);
                if (step != SlotTable.NONE) {
                    ofTotals.merge(due[ready], step);
                    closedSteps[merged++] = step;
                }
            }
        } finally {
            // If a merge fails, the results before it are still given.
            results.closeAll(totals, due, due, 0, ready, windows.start(end), end);
        }
        steps.removeAll(closedSteps, 0, merged);
        if (end == totals.namespace(due[0])) {
            totals.removeAll(due, 0, count);
        } else {
            totals.scheduleAll(due, count, windows.firstEnd(end));
        }
    }

    /** Shows the last window of each of a key's periods, which has all its rows so far. */
    @Override
    protected void inspect(long key, long keyHash, StateInspector.Findings findings) {
        long time = Math.max(totals.leastNamespace() - 1, watermark);
        for (int tried = 0; time < totals.greatestNamespace(); time = windows.lastEnd(time), tried++) {
            if (tried == MOST_PERIODS_SEARCHED) {
                throw new IllegalStateException("Its open windows lie more than " + MOST_PERIODS_SEARCHED
                        + " periods apart. Give the source an out-of-order bound.");
            }
            long total = totals.peek(key, keyHash, windows.lastEnd(time));
            if (total != SlotTable.NONE) {
                show(key, keyHash, total, findings);
            }
        }
    }

    private void show(long key, long keyHash, long total, StateInspector.Findings findings) {
        long last = totals.namespace(total);
        ofTotals.merge(queried, total);
        for (long end = totals.timerTime(total) - 1; end < last; ) {
            end = windows.firstEnd(end);
            long step = steps.peek(key, keyHash, end);
            if (step != SlotTable.NONE) {
                ofTotals.merge(queried, step);
            }
        }
        results.show(key, windows.start(last), last, queried, findings);
        ofTotals.clear(queried);
    }
}
