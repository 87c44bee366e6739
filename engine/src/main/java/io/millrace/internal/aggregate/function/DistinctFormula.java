package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.AggregateOutput;
import io.millrace.internal.aggregate.fold.BoundFormula;
import io.millrace.internal.aggregate.fold.Formula;
import io.millrace.internal.aggregate.fold.ResultColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.plan.Identity;
import io.millrace.row.ColumnType;
import java.util.List;

/** The exact number of different values in a column, or of their combinations in several. */
public record DistinctFormula(List<String> columns) implements Formula {
    @Override
    public BoundFormula bind(StatePlan plan) {
        DistinctValues values = DistinctValues.claimCounted(plan, columns);
        List<Identity> arguments = columns.stream()
                .map(plan.input().schema()::column)
                .map(Identity::of)
                .toList();
        Identity identity =
                Identity.of("built_in").with("name", "count_distinct").with("arguments", arguments);
        return new BoundFormula(identity, ColumnType.INT64, target -> new Result(values, target));
    }

    @Override
    public boolean isZeroWhenEmpty() {
        return true;
    }

    @Override
    public String toString() {
        return "count_distinct(" + String.join(", ", columns) + ")";
    }

    private record Result(DistinctValues values, ResultColumn target) implements AggregateOutput {
        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {
            target.in(results).set(row, values.count(state, workspace.blobs()));
        }
    }

    @Override
    public Formula distinct() {
        return this;
    }
}
