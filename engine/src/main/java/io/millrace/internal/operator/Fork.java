package io.millrace.internal.operator;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Placement;
import io.millrace.row.Schema;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Feeds one flow to several operators, with results in the same order as if each row and watermark went to all of them before the
 * next.
 *
 * <p>Each branch takes the whole batch. What it brings to {@linkplain JunctionInput junctions} waits in a log, and the logs are then
 * merged by the event of this batch that caused each result. When a log is full, the later branches are brought up to the same
 * event, so that it can be delivered. The same is done when a branch fails, for all that came before the failure.
 */
public final class Fork implements OperatorInput {
    private static final long ALL = Long.MAX_VALUE;
    private static final long ONE_EVENT = Timeline.stepOfWatermark(0, 1);

    private final BatchRounds rounds;
    private final boolean hasOtherWorkers;
    private final boolean rowsTakeSteps;
    private final Branch[] branches;
    private final boolean needsWatermarks;
    private final long steps;

    // The current batch, and where junctions put what they get outside this fork.
    private Batch batch;
    private @Nullable BranchLog outerLog;

    /** Set while it delivers, and for good once a failure has been seen to: what is thrown then must deliver no more. */
    private boolean passesFailures;

    /** {@code inputs} has the two or more readers of one output of a node, in order. */
    public Fork(Stage stage, Node node, Schema schema, List<OperatorInput> inputs) {
        rounds = stage.rounds();
        hasOtherWorkers = stage.workers() > 1;
        rowsTakeSteps = node.placement() == Placement.REPLICATED;
        batch = Batch.view(schema);
        branches = new Branch[inputs.size()];
        long offset = 0;
        for (int i = 0; i < branches.length; i++) {
            branches[i] = new Branch(i, inputs.get(i), offset, schema);
            offset += inputs.get(i).steps();
        }
        steps = offset;
        needsWatermarks = inputs.stream().anyMatch(OperatorInput::needsWatermarks);
    }

    @Override
    public boolean needsWatermarks() {
        return needsWatermarks;
    }

    @Override
    public long steps() {
        return steps;
    }

    @Override
    public void accept(Batch given) {
        int watermarks = needsWatermarks ? given.timeline().watermarkCount() : 0;
        if (!hasOtherWorkers && given.count() + watermarks <= 1) {
            for (Branch branch : branches) {
                branch.input.accept(given);
            }
            return;
        }
        batch = given;
        outerLog = rounds.log();
        for (Branch branch : branches) {
            branch.rowsFed = 0;
            branch.watermarksFed = 0;
            branch.begun = false;
        }
        Branch last = branches[branches.length - 1];
        for (int i = 0; i < last.index; i++) {
            branches[i].feed(ALL);
        }
        if (!hasOtherWorkers && !last.begun && earliest(null) == null) {
            last.input.accept(given);
        } else {
            last.feed(ALL);
            deliver(ALL, 0);
        }
    }

    /** Delivers what was caused before an event, and what that event caused in the branches up to one. */
    private void deliver(long event, int lastBranch) {
        BranchLog log = rounds.log();
        rounds.logTo(outerLog);
        passesFailures = true;
        for (Branch next = earliest(null); next != null; next = earliest(null)) {
            long limit = next.limitBefore(event, lastBranch + 1);
            if (next.log.firstStep() >= limit) {
                break;
            }
            Branch other = earliest(next);
            if (other != null) {
                limit = Math.min(limit, next.limitBefore(eventOf(other.log.firstStep()), other.index));
            }
            next.log.deliver(limit, next);
        }
        passesFailures = false;
        rounds.logTo(log);
    }

    /** The branch, other than one, whose log comes first; null if all are empty. */
    private @Nullable Branch earliest(@Nullable Branch except) {
        Branch earliest = null;
        for (Branch branch : branches) {
            if (!branch.equals(except)
                    && !branch.log.isEmpty()
                    && (earliest == null || eventOf(branch.log.firstStep()) < eventOf(earliest.log.firstStep()))) {
                earliest = branch;
            }
        }
        return earliest;
    }

    private static long eventOf(long step) {
        return step - Timeline.withinEvent(step);
    }

    private final class Branch implements LongUnaryOperator {
        final int index;
        final OperatorInput input;
        final BranchLog log = new BranchLog(rounds.capacity(), this::makeRoom);
        private final long offset;
        private final BatchSlice slice;
        int rowsFed;
        int watermarksFed;
        boolean begun;

        Branch(int index, OperatorInput input, long offset, Schema schema) {
            this.index = index;
            this.input = input;
            this.offset = offset;
            slice = new BatchSlice(schema, rounds.capacity());
        }

        /** Gives it the events before one that it has not had. */
        void feed(long event) {
            begun = true;
            int rows = event == ALL ? batch.count() : rowsFed;
            while (rows < batch.count() && Timeline.stepOfRow(batch.selection()[rows]) < event) {
                rows++;
            }
            Batch part = slice.ofRows(batch, rowsFed, rows);
            rowsFed = rows;
            part.timeline().countStepsAnew();
            if (input.needsWatermarks()) {
                int first = watermarksFed;
                watermarksFed = watermarksBefore(event);
                part.timeline().copyWatermarksCountingAnew(batch.timeline(), first, watermarksFed);
            }
            BranchLog before = rounds.log();
            rounds.logTo(log);
            try {
                input.accept(part);
            } catch (OperatorFailure failure) {
                if (!passesFailures) {
                    deliverBefore(failure);
                }
                throw failure;
            }
            rounds.logTo(before);
        }

        private int watermarksBefore(long event) {
            Timeline whole = batch.timeline();
            int count = event == ALL ? whole.watermarkCount() : watermarksFed;
            while (count < whole.watermarkCount()
                    && Timeline.stepOfWatermark(whole.watermarkPosition(count), count) < event) {
                count++;
            }
            return count;
        }

        /** Where the failure's step is not known, it came no earlier than this branch's last result. */
        private void deliverBefore(OperatorFailure failure) {
            if (failure.step != OperatorFailure.NO_STEP) {
                deliverUpTo(eventOf(failure.step));
                failure.step = applyAsLong(failure.step);
            } else if (!log.isEmpty()) {
                makeRoom();
            }
            passesFailures = true;
        }

        private void makeRoom() {
            deliverUpTo(eventOf(log.lastStep()));
        }

        private void deliverUpTo(long event) {
            for (int i = index + 1; i < branches.length; i++) {
                branches[i].feed(event);
            }
            deliver(event, index);
        }

        /** The limit on the steps of its results that come before those of an event in another branch. */
        long limitBefore(long event, int otherBranch) {
            return event != ALL && index < otherBranch ? event + ONE_EVENT : event;
        }

        /** Turns a step that was counted from the fork's batch into one of that batch's own. */
        @Override
        public long applyAsLong(long step) {
            int watermark = Timeline.watermarkOf(step);
            if (watermark >= 0) {
                return batch.timeline().watermarkStep(watermark) + offset + Timeline.withinEvent(step);
            }
            long outer = batch.timeline().step(Timeline.positionOf(step));
            return rowsTakeSteps ? outer + offset + Timeline.withinEvent(step) : outer;
        }
    }
}
