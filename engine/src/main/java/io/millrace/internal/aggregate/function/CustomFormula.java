package io.millrace.internal.aggregate.function;

import static java.util.Objects.requireNonNull;

import io.millrace.extension.AggregateFunction;
import io.millrace.internal.aggregate.fold.AggregateOutput;
import io.millrace.internal.aggregate.fold.BoundFormula;
import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.Formula;
import io.millrace.internal.aggregate.fold.ResultColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.plan.Identity;
import io.millrace.row.ColumnType;
import java.util.List;

/** A user's {@link AggregateFunction}. */
public record CustomFormula(AggregateFunction function) implements Formula {
    @Override
    public BoundFormula bind(StatePlan plan) {
        AggregateFunction bound =
                requireNonNull(function.forInput(plan.input().schema()), () -> "forInput of " + this + " gave null");
        int bytes = bound.stateBytes();
        if (bytes < 1 || bytes > AggregateFunction.MAX_STATE_BYTES) {
            throw new IllegalArgumentException(
                    "It asks for " + bytes + " bytes of state. Give 1 to " + AggregateFunction.MAX_STATE_BYTES + ".");
        }
        ColumnType type = requireNonNull(bound.resultType(), () -> "resultType of " + this + " gave null");
        int runner = plan.register(bound);
        Call call = plan.share(Call.class, List.of(runner), () -> new Call(runner, plan.claim(bytes), bytes));
        Identity identity = Identity.of("custom").with("name", function.name()).with("bytes", bytes);
        return new BoundFormula(identity, type, target -> new Result(call, target));
    }

    @Override
    public String toString() {
        return "custom(" + function.name() + ")";
    }

    private record Call(int runner, int offset, int bytes) implements Fold {
        @Override
        public void add(long state, Batch batch, int row, long time, Workspace workspace) {
            workspace.runner(runner).add(state + offset, bytes, batch, row);
        }

        @Override
        public void merge(long state, long other, Workspace workspace) {
            workspace.runner(runner).merge(state + offset, other + offset, bytes);
        }

        @Override
        public boolean ignoresGrouping() {
            return false;
        }
    }

    private record Result(Call call, ResultColumn target) implements AggregateOutput {
        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {
            workspace.runner(call.runner).write(state + call.offset, call.bytes, results, row, target);
        }
    }

    @Override
    public Formula distinct() {
        throw new IllegalArgumentException(
                this + " reads whole rows, so it cannot be distinct. Drop repeats before it, with deduplicate.");
    }
}
