package io.millrace.internal.operator.process;

import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.Column;
import io.millrace.row.Schema;

/** Shows a query each entry of a map as one row: the map key's columns, and then the value's. */
final class EntryRows {
    private final RowLayout keys;
    private final RowLayout values;
    private final RowLayout layout;
    private final long row;

    EntryRows(FunctionCall call, RowLayout keys, RowLayout values) {
        this.keys = keys;
        this.values = values;
        Schema.Builder both = Schema.builder();
        keys.schema().columns().forEach(column -> both.column(column.name(), column.type()));
        values.schema().columns().forEach(column -> both.column(column.name(), column.type()));
        layout = new RowLayout(both.build());
        row = call.context.scratch(layout.paddedBytes());
    }

    void show(String part, long mapKey, long value, StateInspector.Findings findings) {
        layout.clear(row);
        copy(keys, mapKey);
        copy(values, value);
        findings.add(part, layout, row);
    }

    private void copy(RowLayout from, long fromRow) {
        for (Column column : from.schema().columns()) {
            layout.field(column.name()).copy(row, from.field(column.index()), fromRow);
        }
    }
}
