package io.millrace.internal.row;

import io.millrace.internal.state.memory.Memory;
import io.millrace.row.ColumnType;
import java.util.List;

/**
 * Orders rows by some of their columns, each ascending with nulls last: numbers by value, text by its bytes, and NaN
 * above every other double.
 */
public final class ValueOrder {
    private final RowField[] fields;
    private final ColumnType.Family[] families;

    public ValueOrder(RowLayout layout, List<String> columns) {
        fields = columns.stream().map(layout::field).toArray(RowField[]::new);
        families = columns.stream()
                .map(name -> layout.schema().column(name).type().family())
                .toArray(ColumnType.Family[]::new);
    }

    public int compare(long row, long other) {
        for (int i = 0; i < fields.length; i++) {
            RowField field = fields[i];
            int order = Boolean.compare(field.isPresent(other), field.isPresent(row));
            if (order == 0) {
                order = compare(families[i], row + field.offset(), other + field.offset(), field.bytes());
            }
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /** Compares two values, neither null, that lie at these addresses. */
    public static int compare(ColumnType.Family family, long value, long other, int bytes) {
        if (family == ColumnType.Family.TEXT) {
            return compareText(value, other, bytes);
        }
        if (family == ColumnType.Family.FLOAT64) {
            // Adding zero turns -0.0 into 0.0, so that the two are equal.
            return Double.compare(Memory.getDouble(value) + 0.0, Memory.getDouble(other) + 0.0);
        }
        if (bytes == Long.BYTES) {
            return Long.compare(Memory.getLong(value), Memory.getLong(other));
        }
        int order = Long.compare(Memory.getLong(value + Long.BYTES), Memory.getLong(other + Long.BYTES));
        return order != 0 ? order : Long.compareUnsigned(Memory.getLong(value), Memory.getLong(other));
    }

    private static int compareText(long value, long other, int bytes) {
        for (int i = 0; i < bytes; i += Long.BYTES) {
            long word = Memory.getLong(value + i);
            long otherWord = Memory.getLong(other + i);
            if (word != otherWord) {
                return Long.compareUnsigned(Long.reverseBytes(word), Long.reverseBytes(otherWord));
            }
        }
        return 0;
    }
}
