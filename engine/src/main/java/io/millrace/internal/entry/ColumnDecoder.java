package io.millrace.internal.entry;

import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.TextPool;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.state.memory.Memory;
import org.jspecify.annotations.Nullable;

/** Unpacks one column of an entry's {@link PackedRows} into a vector, some rows at a time. It trusts nothing that it reads. */
final class ColumnDecoder {
    final Vector vector;
    private final TextDictionary dictionary;

    // Where the column's parts are in the current entry. Those that it lacks are at 0.
    private long nulls;
    private long words;
    private long highs;
    private long texts;
    private long textsEnd;

    /** The row whose inline text is at {@link #texts}. */
    private int textRow;

    private boolean isTime;

    ColumnDecoder(Vector vector, TextDictionary dictionary) {
        this.vector = vector;
        this.dictionary = dictionary;
    }

    /** Moves to the column at an address, and returns the address after it. */
    long wrap(long column, int rows, long limit) {
        PackedRows.check(column < limit);
        int flags = Memory.getByte(column);
        PackedRows.check((flags
                        & ~(PackedRows.NULLS_FLAG
                                | (vector.isText() ? PackedRows.INLINE_TEXT_FLAG : PackedRows.TIME_FLAG)))
                == 0);
        isTime = (flags & PackedRows.TIME_FLAG) != 0;
        nulls = (flags & PackedRows.NULLS_FLAG) == 0 ? 0 : column + 1;
        words = column + 1 + (nulls == 0 ? 0 : PackedRows.nullBytes(rows));
        long end = PackedWords.end(words, rows, limit);
        PackedRows.check(end > 0);
        if (vector.isWide()) {
            highs = end;
            end = PackedWords.end(highs, rows, limit);
            PackedRows.check(end > 0);
        }
        texts = 0;
        if ((flags & PackedRows.INLINE_TEXT_FLAG) != 0) {
            texts = end + Integer.BYTES;
            textRow = 0;
            end = textsEnd = texts + Memory.getInt(end);
            PackedRows.check(end >= texts && end <= limit);
        }
        return end;
    }

    /** The address of that column's words, which follow its flags and its nulls. */
    long wordsAddress() {
        return words;
    }

    /** Whether the writer took event time from the column that it has {@linkplain #wrap turned to}. */
    boolean isTime() {
        return isTime;
    }

    /** The dictionary, if that column is of text that goes by ids. */
    @Nullable
    TextDictionary ids() {
        return vector.isText() && texts == 0 ? dictionary : null;
    }

    /** Checks a range of its words against its header, which is as much as can be checked without reading them. */
    void checkRange(long least, long greatest) {
        PackedRows.check(least == PackedWords.leastOf(words)
                && (PackedWords.isConstant(words) ? greatest == least : greatest > least));
    }

    /** As {@link #wrap} and {@link #read} for an entry of one row, which is mostly a single word with nothing to unpack. */
    long readOnlyRow(long column, long limit) {
        long end = column + 1 + PackedWords.HEADER_BYTES;
        if (end > limit
                || (Memory.getByte(column) & ~PackedRows.TIME_FLAG) != 0
                || !PackedWords.isConstant(column + 1)
                || vector.isWide()) {
            end = wrap(column, 1, limit);
            read(0, 1);
            return end;
        }
        vector.clear();
        vector.set(0, PackedWords.leastOf(column + 1));
        if (vector.isText()) {
            useIds(1);
        }
        return end;
    }

    private void useIds(int count) {
        PackedRows.check(dictionary.hasAll(vector.words(), count, vector.type().precision()));
        vector.useIds(dictionary);
    }

    /** Fills the vector with some rows, which are after those that it was last asked for. */
    void read(int first, int count) {
        vector.clear();
        if (texts != 0) {
            readTexts(first, count);
        } else {
            PackedWords.read(words, first, count, vector.words());
            if (vector.isWide()) {
                PackedWords.read(highs, first, count, vector.highs());
            } else if (vector.isText()) {
                useIds(count);
            }
        }
        for (int i = 0; nulls != 0 && i < count; i++) {
            if ((Memory.getByte(nulls + ((first + i) >>> 3)) >>> ((first + i) & 7) & 1) != 0) {
                vector.setNull(i);
            }
        }
    }

    private void readTexts(int first, int count) {
        long[] lengths = vector.words();
        while (textRow < first) {
            int skipped = Math.min(lengths.length, first - textRow);
            PackedWords.read(words, textRow, skipped, lengths);
            for (int i = 0; i < skipped; i++) {
                takeText(lengths[i]);
            }
            textRow += skipped;
        }
        PackedWords.read(words, first, count, lengths);
        TextPool pool = vector.pool();
        for (int i = 0; i < count; i++) {
            lengths[i] = pool.add(takeText(lengths[i]), (int) lengths[i]);
        }
        textRow += count;
    }

    /** Returns the address of the next text. */
    private long takeText(long length) {
        long text = texts;
        PackedRows.check(length >= 0 && length <= vector.type().precision() && text + length <= textsEnd);
        texts = text + length;
        return text;
    }
}
