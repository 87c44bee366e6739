package io.millrace.connectors.internal.copy;

import io.millrace.ColumnArrays;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a {@link BlockParser} has made of some records, each at the index of its record. One thread at a time uses it. */
public final class RowBlock {
    /** The record gives the row in the arrays. */
    static final byte ROW = 0;

    /** The record's time is outside the range that is read. */
    static final byte OUTSIDE = 1;

    /** Only a {@link RowCopier} can tell what the record gives. */
    static final byte ODD = 2;

    final byte[] outcomes;

    /** The event times, or {@link TimeParser#UNREADABLE} where the input has none. */
    final long[] times;

    private final Schema schema;
    private final ColumnArrays arrays;
    private final List<BlockColumn> filled = new ArrayList<>();
    private final @Nullable BlockColumn[] columns;

    /** @param timeColumn the column that takes {@link #times}, if one does */
    RowBlock(Schema schema, @Nullable TimestampColumn timeColumn, int capacity) {
        this.schema = schema;
        arrays = ColumnArrays.of(schema);
        columns = new BlockColumn[schema.columns().size()];
        outcomes = new byte[capacity];
        times = new long[capacity];
        if (timeColumn != null) {
            arrays.set(timeColumn, times);
        }
    }

    /** The least time of some rows. */
    public long leastTime(int from, int count) {
        long least = Long.MAX_VALUE;
        for (int row = from; row < from + count; row++) {
            least = Math.min(least, times[row]);
        }
        return least;
    }

    public ColumnArrays arrays() {
        return arrays;
    }

    /** A column to fill. One that is never asked for is null. */
    BlockColumn column(int index) {
        BlockColumn column = columns[index];
        if (column == null) {
            column = new BlockColumn(schema.columns().get(index), times.length, arrays);
            columns[index] = column;
            filled.add(column);
        }
        return column;
    }

    /** Gives a column the same text in each row. */
    void setAll(TextColumn column, byte[] text) {
        int[] ends = new int[times.length];
        Arrays.fill(ends, text.length);
        arrays.set(column, text, new int[times.length], ends);
    }

    /** Leaves a record to be read alone, unless its time already rules it out. */
    void setOdd(int record) {
        if (outcomes[record] == ROW) {
            outcomes[record] = ODD;
        }
    }

    void move(int from, int to) {
        times[to] = times[from];
        for (int i = 0; i < filled.size(); i++) {
            filled.get(i).move(from, to);
        }
    }
}
