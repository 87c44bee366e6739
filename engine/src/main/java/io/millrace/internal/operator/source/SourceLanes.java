package io.millrace.internal.operator.source;

import io.millrace.internal.entry.LaneRecord;
import io.millrace.internal.operator.WatermarkCoalescer;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;

/**
 * Tracks the event time of each lane of one source, and applies the journal entries that open, end, advance or idle a lane. A
 * checkpoint keeps them as numbers:
 *
 * <pre>
 * | the source's watermark | each lane's watermark and greatest time | the numbers of the idle lanes | -1 | each lane's extras |
 * | the time that the lanes' first rows have established | their {@link LeapGuard} |
 * extras: | 1 if it is left out | its {@link LeapGuard} |
 * </pre>
 *
 * Version 1 ends before the -1.
 */
public final class SourceLanes {
    private static final int SAVED_TIMES = 2;
    private static final int SAVED_EXTRAS = 1 + LeapGuard.SAVED;
    private static final long EXTRAS_MARK = -1;

    private final TimeRules rules;
    private final WatermarkCoalescer least;
    private final List<LaneTime> lanes = new CopyOnWriteArrayList<>();

    // Where each sender sends a row or two, as from a script, no lane sees three leaps. So those of lanes that have no
    // time yet are also counted together, and what they establish is the time that a lane's first row is compared with.
    private final LeapGuard firstLeaps = new LeapGuard();
    private long firstBelieved = Nanos.BEGINNING;

    SourceLanes(TimeRules rules, WatermarkCoalescer least) {
        this.rules = rules;
        this.least = least;
    }

    /** How many it has met. Any thread may ask this and the next two, as {@code NodeGauge} says. */
    public int count() {
        return lanes.size();
    }

    public long watermarkOf(int index) {
        return watermarkOf(lanes.get(index));
    }

    public boolean isIdle(int index) {
        LaneTime lane = lanes.get(index);
        return (lane.idle || lane.channel.leftOut) && lane.channel.watermark != Nanos.END;
    }

    private long watermarkOf(LaneTime lane) {
        return Math.max(rules.isIngest() ? least.watermark() : Nanos.BEGINNING, lane.channel.watermark);
    }

    public void add(boolean bounded, boolean ended, boolean leftOut) {
        WatermarkCoalescer.Channel channel = least.add(ended ? Nanos.END : Nanos.BEGINNING);
        channel.leftOut = leftOut && !rules.isIngest();
        lanes.add(new LaneTime(channel, bounded, rules.boundNanos(bounded)));
    }

    /** A lane that has had input, which from now on holds the others back again. */
    LaneTime wake(int index) {
        LaneTime lane = lanes.get(index);
        lane.idle = false;
        // One more lane to wait for cannot raise the source's watermark, so there is nothing to pass on.
        lane.channel.leftOut = false;
        return lane;
    }

    /** The time that a lane's row would have now, if its feed kept pace with the clock. */
    long expectedTime(LaneTime lane, long clockNanos) {
        return lane.greatest == Nanos.BEGINNING
                ? firstLeaps.expectedTime(firstBelieved, clockNanos)
                : lane.leaps.expectedTime(lane.greatest, clockNanos);
    }

    /** Called after rows that did not leap, and takes the greatest time that their lane had before them. */
    void noteOrdinaryRows(LaneTime lane, long greatestBefore, long clockNanos) {
        lane.leaps.noteOrdinaryRows(lane.greatest > greatestBefore, clockNanos);
        if (greatestBefore == Nanos.BEGINNING) {
            firstLeaps.noteOrdinaryRows(false, clockNanos);
        }
    }

    /** As {@link LeapGuard#noteLeap}. */
    long noteLeap(LaneTime lane, long time, long clockNanos) {
        if (lane.greatest == Nanos.BEGINNING) {
            firstBelieved = Math.max(firstBelieved, firstLeaps.noteLeap(time, clockNanos));
        }
        return lane.leaps.noteLeap(time, clockNanos);
    }

    /** Applies a watermark that a writer gave. With ingest time it has no effect on time. */
    void advance(int index, long epochNanos) {
        LaneTime lane = wake(index);
        if (!rules.isIngest()) {
            least.raise(lane.channel, epochNanos);
        }
    }

