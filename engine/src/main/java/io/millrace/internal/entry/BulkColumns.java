package io.millrace.internal.entry;

import io.millrace.internal.batch.TextPool;
import io.millrace.internal.batch.Vector;
import java.util.Arrays;

/** Gives many values of a column of a cursor's current entry at once. One thread uses it. */
public final class BulkColumns {
    private final EntryCursor entries;
    private final DictionaryBytes dictionary;

    /** By column, for texts that have no ids. */
    private byte[][] inline = {};

    public BulkColumns(EntryCursor entries) {
        this.entries = entries;
        dictionary = new DictionaryBytes(entries.dictionary());
    }

    /** Returns false if a value is null, or is not one word at its column's scale. */
    public boolean getLongs(int column, int from, int count, long[] into) {
        for (int done = 0, taken; done < count; done += taken) {
            RowsDecoder rows = entries.rowsAt(from + done);
            Vector values = rows.batch().column(column);
            int first = from + done - rows.first();
            taken = Math.min(count - done, rows.batch().count() - first);
            if (values.isText() || values.type().isFloating() || !areWords(values, first, first + taken)) {
                return false;
            }
            System.arraycopy(values.words(), first, into, done, taken);
        }
        return true;
    }

    private static boolean areWords(Vector values, int from, int to) {
        for (int row = from; values.hasNulls() && row < to; row++) {
            if (values.isNull(row)) {
                return false;
            }
        }
        long strayBits = 0;
        if (values.isWide()) {
            long[] lows = values.words();
            long[] highs = values.highs();
            for (int row = from; row < to; row++) {
                strayBits |= highs[row] ^ (lows[row] >> 63);
            }
        }
        return strayBits == 0;
    }

    /** Returns the array that holds the texts. A column of one entry has ids in all of its rows, or in none. */
    public byte[] getTexts(int column, int from, int count, int[] starts, int[] ends) {
        byte[] holder = dictionary.bytes();
        for (int done = 0, taken; done < count; done += taken) {
            RowsDecoder rows = entries.rowsAt(from + done);
            Vector texts = rows.batch().column(column);
            int first = from + done - rows.first();
            taken = Math.min(count - done, rows.batch().count() - first);
            if (texts.dictionary() != null) {
                dictionary.find(texts.words(), first, taken, starts, ends, done);
                holder = dictionary.bytes();
            } else {
                for (int i = 0; i < taken; i++) {
                    int start = done + i == 0 ? 0 : ends[done + i - 1];
                    long reference = texts.reference(first + i);
                    holder = room(column, start + TextPool.length(reference) + 2 * Long.BYTES);
                    starts[done + i] = start;
                    ends[done + i] = start + texts.pool().read(reference, holder, start);
                }
            }
        }
        return holder;
    }

    private byte[] room(int column, int bytes) {
        if (column >= inline.length) {
            int known = inline.length;
            inline = Arrays.copyOf(inline, column + 1);
            Arrays.fill(inline, known, inline.length, new byte[0]);
        }
        if (inline[column].length < bytes) {
            inline[column] = Arrays.copyOf(inline[column], 2 * bytes);
        }
        return inline[column];
    }
}
