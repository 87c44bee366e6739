package io.millrace.internal.operator;

import io.millrace.internal.row.Field;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.row.RowValues;
import io.millrace.internal.row.RowView;
import io.millrace.internal.state.KeyHash;
import io.millrace.internal.state.Memory;
import io.millrace.row.Float64Column;
import io.millrace.row.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The form of a key, which is stored in state and hashed: the words of each key column, then one word of presence bits.
 * With no columns a key is empty. Immutable.
 */
public final class KeyFormat {
    /** The most columns in a key. */
    public static final int MAX_COLUMNS = Long.SIZE;

    private static final long NEGATIVE_ZERO = Double.doubleToLongBits(-0.0);

    /** In place of an offset in the row: a word that only makes the key as wide as another input's. */
    private static final int PADDING = -1;

    private final List<String> columns;
    private final Field[] fields;
    private final @Nullable Field soleField;
    private final int[] wordOffsets;
    private final int[] floatWords;
    private final int keyBytes;

    /** Each column is padded to a width in bytes. */
    KeyFormat(RowLayout layout, List<String> columns, List<Integer> widths) {
        this.columns = columns;
        fields = columns.stream().map(layout::field).toArray(Field[]::new);
        wordOffsets = IntStream.range(0, fields.length)
                .flatMap(i -> wordOffsets(fields[i], widths.get(i)))
                .toArray();
        Set<Integer> floatOffsets = columns.stream()
                .filter(name -> layout.schema().column(name) instanceof Float64Column)
                .map(name -> layout.field(name).offset())
                .collect(Collectors.toSet());
        floatWords = IntStream.range(0, wordOffsets.length)
                .filter(word -> floatOffsets.contains(wordOffsets[word]))
                .toArray();
        keyBytes = columns.isEmpty() ? 0 : (wordOffsets.length + 1) * Long.BYTES;
        boolean plain = floatWords.length == 0 && Arrays.stream(wordOffsets).noneMatch(offset -> offset == PADDING);
        soleField = fields.length == 1 && wordOffsets.length <= 2 && plain ? fields[0] : null;
    }

    private static IntStream wordOffsets(Field field, int width) {
        return IntStream.iterate(0, at -> at < width, at -> at + Long.BYTES)
                .map(at -> at < field.bytes() ? field.offset() + at : PADDING);
    }

    int bytes() {
        return keyBytes;
    }

    /** Writes a row's key, and returns its hash. */
    long read(long row, long into) {
        if (soleField != null) {
            // The usual key, one symbol or id, is spared the loops.
            long at = row + soleField.offset();
            Memory.putLong(into, Memory.getLong(at));
            Memory.putLong(into + keyBytes - 2 * Long.BYTES, Memory.getLong(at + keyBytes - 2 * Long.BYTES));
            Memory.putLong(into + keyBytes - Long.BYTES, soleField.isPresent(row) ? 1 : 0);
        } else {
            copyAnyKey(row, into);
        }
        return KeyHash.of(into, keyBytes);
    }

    private void copyAnyKey(long row, long key) {
        int words = wordOffsets.length;
        for (int i = 0; i < words; i++) {
            Memory.putLong(
                    key + (long) i * Long.BYTES, wordOffsets[i] == PADDING ? 0 : Memory.getLong(row + wordOffsets[i]));
        }
        long presence = 0;
        for (int i = 0; i < fields.length; i++) {
            presence |= fields[i].isPresent(row) ? 1L << i : 0;
        }
        Memory.putLong(key + (long) words * Long.BYTES, presence);
        for (int word : floatWords) {
            if (Memory.getLong(key + (long) word * Long.BYTES) == NEGATIVE_ZERO) {
                Memory.putLong(key + (long) word * Long.BYTES, 0);
            }
        }
    }

    /** Where the key's columns lie in rows of another layout that has them. */
    public Field[] fieldsIn(RowLayout other) {
        return columns.stream().map(other::field).toArray(Field[]::new);
    }

    /** Sets the key's columns of a row in which they are null so far. */
    public void write(long storedKey, Field[] into, long row) {
        long at = storedKey;
        for (int i = 0; i < into.length; i++) {
            if ((Memory.getLong(storedKey + keyBytes - Long.BYTES) >>> i & 1) != 0) {
                into[i].putWords(row, at);
            }
            at += into[i].bytes();
        }
    }

    /** Words for a message, such as " for symbol=TCS", from a row of any layout that has the key's columns. */
    public String describe(RowLayout rowLayout, long row) {
        RowView view = new RowView(rowLayout).wrap(row, 0, Kind.RESULT);
        return columns.stream()
                .map(name ->
                        name + "=" + RowValues.format(view, rowLayout.schema().column(name)))
                .collect(Collectors.joining(", ", columns.isEmpty() ? "" : " for ", ""));
    }
}
