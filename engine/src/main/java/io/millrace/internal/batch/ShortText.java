package io.millrace.internal.batch;

import io.millrace.internal.state.memory.Memory;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/**
 * Packs a short text, such as a symbol, into the two words that a {@link TextPool} keeps it in. It takes 1 to 16 ASCII characters,
 * with no NUL.
 */
final class ShortText {
    static final int MOST_BYTES = 2 * Long.BYTES;
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long SIGNS = 0x8080_8080_8080_8080L;

    // By length: how many bytes the first word has, and for each word a 1 in each of its bytes.
    private static final long[] FIRST_BYTES = byLength(length -> Math.min(length, Long.BYTES));
    private static final long[] FIRST_ONES = byLength(ShortText::ones);
    private static final long[] SECOND_ONES = byLength(length -> ones(length - Long.BYTES));

    // The text last read, padded with zeroes.
    long first;
    long second;

    private static long[] byLength(LongUnaryOperator function) {
        return LongStream.rangeClosed(0, MOST_BYTES).map(function).toArray();
    }

    private static long ones(long bytes) {
        return bytes <= 0 ? 0 : ONES >>> (Math.max(0, Long.BYTES - bytes) * Byte.SIZE);
    }

    /** Returns whether it is such a text. */
    boolean read(CharSequence text, int length) {
        if (length == 0 || length > MOST_BYTES) {
            return false;
        }
        long low = 0;
        long high = 0;
        int odd = 0;
        for (int i = 0; i < length; i++) {
            char c = text.charAt(i);
            odd |= c | (c - 1);
            if (i < Long.BYTES) {
                low |= (long) c << (i * Byte.SIZE);
            } else {
                high |= (long) c << (i * Byte.SIZE);
            }
        }
        first = low;
        second = high;
        return (odd & ~0x7F) == 0;
    }

    /**
     * The first word of a range that is within its array, and has 1 to {@link #MOST_BYTES} bytes. This and the next two take no branch on
     * the length, which the processor could not guess.
     */
    static long first(byte[] utf8, long offset, long length) {
        long bytes = Memory.wordAt(FIRST_BYTES, length);
        return Memory.bytesBefore(utf8, offset + bytes, bytes);
    }

    static long second(byte[] utf8, long offset, long length) {
        return Memory.bytesBefore(utf8, offset + length, length) & ((Long.BYTES - length) >> 63);
    }

    /** Whether each byte is from 1 to 127, as it is when neither it nor it less one has its sign set. */
    static boolean isAscii(long first, long second, long length) {
        long lessOne = (first - Memory.wordAt(FIRST_ONES, length)) | (second - Memory.wordAt(SECOND_ONES, length));
        return ((first | second | lessOne) & SIGNS) == 0;
    }
}
