package io.millrace.internal.operator.source;

import io.millrace.error.MillraceException;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.entry.Entry;
import io.millrace.internal.entry.LeapRule;
import io.millrace.internal.entry.RowsDecoder;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.OperatorFailure;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.OperatorOutputs;
import io.millrace.internal.operator.ScalarState;
import io.millrace.internal.operator.SetAsideLog;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.WatermarkCoalescer;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a source's entries and passes on the rows, each followed by the watermark that it raises, which is the least of the lanes'
 * watermarks. With ingest time the watermark is the journal clock, and comes before the rows.
 */
public final class SourceOperator {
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
    private final OperatorInput out;
    private final OperatorOutputs lateOutputs;
    private final LateOutput tooFarAhead;
    private final Counter rows;
    private final Counter handedOn;
    private final WatermarkCoalescer least;
    private final RowWatermarks watermarks;
    private final SourceLanes lanes;

    // The event times whose rows it takes, if a replay has narrowed those.
    private boolean isNarrowed;
    private long firstTaken;
    private long lastTaken;

    /** {@code next} gives the input that each of the node's outputs leads to. */
    public SourceOperator(
            Stage stage, Node node, TimeRules rules, TextDictionary texts, Function<Plan.Output, OperatorInput> next) {
        String column = rules.column();
        int capacity = stage.rounds().capacity();
        this.stage = stage;
        this.node = node;
        this.rules = rules;
        out = next.apply(Plan.Output.ROWS);
        OperatorInput lateOut = next.apply(Plan.Output.LATE);
        timeColumn = column == null ? INGEST : node.schema().column(column).index();
        decoder = new RowsDecoder(node.layout(), capacity, texts);
        batch = decoder.batch();
        timeline = batch.timeline();
        watermarks = new RowWatermarks(timeline, out);
        least = watermarks.least;
        lanes = new SourceLanes(rules, least);
        selection = new int[capacity];
        ingestTimes = new long[column == null ? capacity : 0];
        timeline.useTimes(
                column == null ? ingestTimes : batch.column(timeColumn).words());
        rows = stage.counter(node, Counter.Measure.ROWS);
        handedOn = stage.counter(node, Counter.Measure.HANDED_ON);
        lateOutputs = new OperatorOutputs(stage);
        // A schema may leave no room for the reason, which must not matter unless the rows are asked for.
        OperatorOutput side = lateOut.equals(OperatorInput.NONE)
                ? null
                : lateOutputs.add(new RowLayout(LateOutput.schema(node.schema())), lateOut, null);
        SetAsideLog log = stage.setAsideLog(node, node, Plan.Output.LATE.name(), TOO_FAR_AHEAD);
        tooFarAhead = new LateOutput(side, log, stage.counter(node, Counter.Measure.TOO_FAR_AHEAD), stage);
        stage.showWatermark(node, least::watermark);
        stage.remember(node, new ScalarState(lanes::save, lanes::restore));
    }

    public SourceLanes lanes() {
        return lanes;
    }

    /** Drops the rows outside a range of event time, as if they had never come. Both ends count. Call it before the first entry. */
    public void narrow(long first, long last) {
        isNarrowed = true;
        firstTaken = first;
        lastTaken = last;
    }

    /** Called before the first entry. A run that starts in mid-journal may find that the source has ended already. */
    public void begin() {
        least.update();
        sendWatermark();
    }

    /** With ingest time, comes before each entry of the journal. */
    public void followClock() {
        least.advance(stage.clockTime());
        sendWatermark();
    }

    /** Processes an entry of one of its lanes. {@code timeOrder} has the positions of its rows by time and then arrival, or is null. */
    public void take(Entry entry, char @Nullable [] timeOrder) {
        switch (entry.type()) {
            case ROWS -> {
                takeRows(entry, timeOrder);
                return;
            }
            case OPEN_LANE -> {
                lanes.add(entry.isBounded(), /* ended= */ false, /* leftOut= */ false);
                least.update();
            }
            case WATERMARK -> lanes.advance(entry.lane(), entry.nanos());
            case QUIET -> lanes.quiet(entry.lane(), entry.nanos());
            case LEAVE_OUT -> lanes.leaveOut(entry.lane());
            case RESET_LANE -> lanes.reset(entry.lane());
            default -> lanes.end(entry.lane());
        }
        sendWatermark();
    }

