package io.millrace.monitoring.internal;

import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A fixed number of places for copies of rows. Storing a row allocates nothing. It is for one thread at a time. */
public final class RowSlots {
    /** Wide rows get fewer slots than were asked for, rather than take more than this. */
    private static final int MOST_BYTES = 8 << 20;

    private final Schema schema;
    private final List<Column> columns;
    private final int[] offsets;
    private final int rowBytes;
    private final byte[] bytes;
    private final ByteBuffer buffer;
    private final @Nullable Kind[] kinds;
    private final long[] times;
    private final Decimal decimal = new Decimal();

    RowSlots(Schema schema, int slots) {
        this.schema = schema;
        columns = schema.columns();
        offsets = new int[columns.size()];
        int end = 0;
        for (Column column : columns) {
            offsets[column.index()] = end;
            // A byte that says whether there is a value, and then the value. A decimal has its scale after its digits.
            end += 1
                    + (column instanceof TextColumn
                            ? Integer.BYTES + column.type().precision()
                            : 2 * Long.BYTES + 1);
        }
        rowBytes = end;
        kinds = new Kind[Math.min(slots, MOST_BYTES / rowBytes)];
        times = new long[kinds.length];
        bytes = new byte[kinds.length * rowBytes];
        buffer = ByteBuffer.wrap(bytes);
    }

    /** A copy that has only these slots, in this order. */
    RowSlots copyOf(IntStream slots) {
        int[] from = slots.toArray();
        RowSlots copy = new RowSlots(schema, from.length);
        for (int slot = 0; slot < from.length; slot++) {
            copy.put(slot, this, from[slot]);
        }
        return copy;
    }

    int size() {
        return kinds.length;
    }

    /** The slots whose rows have another event time than the row before. */
    IntStream startsOfTimes() {
        return IntStream.range(0, size()).filter(slot -> slot == 0 || times[slot] != times[slot - 1]);
    }

    boolean isFilled(int slot) {
        return kinds[slot] != null;
    }

    void clear(int fromSlot, int toSlot) {
        Arrays.fill(kinds, fromSlot, toSlot, null);
    }

    void put(int slot, RowSlots from, int fromSlot) {
        kinds[slot] = from.kinds[fromSlot];
        times[slot] = from.times[fromSlot];
        System.arraycopy(from.bytes, fromSlot * rowBytes, bytes, slot * rowBytes, rowBytes);
    }

    void put(int slot, Row row) {
        kinds[slot] = row.kind();
        times[slot] = row.time();
        for (int i = 0; i < offsets.length; i++) {
            Column column = columns.get(i);
            int at = valueAt(slot, column);
            boolean present = !row.isNull(column);
            bytes[at - 1] = (byte) (present ? 1 : 0);
            if (present) {
                putValue(at, row, column);
            }
        }
    }

    private void putValue(int at, Row row, Column column) {
        switch (column.type().family()) {
            case TIMESTAMP -> buffer.putLong(at, row.get((TimestampColumn) column));
            case INT64 -> buffer.putLong(at, row.get((Int64Column) column));
            case FLOAT64 -> buffer.putDouble(at, row.get((Float64Column) column));
            case BOOL -> buffer.putLong(at, row.get((BoolColumn) column) ? 1 : 0);
            case TEXT -> buffer.putInt(at, row.get((TextColumn) column, bytes, at + Integer.BYTES));
            case DECIMAL -> {
                row.get((DecimalColumn) column, decimal);
                buffer.putLong(at, decimal.high()).putLong(at + Long.BYTES, decimal.low());
                bytes[at + 2 * Long.BYTES] = (byte) decimal.scale();
            }
        }
    }

    private int valueAt(int slot, Column column) {
        return slot * rowBytes + offsets[column.index()] + 1;
    }

    long time(int slot, TimestampColumn column) {
        return buffer.getLong(valueAt(slot, column));
    }

    /** Null counts as empty. */
    String text(int slot, TextColumn column) {
        return Objects.toString(value(valueAt(slot, column), column.type()), "");
    }

    /** Whether a slot's text is the first bytes of this array. Null counts as empty. */
    boolean hasText(int slot, TextColumn column, byte[] utf8, int length) {
        int at = valueAt(slot, column);
        int start = at + Integer.BYTES;
        return Arrays.equals(bytes, start, start + (bytes[at - 1] == 0 ? 0 : buffer.getInt(at)), utf8, 0, length);
    }

    Kind kind(int slot) {
        return Objects.requireNonNull(kinds[slot]);
    }

    /** A slot's values as text, in a list that may be added to. */
    List<@Nullable String> cells(int slot, ZoneId zone) {
        List<@Nullable String> cells = new ArrayList<>();
        for (Column column : columns) {
            cells.add(Cells.spell(value(valueAt(slot, column), column.type()), zone));
        }
        return cells;
    }

    private @Nullable Object value(int at, ColumnType type) {
        if (bytes[at - 1] == 0) {
            return null;
        }
        return switch (type.family()) {
            case TIMESTAMP -> Instant.EPOCH.plusNanos(buffer.getLong(at));
            case INT64 -> Long.valueOf(buffer.getLong(at));
            case FLOAT64 -> Double.valueOf(buffer.getDouble(at));
            case BOOL -> Boolean.valueOf(buffer.getLong(at) != 0);
            case TEXT -> new String(bytes, at + Integer.BYTES, buffer.getInt(at), StandardCharsets.UTF_8);
            case DECIMAL -> new BigDecimal(new BigInteger(bytes, at, 2 * Long.BYTES), bytes[at + 2 * Long.BYTES]);
        };
    }
}
