package io.millrace.testkit;

import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.RowBuilder;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** Sets a row's columns from ordinary Java objects. */
final class PlainValues {
    private PlainValues() {}

    static void set(RowBuilder row, Column column, @Nullable Object value) {
        boolean whole = value instanceof Long || value instanceof Integer;
        try {
            if (value == null) {
                row.setNull(column);
            } else if (column instanceof TimestampColumn time
                    && (value instanceof Instant || value instanceof String)) {
                row.set(time, nanos(Instant.parse(value.toString())));
            } else if (column instanceof Int64Column int64 && whole) {
                row.set(int64, ((Number) value).longValue());
            } else if (column instanceof Float64Column float64 && (whole || value instanceof Double)) {
                row.set(float64, ((Number) value).doubleValue());
            } else if (column instanceof BoolColumn bool && value instanceof Boolean truth) {
                row.set(bool, truth);
            } else if (column instanceof DecimalColumn decimal
                    && (value instanceof Number || value instanceof String)) {
                row.set(decimal, new BigDecimal(value.toString()));
            } else if (column instanceof TextColumn text && value instanceof String string) {
                row.set(text, string);
            } else {
                throw new IllegalArgumentException(unsuited(column, value));
            }
        } catch (DateTimeParseException | NumberFormatException e) {
            throw new IllegalArgumentException(unsuited(column, value), e);
        }
    }

    private static String unsuited(Column column, @Nullable Object value) {
        String wanted = switch (column.type().family()) {
            case TIMESTAMP -> "an Instant, or text such as 2026-01-05T09:30:00Z";
            case INT64 -> "a Long or an Integer";
            case FLOAT64 -> "a Double, a Long or an Integer";
            case BOOL -> "a Boolean";
            case DECIMAL -> "a finite number, or text such as 3512.50";
            case TEXT -> "a String";
        };
        return "Column '" + column.name() + "' is " + column.type() + ", and cannot take '" + value + "'. Give "
                + wanted + ".";
    }

    static long nanos(Instant time) {
        try {
            return Duration.between(Instant.EPOCH, time).toNanos();
        } catch (ArithmeticException e) {
            throw new IllegalArgumentException(time + " is out of range. Give a time from 1678 to 2261.", e);
        }
    }
}
