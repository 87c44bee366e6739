package io.millrace.internal.row;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.RowFiller;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.math.BigDecimal;
import java.util.List;

/** Native memory for one test, with rows written to it and read from it as boxed values. */
public final class NativeRows implements AutoCloseable {
    private final NativeBuffer buffer =
            new NativeBuffer(MemoryBudget.unlimited().account("test"), 1 << 20);
    private long used;

    /** Zeroed memory, good until {@link #reset}. */
    public long allocate(int bytes) {
        long address = buffer.address() + used;
        used += Memory.alignToWord(bytes);
        assertThat(used).isLessThanOrEqualTo(buffer.capacity());
        Memory.zero(address, bytes);
        return address;
    }

    public void reset() {
        used = 0;
    }

    public long write(RowLayout layout, Object... values) {
        return take(layout, fill(layout, values));
    }

    /** A filler whose batch has these values at position 0. */
    public static RowFiller fill(RowLayout layout, Object... values) {
        RowFiller filler = new RowFiller(layout, 1);
        for (Column column : layout.schema().columns()) {
            set(filler, column, values[column.index()]);
        }
        filler.end();
        return filler;
    }

    public long take(RowLayout layout, RowFiller filler) {
        long row = allocate(layout.paddedBytes());
        filler.end();
        new RowCodec(layout).store(filler.batch(), 0, row);
        filler.clear();
        return row;
    }

    public static RowView view(RowLayout layout, long row) {
        return new RowView(layout).wrap(row, 0, Kind.RESULT);
    }

    public static List<Object> read(RowLayout layout, long row) {
        return read(view(layout, row));
    }

    public static List<Object> read(Row view) {
        return view.schema().columns().stream().map(column -> get(view, column)).toList();
    }

    public static byte[] bytes(long address, int length) {
        byte[] bytes = new byte[length];
        Memory.copy(address, bytes, 0, length);
        return bytes;
    }

    public static RowBuilder set(RowBuilder row, Column column, Object value) {
        if (value == null) {
            return row.setNull(column);
        }
        return switch (column.type().family()) {
            case TIMESTAMP -> row.set((TimestampColumn) column, (Long) value);
            case INT64 -> row.set((Int64Column) column, (Long) value);
            case FLOAT64 -> row.set((Float64Column) column, (Double) value);
            case BOOL -> row.set((BoolColumn) column, (Boolean) value);
            case DECIMAL -> row.set((DecimalColumn) column, (BigDecimal) value);
            case TEXT -> row.set((TextColumn) column, (String) value);
        };
    }

    private static Object get(Row row, Column column) {
        if (row.isNull(column)) {
            return null;
        }
        return switch (column.type().family()) {
            case TIMESTAMP -> row.get((TimestampColumn) column);
            case INT64 -> row.get((Int64Column) column);
            case FLOAT64 -> row.get((Float64Column) column);
            case BOOL -> row.get((BoolColumn) column);
            case DECIMAL -> row.get((DecimalColumn) column);
            case TEXT -> row.get((TextColumn) column);
        };
    }

    @Override
    public void close() {
        buffer.close();
    }
}
