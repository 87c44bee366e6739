package io.millrace;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.WordBounds;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.sequencer.Sequencer;
import io.millrace.internal.time.Nanos;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Names the arrays that hold many rows' columns, for {@link RowWriter#append(ColumnArrays, int, int)}. It keeps the arrays
 * and copies nothing, so make one, and refill its arrays between appends. A column without an array is null.
 *
 * <pre>{@code
 * ColumnArrays trades = ColumnArrays.of(TRADE).set(TIME, times).set(SYMBOL, symbols).set(PRICE, prices);
 * writer.append(trades, 0, count);
 * }</pre>
 */
public final class ColumnArrays {
    private final RowLayout layout;
    private final ColumnArray[] arrays;
    private final boolean[] @Nullable [] nulls;

    private ColumnArrays(Schema schema) {
        layout = new RowLayout(schema);
        arrays = new ColumnArray[schema.columns().size()];
        Arrays.fill(arrays, new ColumnArray.Nulls());
        nulls = new boolean[arrays.length][];
    }

    /** Begins with every column of a source's schema null. */
    public static ColumnArrays of(Schema schema) {
        return new ColumnArrays(schema);
    }

    /** Takes times, in nanoseconds since the epoch. */
    public ColumnArrays set(TimestampColumn column, long[] epochNanos) {
        return put(column, new ColumnArray.Longs(epochNanos));
    }

    /** Takes integers. */
    public ColumnArrays set(Int64Column column, long[] values) {
        return put(column, new ColumnArray.Longs(values));
    }

    /** Takes doubles. */
    public ColumnArrays set(Float64Column column, double[] values) {
        return put(column, new ColumnArray.Doubles(values));
    }

    /** Takes true or false. */
    public ColumnArrays set(BoolColumn column, boolean[] values) {
        return put(column, new ColumnArray.Bools(values));
    }

    /** Takes decimals as their digits without the point: {@code 3512_5000} in a {@code decimal(18,4)} is 3512.5. */
    public ColumnArrays set(DecimalColumn column, long[] unscaled) {
        return put(column, new ColumnArray.Decimals(column, unscaled));
    }

    /** Takes text as a symbol for each row. */
    public ColumnArrays set(TextColumn column, Symbol[] symbols) {
        return put(column, new ColumnArray.Symbols(column, symbols, null));
    }

    /** Takes text as an index for each row into a table of symbols, such as a feed's own instrument numbers. */
    public ColumnArrays set(TextColumn column, Symbol[] table, int[] indexes) {
        return put(column, new ColumnArray.Symbols(column, table, indexes));
    }

    /** Takes text as UTF-8, where each row's lies from an index in {@code starts} up to that in {@code ends}. */
    public ColumnArrays set(TextColumn column, byte[] utf8, int[] starts, int[] ends) {
        return put(column, new ColumnArray.Texts(column, utf8, starts, ends));
    }

    /** Makes a column null in each row that is true here, whatever the column's own array holds for that row. */
    public ColumnArrays setNulls(Column column, boolean[] isNull) {
        nulls[layout.indexOf(column)] = isNull;
        return this;
    }

    private ColumnArrays put(Column column, ColumnArray array) {
        arrays[layout.indexOf(column)] = array;
        return this;
    }

    /** Throws unless a writer can take all of these rows. It takes the index of the column with the event time, or -1. */
    void check(RowLayout source, int timeColumn, Sequencer sequencer, int from, int to) {
        checkShape(source, timeColumn, from, to);
        for (int i = 0; i < arrays.length; i++) {
            arrays[i].check(from, to, nulls[i], sequencer);
        }
    }

    /** As {@link #check} and then {@link #copy}, but for {@link #copyNulls}. It leaves the batch's rows so far as they were. */
    void checkAndCopy(
            RowLayout source,
            int timeColumn,
            CheckedSymbols[] checked,
            int from,
            int count,
            Batch batch,
            int position) {
        checkShape(source, timeColumn, from, from + count);
        for (int i = 0; i < arrays.length; i++) {
            arrays[i].checkAndCopy(from, count, nulls[i], checked[i], batch.column(i), position);
        }
    }

    private void checkShape(RowLayout source, int timeColumn, int from, int to) {
        if (!source.isOwn(layout.schema().columns().get(0))) {
            throw new IllegalArgumentException("These arrays are of the schema " + layout.schema()
                    + ", but this source has " + source.schema() + ". Make them from the source's schema.");
        }
        for (int i = 0; i < arrays.length; i++) {
            Column column = layout.schema().columns().get(i);
            boolean[] isNull = nulls[i];
            int length = Math.min(arrays[i].length(), isNull == null ? Integer.MAX_VALUE : isNull.length);
            if (to > length) {
                throw new IndexOutOfBoundsException("An array for column '" + column.name() + "' has " + length
                        + " values, and " + to + " are needed.");
            }
            if (i == timeColumn && !hasTimes(arrays[i], isNull, from, to)) {
                throw RowWriter.noTime(column);
            }
        }
    }

    private static boolean hasTimes(ColumnArray array, boolean @Nullable [] isNull, int from, int to) {
        if (!(array instanceof ColumnArray.Longs times)) {
            return from == to;
        }
        if (isNull == null && (WordBounds.anyBits(times.values(), from, to) & Nanos.END) != Nanos.END) {
            return true;
        }
        for (int i = from; i < to; i++) {
            if (times.values()[i] == Nanos.END || (isNull != null && isNull[i])) {
                return false;
            }
        }
        return true;
    }

    /** Copies rows that have been checked to a batch, from a position on. */
    void copy(int from, int count, Batch batch, int position) {
        for (int i = 0; i < arrays.length; i++) {
            arrays[i].copy(from, count, nulls[i], batch.column(i), position);
        }
        copyNulls(from, count, batch, position);
    }

    void copyNulls(int from, int count, Batch batch, int position) {
        for (int i = 0; i < arrays.length; i++) {
            boolean[] isNull = nulls[i];
            boolean isAbsent = arrays[i] instanceof ColumnArray.Nulls;
            for (int row = 0; (isAbsent || isNull != null) && row < count; row++) {
                if (isAbsent || (isNull != null && isNull[from + row])) {
                    batch.column(i).setNull(position + row);
                }
            }
        }
    }
}
