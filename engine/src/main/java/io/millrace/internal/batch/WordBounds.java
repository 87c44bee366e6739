package io.millrace.internal.batch;

/** Finds the least, the greatest and the magnitude of a range of words, such as a vector's. */
public final class WordBounds {
    private WordBounds() {}

    /**
     * The bits that any of them has set. If that is not negative, then none is negative or greater. It reads four quarters side
     * by side, which may overlap, since Java 17 folds a vector to one word at every step of such a loop.
     */
    public static long anyBits(long[] words, int from, int to) {
        int quarter = (to - from + 3) >> 2;
        int fourth = to - from - quarter;
        int third = Math.min(2 * quarter, fourth);
        int second = Math.min(quarter, fourth);
        long bits = 0;
        for (int i = from; i < from + quarter; i++) {
            bits |= (words[i] | words[i + second]) | (words[i + third] | words[i + fourth]);
        }
        return bits;
    }

    /** Likewise for the first n words, each less a base. */
    public static long anyBitsAbove(long[] words, int count, long base) {
        int quarter = (count + 3) >> 2;
        int fourth = count - quarter;
        int third = Math.min(2 * quarter, fourth);
        int second = Math.min(quarter, fourth);
        long bits = 0;
        for (int i = 0; i < quarter; i++) {
            bits |= ((words[i] - base) | (words[i + second] - base))
                    | ((words[i + third] - base) | (words[i + fourth] - base));
        }
        return bits;
    }

    /** The bits that any of their absolute values has set, which is negative only with {@code Long.MIN_VALUE} among them. */
    public static long magnitudes(long[] words, int from, int to) {
        long bits = anyBits(words, from, to);
        if (bits >= 0) {
            return bits;
        }
        bits = 0;
        for (int i = from; i < to; i++) {
            long sign = words[i] >> 63;
            bits |= (words[i] ^ sign) - sign;
        }
        return bits;
    }

    /** Sets a range of products if their operands' bounds show that each fits a word, and returns whether it did. The JIT vectorises that loop. */
    public static boolean multiplyIfSmall(long[] lefts, long[] rights, int from, int to, long[] products) {
        int spareLeft = Long.numberOfLeadingZeros(magnitudes(lefts, from, to));
        if (spareLeft + Long.numberOfLeadingZeros(magnitudes(rights, from, to)) <= Long.SIZE) {
            return false;
        }
        for (int i = from; i < to; i++) {
            products[i] = lefts[i] * rights[i];
        }
        return true;
    }

    /** The least of one or more. It is quickest if they mostly rise, as times do: the bound then seldom moves. */
    public static long least(long[] words, int from, int to) {
        long least = words[from];
        for (int i = from + 1; i < to; i++) {
            if (words[i] < least) {
                least = words[i];
            }
        }
        return least;
    }

    /** Likewise the greatest, for which it begins at the end. */
    public static long greatest(long[] words, int from, int to) {
        long greatest = words[to - 1];
        for (int i = to - 2; i >= from; i--) {
            if (words[i] > greatest) {
                greatest = words[i];
            }
        }
        return greatest;
    }
}
