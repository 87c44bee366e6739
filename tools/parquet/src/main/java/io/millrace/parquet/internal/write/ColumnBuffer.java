package io.millrace.parquet.internal.write;

import io.millrace.connectors.output.OutputBuffer;
import io.millrace.row.Row;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;

/** One column of the unfinished row group. Its values are in Parquet's plain encoding, except that a boolean takes a byte. */
abstract class ColumnBuffer {
    final SchemaElement element;

    /** For each row, 1 if it has a value and 0 for null. */
    final OutputBuffer levels = new OutputBuffer();

    private ByteBuffer values = allocate(0);

    ColumnBuffer(SchemaElement element) {
        this.element = element.setRepetition_type(FieldRepetitionType.OPTIONAL);
    }

    /** Adds the row's value to {@link #room}, or returns false if it is null. */
    abstract boolean addValue(Row row) throws IOException;

    /** Sets the least and the greatest of some values, of which there is one at least, if they have any. */
    abstract void describe(ByteBuffer all, Statistics statistics);

    /** Returns how many more bytes it holds. */
    final int add(Row row) throws IOException {
        int before = values.position();
        levels.write(addValue(row) ? 1 : 0);
        return 1 + values.position() - before;
    }

    /** The values, at their end, with room for so many more bytes. */
    final ByteBuffer room(int bytes) {
        if (values.remaining() < bytes) {
            values = allocate(Math.max(2 * values.capacity(), values.position() + bytes))
                    .put(values.flip());
        }
        return values;
    }

    /** A view of the values, from the start of its array. */
    final ByteBuffer values() {
        return values.slice(0, values.position()).order(ByteOrder.LITTLE_ENDIAN);
    }

    final void clear() {
        levels.clear();
        values.clear();
    }

    /** Frees the memory of a column that is empty. */
    final void free() {
        levels.trim();
        values = allocate(0);
    }

    final void save(ByteBuffer state) {
        state.put(levels.array(), 0, levels.length()).putInt(values.position()).put(values());
    }

    /** Returns how many bytes it then holds. */
    final int restore(ByteBuffer state, int rows) {
        byte[] stored = new byte[rows];
        state.get(stored);
        levels.write(stored);
        stored = new byte[state.getInt()];
        state.get(stored);
        room(stored.length).put(stored);
        return rows + stored.length;
    }

    static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
