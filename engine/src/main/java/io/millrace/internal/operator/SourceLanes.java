package io.millrace.internal.operator;

import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;

/**
 * The lanes of one source, and what the journal's entries without rows do to their times. A checkpoint keeps them as numbers:
 *
 * <pre>
 * | the source's watermark | each lane's watermark and greatest time | the numbers of the idle lanes | -1 | each lane's extras |
 * extras: | 1 if it is left out | its {@link Leaps} |
 * </pre>
 *
 * Version 1 ends before the -1.
 */
public final class SourceLanes {
    private static final int SAVED_TIMES = 2;
    private static final int SAVED_EXTRAS = 1 + Leaps.SAVED;
    private static final long EXTRAS_MARK = -1;

    private final TimeRules rules;
    private final LeastWatermark least;
    private final List<LaneTime> lanes = new CopyOnWriteArrayList<>();

    SourceLanes(TimeRules rules, LeastWatermark least) {
        this.rules = rules;
        this.least = least;
    }

    /** How many it has met. Any thread may ask this and the next two, as {@link NodeGauge} says. */
    public int count() {
        return lanes.size();
    }

    public long watermarkOf(int index) {
        return watermarkOf(lanes.get(index));
    }

    public boolean isIdle(int index) {
        LaneTime lane = lanes.get(index);
        return (lane.idle || lane.strand.leftOut) && lane.strand.watermark != Nanos.END;
    }

    private long watermarkOf(LaneTime lane) {
        return Math.max(rules.isIngest() ? least.watermark() : Nanos.BEGINNING, lane.strand.watermark);
    }

    public void add(boolean bounded, boolean ended) {
        add(bounded, ended, false);
    }

    /** Adds a lane that was opened before the run's first entry. */
    public void add(boolean bounded, boolean ended, boolean leftOut) {
        LeastWatermark.Strand strand = least.add(ended ? Nanos.END : Nanos.BEGINNING);
        strand.leftOut = leftOut && !rules.isIngest();
        lanes.add(new LaneTime(strand, bounded, rules.boundNanos(bounded)));
    }

    /** A lane that has had input, which from now on holds the others back again. */
    LaneTime wake(int index) {
        LaneTime lane = lanes.get(index);
        lane.idle = false;
        least.takeBack(lane.strand);
        return lane;
    }

    /** Takes a writer's own watermark, which means nothing to ingest time. */
    void advance(int index, long epochNanos) {
        LaneTime lane = wake(index);
        if (!rules.isIngest()) {
            least.raise(lane.strand, epochNanos);
        }
    }

    /** Takes how long a lane has been quiet. The journal may be another job's, so that need not make it idle. */
    void quiet(int index, long quietNanos) {
        if (!rules.isIdleAfter(quietNanos)) {
            return;
        }
        LaneTime lane = lanes.get(index);
        lane.idle = true;
        if (lane.greatest == Nanos.BEGINNING) {
            least.markIdle(lane.strand);
        } else if (!lane.strand.leftOut || isFurthest(lane)) {
            least.raise(lane.strand, Math.min(lane.watermarkAt(lane.greatest, quietNanos), Nanos.END - 1));
        }
    }

    /** Of lanes that are left out, only the one with the greatest time runs on with the clock. */
    private boolean isFurthest(LaneTime lane) {
        for (int i = 0; i < lanes.size(); i++) {
            if (lanes.get(i).greatest > lane.greatest && lanes.get(i).strand.watermark != Nanos.END) {
                return false;
            }
        }
        return true;
    }

    void leaveOut(int index) {
        if (!rules.isIngest()) {
            least.leaveOut(lanes.get(index).strand);
        }
    }

    /** Makes a lane like one that has just been opened. */
    void reset(int index) {
        LaneTime lane = wake(index);
        lane.greatest = Nanos.BEGINNING;
        lane.leaps.clear();
        lane.strand.watermark = Nanos.BEGINNING;
        least.raise(lane.strand, Nanos.BEGINNING);
    }

    void end(int index) {
        least.raise(lanes.get(index).strand, Nanos.END);
    }

    long[] save() {
        long[] times =
                least.save(lanes.stream().flatMapToLong(lane -> LongStream.of(watermarkOf(lane), lane.greatest)));
        LongStream extras = lanes.stream()
                .flatMapToLong(
                        lane -> LongStream.concat(LongStream.of(lane.strand.leftOut ? 1 : 0), lane.leaps.save()));
        return LongStream.concat(Arrays.stream(times), LongStream.concat(LongStream.of(EXTRAS_MARK), extras))
                .toArray();
    }

    void restore(long[] saved) {
        int mark = 1 + lanes.size() * SAVED_TIMES;
        while (mark < saved.length && saved[mark] != EXTRAS_MARK) {
            mark++;
        }
        for (int i = 0; i < lanes.size(); i++) {
            LaneTime lane = lanes.get(i);
            lane.strand.watermark = saved[1 + i * SAVED_TIMES];
            lane.greatest = saved[2 + i * SAVED_TIMES];
            if (mark < saved.length) {
                int extras = mark + 1 + i * SAVED_EXTRAS;
                lane.strand.leftOut = saved[extras] == 1;
                lane.leaps.restore(saved, extras + 1);
            }
        }
        least.restore(Arrays.copyOf(saved, mark), lanes.size() * SAVED_TIMES);
    }

    /** A lane's watermark in what a source saved. */
    public static long savedWatermark(List<Long> saved, int index) {
        return saved.get(1 + index * SAVED_TIMES);
    }
}
