package io.millrace.internal.batch;

import io.millrace.internal.row.Utf8;
import io.millrace.row.DecimalColumn;
import io.millrace.row.TextColumn;
import java.math.BigDecimal;

/** The errors for values that do not fit their columns. */
public final class ColumnErrors {
    private ColumnErrors() {}

    public static IllegalArgumentException decimal(DecimalColumn column, long unscaled) {
        return decimal(column, BigDecimal.valueOf(unscaled, column.type().scale()));
    }

    static IllegalArgumentException decimal(DecimalColumn column, BigDecimal value) {
        return new IllegalArgumentException(value + " does not fit column '" + column.name() + "', which is "
                + column.type() + ". Declare the column with more digits.");
    }

    /** The length is in bytes, or {@link Utf8#INVALID}. */
    public static IllegalArgumentException text(TextColumn column, String value, int length) {
        if (length == Utf8.INVALID) {
            return new IllegalArgumentException(
                    "The text for column '" + column.name() + "' holds a NUL or is not well-formed Unicode.");
        }
        return new IllegalArgumentException("'" + value + "' has " + length + " bytes and does not fit column '"
                + column.name() + "', which is " + column.type() + ". Declare the column wider.");
    }
}
