package io.millrace.internal.operator;

import io.millrace.error.MillraceException;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.entry.Entry;
import io.millrace.internal.entry.RowsDecoder;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Hands on a source's rows, each followed by the watermark that it raises: the least of the source's lanes'. With ingest time
 * the watermark is the journal clock, and comes before the rows.
 */
public final class SourceOperator {
    private static final int SAVED_PER_LANE = 2;
    private static final String TOO_FAR_AHEAD = "too_far_ahead";
    private static final int INGEST = -1;

    private final Stage stage;
    private final Node node;
    private final TimeRules rules;
    private final int timeColumn;
    private final RowsDecoder decoder;
    private final Batch batch;
    private final Timeline timeline;
    private final int[] selection;
    private final long[] ingestTimes;
    private final Input out;
    private final Outlets lateOutlets;
    private final LateOutput tooFarAhead;
    private final Counter rows;
    private final Counter handedOn;
    private final LeastWatermark least;
    private final RowWatermarks watermarks;
    private final List<LaneTime> lanes = new CopyOnWriteArrayList<>();

    public SourceOperator(
            Stage stage, Node node, TimeRules rules, TextDictionary dictionary, Input out, Input lateOut) {
        String column = rules.column();
        int capacity = stage.traffic().capacity();
        this.stage = stage;
        this.node = node;
        this.rules = rules;
        this.out = out;
        timeColumn = column == null ? INGEST : node.schema().column(column).index();
        decoder = new RowsDecoder(node.layout(), capacity, dictionary);
        batch = decoder.batch();
        timeline = batch.timeline();
        watermarks = new RowWatermarks(timeline, out);
        least = watermarks.least;
        selection = new int[capacity];
        ingestTimes = new long[column == null ? capacity : 0];
        timeline.useTimes(
                column == null ? ingestTimes : batch.column(timeColumn).words());
        rows = stage.counter(node, Counter.Measure.ROWS);
        handedOn = stage.counter(node, Counter.Measure.HANDED_ON);
        lateOutlets = new Outlets(stage);
        // A schema may leave no room for the reason, which must not matter unless the rows are asked for.
        tooFarAhead = new LateOutput(
                lateOut.equals(Input.NONE)
                        ? null
                        : lateOutlets.add(new RowLayout(LateOutput.schema(node.schema())), lateOut, null),
                TOO_FAR_AHEAD,
                stage.counter(node, Counter.Measure.TOO_FAR_AHEAD));
        stage.showWatermark(node, least::watermark);
        stage.remember(node, new Scalars(this::save, this::restore));
    }

    /** Of each lane it keeps the watermark and the greatest time. */
    private long[] save() {
        return least.save(lanes.stream().flatMapToLong(lane -> LongStream.of(watermarkOf(lane), lane.greatest)));
    }

    private long watermarkOf(LaneTime lane) {
        return Math.max(rules.isIngest() ? least.watermark() : Nanos.BEGINNING, lane.strand.watermark);
    }

    /** How many lanes it has met. Any thread may ask this and the next two, as {@link NodeGauge} says. */
    public int lanes() {
        return lanes.size();
    }

    public long watermarkOf(int laneIndex) {
        return watermarkOf(lanes.get(laneIndex));
    }

    public boolean isIdle(int laneIndex) {
        LaneTime lane = lanes.get(laneIndex);
        return lane.idle && lane.strand.watermark != Nanos.END;
    }

    private void restore(long[] saved) {
        for (int i = 0; i < lanes.size(); i++) {
            lanes.get(i).strand.watermark = saved[1 + i * SAVED_PER_LANE];
            lanes.get(i).greatest = saved[2 + i * SAVED_PER_LANE];
        }
        least.restore(saved, lanes.size() * SAVED_PER_LANE);
    }

    /** A lane's watermark in what a source saved. */
    public static long savedWatermark(List<Long> saved, int laneIndex) {
        return saved.get(1 + laneIndex * SAVED_PER_LANE);
    }

    /** Adds a lane that was opened before the run's first entry. */
    public void addLane(boolean bounded, boolean ended) {
        lanes.add(new LaneTime(least.add(ended ? Nanos.END : Nanos.BEGINNING), bounded, rules.boundNanos(bounded)));
    }

    /** Comes before the first entry. A run that starts in mid-journal may find that the source has ended already. */
    public void begin() {
        least.update();
        sendWatermark();
    }

