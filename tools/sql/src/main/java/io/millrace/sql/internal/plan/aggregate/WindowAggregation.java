package io.millrace.sql.internal.plan.aggregate;

import io.millrace.internal.batch.ColumnPicker;
import io.millrace.row.Schema;
import io.millrace.sql.internal.parse.SqlText;
import io.millrace.sql.internal.parse.WindowCall;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.PlannedWindows;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.TimeTerm;
import io.millrace.sql.query.SqlException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIdentifier;

/** GROUP BY over a window function, such as TUMBLE. */
public final class WindowAggregation {
    private WindowAggregation() {}

    /** The step's rows, or nothing if it reads no window function. */
    public static Optional<Relation> translate(Aggregate step, Planning planning) {
        return WindowedRows.of(step.getInput()).map(rows -> {
            try {
                return aggregate(step, rows, planning);
            } catch (SqlException e) {
                throw e;
            } catch (IllegalArgumentException e) {
                throw refuse(rows, String.valueOf(e.getMessage()));
            }
        });
    }

    private static Relation aggregate(Aggregate step, WindowedRows rows, Planning planning) {
        Relation input = planning.of(rows.table());
        PlannedWindows windows = PlannedWindows.of(rows.window(), planning);
        requireEventTime(rows, windows, input);
        if (input.flow().canUpdate() && (rows.window().fill() || windows.closesByThreshold())) {
            throw refuse(
                    rows,
                    KeyedStateRules.refusalOfUpdates(
                            rows.window().fill() ? "FILL" : rows.window().function(),
                            "one change would alter every later window"));
        }
        input = windows.inputOf(input);
        List<RexNode> keys =
                step.getGroupSet().asList().stream().map(rows.values()::get).toList();
        if (keys.stream().noneMatch(key -> key instanceof RexInputRef && rows.readsWindow(key))) {
            throw needsGroupBy(step.getInput());
        }
        List<RexNode> ofRows = rows.conditions().stream()
                .filter(each -> !rows.readsWindow(each))
                .toList();
        List<RexNode> ofWindows =
                rows.conditions().stream().filter(rows::readsWindow).toList();
        // A row that fails WHERE still holds its session open and counts towards its bar, since SQL makes the windows
        // first.
        List<RexNode> gates = windows.isShared() ? List.of() : ofRows;
        if (!windows.isShared()) {
            requirePartition(rows, keys);
        } else {
            input = planning.filter(input, planning.allOf(ofRows));
        }

        GroupByColumns groupBy = new GroupByColumns(planning, input);
        List<Integer> keyFields = new ArrayList<>();
        for (RexNode key : keys) {
            keyFields.add(rows.readsWindow(key) ? -1 : groupBy.key(key));
        }
        List<Integer> measureFields = groupBy.measures(step, field -> ofTable(rows, field), gates);
        int passed = gates.isEmpty() ? -1 : groupBy.count(planning.allOf(gates));
        List<RexNode> factors = new ArrayList<>();
        for (SqlIdentifier factor : rows.window().factors()) {
            factors.add(planning.field(input, rows.field(factor)));
        }
        Relation results = groupBy.over(windows, factors, planning.settings().ofWindow());
        if (passed >= 0) {
            results = planning.filter(results, planning.exceeds(planning.field(results, passed), 0));
        }

        int time = rows.width() + 2;
        Map<Integer, Integer> bounds = Map.of(
                rows.width(), 0, rows.width() + 1, 1, time, results.columns().size());
        if (Stream.concat(keys.stream(), ofWindows.stream())
                .anyMatch(each -> RelOptUtil.InputFinder.bits(each).get(time))) {
            results = withTime(results);
        }
        for (RexNode condition : ofWindows) {
            results = planning.filter(results, ofWindow(rows, condition, bounds));
        }
        List<RexNode> values = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            int field = keyFields.get(i);
            values.add(field < 0 ? ofWindow(rows, keys.get(i), bounds) : planning.field(results, field));
        }
        for (int field : measureFields) {
            values.add(planning.field(results, field));
        }
        return planning.select(results, values, step);
    }

    private static void requireEventTime(WindowedRows rows, PlannedWindows windows, Relation input) {
        WindowCall window = rows.window();
        int field = rows.field(window.time());
        PlannedWindows parts = input.grouping().window();
        if (new TimeTerm(field, Duration.ZERO)
                        .afterEventTime(input)
                        .filter(Duration::isZero)
                        .isPresent()
                || (field == input.windowStart() && parts != null && windows.isMadeOf(parts))) {
            return;
        }
        String withoutTime = parts != null
                ? "Select window_time in the first window's query, group by it too, and use that."
                : "Name the source's time column, and select it unchanged in each query on the way.";
        String advice = input.timeFields().stream()
                .findFirst()
                .map(time -> "Use '" + rows.table().getRowType().getFieldNames().get(time) + "'.")
                .orElse(withoutTime);
        throw SqlText.refuse(
                window.time(),
                "A window goes by the rows' event time, and '" + window.time() + "' is not that. " + advice);
    }

    private static void requirePartition(WindowedRows rows, List<RexNode> keys) {
        Set<Integer> partition =
                rows.window().partition().stream().map(rows::field).collect(Collectors.toSet());
        Set<Integer> grouped = keys.stream()
                .filter(rows::readsTable)
                .map(key -> key instanceof RexInputRef field ? field.getIndex() : -1)
                .collect(Collectors.toSet());
        if (!partition.equals(grouped)) {
            throw refuse(
                    rows,
                    rows.window().function()
                            + " needs the same columns in PARTITION BY as in GROUP BY, beside the window's own, as in "
                            + rows.window().function()
                            + "(TABLE t PARTITION BY symbol, ...) with GROUP BY window_start, window_end, symbol.");
        }
    }

    private static RexNode ofTable(WindowedRows rows, int field) {
        RexNode value = rows.values().get(field);
        if (rows.readsWindow(value)) {
            throw refuse(
                    rows,
                    "An aggregate cannot read window_start, window_end or window_time. Use them outside it, as in MAX(ts) < window_end.");
        }
        return value;
    }

    private static RexNode ofWindow(WindowedRows rows, RexNode expression, Map<Integer, Integer> bounds) {
        if (rows.readsTable(expression)) {
            throw refuse(
                    rows,
                    "Before GROUP BY, one expression cannot read both the window's columns and the table's. Compare them in HAVING.");
        }
        return GroupByColumns.renumbered(expression, bounds);
    }

    /** Adds a field for the results' event time, which is the last nanosecond of their window. */
    private static Relation withTime(Relation results) {
        Schema from = results.flow().schema();
        String name = ColumnNames.beside(from).take("window_time");
        Schema.Builder builder = Schema.builder();
        from.columns().forEach(column -> builder.column(column.name(), column.type()));
        Schema schema = builder.timestamp(name).build();
        EventTimeColumn mapper = new EventTimeColumn(new ColumnPicker(from.columns()), schema.timestamp(name));
        Relation timed = results.in(results.flow().map(schema, mapper)).plus(name);
        return timed.withTimes(Set.of(results.columns().size()), timed.windowStart(), timed.windowEnd());
    }

    /** The refusal of a window function's rows that are not grouped by their window. */
    public static SqlException needsGroupBy(RelNode windowed) {
        WindowedRows rows = WindowedRows.of(windowed).orElseThrow();
        return refuse(
                rows,
                "The rows of " + rows.window().function()
                        + " must be aggregated before anything else. Add GROUP BY window_start, window_end and any keys.");
    }

    private static SqlException refuse(WindowedRows rows, String problem) {
        return SqlText.refuse(rows.window().place(), problem);
    }
}
