package io.millrace.internal.batch;

import io.millrace.internal.state.Memory;

/** Gathers a symbol into the two words that a {@link TextPool} keeps it in. It takes 1 to 16 ASCII characters, with no NUL. */
final class ShortText {
    private static final int MOST_BYTES = 2 * Long.BYTES;
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long SIGNS = 0x8080_8080_8080_8080L;

    // The text last read, padded with zeroes.
    long first;
    long second;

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

    /** Likewise for a range that is within its array. It takes no branch on the length, which the processor could not guess. */
    boolean read(byte[] utf8, int offset, int length) {
        if (length == 0 || length > MOST_BYTES) {
            return false;
        }
        int beyond = length - Long.BYTES;
        int headBytes = Long.BYTES + (beyond & (beyond >> 31));
        long head = Memory.bytesAt(utf8, offset, headBytes);
        // Of a text over a word long, this is the last eight bytes, and of any other it is the head again.
        long tail = Memory.bytesAt(utf8, offset + length - headBytes, headBytes);
        first = head;
        second = tail >>> (-length * Byte.SIZE) & (-beyond >> 31);
        // A byte is from 1 to 127 when neither it nor it less one has its sign set.
        long ones = ONES >>> (-headBytes * Byte.SIZE);
        return ((head | (head - ones) | tail | (tail - ones)) & SIGNS) == 0;
    }
}
