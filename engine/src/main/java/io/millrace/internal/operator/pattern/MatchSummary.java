package io.millrace.internal.operator.pattern;

import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.row.RowField;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds the default result row of a match or a partial match: the key, the times of its first and last rows, and for each step the
 * number of its rows and the other columns of its last. Immutable.
 */
final class MatchSummary {
    private final PartialLayout partials;
    private final int steps;
    private final RowField[] keyFields;
    private final RowField[] otherFields;
    final RowLayout layout;

    MatchSummary(KeyedInput input, List<PatternStep> pattern, PartialLayout partials) {
        this.partials = partials;
        steps = pattern.size();
        RowLayout rows = input.node().layout();
        List<Column> others = input.schema().columns().stream()
                .filter(column -> !input.key().contains(column.name()))
                .toList();
        keyFields = input.key().stream().map(rows::field).toArray(RowField[]::new);
        otherFields = others.stream().map(column -> rows.field(column.index())).toArray(RowField[]::new);

        Map<String, ColumnType> columns = new LinkedHashMap<>();
        input.key()
                .forEach(name -> add(columns, name, input.schema().column(name).type()));
        add(columns, "match_start", ColumnType.TIMESTAMP);
        add(columns, "match_end", ColumnType.TIMESTAMP);
        for (PatternStep step : pattern) {
            add(columns, step.name() + "_rows", ColumnType.INT64);
            others.forEach(column -> add(columns, step.name() + "_" + column.name(), column.type()));
        }
        if (columns.size() > Schema.MAX_COLUMNS) {
            throw new IllegalArgumentException(
                    "A pattern's timeouts have the input's columns for each step, which here makes " + columns.size()
                            + " of at most " + Schema.MAX_COLUMNS + ". Map the rows to fewer columns first.");
        }
        Schema.Builder schema = Schema.builder();
        columns.forEach((name, type) -> {
            if (input.key().contains(name)) {
                schema.keep(input.schema().column(name));
            } else {
                schema.column(name, type);
            }
        });
        layout = new RowLayout(schema.build());
    }

    private static void add(Map<String, ColumnType> columns, String wanted, ColumnType type) {
        String name = wanted;
        while (columns.containsKey(name)) {
            name += "_";
        }
        columns.put(name, type);
    }

    /** Fills a place of the layout's padded length. */
    void write(long partial, long result) {
        layout.clear(result);
        long lastRow = partials.lastRow(partial);
        int column = copy(keyFields, lastRow, result, 0);
        layout.field(column++).putLong(result, partials.start(partial));
        layout.field(column++).putLong(result, partials.time(lastRow));
        for (int step = 0; step < steps; step++) {
            layout.field(column++).putLong(result, partials.rows(partial, step));
            column = copy(otherFields, partials.lastRow(partial, step, 0), result, column);
        }
    }

    private int copy(RowField[] fields, long row, long result, int firstColumn) {
        for (int i = 0; i < fields.length; i++) {
            layout.field(firstColumn + i).copy(result, fields[i], row);
        }
        return firstColumn + fields.length;
    }
}
