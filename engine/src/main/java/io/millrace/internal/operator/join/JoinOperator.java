package io.millrace.internal.operator.join;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.ResultOrder;
import io.millrace.internal.operator.ScalarState;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyFormat;
import io.millrace.internal.operator.keyed.KeyedPort;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.time.Nanos;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The base class of joins, which follows the watermarks of both inputs and leaves out late rows. Every worker sees every row, so all
 * keep the same times and agree on the steps.
 *
 * <p>An idle input's watermark is carried along by the other's. Its rows are then late against that, so nothing that has
 * been given turns out wrong when it wakes.
 */
abstract class JoinOperator {
    final ResultOrder order;
    final Side left;
    final Side right;

    final OperatorContext context;
    private final long reachNanos;
    private long passed = Nanos.BEGINNING;
    private boolean passedIdle;

    /** {@code reachNanos} is how much later than a left row a right one can be and still match it. */
    JoinOperator(OperatorContext context, JoinOperation join, long reachNanos) {
        this.context = context;
        this.reachNanos = Math.max(0, reachNanos);
        order = context.order();
        Counter late = context.stage().counter(context.node(), Counter.Measure.LATE);
        left = new Side(join.left().node(), join.keyFormat(join.left()), Plan.Output.LATE.name(), late);
        right = new Side(join.right().node(), join.keyFormat(join.right()), JoinOperation.LATE_RIGHT, late);
        context.stage().remember(context.node(), new ScalarState(this::save, this::restore));
        context.stage().showWatermark(context.node(), () -> Math.min(left.watermark(), right.watermark()));
        context.stage().answer(context.node(), left::inspect);
    }

    /** Called before any row of a batch is taken. */
    void prepare(Side side, Batch batch) {}

    /** Takes a row that is not late. The side's key extractor is on it. */
    abstract void add(Side side, Batch batch, int row, long time);

    /** As {@link KeyedPort#mostRunRows}, or 0 if each row is to be taken by itself. */
    int mostRunRows(Side side) {
        return 0;
    }

    /** As {@link KeyedPort#runLimit}, if it takes runs. */
    long runLimit(Side side) {
        return Nanos.END;
    }

    /** As {@link KeyedPort#runsTakeRowsAtWatermark}. */
    boolean runsTakeRowsAtWatermark() {
        return false;
    }

    /** Whether it passes on no watermark while {@link #outputWatermark} is at most this. */
    final boolean staysQuietUpTo(long watermark) {
        return !context.passesWatermarksOn() || (watermark <= passed && !passedIdle);
    }

    /** Finishes all that it has put off. It is called after each batch, and before a row goes to another output. */
    void complete() {}

    /** Takes a range of the key extractor's rows, which are all on time. */
    void addRun(Side side, Batch batch, int from, int to) {
        side.addEach(batch, from, to);
    }

    /** Whether a row that arrives now is too late to count. */
    boolean isLate(Side side, long time) {
        return time < side.watermark();
    }

    /** Whether an idle input's watermark is carried along by the other's. */
    boolean carriesIdleInputs() {
        return true;
    }

    /** Finishes what {@link #release} has put off. It is called after each stretch of watermarks. */
    void catchUp() {}

    /** Whether one {@link #release} at the last of some watermarks gives the same results as one at each. */
    boolean releasesInOnePhase() {
        return false;
    }

    /** Called once the sides have been restored from a checkpoint. */
    void restored() {}

    /** Whether a row at its own side's watermark has nothing to wait for. */
    boolean isDue(Side side, long time) {
        return true;
    }

    /** Whether left rows may still wait when both inputs are idle. Its results are then not idle, or those rows could be late further on. */
    boolean holdsLeftRows() {
        return false;
    }

    /** Emits the results and frees the state that the watermarks allow. Each phase with results begins a step. */
    abstract void release();

    /** The time that no later result is before. */
    abstract long outputWatermark();

    /** Shows what is kept for a key, as {@link StateInspector} says. */
    abstract void inspect(long key, long keyHash, StateInspector.Findings findings);

    /** The latest time before a watermark. Nothing is before the beginning, and everything before the end. */
    static long before(long watermark) {
        return watermark == Nanos.END ? Nanos.END : Nanos.minus(watermark, 1);
    }

    private void advance() {
        boolean idle = (left.idle || right.idle) && !left.isMoving() && !right.isMoving();
        if (left.idle && carriesIdleInputs()) {
            left.carry(idle ? left.greatest() : right.watermark());
        }
        if (right.idle && carriesIdleInputs()) {
            long due = idle ? Nanos.plus(left.greatest(), reachNanos) : left.watermark();
            right.carry(Math.max(Nanos.plus(due, 1), idle ? right.greatest() : Nanos.BEGINNING));
        }
        release();
        passOn(idle && !holdsLeftRows());
    }

