package io.millrace.sql.internal.plan.aggregate;

import io.millrace.sql.internal.parse.QuerySize;
import io.millrace.sql.internal.parse.TableFunction;
import io.millrace.sql.internal.parse.WindowCall;
import io.millrace.sql.internal.parse.WindowFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * The input of an aggregation that reads a window function, with the projections and filters between them folded in.
 * Expressions are of the function's fields: those of its table, and then the window's start, end and time.
 *
 * @param values the fields of the aggregation's input
 * @param conditions what its rows must all pass
 */
record WindowedRows(WindowCall window, RelNode table, List<RexNode> values, List<RexNode> conditions) {
    static Optional<WindowedRows> of(RelNode node) {
        if (node instanceof TableFunctionScan scan
                && scan.getCall() instanceof RexCall call
                && call.getOperator() instanceof WindowFunction function) {
            List<RexNode> fields = List.copyOf(scan.getCluster().getRexBuilder().identityProjects(scan.getRowType()));
            return Optional.of(new WindowedRows(function.window(), scan.getInput(0), fields, List.of()));
        }
        if (node instanceof Project project && !project.containsOver()) {
            return of(project.getInput()).map(rows -> rows.projected(project));
        }
        return node instanceof Filter filter
                ? of(filter.getInput()).map(rows -> rows.filtered(filter))
                : Optional.empty();
    }

    private WindowedRows projected(Project project) {
        return new WindowedRows(
                window, table, project.getProjects().stream().map(this::inlined).toList(), conditions);
    }

    private WindowedRows filtered(Filter filter) {
        List<RexNode> all = new ArrayList<>(conditions);
        all.addAll(RelOptUtil.conjunctions(inlined(filter.getCondition())));
        return new WindowedRows(window, table, values, all);
    }

    private RexNode inlined(RexNode expression) {
        return QuerySize.requireSmall(replaceFields(expression, field -> values.get(field.getIndex())));
    }

    static RexNode replaceFields(RexNode expression, Function<RexInputRef, RexNode> replacement) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef field) {
                return replacement.apply(field);
            }
        });
    }

    /** The number of the table's fields, and so the index of the window's start. */
    int width() {
        return table.getRowType().getFieldCount();
    }

    /** The table's field of a name that the call gives. */
    int field(SqlIdentifier name) {
        return TableFunction.field(table.getRowType(), name);
    }

    boolean readsWindow(RexNode expression) {
        return RelOptUtil.InputFinder.bits(expression).length() > width();
    }

    boolean readsTable(RexNode expression) {
        return RelOptUtil.InputFinder.bits(expression).intersects(ImmutableBitSet.range(width()));
    }
}