    private void takeRows(Entry entry, char @Nullable [] timeOrder) {
        if (entry.rowCount() == 0) {
            return;
        }
        rows.add(entry.rowCount());
        LaneTime lane = lanes.wake(entry.lane());
        decoder.wrap(entry);
        while (decoder.next()) {
            if (timeColumn == INGEST) {
                Arrays.fill(ingestTimes, 0, batch.count(), stage.clockTime());
                timeline.setLead(Timeline.Lead.AT_OR_AFTER);
                send(0, batch.count());
            } else {
                if (timeOrder != null && batch.count() == entry.rowCount()) {
                    timeline.setTimeOrder(timeOrder, batch.count());
                } else {
                    timeline.forgetTimeOrder();
                }
                sendTimed(lane, batch.count(), trustedTime(entry.leapRule()));
            }
        }
    }

    /** The time up to which no row counts as a leap. */
    private long trustedTime(LeapRule rule) {
        if (rule == LeapRule.BELIEVE_ALL) {
            return Nanos.END;
        }
        return rule == LeapRule.DOUBT_FUTURE ? stage.clockNanos() : Nanos.BEGINNING;
    }

    private void sendTimed(LaneTime lane, int count, long trusted) {
        Vector times = batch.column(timeColumn);
        decoder.noteTimeRange(timeColumn);
        long latest = rules.latestTime(lane.bounded, stage.clockNanos());
        int timed = times.hasNulls() ? 0 : count;
        while (timed < count && !times.isNull(timed)) {
            timed++;
        }
        boolean mayLeap = trusted != Nanos.END && timed > 0 && timeline.greatestTime(0, timed) > trusted;
        for (int from = 0, to; from < count; from = to) {
            // Where late rows go on to what takes watermarks, each watermark must reach that before the next row goes
            // out.
            int end = lateOutputs.watermarkTakers() > 0 ? Math.min(from + 1, timed) : timed;
            if (isNarrowed && from < timed) {
                end = firstDropped(times.words(), from, end);
                if (end == from) {
                    rows.add(-1);
                    to = from + 1;
                    continue;
                }
            }
            if (mayLeap) {
                end = lane.leaps.firstLeap(
                        times.words(), from, end, lane, lanes.expectedTime(lane, stage.clockNanos()), trusted, latest);
            }
            long greatest = lane.greatest;
            to = watermarks.find(lane, from, end, latest);
            if (to > from) {
                // A checkpoint of version 1 has no such notes, so entries of its kind must leave none for a replay
                // either.
                if (trusted != Nanos.END) {
                    lanes.noteOrdinaryRows(lane, greatest, stage.clockNanos());
                }
                send(from, to);
            } else if (from < timed && times.words()[from] <= latest) {
                watermarks.findAfterLeap(lane, from, lanes.noteLeap(lane, times.words()[from], stage.clockNanos()));
                send(from, ++to);
            } else {
                refuse(times, to++);
            }
        }
    }

    private int firstDropped(long[] times, int from, int to) {
        int row = from;
        while (row < to && times[row] >= firstTaken && times[row] <= lastTaken) {
            row++;
        }
        return row;
    }

    private void sendWatermark() {
        if (timeline.watermarkCount() > 0) {
            send(0, 0);
        }
    }

    /** Passes on a range of positions, with the watermarks that have been added. */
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
        stage.rounds().nextRound(to - from, to - from == decoder.entryRows());
        out.accept(batch);
        if (lateOutputs.watermarkTakers() > 0 && timeline.watermarkCount() > 0) {
            beginLateRound();
            lateOutputs.watermark(timeline.watermark(0));
            lateOutputs.flush();
        }
        watermarks.clear();
    }

    private void beginLateRound() {
        stage.rounds().nextRound();
        lateOutputs.order().begin(0);
    }

    private void refuse(Vector times, int row) {
        if (times.isNull(row) || times.words()[row] == Nanos.END) {
            // A writer refuses such rows, so this job has another time column than the one that wrote the journal.
            String why = "A row has no time in column '" + rules.column()
                    + "'. Take event time from a column that is never null.";
            throw OperatorFailure.in(node, new MillraceException(why));
        }
        beginLateRound();
        tooFarAhead.setAside(batch, row);
        lateOutputs.flush();
    }

    public void finish() {
        least.endAll();
        sendWatermark();
    }
}
