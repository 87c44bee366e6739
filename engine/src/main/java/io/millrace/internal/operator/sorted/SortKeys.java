package io.millrace.internal.operator.sorted;

import io.millrace.internal.row.RowField;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import java.util.Arrays;
import java.util.List;

/**
 * Turns rows into the sort keys of a {@link SortedTree}, which order them as {@link ValueOrder} does. Each column has its own words, the most significant
 * first, and then a word that is 1 for a null. A null's own words are the greatest, so it comes last.
 */
public final class SortKeys {
    private final RowField[] fields;
    private final ColumnType.Family[] families;
    private final int bytes;

    public SortKeys(RowLayout layout) {
        List<Column> columns = layout.schema().columns();
        fields = columns.stream().map(column -> layout.field(column.index())).toArray(RowField[]::new);
        families = columns.stream().map(column -> column.type().family()).toArray(ColumnType.Family[]::new);
        bytes = Arrays.stream(fields)
                .mapToInt(field -> field.bytes() + Long.BYTES)
                .sum();
    }

    /** The word that sorts as the double with these bits does. The two zeroes have one word, and so have all NaNs, which come last. */
    public static long ofDouble(long bits) {
        return toDouble(Double.doubleToLongBits(Double.longBitsToDouble(bits) + 0.0));
    }

    /** The bits of the double that has this word. */
    public static long toDouble(long word) {
        return word ^ (word >> 63 >>> 1);
    }

    public int bytes() {
        return bytes;
    }

    /** Writes the sort key of a stored row. */
    public void write(long row, long key) {
        long next = key;
        for (int i = 0; i < fields.length; i++) {
            RowField field = fields[i];
            boolean isPresent = field.isPresent(row);
            for (int at = 0; at < field.bytes(); at += Long.BYTES) {
                Memory.putLong(next + at, isPresent ? word(families[i], field, row, at) : Long.MAX_VALUE);
            }
            next += field.bytes();
            Memory.putLong(next, isPresent ? 0 : 1);
            next += Long.BYTES;
        }
    }

    private static long word(ColumnType.Family family, RowField field, long row, int at) {
        if (family == ColumnType.Family.TEXT) {
            return Long.reverseBytes(Memory.getLong(row + field.offset() + at)) ^ Long.MIN_VALUE;
        }
        if (field.bytes() > Long.BYTES) {
            return at == 0 ? field.getHigh(row) : field.getLong(row) ^ Long.MIN_VALUE;
        }
        return family == ColumnType.Family.FLOAT64 ? ofDouble(field.getLong(row)) : field.getLong(row);
    }
}
