package io.millrace.connectors.internal.copy;

import io.millrace.ColumnArrays;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One column of a {@link RowBlock}, in the arrays that a writer takes. */
final class BlockColumn {
    /** Times, integers and the digits of decimals; and while the column is being filled, the bits of doubles, and 1 for true. */
    final long[] words;

    /** Where each text lies in {@link #bytes}. A column of another type has its cells here while it is being filled. */
    final int[] starts;

    final int[] ends;
    byte[] bytes = {};

    private final Column column;
    private final ColumnArrays arrays;
    private final double[] doubles;
    private final boolean[] truths;
    private byte @Nullable [] givenBytes;

    /** Empty until there is a null, since a writer is faster without them. */
    private boolean[] nulls = {};

    BlockColumn(Column column, int capacity, ColumnArrays arrays) {
        this.column = column;
        this.arrays = arrays;
        words = new long[capacity];
        starts = new int[capacity];
        ends = new int[capacity];
        doubles = new double[column instanceof Float64Column ? capacity : 0];
        truths = new boolean[column instanceof BoolColumn ? capacity : 0];
        if (column instanceof TimestampColumn times) {
            arrays.set(times, words);
        } else if (column instanceof Int64Column integers) {
            arrays.set(integers, words);
        } else if (column instanceof DecimalColumn decimals) {
            arrays.set(decimals, words);
        } else if (column instanceof Float64Column floats) {
            arrays.set(floats, doubles);
        } else if (column instanceof BoolColumn bools) {
            arrays.set(bools, truths);
        }
    }

    void clear() {
        Arrays.fill(nulls, false);
    }

    void setNull(int row) {
        if (nulls.length == 0) {
            nulls = new boolean[words.length];
            arrays.setNulls(column, nulls);
        }
        nulls[row] = true;
    }

    /** Makes the rows that have been filled ready for a writer. */
    @SuppressWarnings("ReferenceEquality") // It is the array itself that a writer keeps.
    void finish(int count) {
        for (int row = 0; row < Math.min(count, doubles.length); row++) {
            doubles[row] = Double.longBitsToDouble(words[row]);
        }
        for (int row = 0; row < Math.min(count, truths.length); row++) {
            truths[row] = words[row] != 0;
        }
        if (bytes != givenBytes && column instanceof TextColumn texts) {
            arrays.set(texts, bytes, starts, ends);
            givenBytes = bytes;
        }
    }

    void move(int from, int to) {
        words[to] = words[from];
        starts[to] = starts[from];
        ends[to] = ends[from];
        if (doubles.length > 0) {
            doubles[to] = doubles[from];
        }
        if (truths.length > 0) {
            truths[to] = truths[from];
        }
        if (nulls.length > 0) {
            nulls[to] = nulls[from];
        }
    }
}
