package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.AggregateOutput;
import io.millrace.internal.aggregate.fold.BoundFormula;
import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.Formula;
import io.millrace.internal.aggregate.fold.RowOrder;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import java.util.List;

/**
 * An aggregate of numbers that sees each different value of its columns once. Its state lies in the blob of the set of
 * values, and takes each as it is first seen, so a result costs no more than it otherwise would. Blobs cannot nest, so
 * an aggregate that has one of its own is computed from the set for each result.
 */
public record OfDistinctValues(Formula inner, List<String> columns) implements Formula {
    @Override
    public BoundFormula bind(StatePlan plan) {
        StatePlan own = new StatePlan(plan.input(), RowOrder.ANY);
        BoundFormula bound = own.bind(inner, List.of());
        plan.reserveScratch(own.scratchBytes() + own.stateBytes());
        boolean isKept = own.blobOffsets().isEmpty();
        DistinctValues values = isKept
                ? DistinctValues.claim(plan, columns, own.folds(), own.stateBytes())
                : DistinctValues.claim(plan, columns, List.of(), 0);
        Inner state = new Inner(own.folds(), own.scratchBytes(), own.stateBytes(), own.blobOffsets());
        return new BoundFormula(
                Identity.of("distinct").with("of", bound.identity()),
                bound.type(),
                target -> new Result(values, state, bound.output().apply(target)));
    }

    @Override
    public Formula distinct() {
        return this;
    }

    @Override
    public boolean isZeroWhenEmpty() {
        return inner.isZeroWhenEmpty();
    }

    @Override
    public String toString() {
        return "distinct " + inner;
    }

    /** The inner aggregate's folds, and where in the scratch memory a state of theirs may be built. */
    private record Inner(List<Fold> folds, int scratchOffset, int bytes, List<Integer> blobOffsets) {}

    private record Result(DistinctValues values, Inner inner, AggregateOutput output) implements AggregateOutput {
        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {
            Blobs blobs = workspace.blobs();
            if (inner.blobOffsets.isEmpty() && values.count(state, blobs) > 0) {
                output.write(values.foldState(state, blobs), results, row, workspace);
                return;
            }
            long built = workspace.scratch() + inner.scratchOffset;
            Memory.zeroWords(built, inner.bytes);
            try {
                values.replay(state, inner.folds, built, workspace);
                output.write(built, results, row, workspace);
            } finally {
                for (int i = 0; i < inner.blobOffsets.size(); i++) {
                    blobs.free(built + inner.blobOffsets.get(i));
                }
            }
        }
    }
}
