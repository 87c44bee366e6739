package io.millrace.internal.batch;

import io.millrace.internal.row.RowField;
import io.millrace.internal.row.RowLayout;
import java.util.Arrays;

/** Copies rows between a batch's vectors and their stored layout, which {@link RowLayout} defines. Immutable. */
public final class RowCodec {
    private final RowLayout layout;
    private final RowField[] fields;

    public RowCodec(RowLayout layout) {
        this.layout = layout;
        fields = new RowField[layout.schema().columns().size()];
        Arrays.setAll(fields, layout::field);
    }

    /** Writes one position as a row, in a place of {@link RowLayout#paddedBytes}. */
    public void store(Batch batch, int position, long row) {
        layout.clearPresence(row);
        for (int i = 0; i < fields.length; i++) {
            store(batch.column(i), position, fields[i], row);
        }
    }

    /** Sets a column of a row, in which it is null so far. */
    public static void store(Vector vector, int position, RowField field, long row) {
        vector.store(position, row + field.offset(), field.bytes());
        if (!vector.isNull(position)) {
            field.markPresent(row);
        }
    }

    /** Sets a position of a batch's first columns from a row. */
    public void load(long row, Batch batch, int position) {
        for (int i = 0; i < fields.length; i++) {
            load(row, fields[i], batch.loadedColumn(i), position);
        }
    }

    public static void load(long row, RowField field, Vector vector, int position) {
        if (field.isPresent(row)) {
            vector.load(position, row + field.offset(), field.bytes());
        } else {
            vector.setNull(position);
        }
    }

    /** Sets a range of a vector's positions, each from a column of the row at that index. */
    public static void loadColumn(long[] rows, RowField field, Vector vector, int from, int to) {
        vector.loadAll(rows, field.offset(), field.bytes(), from, to);
        for (int i = from; i < to; i++) {
            if (!field.isPresent(rows[i])) {
                vector.setNull(i);
            }
        }
    }
}
