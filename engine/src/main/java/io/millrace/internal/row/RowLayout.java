package io.millrace.internal.row;

import io.millrace.internal.state.memory.Memory;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The binary layout of a row, as it is stored in state and in version 1 of the journal.
 *
 * <pre>
 *  +----------+----------+-----+----------------------------+
 *  | column 0 | column 1 | ... | presence: one bit a column |
 *  +----------+----------+-----+----------------------------+
 * </pre>
 *
 * Every column takes whole little-endian words: two for a decimal above 18 digits (low, then high), as many as text
 * needs (padded with zeroes), and one for the rest. A null has its presence bit clear and all its words zero, so a row
 * of zeroes is a row of nulls, and equal values have equal bytes. The version is that of the journal entry or snapshot
 * that holds the row.
 */
public final class RowLayout {
    /** The widest row. */
    public static final int MAX_ROW_BYTES = 1 << 20;

    private final Schema schema;
    private final RowField[] fields;
    private final int presenceOffset;
    private final int rowBytes;

    /** The last other schema that was found equal to ours. Threads race for it, and any value that they see is true. */
    private @Nullable Schema twin;

    public RowLayout(Schema schema) {
        this.schema = schema;
        List<Column> columns = schema.columns();
        presenceOffset =
                columns.stream().mapToInt(column -> bytes(column.type())).sum();
        rowBytes = presenceOffset + (columns.size() + Byte.SIZE - 1) / Byte.SIZE;
        if (rowBytes > MAX_ROW_BYTES) {
            throw new IllegalArgumentException("A row of this schema takes " + rowBytes + " bytes, and the limit is "
                    + MAX_ROW_BYTES + ". Use fewer or narrower text columns.");
        }
        fields = new RowField[columns.size()];
        int offset = 0;
        for (int i = 0; i < fields.length; i++) {
            int bytes = bytes(columns.get(i).type());
            fields[i] = new RowField(offset, bytes, presenceOffset + i / Byte.SIZE, 1 << (i % Byte.SIZE));
            offset += bytes;
        }
    }

    private static int bytes(ColumnType type) {
        return switch (type.family()) {
            case TEXT -> Memory.alignToWord(type.precision());
            case DECIMAL -> type.precision() > ColumnType.MAX_NARROW_DIGITS ? 2 * Long.BYTES : Long.BYTES;
            default -> Long.BYTES;
        };
    }

    public Schema schema() {
        return schema;
    }

    /** The length of a row, which is no whole number of words. */
    public int rowBytes() {
        return rowBytes;
    }

    /** The length of a row in a place that {@link #clear} may be used on. */
    public int paddedBytes() {
        return Memory.alignToWord(rowBytes);
    }

    public RowField field(int index) {
        return fields[index];
    }

    public RowField field(String name) {
        return fields[schema.column(name).index()];
    }

    RowField field(Column column) {
        return fields[indexOf(column)];
    }

    /** Finds a user's handle, which must be good for this schema or it could reach outside the row. */
    public int indexOf(Column column) {
        return isOwn(column) ? column.index() : indexOfKept(column);
    }

    private int indexOfKept(Column column) {
        try {
            return schema.column(column).index();
        } catch (IllegalArgumentException e) {
            throw new WrongColumnException(String.valueOf(e.getMessage()));
        }
    }

    /** Whether a handle is of this schema or an equal one, so that its index holds here. */
    @SuppressWarnings("ReferenceEquality") // Identity is the fast path, and equality follows.
    public boolean isOwn(Column column) {
        return column.schema() == schema || column.schema() == twin || isNewTwin(column.schema());
    }

    private boolean isNewTwin(Schema other) {
        boolean equal = other.equals(schema);
        if (equal) {
            twin = other;
        }
        return equal;
    }

    /** Makes every column null, in a place of {@link #paddedBytes}. */
    public void clear(long row) {
        Memory.zeroWords(row, paddedBytes());
    }

    /** Marks every column as null and leaves the values, for a caller that goes on to write them all. */
    public void clearPresence(long row) {
        Memory.zeroWords(row + presenceOffset, paddedBytes() - presenceOffset);
    }

    /** Copies a row, and touches no byte beyond its end. */
    public void copy(long from, long to) {
        int last = rowBytes - Long.BYTES;
        Memory.copyWords(from, to, presenceOffset);
        Memory.putLong(to + last, Memory.getLong(from + last));
    }
}
