package io.millrace.internal.batch;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Gathers a symbol into the two words that a {@link TextPool} keeps it in. It takes 1 to 16 ASCII characters, with no NUL. */
final class ShortText {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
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

    /** Likewise. Four loads that may overlap take the place of a loop, whose end the processor could not guess. */
    boolean read(byte[] utf8, int offset, int length) {
        if (length < Integer.BYTES || length > MOST_BYTES) {
            return length > 0 && length < Integer.BYTES && readFew(utf8, offset, length);
        }
        int atD = length - Integer.BYTES;
        int atB = Math.min(Integer.BYTES, atD);
        int atC = Math.min(Long.BYTES, atD);
        long a = fourBytes(utf8, offset);
        long b = fourBytes(utf8, offset + atB);
        long c = fourBytes(utf8, offset + atC);
        long d = fourBytes(utf8, offset + atD);
        first = a | b << (atB * Byte.SIZE);
        second = dropBytes(c, Long.BYTES - atC) | dropBytes(d << Integer.SIZE, MOST_BYTES - length);
        return isAscii(a | b << Integer.SIZE) && isAscii(c | d << Integer.SIZE);
    }

    private boolean readFew(byte[] utf8, int offset, int length) {
        int middle = length >> 1;
        long a = utf8[offset];
        long b = utf8[offset + middle];
        long c = utf8[offset + length - 1];
        first = a | b << (middle * Byte.SIZE) | c << ((length - 1) * Byte.SIZE);
        second = 0;
        return a > 0 && b > 0 && c > 0;
    }

    private static long fourBytes(byte[] utf8, int index) {
        return Integer.toUnsignedLong((int) INT.get(utf8, index));
    }

    /** It shifts twice, since one shift by 64 bits or more would wrap around. */
    private static long dropBytes(long word, int count) {
        int half = count * Byte.SIZE / 2;
        return word >>> half >>> half;
    }

    /** A byte is from 1 to 127 when neither it nor it less one has its sign set. */
    private static boolean isAscii(long word) {
        return ((word | (word - ONES)) & SIGNS) == 0;
    }
}
