package io.millrace.internal.number;

import java.math.RoundingMode;

/**
 * The two words of a {@code decfloat}. The magnitude is
 *
 * <pre>
 *  127   126           120 119                                        0
 * | 0 | exponent plus 38  | 36 digits, of which the first is not zero |
 * </pre>
 *
 * and stands for {@code 0.digits * 10^exponent}. A negative number is the two's complement of that, and zero has no bit set. So each
 * number has one form, and the forms sort as the numbers do: whatever only compares, hashes or copies wide decimals serves these too.
 */
public final class FloatingDigits {
    public static final int PRECISION = 36;

    private static final int EXPONENT_SHIFT = 56;
    private static final int EXPONENT_BIAS = Digits.PER_PAIR;

    /** A number is not rounded to fewer digits than a double has. */
    private static final int LEAST_DIGITS = 17;

    private FloatingDigits() {}

    /**
     * Rounds the left operand, which is a number's digits at a scale, half-even to 36 digits and 38 decimals, and returns its new scale.
     * A number that is too small to keep 17 digits is left as it is. The right operand is spoiled.
     */
    public static int round(Operands operands, int scale) {
        WideInt digits = operands.left();
        int sign = digits.signum();
        if (sign == 0) {
            return scale;
        }
        int count = leastCount(digits);
        if (operands.right().set(-sign).scaleUp(count).add(digits).signum() != -sign) {
            count++;
        }
        int excess = Math.max(count - PRECISION, scale - Digits.PER_PAIR);
        if (excess <= 0 || count - excess < LEAST_DIGITS) {
            return scale;
        }
        digits.divide(-excess, operands.right().set(1), RoundingMode.HALF_EVEN);
        return scale - excess;
    }

    /** How many digits a number has, or one fewer, since 1233 / 4096 is just under log10(2). */
    private static int leastCount(WideInt digits) {
        return 1 + (((digits.bitLength() - 1) * 1233) >>> 12);
    }

    /**
     * Turns the left operand, which is a number's digits at a scale, into the two words. It returns false if the number has too many
     * digits. Both operands are spoiled.
     */
    public static boolean pack(Operands operands, int scale) {
        WideInt digits = operands.left();
        int sign = digits.signum();
        if (sign == 0) {
            return true;
        }
        int excessDecimals = Math.max(0, scale - Digits.PER_PAIR);
        if (!shift(operands, -excessDecimals)) {
            return false;
        }
        int count = leastCount(digits);
        if (!shift(operands, PRECISION - count)) {
            return false;
        }
        if (!Digits.magnitudeFits(digits.word(1), digits.word(0), PRECISION)) {
            count++;
            if (!shift(operands, -1)) {
                return false;
            }
        }
        int exponent = count - (scale - excessDecimals);
        if (exponent > Digits.PER_PAIR) {
            return false;
        }
        digits.set(digits.word(1) | (long) (exponent + EXPONENT_BIAS) << EXPONENT_SHIFT, digits.word(0));
        if (sign < 0) {
            digits.negate();
        }
        return true;
    }

    /** Multiplies the left operand by a power of ten, and returns whether no digit was lost. */
    private static boolean shift(Operands operands, int exponent) {
        if (exponent >= 0) {
            operands.left().scaleUp(exponent);
            return true;
        }
        return operands.left().divide(exponent, operands.right().set(1), RoundingMode.DOWN);
    }

    /** Sets a number's digits without their trailing zeros, and returns their scale, which is at most 38 and may be negative. */
    public static int unpack(long high, long low, WideInt into) {
        if ((high | low) == 0) {
            into.set(0);
            return 0;
        }
        long upper = high < 0 ? Words.negatedHigh(high, low) : high;
        long lower = high < 0 ? -low : low;
        int scale = PRECISION + EXPONENT_BIAS - (int) (upper >>> EXPONENT_SHIFT);
        long base = Digits.powerOfTen(Digits.PER_WORD);
        long leading = Words.divide(upper & ((1L << EXPONENT_SHIFT) - 1), lower, base);
        long trailing = lower - leading * base;
        if (trailing == 0) {
            trailing = leading;
            leading = 0;
            scale -= Digits.PER_WORD;
        }
        for (; trailing % 10 == 0; scale--) {
            trailing /= 10;
            base /= 10;
        }
        long product = leading * base;
        long sum = product + trailing;
        into.set(Math.multiplyHigh(leading, base) + Words.carry(product, trailing, sum), sum);
        if (high < 0) {
            into.negate();
        }
        return scale;
    }
}