    private void passOn(boolean idle) {
        long watermark = outputWatermark();
        if (watermark > passed || (passedIdle && !idle)) {
            // Only a watermark ends idleness, and the lowest of all would be read as idleness again.
            passed = Math.max(Math.max(passed, watermark), Nanos.IDLE + 1);
            passedIdle = false;
            context.passOn(passed);
        }
        if (idle && !passedIdle) {
            passedIdle = true;
            context.passOn(Nanos.IDLE);
        }
    }

    long[] save() {
        LongStream.Builder saved = LongStream.builder().add(passed).add(passedIdle ? 1 : 0);
        for (Side side : List.of(left, right)) {
            saved.add(side.watermark()).add(side.greatest()).add(side.idle ? 1 : 0);
        }
        return saved.build().toArray();
    }

    void restore(long[] saved) {
        int at = 0;
        passed = saved[at++];
        passedIdle = saved[at++] != 0;
        for (Side side : List.of(left, right)) {
            side.restore(saved[at++], saved[at++]);
            side.idle = saved[at++] != 0;
        }
        restored();
    }

    /** One of the two inputs. */
    final class Side extends KeyedPort {
        final KeyFormat key;
        private final LateOutput late;

        private boolean idle;

        private Side(Node input, KeyFormat key, String lateOutput, Counter lateRows) {
            super(JoinOperator.this.context, new KeyExtractor(JoinOperator.this.context, key));
            this.key = key;
            tracksGreatestTime = true;
            late = context.lateOutput(input, lateOutput, "late", lateRows);
        }

        long watermark() {
            return watermark;
        }

        /** The greatest time of its rows so far. */
        long greatest() {
            return greatestTime;
        }

        @Override
        protected void prepare(Batch batch) {
            JoinOperator.this.prepare(this, batch);
        }

        @Override
        protected long runLimit() {
            return mostRunRows() == 0 ? NO_RUNS : JoinOperator.this.runLimit(this);
        }

        @Override
        protected boolean runsTakeRowsAtWatermark() {
            return JoinOperator.this.runsTakeRowsAtWatermark();
        }

        @Override
        protected void afterBatch() {
            complete();
        }

        @Override
        protected int mostRunRows() {
            return JoinOperator.this.mostRunRows(this);
        }

        @Override
        protected int stripRows() {
            return context.capacity();
        }

        @Override
        protected void addRun(Batch batch, int from, int to) {
            JoinOperator.this.addRun(this, batch, from, to);
        }

        private void addEach(Batch batch, int from, int to) {
            super.addRun(batch, from, to);
        }

        KeyExtractor extractor() {
            return extractor;
        }

        /** Positions the key extractor and the result order on a row of a run. */
        void beginRow(Batch batch, int row) {
            turnTo(batch, row);
        }

        void setAside(Batch batch, int row) {
            complete();
            late.setAside(batch, row);
        }

        @Override
        protected void add(Batch batch, int row, long time) {
            if (isLate(this, time)) {
                setAside(batch, row);
            } else {
                JoinOperator.this.add(this, batch, row, time);
            }
        }

        @Override
        protected void afterRow(long time) {
            if (time == watermark && isDue(this, time)) {
                advance();
                catchUp();
            }
        }

        @Override
        protected boolean maySkipWatermarks() {
            return releasesInOnePhase();
        }

        @Override
        protected void watermarks(Timeline timeline, int from, int to) {
            super.watermarks(timeline, from, to);
            catchUp();
        }

        @Override
        protected void watermark(long given) {
            idle = given == Nanos.IDLE && watermark != Nanos.END;
            watermark = Math.max(watermark, given);
            advance();
        }

        private void inspect(Batch keyRow, StateInspector.Findings findings) {
            extractor.turnToKey(keyRow);
            JoinOperator.this.inspect(extractor.key(), extractor.hash(), findings);
        }

        private void restore(long savedWatermark, long savedGreatest) {
            watermark = savedWatermark;
            greatestTime = savedGreatest;
        }

        private boolean isMoving() {
            return !idle && watermark != Nanos.END;
        }

        /** An idle input has not ended, however far it is carried. */
        private void carry(long to) {
            watermark = Math.max(watermark, Math.min(to, Nanos.END - 1));
        }
    }
}
