package io.millrace.internal.operator.book;

import io.millrace.internal.batch.TextPool;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.ColumnType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Finds what a value of a column means, without allocating. Text matches in any letter case, and an integer or a bool as it would be written. */
final class Spellings<T> {
    /** Setting this bit in each byte makes a letter lower case, and a text's padding spaces. */
    private static final long LOWER_CASE = 0x2020_2020_2020_2020L;

    private static final long HASH_FACTOR = 0x9E37_79B9_7F4A_7C15L;

    private final int mask;

    /** An open-addressed table, by each spelling's first word. */
    private final List<@Nullable Spelling<T>> table;

    private static final class Spelling<T> {
        final long[] words;
        final T meaning;

        Spelling(long[] words, T meaning) {
            this.words = words;
            this.meaning = meaning;
        }
    }

    Spellings(Map<String, T> meanings, ColumnType type) {
        mask = 16 * Integer.highestOneBit(meanings.size()) - 1;
        table = new ArrayList<>(Collections.nCopies(mask + 1, null));
        // The shortest spellings are the commonest, so they get the first choice of a place.
        meanings.entrySet().stream()
                .sorted(Comparator.comparingInt(each -> each.getKey().length()))
                .forEach(each -> {
                    long[] words = words(each.getKey(), type.family());
                    if (words.length > 0) {
                        int place = place(words[0]);
                        while (table.get(place) != null) {
                            place = (place + 1) & mask;
                        }
                        table.set(place, new Spelling<>(words, each.getValue()));
                    }
                });
    }

    /** None if no value of the family is written so. */
    private static long[] words(String spelling, ColumnType.Family family) {
        if (family == ColumnType.Family.BOOL) {
            return LongStream.of(List.of("false", "true").indexOf(spelling))
                    .filter(word -> word >= 0)
                    .toArray();
        }
        if (family != ColumnType.Family.TEXT) {
            return spelling.matches("[-+]?\\d{1,18}") ? new long[] {Long.parseLong(spelling)} : new long[0];
        }
        byte[] utf8 = spelling.getBytes(StandardCharsets.UTF_8);
        ByteBuffer padded = ByteBuffer.wrap(Arrays.copyOf(utf8, Memory.alignToWord(utf8.length)))
                .order(ByteOrder.LITTLE_ENDIAN);
        return IntStream.range(0, padded.capacity() / Long.BYTES)
                .mapToLong(i -> padded.getLong(i * Long.BYTES) | LOWER_CASE)
                .toArray();
    }

    private int place(long word) {
        return (int) (((word ^ word >>> 32) * HASH_FACTOR) >>> 40) & mask;
    }

    /** Null for a null, and for a value that has no meaning. */
    @Nullable
    T of(Vector column, int row) {
        if (column.isNull(row)) {
            return null;
        }
        long value = column.reference(row);
        int count = column.isText() ? TextPool.wordCount(value) : 1;
        long first = column.isText() ? column.pool().word(value, 0) | LOWER_CASE : value;
        for (int place = place(first); ; place = (place + 1) & mask) {
            Spelling<T> spelling = table.get(place);
            if (spelling == null) {
                return null;
            }
            if (spelling.words[0] == first
                    && spelling.words.length == count
                    && (count == 1 || restEquals(spelling.words, column.pool(), value))) {
                return spelling.meaning;
            }
        }
    }

    private static boolean restEquals(long[] words, TextPool pool, long text) {
        for (int i = 1; i < words.length; i++) {
            if (words[i] != (pool.word(text, i) | LOWER_CASE)) {
                return false;
            }
        }
        return true;
    }
}
