package io.millrace.internal.batch;

import io.millrace.internal.row.Utf8;
import io.millrace.row.TextColumn;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Takes texts that lie in one array of UTF-8 into a vector of a {@link RowFiller}. */
public final class TextArrays {
    private TextArrays() {}

    /** Throws unless a text suits its column. */
    public static void check(TextColumn column, byte[] utf8, int start, int end) {
        Objects.checkFromToIndex(start, end, utf8.length);
        int length = end - start;
        boolean valid = Utf8.isValid(utf8, start, length);
        if (!valid || length > column.type().precision()) {
            throw ColumnErrors.text(
                    column, new String(utf8, start, length, StandardCharsets.UTF_8), valid ? length : Utf8.INVALID);
        }
    }

    /**
     * Copies rows up to the first whose text is not a {@link ShortText} that fits, and returns the index of that.
     *
     * @param shift what is added to a row's index to give its position
     */
    public static int copyShort(byte[] utf8, int[] starts, int[] ends, int from, int to, Vector vector, int shift) {
        long[] words = vector.words();
        TextPool pool = vector.pool();
        int mostBytes = Math.min(vector.type().precision(), ShortText.MOST_BYTES);
        for (int row = from; row < to; row++) {
            long start = starts[row];
            long length = ends[row] - start;
            if (start < 0 || length <= 0 || length > mostBytes || start + length > utf8.length) {
                return row;
            }
            long first = ShortText.first(utf8, start, length);
            long second = ShortText.second(utf8, start, length);
            if (!ShortText.isAscii(first, second, length)) {
                return row;
            }
            words[row + shift] = pool.put(row + shift, first, second, (int) length);
        }
        return to;
    }
}
