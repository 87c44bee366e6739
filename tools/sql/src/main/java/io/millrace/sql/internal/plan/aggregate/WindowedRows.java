package io.millrace.sql.internal.plan.aggregate;

import io.millrace.sql.internal.parse.QuerySize;
import io.millrace.sql.internal.parse.SqlText;
import io.millrace.sql.internal.parse.TableFunction;
import io.millrace.sql.internal.parse.WindowCall;
import io.millrace.sql.internal.parse.WindowFunction;
import io.millrace.sql.internal.relation.PlannedWindows;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.TimeTerm;
import io.millrace.sql.query.SqlException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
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
 * @param time the table's field that the windows go by
 * @param values the fields of the aggregation's input
 * @param conditions what its rows must all pass
 */
record WindowedRows(WindowCall window, RelNode table, int time, List<RexNode> values, List<RexNode> conditions) {
    static Optional<WindowedRows> of(RelNode node) {
        if (node instanceof TableFunctionScan scan
                && scan.getCall() instanceof RexCall call
                && call.getOperator() instanceof WindowFunction function) {
            List<RexNode> fields = List.copyOf(scan.getCluster().getRexBuilder().identityProjects(scan.getRowType()));
            return Optional.of(new WindowedRows(
                    function.window(),
                    scan.getInput(0),
                    TableFunction.field(
                            scan.getInput(0).getRowType(), function.window().time()),
                    fields,
                    List.of()));
        }
        if (node instanceof Project project && !project.containsOver()) {
            return of(project.getInput()).map(rows -> rows.projected(project));
        }
        return node instanceof Filter filter
                ? of(filter.getInput()).map(rows -> rows.filtered(filter))
                : Optional.empty();
    }

    WindowedRows projected(Project project) {
        return new WindowedRows(
                window,
                table,
                time,
                project.getProjects().stream().map(this::inlined).toList(),
                conditions);
    }

    WindowedRows filtered(Filter filter) {
        List<RexNode> all = new ArrayList<>(conditions);
        all.addAll(RelOptUtil.conjunctions(inlined(filter.getCondition())));
        return new WindowedRows(window, table, time, values, all);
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

    /** Whether its windows, of the table's rows, go by the journal clock or by the rows' event time. */
    boolean goesByTime(PlannedWindows windows, Relation input) {
        PlannedWindows parts = input.grouping().window();
        return windows.onProcessingTime()
                || new TimeTerm(time, Duration.ZERO)
                        .afterEventTime(input)
                        .filter(Duration::isZero)
                        .isPresent()
                || (time == input.windowStart() && parts != null && windows.isMadeOf(parts));
    }

    void requireTime(PlannedWindows windows, Relation input) {
        if (goesByTime(windows, input)) {
            return;
        }
        String withoutTime = input.grouping().window() != null
                ? "Select window_time in the first window's query, group by it too, and use that."
                : "Name the source's time column, and select it unchanged in each query on the way.";
        String advice = input.timeFields().stream()
                .findFirst()
                .map(field -> "Use '" + table.getRowType().getFieldNames().get(field) + "'.")
                .orElse(withoutTime);
        throw SqlText.refuse(
                window.time(),
                "A window goes by the rows' event time, and '" + window.time() + "' is not that. " + advice);
    }

    /** Plans something, and gives what the engine refuses the place of the window. */
    Relation planned(Supplier<Relation> planning) {
        try {
            return planning.get();
        } catch (SqlException e) {
            throw e;
        } catch (IllegalArgumentException e) {
            throw refuse(String.valueOf(e.getMessage()));
        }
    }

    SqlException refuse(String problem) {
        return SqlText.refuse(window.place(), problem);
    }
}
