package io.millrace.sql.internal.plan.aggregate;

import io.millrace.KeyedResults;
import io.millrace.row.Column;
import io.millrace.sql.internal.parse.WindowCall;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.Grouping;
import io.millrace.sql.internal.relation.PlannedWindows;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.core.TableFunctionScan;

/** A window function whose rows are not aggregated at once: gives each row once for each of its windows. */
public final class WindowAssignment {
    private static final List<String> BOUNDS = List.of("window_start", "window_end");

    private WindowAssignment() {}

    public static Relation translate(TableFunctionScan step, Planning planning) {
        WindowedRows rows = WindowedRows.of(step).orElseThrow();
        if (!rows.window().bounds().areShared() || rows.window().fill()) {
            throw rows.refuse(needsGroupBy(rows.window()));
        }
        return rows.planned(() -> assign(rows, planning));
    }

    private static Relation assign(WindowedRows rows, Planning planning) {
        Relation input = planning.of(rows.table());
        PlannedWindows windows = PlannedWindows.of(rows.window(), planning).over(input, rows.time());
        rows.requireTime(windows, input);
        if (BOUNDS.stream().anyMatch(input.flow().schema()::has)) {
            List<String> names = input.columns().stream()
                    .map(Column::name)
                    .map(new ColumnNames(BOUNDS)::take)
                    .toList();
            input = planning.project(input, planning.fields(input), names, Map.of());
        }
        KeyedResults copies = input.flow()
                .window(windows.window(List.of()))
                .named(planning.operatorName("window-rows"))
                .rows();
        planning.late(input, copies.late());
        Relation bounded = input.in(copies).plus(BOUNDS.get(0)).plus(BOUNDS.get(1));
        return TimeColumn.withWindowTime(
                bounded.withTimes(Set.of(), windows.startsDiffer() ? rows.width() : -1, rows.width() + 1)
                        .groupedBy(new Grouping(List.of(), windows, false)));
    }

    static String needsGroupBy(WindowCall window) {
        return "The rows of " + window.function() + (window.fill() ? " with FILL" : "")
                + " must be aggregated before anything else. Add GROUP BY window_start, window_end and any keys.";
    }
}
