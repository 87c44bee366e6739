package io.millrace.connectors.internal.parse;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.stream.LongStream;

/** Arithmetic on ASCII digits, one or eight at a time. */
public final class AsciiDigits {
    /** How many digits always fit a long. */
    static final int PER_LONG = 18;

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ZEROS = 0x3030_3030_3030_3030L;
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(PER_LONG + 1).toArray();

    private AsciiDigits() {}

    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** How many digits a number below {@code 10^18} has: none for zero. */
    static int count(long number) {
        // 1233 / 4096 is just under log10(2), so this is right or one short.
        int least = ((Long.SIZE - Long.numberOfLeadingZeros(number)) * 1233) >>> 12;
        return least + (int) ((POWERS_OF_TEN[least] - 1 - number) >>> (Long.SIZE - 1));
    }

    public static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    static long word(byte[] bytes, int at) {
        return (long) WORD.get(bytes, at);
    }

    /** One to eight bytes as a word, after as many zeros as fill it. The array must have eight before {@code to}. */
    static long wordEndingAt(byte[] bytes, int from, int to) {
        long own = -1L << (Byte.SIZE * (Long.BYTES - (to - from)));
        return (word(bytes, to - Long.BYTES) & own) | (ZEROS & ~own);
    }

    /** Whether some bytes, at least one, are all ASCII and none is NUL. */
    public static boolean isAscii(byte[] bytes, int from, int to) {
        if (to < Long.BYTES || to - from > Long.BYTES) {
            int at = from;
            while (at < to && bytes[at] > 0) {
                at++;
            }
            return at == to;
        }
        long word = wordEndingAt(bytes, from, to);
        return (((word - 0x0101_0101_0101_0101L) | word) & 0x8080_8080_8080_8080L) == 0;
    }

    /** The place in a word of the first byte that is no digit, or 8. */
    static int firstOther(long word) {
        return Long.numberOfTrailingZeros(others(word)) >>> 3;
    }

    /** A word with the byte at one place taken out, and a zero put in front. */
    static long without(long word, int place) {
        long before = (1L << (Byte.SIZE * place)) - 1;
        return (word & (~before << Byte.SIZE)) | ((word & before) << Byte.SIZE) | '0';
    }

    /** Has the top bit of the first byte that is no digit, and of none before it. */
    private static long others(long word) {
        // A byte below '0' borrows, and one above '9' carries into its sign.
        return ((word - ZEROS) | (word + 0x4646_4646_4646_4646L)) & 0x8080_8080_8080_8080L;
    }

    /** The value of a word of eight digits, or -1 if they are not all digits. */
    static long eight(long word) {
        if (others(word) != 0) {
            return -1;
        }
        long digits = word - ZEROS;
        long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF_00FF_00FF_00FFL;
        long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000_FFFF_0000_FFFFL;
        return (fours * 10_000 + (fours >>> 32)) & 0xFFFF_FFFFL;
    }

    /** The place of the first byte that is no digit, or {@code to}. */
    public static int skip(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && isDigit(bytes[at])) {
            at++;
        }
        return at;
    }

    /** The value of a run of digits, or a negative number if it holds anything else or is too great for a long. */
    static long value(byte[] bytes, int from, int to) {
        long value = 0;
        int at = from;
        int safeEnd = Math.min(to, from + PER_LONG);
        for (; at + Long.BYTES <= safeEnd; at += Long.BYTES) {
            long eight = eight(word(bytes, at));
            if (eight < 0) {
                return -1;
            }
            value = value * 100_000_000 + eight;
        }
        for (; at < to; at++) {
            if (!isDigit(bytes[at]) || value < 0 || value > Long.MAX_VALUE / 10) {
                return -1;
            }
            value = value * 10 + (bytes[at] - '0');
        }
        return value;
    }

    /** The digits after a point in units of {@code 10^-places}, or -1 if any that is not zero would be left over. */
    static long fraction(byte[] bytes, int from, int to, int places) {
        int end = Math.min(to, from + places);
        for (int at = end; at < to; at++) {
            if (bytes[at] != '0') {
                return -1;
            }
        }
        return value(bytes, from, end) * POWERS_OF_TEN[places - (end - from)];
    }
}
