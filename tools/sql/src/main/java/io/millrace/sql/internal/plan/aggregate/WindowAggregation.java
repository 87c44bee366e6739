package io.millrace.sql.internal.plan.aggregate;

import io.millrace.sql.internal.parse.SqlText;
import io.millrace.sql.internal.parse.WindowCall;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.PlannedWindows;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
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
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlIdentifier;

/** GROUP BY over a window function such as TUMBLE, or by a key that names a window. */
public final class WindowAggregation {
    private static final Set<String> BY_EVENT_TIME = Set.of("FIRST_VALUE", "LAST_VALUE", "TWAP");

    private WindowAggregation() {}

    /** The step's rows, or nothing if it has no window, or needs a copy of each row for each of its windows. */
    public static Optional<Relation> translate(Aggregate step, Planning planning) {
        WindowedRows rows = WindowedRows.of(step.getInput()).orElse(null);
        if (rows == null || WindowKeys.hasGroupWindow(step)) {
            return WindowKeys.translate(step, planning).or(() -> ofCopies(step));
        }
        Optional<String> problem = problemWith(step, rows);
        if (problem.isPresent()
                && rows.window().bounds().areShared()
                && !rows.window().fill()) {
            return ofCopies(step);
        }
        if (problem.isPresent()) {
            throw rows.refuse(problem.get());
        }
        if (!rows.window().bounds().areShared()) {
            requirePartition(rows, keysOf(step, rows));
        }
        return Optional.of(translate(step, rows, PlannedWindows.of(rows.window(), planning), planning));
    }

    static Relation translate(Aggregate step, WindowedRows rows, PlannedWindows windows, Planning planning) {
        return rows.planned(
                () -> aggregate(step, rows, windows.over(planning.of(rows.table()), rows.time()), planning));
    }

    /** Leaves a step to other translations, unless it goes by the event time of rows that have taken their window's. */
    private static Optional<Relation> ofCopies(Aggregate step) {
        RelNode below = step.getInput();
        while (below instanceof Project || below instanceof Filter || below instanceof Join) {
            below = below.getInput(0);
        }
        for (AggregateCall call : step.getAggCallList()) {
            String name = call.getAggregation().getName();
            if (BY_EVENT_TIME.contains(name) && WindowedRows.of(below).isPresent()) {
                throw SqlText.refuse(
                        call.getParserPosition(),
                        name
                                + " goes by event time, and here all rows of a window have the same. Join and filter in a WITH query before the window function, and group by the window; or use ARG_MIN(price, ts) or ARG_MAX(price, ts).");
            }
        }
        return Optional.empty();
    }

    private static List<RexNode> keysOf(Aggregate step, WindowedRows rows) {
        return step.getGroupSet().asList().stream().map(rows.values()::get).toList();
    }

    /** Why a window operator cannot do the step, in which a row meets its window only as a part of an aggregate. */
    static Optional<String> problemWith(Aggregate step, WindowedRows rows) {
        List<RexNode> keys = keysOf(step, rows);
        int firstNaming = rows.width() + (rows.window().bounds() instanceof WindowCall.Cumulative ? 1 : 0);
        if (keys.stream().noneMatch(key -> key instanceof RexInputRef field && field.getIndex() >= firstNaming)) {
            return Optional.of(WindowAssignment.needsGroupBy(rows.window()));
        }
        if (step.getAggCallList().stream()
                .flatMap(call -> Stream.concat(call.getArgList().stream(), Stream.of(call.filterArg)))
                .anyMatch(field -> field >= 0 && rows.readsWindow(rows.values().get(field)))) {
            return Optional.of(
                    "An aggregate cannot read the bounds of these windows. Use them outside it, as in MAX(ts) < window_end.");
        }
        return Stream.concat(keys.stream(), rows.conditions().stream())
                        .anyMatch(each -> rows.readsWindow(each) && rows.readsTable(each))
                ? Optional.of(
                        "Before GROUP BY, one expression cannot read both the columns of these windows and the table's. Compare them in HAVING.")
                : Optional.empty();
    }

    private static Relation aggregate(Aggregate step, WindowedRows rows, PlannedWindows windows, Planning planning) {
        Relation input = planning.of(rows.table());
        rows.requireTime(windows, input);
        if (input.flow().canUpdate() && (rows.window().fill() || windows.closesByThreshold())) {
            throw rows.refuse(KeyedStateRules.refusalOfUpdates(
                    rows.window().fill() ? "FILL" : rows.window().function(),
                    "one change would alter every later window"));
        }
        input = windows.inputOf(input);
        List<RexNode> keys = keysOf(step, rows);
        List<RexNode> ofRows = rows.conditions().stream()
                .filter(each -> !rows.readsWindow(each))
                .toList();
        List<RexNode> ofWindows =
                rows.conditions().stream().filter(rows::readsWindow).toList();
        // A row that fails WHERE still holds its session open and counts towards its bar, since SQL makes the windows
        // first.
        List<RexNode> gates = windows.isShared() ? List.of() : ofRows;
        if (windows.isShared()) {
            input = planning.filter(input, planning.allOf(ofRows));
        }

        GroupByColumns groupBy = new GroupByColumns(planning, input);
        List<Integer> keyFields = new ArrayList<>();
        for (RexNode key : keys) {
            keyFields.add(rows.readsWindow(key) ? -1 : groupBy.key(key));
        }
        List<Integer> measureFields = groupBy.measures(step, rows.values()::get, gates);
        int passed = gates.isEmpty() ? -1 : groupBy.count(planning.allOf(gates));
        List<RexNode> factors = new ArrayList<>();
        for (SqlIdentifier factor : rows.window().factors()) {
            factors.add(planning.field(input, rows.field(factor)));
        }
        Relation results = groupBy.over(windows, factors, planning.settings().ofWindow());
        if (!windows.startsDiffer()) {
            results = results.withTimes(results.timeFields(), -1, results.windowEnd());
        }
        if (passed >= 0) {
            results = planning.filter(results, planning.exceeds(planning.field(results, passed), 0));
        }

        int time = rows.width() + 2;
        Map<Integer, Integer> bounds = Map.of(
                rows.width(), 0, rows.width() + 1, 1, time, results.columns().size());
        if (Stream.concat(keys.stream(), ofWindows.stream())
                .anyMatch(each -> RelOptUtil.InputFinder.bits(each).get(time))) {
            results = TimeColumn.withWindowTime(results);
        }
        for (RexNode condition : ofWindows) {
            results = planning.filter(results, GroupByColumns.renumbered(condition, bounds));
        }
        List<RexNode> values = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            int field = keyFields.get(i);
            values.add(field < 0 ? GroupByColumns.renumbered(keys.get(i), bounds) : planning.field(results, field));
        }
        for (int field : measureFields) {
            values.add(planning.field(results, field));
        }
        return planning.select(results, values, step);
    }

    private static void requirePartition(WindowedRows rows, List<RexNode> keys) {
        Set<Integer> partition =
                rows.window().partition().stream().map(rows::field).collect(Collectors.toSet());
        Set<Integer> grouped = keys.stream()
                .filter(rows::readsTable)
                .map(key -> key instanceof RexInputRef field ? field.getIndex() : -1)
                .collect(Collectors.toSet());
        if (!partition.equals(grouped)) {
            throw rows.refuse(rows.window().function()
                    + " needs the same columns in PARTITION BY as in GROUP BY, beside the window's own, as in "
                    + rows.window().function()
                    + "(TABLE t PARTITION BY symbol, ...) with GROUP BY window_start, window_end, symbol.");
        }
    }
}
