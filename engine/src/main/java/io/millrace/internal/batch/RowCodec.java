package io.millrace.internal.batch;

import io.millrace.internal.row.Field;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.Memory;
import java.util.stream.IntStream;

/** Moves rows between a batch's vectors and the form that they have in state, which {@link RowLayout} owns. Immutable. */
public final class RowCodec {
    private final RowLayout layout;
    private final Field[] fields;
    private final int presenceOffset;

    /** The presence bits of a row without nulls. */
    private final byte[] allPresent;

    public RowCodec(RowLayout layout) {
        this.layout = layout;
        fields = IntStream.range(0, layout.schema().columns().size())
                .mapToObj(layout::field)
                .toArray(Field[]::new);
        presenceOffset = fields[0].presenceOffset();
        allPresent = new byte[layout.rowBytes() - presenceOffset];
        for (Field field : fields) {
            allPresent[field.presenceOffset() - presenceOffset] |= (byte) field.presenceMask();
        }
    }

    public RowLayout layout() {
        return layout;
    }

    /** Writes one position as a row, in a place of {@link RowLayout#paddedBytes}. */
    public void store(Batch batch, int position, long row) {
        Memory.zeroWords(row + presenceOffset, layout.paddedBytes() - presenceOffset);
        for (int i = 0; i < fields.length; i++) {
            store(batch.column(i), position, fields[i], row);
        }
    }

    /** Sets a column of a row, in which it is null so far. */
    public static void store(Vector vector, int position, Field field, long row) {
        vector.store(position, row + field.offset(), field.bytes());
        if (!vector.isNull(position)) {
            field.markPresent(row);
        }
    }

    /** Writes {@code positions[i]} to {@code rows[i]} for a range of {@code i}, a column at a time. */
    public void storeAll(Batch batch, int[] positions, long[] rows, int from, int to) {
        for (int word = 0; word * Long.BYTES < allPresent.length; word++) {
            long bits = 0;
            for (int i = word * Long.BYTES; i < Math.min(allPresent.length, (word + 1) * Long.BYTES); i++) {
                bits |= (allPresent[i] & 0xFFL) << (i * Byte.SIZE);
            }
            long offset = presenceOffset + (long) word * Long.BYTES;
            for (int i = from; i < to; i++) {
                Memory.putLong(rows[i] + offset, bits);
            }
        }
        for (int i = 0; i < fields.length; i++) {
            storeColumn(batch.column(i), fields[i], positions, rows, from, to);
        }
    }

    private static void storeColumn(Vector vector, Field field, int[] positions, long[] rows, int from, int to) {
        vector.storeAll(positions, rows, field.offset(), field.bytes(), from, to);
        if (vector.hasNulls()) {
            for (int i = from; i < to; i++) {
                if (vector.isNull(positions[i])) {
                    field.markNull(rows[i]);
                }
            }
        }
    }

    /** Sets a position of a batch's first columns from a row. */
    public void load(long row, Batch batch, int position) {
        for (int i = 0; i < fields.length; i++) {
            load(row, fields[i], batch.loadedColumn(i), position);
        }
    }

    public static void load(long row, Field field, Vector vector, int position) {
        if (field.isPresent(row)) {
            vector.load(position, row + field.offset(), field.bytes());
        } else {
            vector.setNull(position);
        }
    }

    /** Sets a range of positions of a batch's first columns, each from the row at that index, a column at a time. */
    public void loadAll(long[] rows, Batch batch, int from, int to) {
        boolean hasNulls = hasNulls(rows, from, to);
        for (int i = 0; i < fields.length; i++) {
            loadColumn(rows, fields[i], hasNulls, batch.loadedColumn(i), from, to);
        }
    }

    /** Whether any column is null in a range of rows. */
    public boolean hasNulls(long[] rows, int from, int to) {
        int missing = 0;
        for (int at = 0; at < allPresent.length; at++) {
            int present = -1;
            for (int i = from; i < to; i++) {
                present &= Memory.getByte(rows[i] + presenceOffset + at);
            }
            missing |= allPresent[at] & ~present;
        }
        return missing != 0;
    }

    /** As {@link #loadAll}, for one column. */
    public static void loadColumn(long[] rows, Field field, boolean mayBeNull, Vector vector, int from, int to) {
        vector.loadAll(rows, field.offset(), field.bytes(), from, to);
        for (int i = from; mayBeNull && i < to; i++) {
            if (!field.isPresent(rows[i])) {
                vector.setNull(i);
            }
        }
    }
}
