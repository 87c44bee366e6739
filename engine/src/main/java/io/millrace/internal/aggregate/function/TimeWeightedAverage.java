package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.AggregateOutput;
import io.millrace.internal.aggregate.fold.ExactTotal;
import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.ResultColumn;
import io.millrace.internal.aggregate.fold.RowOrder;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.state.memory.Memory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the mean of a column over time. It finishes a copy of the {@link StepArea} in the workspace, and puts the time that this
 * covers after it.
 *
 * @param quotient writes the quotient of those two totals, if the column is exact
 */
record TimeWeightedAverage(
        Steps fold,
        StepArea steps,
        ExactTotal duration,
        @Nullable AggregateOutput quotient,
        ResultColumn target) implements AggregateOutput {
    private static final int DURATION_WORDS = 3;

    /** A fold that can give the summary of its values. */
    interface Steps extends Fold {
        /** Puts the summary at an address. */
        void summarize(long state, long summary, Workspace workspace);
    }

    static Steps claim(StatePlan plan, StepArea steps) {
        plan.reserveScratch(steps.bytes() + DURATION_WORDS * Long.BYTES);
        boolean mergesInOrder = plan.order() == RowOrder.ORDERED_MERGES;
        return plan.share(
                Steps.class,
                List.of(steps),
                () -> plan.order() == RowOrder.ORDERED
                        ? new InOrder(steps, plan.claim(steps.bytes()))
                        : new TimedValues(steps, mergesInOrder, plan.claimBlob()));
    }

    static ExactTotal durationAfter(StepArea steps) {
        return new ExactTotal(steps.bytes(), DURATION_WORDS, 0);
    }

    @Override
    public void write(long state, Batch results, int row, Workspace workspace) {
        long summary = workspace.scratch();
        fold.summarize(state, summary, workspace);
        if (steps.isEmpty(summary)) {
            target.in(results).setNull(row);
            return;
        }
        long nanos = steps.finish(summary, workspace.end(results, row), workspace);
        if (quotient == null) {
            target.putDouble(results, row, steps.floatArea(summary) / StepArea.unsignedToDouble(nanos));
        } else {
            duration.set(summary, 0);
            duration.add(summary, 0, 0, nanos);
            quotient.write(summary, results, row, workspace);
        }
    }

    /** Where rows come in time order, the summary is all the state. */
    private record InOrder(StepArea steps, int offset) implements Steps {
        @Override
        public void add(long state, Batch batch, int row, long time, Workspace workspace) {
            InputColumn value = steps.value().operand();
            if (value.isPresent(batch, row)) {
                steps.add(state + offset, time, value.getHigh(batch, row), value.getLong(batch, row), workspace);
            }
        }

        @Override
        public void merge(long state, long other, Workspace workspace) {
            steps.append(state + offset, other + offset, workspace);
        }

        @Override
        public void summarize(long state, long summary, Workspace workspace) {
            Memory.copyWords(state + offset, summary, steps.bytes());
        }

        @Override
        public boolean ignoresGrouping() {
            return !steps.value().isFloat();
        }
    }
}
