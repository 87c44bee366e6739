package io.millrace.sql.internal.parse;

import io.millrace.row.ColumnType;
import io.millrace.sql.internal.type.SqlTypes;
import io.millrace.sql.query.ColumnUses.Use;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql.SqlIdentifier;

/**
 * One use of a window function. The table's rows gain {@code window_start}, {@code window_end} and {@code window_time}. Where the table has
 * these already, its own get the prefix {@code input_}.
 */
public final class WindowFunction extends TableFunction {
    private static final List<String> ADDED = List.of("window_start", "window_end", "window_time");

    private final WindowCall window;

    WindowFunction(WindowCall window) {
        super(window.function());
        this.window = window;
    }

    public WindowCall window() {
        return window;
    }

    @Override
    List<SqlIdentifier> columns() {
        return Stream.of(List.of(window.time()), window.partition(), window.factors())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    Map<SqlIdentifier, Use> columnUses() {
        Map<SqlIdentifier, Use> uses = new LinkedHashMap<>();
        uses.put(window.time(), Use.TIME);
        window.factors().forEach(factor -> uses.put(factor, Use.NUMBER));
        return uses;
    }

    @Override
    RelDataType rowType(RelDataType table, RelDataTypeFactory types) {
        RelDataTypeFactory.Builder row = types.builder();
        for (RelDataTypeField field : table.getFieldList()) {
            boolean isHidden = ADDED.contains(field.getName().toLowerCase(Locale.ROOT));
            row.add(isHidden ? "input_" + field.getName() : field.getName(), field.getType());
        }
        ADDED.forEach(name -> row.add(name, SqlTypes.of(ColumnType.TIMESTAMP, types)));
        return row.uniquify().build();
    }
}
