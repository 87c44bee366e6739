package io.millrace.internal.operator.keyed;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.OperatorFailure;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.ResultOrder;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;

/**
 * The base class of a stateful operator's input. It selects this worker's rows, follows the watermark, and adds the key to any
 * failure.
 *
 * <p>It walks a batch in <em>runs</em>. A run's rows are all on time, and are added together, ahead of the watermarks that lie
 * among them; those follow, in order. A run ends only where that could change a result: at a row that is behind the watermark,
 * which is taken by itself, and at a watermark that the operator {@linkplain #runLimit names}.
 */
public abstract class KeyedPort implements OperatorInput {
    /** The limit of an operator that takes each row by itself. */
    protected static final long NO_RUNS = Nanos.BEGINNING;

    protected final OperatorContext context;
    protected final ResultOrder order;
    protected final KeyExtractor extractor;
    protected long watermark = Nanos.BEGINNING;

    /** Set by an operator that needs {@link #greatestTime}, which costs a pass over the rows. */
    protected boolean tracksGreatestTime;

    /** Of the rows of all keys so far, so it is the same on every worker. */
    protected long greatestTime = Nanos.BEGINNING;

    /** The greatest watermark that has come to this input in this run of the engine. */
    private long received = Nanos.BEGINNING;

    private boolean addingRows;

    protected KeyedPort(OperatorContext context, KeyExtractor extractor) {
        this.context = context;
        this.order = context.order();
        this.extractor = extractor;
    }

    /** Called first, with every batch. It may take the batch's rows in a way of its own, and returns what is left. */
    protected Batch takeWhole(Batch batch) {
        return batch;
    }

    /** Called before any row of a batch is taken. */
    protected void prepare(Batch batch) {}

    /** Called after all else of any batch, before its results are passed on. */
    protected void afterBatch() {}

    /** Takes one of this worker's rows. The key extractor and the result order are positioned on it. */
    protected abstract void add(Batch batch, int row, long time);

    /** A run ends before the first watermark that is at least this. */
    protected long runLimit() {
        return NO_RUNS;
    }

    /** Whether a row whose time is that of the watermark is on time for a run. */
    protected boolean runsTakeRowsAtWatermark() {
        return true;
    }

    /** A run is cut after this many rows. */
    protected int mostRunRows() {
        return Batch.MAX_ROWS;
    }

    /** The most rows that {@link #addRun} is given at a time. */
    protected int stripRows() {
        return context.stripRows();
    }

    /**
     * Lets an operator end a run at a row that it must take by itself. It is given a range of {@link KeyExtractor#rows},
     * and returns the index of that row, or else the range's end. The rows before it go to {@link #addRun} at once.
     */
    protected int admit(Batch batch, int from, int to) {
        return to;
    }

    /**
     * Takes a range of {@link KeyExtractor#rows}. Any results precede those of the watermarks among them. Before it throws, it
     * positions the key extractor on the row at fault.
     */
    protected void addRun(Batch batch, int from, int to) {
        long[] times = batch.timeline().times();
        for (int i = from; i < to; i++) {
            int row = extractor.rows()[i];
            turnTo(batch, row);
            add(batch, row, times[row]);
        }
    }

    /** Called after each row that is in no run, whichever worker owns it. */
    protected void afterRow(long time) {}

    /** Takes a watermark, or {@link Nanos#IDLE}. The result order is at its step. */
    protected abstract void watermark(long given);

    /** Whether the last of some watermarks gives, by itself, the results of all in their order. */
    protected boolean maySkipWatermarks() {
        return false;
    }

    /** Takes a range of a timeline's watermarks. */
    protected void watermarks(Timeline timeline, int from, int to) {
        for (int i = from; i < to; i++) {
            order.begin(timeline.watermarkStep(i));
            watermark(timeline.watermark(i));
        }
    }

    /** Notes the times of a range of a batch's selection, before those rows are taken. */
    private void seeRows(Batch batch, int from, int to) {
        if (!tracksGreatestTime) {
            return;
        }
        if (batch.isDense()) {
            greatestTime = Math.max(greatestTime, batch.timeline().greatestTime(from, to));
            return;
        }
        long[] times = batch.timeline().times();
        int[] selection = batch.selection();
        long greatest = greatestTime;
        for (int i = from; i < to; i++) {
            if (times[selection[i]] > greatest) {
                greatest = times[selection[i]];
            }
        }
        greatestTime = greatest;
    }

    /** Positions the key extractor and the result order on a row. */
    protected final void turnTo(Batch batch, int row) {
        extractor.turnTo(row);
        order.begin(batch.timeline().step(row), batch.timeline().timerTime(row), extractor.originAt(row));
    }

    @Override
    public final boolean needsWatermarks() {
        return true;
    }

    @Override
    public final long steps() {
        return context.steps();
    }

