package io.millrace.internal.row;

import io.millrace.internal.time.Nanos;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns columns into objects and back, off the hot path. */
public final class RowValues {
    /** What a view says of itself once it has ended. */
    public static final String NO_LONGER_IN_VIEW = "(a row that is no longer in view)";

    private RowValues() {}

    /** A row as people write it, such as {@code update {symbol=TCS, size=100}}. */
    public static String format(Row row) {
        String prefix = row.kind() == Kind.RESULT ? "" : row.kind().name().toLowerCase(Locale.ROOT) + " ";
        return row.schema().columns().stream()
                .map(column -> (isMadeUp(column) ? "" : column.name() + "=") + format(row, column))
                .collect(Collectors.joining(", ", prefix + "{", "}"));
    }

    /** A SQL planner calls a column that has no name {@code $f1} or {@code EXPR$1}, which tells people nothing. */
    private static boolean isMadeUp(Column column) {
        return column.name().startsWith("$f") || column.name().startsWith("EXPR$");
    }

    /** A value as people write it. */
    public static String format(Row row, Column column) {
        if (row.isNull(column)) {
            return "null";
        }
        return String.valueOf(
                column instanceof DecimalColumn decimal ? row.get(decimal, new Decimal()) : get(row, column));
    }

    /** A row's values by name, in order. */
    public static Map<String, @Nullable Object> of(Row row) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        row.schema()
                .columns()
                .forEach(column -> values.put(column.name(), row.isNull(column) ? null : get(row, column)));
        return Collections.unmodifiableMap(values);
    }

    private static @Nullable Object get(Row row, Column column) {
        return switch (column.type().family()) {
            case TIMESTAMP -> Instant.EPOCH.plusNanos(row.get((TimestampColumn) column));
            case INT64 -> Long.valueOf(row.get((Int64Column) column));
            case FLOAT64 -> Double.valueOf(row.get((Float64Column) column));
            case BOOL -> Boolean.valueOf(row.get((BoolColumn) column));
            case DECIMAL -> row.get((DecimalColumn) column);
            case TEXT -> row.get((TextColumn) column);
        };
    }

    /**
     * Sets a column from any object that is written as a value of its type.
     *
     * @throws IllegalArgumentException if it is not
     */
    public static void set(RowBuilder row, Column column, Object value) {
        String text = value.toString();
        try {
            switch (column.type().family()) {
                case TIMESTAMP ->
                    row.set(
                            (TimestampColumn) column,
                            value instanceof Long nanos ? nanos : Nanos.of(Instant.parse(text)));
                case INT64 -> row.set((Int64Column) column, Long.parseLong(text));
                case FLOAT64 -> row.set((Float64Column) column, Double.parseDouble(text));
                case BOOL -> row.set((BoolColumn) column, parseBool(text));
                case DECIMAL -> row.set((DecimalColumn) column, new BigDecimal(text));
                case TEXT -> row.set((TextColumn) column, text);
            }
        } catch (NumberFormatException | DateTimeException e) {
            throw new IllegalArgumentException("'" + text + "' is no value of the column " + column + ".", e);
        }
    }

    private static boolean parseBool(String text) {
        if (!text.equals("true") && !text.equals("false")) {
            throw new NumberFormatException(text);
        }
        return text.equals("true");
    }
}
