package io.millrace.internal.batch;

import io.millrace.internal.row.RowField;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.NativeBuffer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One column of a {@link ColumnarRing}. Each cell has a word, as in a {@link Vector}. Text that came as an id stays one, and other text
 * lies beside the words, at the width that it has in state.
 */
final class ColumnRing {
    /** In place of an id, for a text that lies beside the words. */
    private static final long INLINE = -1;

    private final RowField field;
    private final boolean isText;
    private final Runnable beforeIdsChange;
    private final NativeBuffer words;

    /** Each cell's upper word, or its text. */
    private final NativeBuffer extras;

    private final int extraBytes;

    /** A byte for each cell, which is 1 for a null. */
    private final NativeBuffer nulls;

    private @Nullable TextDictionary dictionary;
    private int capacity;

    // After how many more added rows no cell will hold a null, and none a text that is not an id.
    private int nullsFor;
    private int inlineFor;

    ColumnRing(RowField field, boolean isText, Supplier<NativeBuffer> memory, Runnable beforeIdsChange) {
        this.field = field;
        this.isText = isText;
        this.beforeIdsChange = beforeIdsChange;
        extraBytes = isText ? field.bytes() : field.bytes() - Long.BYTES;
        words = memory.get();
        extras = memory.get();
        nulls = memory.get();
    }

    int cellBytes() {
        return Long.BYTES + extraBytes + 1;
    }

    /** Allocates the memory for this many cells, and changes nothing else. */
    void reserve(int cells) {
        words.ensure((long) cells * Long.BYTES);
        extras.ensure((long) cells * extraBytes);
        nulls.ensure(cells);
    }

    /** Puts two copies of its cells end to end, once there is room for them. */
    void enlarge(int cells) {
        repeat(words, Long.BYTES);
        repeat(extras, extraBytes);
        repeat(nulls, 1);
        capacity = cells;
        nullsFor = nullsFor > 0 ? cells : 0;
        inlineFor = inlineFor > 0 ? cells : 0;
    }

    private void repeat(NativeBuffer buffer, int cellBytes) {
        long bytes = (long) capacity * cellBytes;
        if (bytes > 0) {
            Memory.copy(buffer.address(), buffer.address() + bytes, bytes);
        }
    }

    /** Copies a range of rising positions to the cells from one on, which do not wrap. */
    void add(Vector vector, int[] positions, int from, int to, int cell) {
        int count = to - from;
        if (isText && !takesIdsOf(vector)) {
            for (int i = 0; i < count; i++) {
                Memory.putLong(word(cell + i), INLINE);
                vector.store(positions[from + i], extra(cell + i), extraBytes);
            }
            inlineFor = capacity;
        } else {
            copy(vector.words(), positions, from, to, word(cell));
            inlineFor = Math.max(0, inlineFor - count);
        }
        if (vector.isWide()) {
            copy(vector.highs(), positions, from, to, extra(cell));
        }
        if (vector.hasNulls() || nullsFor > 0) {
            for (int i = 0; i < count; i++) {
                Memory.putByte(nulls.address() + cell + i, (byte) (vector.isNull(positions[from + i]) ? 1 : 0));
            }
            nullsFor = vector.hasNulls() ? capacity : Math.max(0, nullsFor - count);
        }
    }

    @SuppressWarnings("ReferenceEquality") // An id means something in one dictionary alone.
    private boolean takesIdsOf(Vector vector) {
        TextDictionary ids = vector.dictionary();
        if (dictionary == null && ids != null) {
            dictionary = ids;
            ids.beforeClearing(beforeIdsChange);
        }
        return ids != null && ids == dictionary;
    }

    private static void copy(long[] values, int[] positions, int from, int to, long address) {
        if (Batch.areAdjacent(positions, from, to)) {
            Memory.copy(values, positions[from], address, to - from);
            return;
        }
        long at = address;
        for (int i = from; i < to; i++, at += Long.BYTES) {
            Memory.putLong(at, values[positions[i]]);
        }
    }

    private long word(int cell) {
        return words.address() + (long) cell * Long.BYTES;
    }

    private long extra(int cell) {
        return extras.address() + (long) cell * extraBytes;
    }

    private boolean isNull(int cell) {
        return nullsFor > 0 && Memory.getByte(nulls.address() + cell) != 0;
    }

    /** Sets this column of a row in the stored layout, in which it is null so far. */
    void store(int cell, long row) {
        long word = Memory.getLong(word(cell));
        long value = row + field.offset();
        if (!isText) {
            Memory.putLong(value, word);
            Memory.copyWords(extra(cell), value + Long.BYTES, extraBytes);
        } else if (dictionary == null || word == INLINE) {
            Memory.copyWords(extra(cell), value, extraBytes);
        } else {
            dictionary.pool().writePadded(dictionary.reference((int) word), value, extraBytes);
        }
        if (!isNull(cell)) {
            field.markPresent(row);
        }
    }

    /** As {@link ColumnarRing#loadColumn}. */
    void loadAll(long[] rows, boolean areAllCells, Vector vector, int from, int to) {
        boolean keepsWords = !isText || (inlineFor == 0 && vector.takesIds(dictionary, from));
        if (!areAllCells || nullsFor > 0 || !keepsWords) {
            for (int i = from; i < to; i++) {
                load(rows[i], vector, i);
            }
            return;
        }
        gather(words.address(), rows, vector.words(), from, to);
        if (vector.isWide()) {
            gather(extras.address(), rows, vector.highs(), from, to);
        }
    }

    private static void gather(long address, long[] rows, long[] into, int from, int to) {
        for (int i = from; i < to; i++) {
            into[i] = Memory.getLong(address + ~rows[i] * Long.BYTES);
        }
    }

    private void load(long row, Vector vector, int position) {
        if (!ColumnarRing.isCell(row)) {
            RowCodec.load(row, field, vector, position);
            return;
        }
        int cell = (int) ~row;
        long word = Memory.getLong(word(cell));
        if (isNull(cell)) {
            vector.setNull(position);
        } else if (!isText) {
            vector.setDecimal(position, extraBytes == 0 ? 0 : Memory.getLong(extra(cell)), word);
        } else if (dictionary == null || word == INLINE) {
            vector.load(position, extra(cell), extraBytes);
        } else {
            vector.setText(position, dictionary, (int) word);
        }
    }
}