    @Override
    public final void accept(Batch given) {
        try {
            Batch batch = takeWhole(given);
            extractor.take(batch);
            if (batch.count() > 0) {
                prepare(batch);
            }
            walk(batch);
            afterBatch();
        } catch (OperatorFailure e) {
            throw context.failed("", e);
        } catch (Throwable e) {
            throw context.failed(addingRows ? extractor.describe() : "", e);
        }
        context.flush();
    }

    private void walk(Batch batch) {
        Timeline timeline = batch.timeline();
        int[] selection = batch.selection();
        int count = batch.count();
        int watermarks = timeline.watermarkCount();
        Timeline.Lead lead = watermark > received ? Timeline.Lead.UNKNOWN : timeline.lead();
        boolean allOnTime =
                lead == Timeline.Lead.AFTER || (lead == Timeline.Lead.AT_OR_AFTER && runsTakeRowsAtWatermark());
        for (int next = 0, nextWatermark = 0; ; ) {
            int until = next == count ? watermarks : nextWatermark;
            while (until < watermarks && timeline.watermarkPosition(until) <= selection[next]) {
                until++;
            }
            if (until > nextWatermark) {
                boolean skips = !timeline.hasIdle() && maySkipWatermarks() && context.resultStepsAreUnused();
                watermarks(timeline, skips ? until - 1 : nextWatermark, until);
                received = Math.max(received, timeline.watermark(until - 1));
                nextWatermark = until;
                context.settle();
            }
            if (next == count) {
                return;
            }
            long limit = runLimit();
            int most = limit == NO_RUNS ? next : Math.min(count, next + mostRunRows());
            int end = limit == NO_RUNS
                    ? next
                    : allOnTime && watermark <= received
                            ? endAtLimit(batch, next, nextWatermark, limit)
                            : endAtLimitOrLateRow(batch, next, most, nextWatermark, limit);
            next = end > next ? takeRun(batch, next, Math.min(end, most)) : takeRow(batch, next);
            context.settle();
        }
    }

    private int takeRun(Batch batch, int from, int to) {
        addingRows = true;
        int first = extractor.ownedBefore(from);
        int offered = extractor.ownedBefore(to);
        int end = admit(batch, first, offered);
        int until = end == offered
                ? to
                : Arrays.binarySearch(batch.selection(), from, to, extractor.rows()[end]);
        if (until == from) {
            addingRows = false;
            return takeRow(batch, from);
        }
        seeRows(batch, from, until);
        for (int strip = stripRows(); first < end; first += strip) {
            addRun(batch, first, Math.min(end, first + strip));
            context.settle();
        }
        addingRows = false;
        return until;
    }

    private int takeRow(Batch batch, int index) {
        int row = batch.selection()[index];
        long time = batch.timeline().times()[row];
        seeRows(batch, index, index + 1);
        turnTo(batch, row);
        if (extractor.ownedBefore(index) < extractor.ownedBefore(index + 1)) {
            addingRows = true;
            add(batch, row, time);
            addingRows = false;
        }
        afterRow(time);
        return index + 1;
    }

    /** The index in the selection of the first row after the first watermark that ends a run. */
    private static int endAtLimit(Batch batch, int from, int firstWatermark, long limit) {
        Timeline timeline = batch.timeline();
        int last = timeline.watermarkCount() - 1;
        if (last < 0 || (timeline.watermark(last) < limit && !timeline.hasIdle())) {
            return batch.count();
        }
        for (int i = firstWatermark; i <= last; i++) {
            if (endsRun(timeline.watermark(i), limit)) {
                if (batch.isDense()) {
                    return Math.max(from, Math.min(batch.count(), timeline.watermarkPosition(i)));
                }
                int found = Arrays.binarySearch(batch.selection(), from, batch.count(), timeline.watermarkPosition(i));
                return found >= 0 ? found : ~found;
            }
        }
        return batch.count();
    }

    private int endAtLimitOrLateRow(Batch batch, int from, int to, int firstWatermark, long limit) {
        Timeline timeline = batch.timeline();
        long[] times = timeline.times();
        int[] selection = batch.selection();
        boolean atWatermark = runsTakeRowsAtWatermark();
        long current = watermark;
        for (int i = from, next = firstWatermark; i < to; i++) {
            int row = selection[i];
            for (; next < timeline.watermarkCount() && timeline.watermarkPosition(next) <= row; next++) {
                if (endsRun(timeline.watermark(next), limit)) {
                    return i;
                }
                current = Math.max(current, timeline.watermark(next));
            }
            if (times[row] <= current && (times[row] < current || !atWatermark)) {
                return i;
            }
        }
        return to;
    }

    private static boolean endsRun(long given, long limit) {
        return given >= limit || given == Nanos.IDLE;
    }
}
