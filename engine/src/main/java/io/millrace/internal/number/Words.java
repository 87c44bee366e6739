package io.millrace.internal.number;

/** The steps on single 64-bit words that wider arithmetic is made of. */
public final class Words {
    /** What {@link #scaledQuotient} returns when it has no answer. */
    public static final long NO_QUOTIENT = Long.MIN_VALUE;

    private static final long HALF_WORD = 0xFFFF_FFFFL;

    private Words() {}

    /** Whether the two's complement integer of these halves fits its lower one. */
    public static boolean fitsWord(long high, long low) {
        return high == low >> 63;
    }

    /** All ones if {@code a < b}, and otherwise zero. It has no branch, for where one could not be predicted. */
    public static long lessMask(long a, long b) {
        long difference = a - b;
        return (difference ^ ((a ^ b) & (difference ^ a))) >> 63;
    }

    /** The first value where a mask has ones, and the second where it has zeroes. */
    public static long choose(long mask, long ifSet, long ifClear) {
        return ifClear ^ ((ifSet ^ ifClear) & mask);
    }

    /** The upper half of the negation of a 128-bit integer, whose lower half is {@code -low}. */
    public static long negatedHigh(long high, long low) {
        return low == 0 ? -high : ~high;
    }

    /** The carry, 0 or 1, out of the unsigned addition that gave {@code sum}, with or without a carry in. */
    public static long carry(long a, long b, long sum) {
        return ((a & b) | ((a | b) & ~sum)) >>> 63;
    }

    /** The borrow, 0 or 1, of the unsigned subtraction that gave {@code difference}, with or without a borrow in. */
    public static long borrow(long a, long b, long difference) {
        return ((~a & b) | ((~a | b) & difference)) >>> 63;
    }

    static long unsignedMultiplyHigh(long a, long b) {
        return Math.multiplyHigh(a, b) + ((a >> 63) & b) + ((b >> 63) & a);
    }

    /**
     * Gives {@code dividend * 10^exponent / divisor}, rounded half-even, if that can be done quickly and fits a word,
     * and otherwise {@link #NO_QUOTIENT}.
     */
    public static long scaledQuotient(long dividend, int exponent, long divisor) {
        if (exponent < 0 || exponent > Digits.PER_WORD) {
            return NO_QUOTIENT;
        }
        if (exponent == 0 && dividend >= 0 && divisor > 0) {
            return roundedHalfEven(dividend / divisor, dividend, divisor);
        }
        long power = Digits.powerOfTen(exponent);
        long magnitude = Math.abs(dividend);
        long by = Math.abs(divisor);
        long high = unsignedMultiplyHigh(magnitude, power);
        long low = magnitude * power;
        if (high >= by) {
            return NO_QUOTIENT;
        }
        long quotient = divide(high, low, by);
        if (quotient < 0) {
            return NO_QUOTIENT;
        }
        quotient = roundedHalfEven(quotient, low, by);
        return (dividend ^ divisor) < 0 ? -quotient : quotient;
    }

    /** It has no branch, since which way a quotient rounds cannot be predicted. Rounding up to 2^63 gives NO_QUOTIENT. */
    private static long roundedHalfEven(long quotient, long dividendLow, long divisor) {
        long remainder = dividendLow - quotient * divisor;
        return quotient + ((divisor - remainder - remainder - (quotient & 1)) >>> 63);
    }

    /** Divides an unsigned 128-bit integer by an unsigned word that is greater than {@code high}. */
    static long divide(long high, long low, long divisor) {
        if (high == 0 && (low | divisor) >= 0) {
            return low / divisor;
        }
        int shift = Long.numberOfLeadingZeros(divisor);
        long by = divisor << shift;
        long top = shiftIn(high, low, shift);
        long rest = low << shift;
        long upper = quotientHalf(top, rest >>> 32, by);
        long remainder = ((top << 32) | (rest >>> 32)) - upper * by;
        return (upper << 32) | quotientHalf(remainder, rest & HALF_WORD, by);
    }

    /** The upper word of a pair that is shifted left by 0 to 63 bits. */
    static long shiftIn(long high, long low, int bits) {
        return (high << bits) | (low >>> 1 >>> (63 - bits));
    }

    /** One step of long division in base 2^32, by a divisor whose top bit is set. */
    private static long quotientHalf(long top, long next, long divisor) {
        long divisorHigh = divisor >>> 32;
        long guess = Long.divideUnsigned(top, divisorHigh);
        long remainder = top - guess * divisorHigh;
        while (remainder <= HALF_WORD
                && (guess > HALF_WORD
                        || Long.compareUnsigned(guess * (divisor & HALF_WORD), (remainder << 32) | next) > 0)) {
            guess--;
            remainder += divisorHigh;
        }
        return guess;
    }
}
