package io.millrace.internal.operator.source;

import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.WatermarkCoalescer;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.time.Nanos;

/**
 * Computes a source's watermarks, and inserts them between the rows of its batch. Where nothing that follows needs more, it finds
 * only the last. Otherwise it skips the rows that raise none, or, if those are few, {@linkplain RisingTimes scans} them all without
 * a branch.
 */
final class RowWatermarks {
    private static final int FEW_ROWS = 8;

    /** The source's watermark. When that rises for a reason other than a row, it is added too. */
    final WatermarkCoalescer least = new WatermarkCoalescer(this::addWatermark);

    private final Timeline timeline;
    private final OperatorInput out;
    private final RisingTimes rising = new RisingTimes();

    /** Whether the last rows raised the watermark more than once in every few. */
    private boolean risesOften;

    /** The position of the row that the next watermark comes before. */
    private int position;

    RowWatermarks(Timeline timeline, OperatorInput out) {
        this.timeline = timeline;
        this.out = out;
    }

    /** Adds the watermarks that a range of rows raise, and returns its end: the first row that is too far ahead, if any is. */
    int find(LaneTime lane, int from, int to, long latest) {
        long[] times = timeline.times();
        long ceiling = least.leastBesides(lane.channel);
        long greatest = lane.greatest;
        long watermark = least.watermark();
        boolean wakes = lane.channel.isIdle();
        boolean isPlainRun = to - from >= FEW_ROWS && !wakes && timeline.watermarkCount() == 0;
        if (isPlainRun && findLastWatermark(lane, from, to, latest)) {
            return to;
        }
        // Workers may differ in which of the next two ways they take, so both must number the watermarks alike.
        long bound = lane.boundNanos;
        if (risesOften
                && isPlainRun
                && bound != TimeRules.HOLD
                && watermark == lane.watermarkAt(greatest, 0)
                && rising.scan(timeline, from, to, greatest, bound, Math.min(latest, Nanos.plus(ceiling, bound)))) {
            noteGreatest(lane, rising.greatest, lane.watermarkAt(rising.greatest, 0));
            notePace(to - from);
            return to;
        }
        Timeline.Lead lead = Timeline.Lead.AFTER;
        int row = from;
        for (; row < to; row++) {
            row = skipBetween(times, row, to, watermark, Math.min(greatest, latest));
            if (row == to || times[row] > latest) {
                break;
            }
            long time = times[row];
            if (time <= watermark) {
                lead = time == watermark && lead != Timeline.Lead.UNKNOWN
                        ? Timeline.Lead.AT_OR_AFTER
                        : Timeline.Lead.UNKNOWN;
            }
            if (time > greatest) {
                greatest = time;
                long raised = lane.watermarkAt(time, 0);
                position = row + 1;
                if (wakes) {
                    wakes = false;
                    least.raise(lane.channel, raised);
                    watermark = least.watermark();
                } else if (raised > watermark && ceiling > watermark) {
                    watermark = raised < ceiling ? raised : ceiling;
                    addWatermark(watermark);
                }
            }
        }
        noteGreatest(lane, greatest, watermark);
        notePace(row - from);
        timeline.setLead(lead);
        return row;
    }

    /** Adds the watermark, if any, that follows a row which {@linkplain LeapGuard leaps}, given the time that is now believed. */
    void findAfterLeap(LaneTime lane, int row, long believed) {
        timeline.setLead(Timeline.Lead.UNKNOWN);
        if (believed > lane.greatest) {
            lane.greatest = believed;
            position = row + 1;
            least.raise(lane.channel, lane.watermarkAt(believed, 0));
        }
    }

    /** Adds only the last watermark that a range of rows raise. It returns false, and adds none, if what follows needs them all. */
    private boolean findLastWatermark(LaneTime lane, int from, int to, long latest) {
        long[] times = timeline.times();
        // Asking with the first and the last row's times mostly spares a search that would be in vain.
        if (times[from] > latest || !out.needsOnlyLastWatermark(times[from], watermarkAfter(lane, times[to - 1]))) {
            return false;
        }
        long leastTime = timeline.leastTime(from, to);
        long greatestTime = timeline.greatestTime(from, to);
        long watermark = watermarkAfter(lane, greatestTime);
        if (greatestTime > latest || !out.needsOnlyLastWatermark(leastTime, watermark)) {
            return false;
        }
        if (watermark > least.watermark()) {
            position = to;
            addWatermark(watermark);
        }
        noteGreatest(lane, greatestTime, watermark);
        timeline.setLead(Timeline.Lead.AFTER);
        timeline.setTimeRange(from, to, leastTime, greatestTime);
        return true;
    }

    /** The source's watermark once a lane that is not idle has had a row of a time. */
    private long watermarkAfter(LaneTime lane, long time) {
        long raised = time > lane.greatest ? lane.watermarkAt(time, 0) : Nanos.BEGINNING;
        return Math.max(least.watermark(), Math.min(raised, least.leastBesides(lane.channel)));
    }

    /** Takes a lane's greatest time and the source's watermark after some rows, whose watermarks have been added. */
    private void noteGreatest(LaneTime lane, long greatest, long watermark) {
        if (greatest > lane.greatest) {
            lane.greatest = greatest;
            least.raisedQuietly(lane.channel, lane.watermarkAt(greatest, 0), watermark);
        }
    }

    private void notePace(int rows) {
        risesOften = timeline.watermarkCount() * FEW_ROWS > rows;
    }

    /** The first position from one on whose time is not after {@code low} and up to {@code high}. Most rows change nothing. */
    private static int skipBetween(long[] times, int from, int to, long low, long high) {
        int row = from;
        while (row < to && times[row] > low && times[row] <= high) {
            row++;
        }
        return row;
    }

    private void addWatermark(long watermark) {
        timeline.addWatermark(position, watermark, Timeline.stepOfWatermark(position, timeline.watermarkCount()));
    }

    /** Forgets all that it has said of the batch, once that has been passed on. */
    void clear() {
        timeline.clearWatermarks();
        timeline.forgetTimeRange();
        timeline.forgetTimeOrder();
        position = 0;
    }
}
