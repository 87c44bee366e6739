package io.millrace.differential;

import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;

/** Reads a value of any type, for functions and sinks that work on every schema. */
final class Cells {
    private Cells() {}

    /** The value as text. A double is in hexadecimal, which shows every bit and is the same on every JDK. */
    static String format(Row row, Column column) {
        if (row.isNull(column)) {
            return "null";
        }
        return switch (column.type().family()) {
            case TIMESTAMP -> Long.toString(row.get((TimestampColumn) column));
            case INT64 -> Long.toString(row.get((Int64Column) column));
            case FLOAT64 -> Double.toHexString(row.get((Float64Column) column));
            case BOOL -> Boolean.toString(row.get((BoolColumn) column));
            case DECIMAL -> row.get((DecimalColumn) column).toPlainString();
            case TEXT -> '"' + row.get((TextColumn) column) + '"';
        };
    }

    static long hash(Row row, Column column) {
        return Dice.mix(format(row, column).hashCode());
    }

    /** A number from 0 to 99 that follows from the value and the salt. */
    static int percentile(Row row, Column column, long salt) {
        return Math.floorMod(Dice.mix(hash(row, column) + salt), 100);
    }
}
