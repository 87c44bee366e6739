package io.millrace.internal.number;

import io.millrace.internal.state.memory.Memory;

/**
 * Divides columns of small integers as doubles, many in one instruction, and rounds half-even. A division is <em>small</em> if its
 * dividend is from 0, and its divisor from 1, to about 2^51. A quotient that is no tie is at least {@code 1 / (2 * divisor)} from a
 * tie, and a double is then off by under half of that, so it rounds as the exact quotient does. One thread uses it.
 *
 * <p>Java 17 vectorises no loop that mixes longs and doubles, so each loop has one type, and bits are copied between them.
 */
public final class SmallDivider {
    private static final int SMALL_BITS = 51;
    private static final int FIRST_DIVISIONS = 16;

    /** A double of this size has no bits for a fraction, so its low bits are an integer. */
    private static final double WHOLE = 0x1p52;

    private static final long WHOLE_BITS = Double.doubleToRawLongBits(WHOLE);

    private final double[] tops;
    private final double[] bottoms;

    /** It takes the indexes below a capacity. */
    public SmallDivider(int capacity) {
        tops = new double[capacity];
        bottoms = new double[capacity];
    }

    /** Sets a range of quotients for as long as the divisions are small, and returns the index after those. The quotients' array must not be the divisors'. */
    public int divideAll(long[] dividends, long[] divisors, long[] quotients, int from, int to) {
        int end = endOfSmall(dividends, divisors, from, to);
        add(dividends, WHOLE_BITS, quotients, from, end);
        Memory.copyBits(quotients, tops, from, end);
        add(divisors, WHOLE_BITS, quotients, from, end);
        Memory.copyBits(quotients, bottoms, from, end);
        divide(tops, bottoms, from, end);
        Memory.copyBits(tops, quotients, from, end);
        add(quotients, -WHOLE_BITS, quotients, from, end);
        return end;
    }

    private static int endOfSmall(long[] dividends, long[] divisors, int from, int to) {
        // A caller begins again after each division that is not small. If those are many, it must not pay for the whole
        // range each time.
        int first = Math.min(to, from + FIRST_DIVISIONS);
        int end = search(dividends, divisors, from, first);
        if (end < first) {
            return end;
        }
        return areAllSmall(dividends, divisors, first, to) ? to : search(dividends, divisors, first, to);
    }

    private static int search(long[] dividends, long[] divisors, int from, int to) {
        int i = from;
        while (i < to && (dividends[i] | (divisors[i] - 1)) >>> SMALL_BITS == 0) {
            i++;
        }
        return i;
    }

    /** Two halves side by side make a loop that vectorises well. */
    private static boolean areAllSmall(long[] dividends, long[] divisors, int from, int to) {
        int half = (to - from + 1) >> 1;
        int other = to - from - half;
        long bits = 0;
        for (int i = from; i < from + half; i++) {
            bits |= (dividends[i] | (divisors[i] - 1)) | (dividends[i + other] | (divisors[i + other] - 1));
        }
        return bits >>> SMALL_BITS == 0;
    }

    private static void add(long[] words, long amount, long[] sums, int from, int to) {
        for (int i = from; i < to; i++) {
            sums[i] = words[i] + amount;
        }
    }

    /** Each double, before and after, is an integer plus {@link #WHOLE}. */
    private static void divide(double[] tops, double[] bottoms, int from, int to) {
        for (int i = from; i < to; i++) {
            tops[i] = (tops[i] - WHOLE) / (bottoms[i] - WHOLE) + WHOLE;
        }
    }
}
