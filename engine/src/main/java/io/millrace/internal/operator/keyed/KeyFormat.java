package io.millrace.internal.operator.keyed;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.row.RowField;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.row.RowValues;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.Column;
import io.millrace.row.Float64Column;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The binary layout of a key, as it is stored and hashed: the words of each key column, then one word with a bit for each column
 * that is not null. With no columns a key is empty. Immutable.
 */
public final class KeyFormat {
    /** The most columns in a key. */
    public static final int MAX_COLUMNS = Long.SIZE;

    private static final long NEGATIVE_ZERO = Double.doubleToLongBits(-0.0);

    private final RowLayout layout;
    private final Part[] parts;
    private final int presenceOffset;

    /** One column: where it is in a row, and where it is in a key, which may be wider there. */
    private record Part(Column column, RowField field, int offset, int width, boolean isFloat) {}

    /** The key that some columns of a layout make. */
    KeyFormat(RowLayout layout, List<String> columns) {
        this(
                layout,
                columns,
                columns.stream().map(name -> layout.field(name).bytes()).toList());
    }

    /**
     * For one of several inputs, whose keys must have one form. Each column is padded to a width in bytes, and a key that this
     * widens cannot be {@linkplain #write written} back to a row.
     */
    public KeyFormat(RowLayout layout, List<String> columns, List<Integer> widths) {
        this.layout = layout;
        parts = new Part[columns.size()];
        int offset = 0;
        for (int i = 0; i < parts.length; i++) {
            Column column = layout.schema().column(columns.get(i));
            parts[i] = new Part(
                    column, layout.field(column.index()), offset, widths.get(i), column instanceof Float64Column);
            offset += widths.get(i);
        }
        presenceOffset = offset;
    }

    /** The layout of the rows that the keys are read from. */
    public RowLayout layout() {
        return layout;
    }

    int bytes() {
        return parts.length == 0 ? 0 : presenceOffset + Long.BYTES;
    }

    /** Writes the key of a position of a batch whose key columns are loaded. */
    void read(Batch batch, int row, long key) {
        long presence = 0;
        for (int i = 0; i < parts.length; i++) {
            Part part = parts[i];
            Vector vector = batch.loadedColumn(part.column.index());
            vector.store(row, key + part.offset, part.width);
            presence |= vector.isNull(row) ? 0 : 1L << i;
            joinZeroes(part, key);
        }
        putPresence(key, presence);
    }

    /** Likewise for the first n positions of an array, each to the address at its index, a column at a time. */
    void readAll(Batch batch, int[] rows, long[] keys, int count) {
        long allPresent = -1L >>> (Long.SIZE - parts.length);
        for (int i = 0; parts.length > 0 && i < count; i++) {
            Memory.putLong(keys[i] + presenceOffset, allPresent);
        }
        for (int p = 0; p < parts.length; p++) {
            Part part = parts[p];
            Vector vector = batch.column(part.column.index());
            vector.storeAll(rows, keys, part.offset, part.width, 0, count);
            for (int i = 0; (part.isFloat || vector.hasNulls()) && i < count; i++) {
                joinZeroes(part, keys[i]);
                if (vector.isNull(rows[i])) {
                    putPresence(keys[i], Memory.getLong(keys[i] + presenceOffset) & ~(1L << p));
                }
            }
        }
    }

    /** Writes one column of a key from its text id, which is 0 for a null. The columns are to be written in order. */
    public void readText(TextDictionary dictionary, int column, int id, long key) {
        dictionary.pool().writePadded(dictionary.reference(id), key + parts[column].offset, parts[column].width);
        putPresence(key, (column == 0 ? 0 : Memory.getLong(key + presenceOffset)) | (id == 0 ? 0 : 1L << column));
    }

    /** Writes the key of a row in state. */
    void read(long row, long key) {
        long presence = 0;
        for (int i = 0; i < parts.length; i++) {
            Part part = parts[i];
            Memory.copyWords(row + part.field.offset(), key + part.offset, part.field.bytes());
            Memory.zeroWords(key + part.offset + part.field.bytes(), part.width - part.field.bytes());
            presence |= part.field.isPresent(row) ? 1L << i : 0;
            joinZeroes(part, key);
        }
        putPresence(key, presence);
    }

    /** Makes 0.0 and -0.0 one key. */
    private static void joinZeroes(Part part, long key) {
        if (part.isFloat && Memory.getLong(key + part.offset) == NEGATIVE_ZERO) {
            Memory.putLong(key + part.offset, 0);
        }
    }

    private void putPresence(long key, long presence) {
        if (parts.length > 0) {
            Memory.putLong(key + presenceOffset, presence);
        }
    }

    /** The indexes of the key's columns in a schema that has them. */
    public int[] columnsIn(Schema schema) {
        return Arrays.stream(parts)
                .mapToInt(part -> schema.column(part.column.name()).index())
                .toArray();
    }

    /** Sets some columns of a batch, at a position, to those of a key. */
    public void write(long key, int[] columns, Batch batch, int row) {
        for (int i = 0; i < columns.length; i++) {
            Vector vector = batch.loadedColumn(columns[i]);
            if (isPresent(key, i)) {
                vector.load(row, key + parts[i].offset, parts[i].field.bytes());
            } else {
                vector.setNull(row);
            }
        }
    }

    /** Likewise for a range of positions, each from the key at that index. */
    public void writeAll(long[] keys, int[] columns, Batch batch, int from, int to) {
        long present = -1;
        for (int row = from; columns.length > 0 && row < to; row++) {
            present &= Memory.getLong(keys[row] + presenceOffset);
        }
        for (int i = 0; i < columns.length; i++) {
            Vector vector = batch.loadedColumn(columns[i]);
            vector.loadAll(keys, parts[i].offset, parts[i].field.bytes(), from, to);
            for (int row = from; (present >>> i & 1) == 0 && row < to; row++) {
                if (!isPresent(keys[row], i)) {
                    vector.setNull(row);
                }
            }
        }
    }

    /** Makes a row of the operator's input, in the stored layout, that has a key's columns and no others. */
    public void write(long key, long row) {
        layout.clear(row);
        for (int i = 0; i < parts.length; i++) {
            if (isPresent(key, i)) {
                parts[i].field.putWords(row, key + parts[i].offset);
            }
        }
    }

    private boolean isPresent(long key, int part) {
        return (Memory.getLong(key + presenceOffset) >>> part & 1) != 0;
    }

    /** Text for a message, such as " for symbol=TCS". */
    public String describe(long key) {
        Batch batch = new Batch(layout.schema(), 1, new Timeline());
        write(key, columnsIn(layout.schema()), batch, 0);
        return describe(batch);
    }

    private String describe(Batch batch) {
        Row row = new BatchRow(layout).wrap(batch, 0);
        return Arrays.stream(parts)
                .map(part -> part.column.name() + "=" + RowValues.format(row, part.column))
                .collect(Collectors.joining(", ", parts.length == 0 ? "" : " for ", ""));
    }

    /** Likewise for the key that some columns of a batch have at a position. */
    public String describe(Batch from, int[] columns, int position) {
        Batch batch = new Batch(layout.schema(), 1, new Timeline());
        for (int i = 0; i < parts.length; i++) {
            batch.loadedColumn(parts[i].column.index()).copy(0, from.loadedColumn(columns[i]), position);
        }
        return describe(batch);
    }
}