    /**
     * Applies an entry that says how long a lane has been quiet. If the lane is left out, all lanes have been quiet at least that
     * long, and time runs on from the greatest of theirs. The journal may be another job's, so the span need not make the lane idle.
     */
    void quiet(int index, long quietNanos) {
        if (!rules.isIdleAfter(quietNanos)) {
            return;
        }
        LaneTime lane = lanes.get(index);
        lane.idle = true;
        LaneTime furthest = lane.channel.leftOut ? furthestLeftOut(lane) : lane;
        if (furthest.greatest != Nanos.BEGINNING) {
            least.raise(furthest.channel, Math.min(furthest.watermarkAt(furthest.greatest, quietNanos), Nanos.END - 1));
            return;
        }
        for (int i = 0; i < lanes.size(); i++) {
            if (i == index || (lane.channel.leftOut && lanes.get(i).channel.leftOut)) {
                least.markIdle(lanes.get(i).channel);
            }
        }
    }

    private LaneTime furthestLeftOut(LaneTime first) {
        LaneTime furthest = first;
        for (int i = 0; i < lanes.size(); i++) {
            LaneTime lane = lanes.get(i);
            if (lane.channel.leftOut && lane.channel.watermark != Nanos.END && lane.greatest > furthest.greatest) {
                furthest = lane;
            }
        }
        return furthest;
    }

    void leaveOut(int index) {
        if (!rules.isIngest()) {
            least.leaveOut(lanes.get(index).channel);
        }
    }

    /** Makes a lane like one that has just been opened. */
    void reset(int index) {
        LaneTime lane = wake(index);
        lane.greatest = Nanos.BEGINNING;
        lane.leaps = new LeapGuard();
        lane.channel.watermark = Nanos.BEGINNING;
        least.raise(lane.channel, Nanos.BEGINNING);
    }

    void end(int index) {
        least.raise(lanes.get(index).channel, Nanos.END);
    }

    long[] save() {
        LongStream times = lanes.stream().flatMapToLong(lane -> LongStream.of(watermarkOf(lane), lane.greatest));
        LongStream.Builder saved = least.save(times).add(EXTRAS_MARK);
        lanes.forEach(lane -> lane.leaps.save(saved.add(lane.channel.leftOut ? 1 : 0)));
        firstLeaps.save(saved.add(firstBelieved));
        return saved.build().toArray();
    }

    void restore(long[] saved) {
        int mark = 1 + lanes.size() * SAVED_TIMES;
        while (mark < saved.length && saved[mark] != EXTRAS_MARK) {
            mark++;
        }
        for (int i = 0; i < lanes.size(); i++) {
            LaneTime lane = lanes.get(i);
            lane.channel.watermark = saved[1 + i * SAVED_TIMES];
            lane.greatest = saved[2 + i * SAVED_TIMES];
            if (mark < saved.length) {
                int extras = mark + 1 + i * SAVED_EXTRAS;
                lane.channel.leftOut = saved[extras] == 1;
                lane.leaps.restore(saved, extras + 1);
            }
        }
        if (mark < saved.length) {
            firstBelieved = saved[saved.length - 1 - LeapGuard.SAVED];
            firstLeaps.restore(saved, saved.length - LeapGuard.SAVED);
        }
        least.restore(Arrays.copyOf(saved, mark), lanes.size() * SAVED_TIMES);
    }

    /** The greatest time that a lane had believed, in what a source saved. */
    public static long savedGreatest(List<Long> saved, int index) {
        return saved.get(2 + index * SAVED_TIMES);
    }

    /** No row that counted in a lane, up to where a catalog has it, is later than this. The source may have saved since then. */
    public static long latestOf(LaneRecord lane, List<Long> saved) {
        // The journal's bound is unknown if it began in version 1, and is far too late after one row with a wild time.
        long believed = savedGreatest(saved, lane.index());
        return believed == Nanos.BEGINNING ? lane.greatestTime() : Math.min(believed, lane.greatestTime());
    }

    /** A lane's watermark in what a source saved. */
    public static long savedWatermark(List<Long> saved, int index) {
        return saved.get(1 + index * SAVED_TIMES);
    }

    /** What a source that keeps its watermark, and has no lanes, would have saved. */
    public static List<Long> savedWithoutLanes(List<Long> saved) {
        return List.of(saved.get(0));
    }

    /** The greatest time that any lane has had, and believed. The source's thread must be at rest. */
    public long greatestTime() {
        return lanes.stream().mapToLong(lane -> lane.greatest).max().orElse(Nanos.BEGINNING);
    }
}
