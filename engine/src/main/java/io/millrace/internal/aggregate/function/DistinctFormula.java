package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.AggregateOutput;
import io.millrace.internal.aggregate.fold.BoundFormula;
import io.millrace.internal.aggregate.fold.Formula;
import io.millrace.internal.aggregate.fold.ResultColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.plan.Identity;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import java.util.List;

/** The exact number of different values in a column. */
public record DistinctFormula(String column) implements Formula {
    @Override
    public BoundFormula bind(StatePlan plan) {
        Column input = plan.input().schema().column(column);
        DistinctValues values = DistinctValues.claim(plan, input);
        Identity identity =
                Identity.of("built_in").with("name", "count_distinct").with("arguments", List.of(Identity.of(input)));
        return new BoundFormula(identity, ColumnType.INT64, target -> new Result(values, target));
    }

    @Override
    public boolean isZeroWhenEmpty() {
        return true;
    }

    @Override
    public String toString() {
        return "count_distinct(" + column + ")";
    }

    private record Result(DistinctValues values, ResultColumn target) implements AggregateOutput {
        @Override
        public void write(long state, Batch results, int row, Workspace workspace) {
            target.in(results).set(row, values.count(state, workspace.blobs()));
        }
    }
}
