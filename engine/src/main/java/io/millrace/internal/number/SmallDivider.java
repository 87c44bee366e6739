package io.millrace.internal.number;

import io.millrace.internal.state.Memory;

/**
 * Divides columns of small integers as doubles, many in one instruction, and rounds half-even. A division is <em>small</em> if its
 * dividend is from 0, and its divisor from 1, to about 2^51. A quotient that is no tie is at least {@code 1 / (2 * divisor)} from a
 * tie, and a double is then off by under half of that, so it rounds as the exact quotient does. One thread uses it.
 *
 * <p>Java 17 vectorises no loop that mixes longs and doubles, so each loop has one type, and bits are copied between them.
 */
public final class SmallDivider {
    private static final int SMALL_BITS = 51;

    /** A double of this size has no bits for a fraction, so its low bits are an integer. */
    private static final double WHOLE = 0x1p52;

    private static final long WHOLE_BITS = Double.doubleToRawLongBits(WHOLE);
    private static final int STRIP = 1024;

    private final long[] bits = new long[STRIP];
    private final double[] tops = new double[STRIP];
    private final double[] bottoms = new double[STRIP];

    /** Sets a range of quotients for as long as the divisions are small, and returns the index after those. */
    public int divideAll(long[] dividends, long[] divisors, long[] quotients, int from, int to) {
        int end = endOfSmall(dividends, divisors, from, to);
        for (int first = from; first < end; first += STRIP) {
            int count = Math.min(STRIP, end - first);
            toDoubles(dividends, first, count, tops);
            toDoubles(divisors, first, count, bottoms);
            divide(tops, bottoms, count);
            Memory.copyBits(tops, bits, count);
            add(bits, -WHOLE_BITS, count);
            System.arraycopy(bits, 0, quotients, first, count);
        }
        return end;
    }

    private static int endOfSmall(long[] dividends, long[] divisors, int from, int to) {
        int i = from;
        while (i < to && (dividends[i] | (divisors[i] - 1)) >>> SMALL_BITS == 0) {
            i++;
        }
        return i;
    }

    /** Each double is its integer plus {@link #WHOLE}. */
    private void toDoubles(long[] integers, int first, int count, double[] into) {
        System.arraycopy(integers, first, bits, 0, count);
        add(bits, WHOLE_BITS, count);
        Memory.copyBits(bits, into, count);
    }

    private static void add(long[] words, long amount, int count) {
        for (int i = 0; i < count; i++) {
            words[i] += amount;
        }
    }

    private static void divide(double[] tops, double[] bottoms, int count) {
        for (int i = 0; i < count; i++) {
            tops[i] = (tops[i] - WHOLE) / (bottoms[i] - WHOLE) + WHOLE;
        }
    }
}