    /** With ingest time, comes before each entry of the journal. */
    public void followClock() {
        least.advance(ingestTime());
        sendWatermark();
    }

    private long ingestTime() {
        return Math.min(stage.clockNanos(), Nanos.END - 1);
    }

    public void openLane(boolean bounded) {
        addLane(bounded, false);
        begin();
    }

    /** Takes the positions of the entry's rows by time and then arrival, if those are known. */
    public void rows(Entry entry, char @Nullable [] timeOrder) {
        rows.add(entry.rowCount());
        LaneTime lane = lanes.get(entry.lane());
        lane.idle = false;
        decoder.wrap(entry);
        while (decoder.next()) {
            if (timeColumn == INGEST) {
                Arrays.fill(ingestTimes, 0, batch.count(), ingestTime());
                timeline.setLead(Timeline.Lead.AT_OR_AFTER);
                send(0, batch.count());
            } else {
                if (timeOrder != null && batch.count() == entry.rowCount()) {
                    timeline.setTimeOrder(timeOrder, batch.count());
                }
                sendTimed(lane, batch.count());
            }
        }
    }

    private void sendTimed(LaneTime lane, int count) {
        Vector times = batch.column(timeColumn);
        decoder.noteTimeRange(timeColumn);
        long latest = rules.latestTime(lane.bounded, stage.clockNanos());
        int timed = times.hasNulls() ? 0 : count;
        while (timed < count && !times.isNull(timed)) {
            timed++;
        }
        for (int from = 0, to; from < count; from = to) {
            // Where late rows go on to what takes watermarks, each watermark must reach that before the next row goes
            // out.
            to = watermarks.find(
                    lane, from, lateOutlets.watermarkTakers() > 0 ? Math.min(from + 1, timed) : timed, latest);
            if (to > from) {
                send(from, to);
            } else {
                refuse(times, to++);
            }
        }
    }

    private void sendWatermark() {
        if (timeline.watermarkCount() > 0) {
            send(0, 0);
        }
    }

    /** Hands on a range of positions, with the watermarks that have been added. */
    private void send(int from, int to) {
        if (from == 0) {
            batch.selectFirst(to);
        } else {
            for (int row = from; row < to; row++) {
                selection[row - from] = row;
            }
            batch.select(selection, to - from);
        }
        handedOn.add(to - from);
        stage.traffic().nextRound(to - from, to - from == decoder.entryRows());
        out.accept(batch);
        if (lateOutlets.watermarkTakers() > 0 && timeline.watermarkCount() > 0) {
            beginLateRound();
            lateOutlets.watermark(timeline.watermark(0));
            lateOutlets.flush();
        }
        watermarks.clear();
    }

    private void beginLateRound() {
        stage.traffic().nextRound();
        lateOutlets.order().begin(0);
    }

    private void refuse(Vector times, int row) {
        if (times.isNull(row) || times.words()[row] == Nanos.END) {
            throw noTime();
        }
        beginLateRound();
        tooFarAhead.setAside(batch, row);
        lateOutlets.flush();
    }

    /** Takes a writer's own watermark, which means nothing to ingest time. */
    public void watermark(int laneIndex, long epochNanos) {
        lanes.get(laneIndex).idle = false;
        if (!rules.isIngest()) {
            least.raise(lanes.get(laneIndex).strand, epochNanos);
            sendWatermark();
        }
    }

    /** Takes how long a lane has been quiet. The journal may be another job's, so that need not make it idle. */
    public void quiet(int laneIndex, long quietNanos) {
        if (!rules.isIdleAfter(quietNanos)) {
            return;
        }
        LaneTime lane = lanes.get(laneIndex);
        lane.idle = true;
        if (lane.greatest == Nanos.BEGINNING) {
            least.leaveOut(lane.strand);
        } else {
            least.raise(lane.strand, Math.min(lane.watermarkAt(lane.greatest, quietNanos), Nanos.END - 1));
        }
        sendWatermark();
    }

    public void endLane(int laneIndex) {
        least.raise(lanes.get(laneIndex).strand, Nanos.END);
        sendWatermark();
    }

    public void finish() {
        least.endAll();
        sendWatermark();
    }

    /** A writer refuses such rows, so this is a job with another time column than the one that wrote the journal. */
    private OperatorFailure noTime() {
        return OperatorFailure.in(
                node,
                new MillraceException("A row has no time in column '" + rules.column()
                        + "'. Take event time from a column that is never null."));
    }
}
