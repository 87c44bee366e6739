package io.millrace.internal.number;

import java.math.RoundingMode;
import java.util.Arrays;

/**
 * A mutable integer, as a sign and a magnitude, wide enough for every step between 38-digit operands and a 38-digit
 * result. It is scratch space for one thread, and allocates nothing.
 */
public final class WideInt {
    /** The widest step is in the variance of a decfloat: the square of a sum of five words, shifted for division. */
    private static final int CAPACITY_WORDS = 14;

    private static final int DOUBLE_BITS = 53;

    /** A double's 53 bits, and enough more to round by. */
    private static final int QUOTIENT_BITS = 60;

    /** The magnitude, least word first. Words from {@link #length} on mean nothing. */
    private final long[] words = new long[CAPACITY_WORDS];

    private final long[] product = new long[CAPACITY_WORDS];
    private int length;
    private boolean negative;

    /** What a division left over, as a part of the divisor. */
    private enum Leftover {
        NONE,
        BELOW_HALF,
        HALF,
        ABOVE_HALF
    }

    public WideInt set(long value) {
        negative = value < 0;
        words[0] = Math.abs(value);
        return trim(1);
    }

    /** Becomes the two's complement integer of these halves. */
    public WideInt set(long high, long low) {
        negative = high < 0;
        words[0] = negative ? -low : low;
        words[1] = negative ? Words.negatedHigh(high, low) : high;
        return trim(2);
    }

    /** Gives one word of the next {@link #setStaged}, and spoils the present value. */
    public void stage(int index, long word) {
        words[index] = word;
    }

    /** Becomes the two's complement integer of the first {@code count} staged words, least first. */
    public WideInt setStaged(int count) {
        negative = words[count - 1] < 0;
        if (negative) {
            complement(count);
        }
        return trim(count);
    }

    public int signum() {
        return length == 0 ? 0 : negative ? -1 : 1;
    }

    /** Whether there are at most 38 digits. */
    public boolean fitsDecimal() {
        return length <= 2 && Digits.magnitudeFits(word(1), word(0), Digits.PER_PAIR);
    }

    /** Bits 64 to 127 in two's complement. */
    public long high() {
        return negative ? Words.negatedHigh(word(1), word(0)) : word(1);
    }

    /** Bits 0 to 63 in two's complement. */
    public long low() {
        return negative ? -word(0) : word(0);
    }

    public WideInt negate() {
        negative = !negative;
        return this;
    }

    public WideInt add(WideInt other) {
        int count = Math.max(length, other.length);
        long carry = 0;
        if (negative == other.negative) {
            for (int i = 0; i < count; i++) {
                long word = word(i);
                words[i] = word + other.word(i) + carry;
                carry = Words.carry(word, other.word(i), words[i]);
            }
            words[count] = carry;
            return trim(count + 1);
        }
        for (int i = 0; i < count; i++) {
            long word = word(i);
            words[i] = word - other.word(i) - carry;
            carry = Words.borrow(word, other.word(i), words[i]);
        }
        if (carry != 0) {
            complement(count);
            negative = !negative;
        }
        return trim(count);
    }

    /** Multiplies by another, or by itself. */
    public WideInt multiply(WideInt other) {
        int count = length + other.length;
        Arrays.fill(product, 0, count, 0);
        for (int j = 0; j < other.length; j++) {
            long factor = other.words[j];
            long carry = 0;
            for (int i = 0; i < length; i++) {
                long part = words[i] * factor;
                long low = part + carry;
                long sum = low + product[i + j];
                carry = Words.unsignedMultiplyHigh(words[i], factor)
                        + Words.carry(part, carry, low)
                        + Words.carry(low, product[i + j], sum);
                product[i + j] = sum;
            }
            product[length + j] = carry;
        }
        System.arraycopy(product, 0, words, 0, count);
        negative ^= other.negative;
        return trim(count);
    }

    /** Multiplies by a word that is not negative. */
    public WideInt multiply(long factor) {
        long carry = 0;
        for (int i = 0; i < length; i++) {
            long word = words[i];
            long part = word * factor;
            words[i] = part + carry;
            carry = Words.unsignedMultiplyHigh(word, factor) + Words.carry(part, carry, words[i]);
        }
        words[length] = carry;
        return trim(length + 1);
    }

    /** Multiplies by ten to this power; does nothing if it is negative. */
    public WideInt scaleUp(int exponent) {
        for (int left = exponent; left > 0; left -= Digits.PER_WORD) {
            multiply(Digits.powerOfTen(Math.min(left, Digits.PER_WORD)));
        }
        return this;
    }

    /**
     * Becomes {@code this * 10^exponent / divisor}, rounded, and returns whether that was exact. The divisor is not
     * zero, and is spoiled. {@link RoundingMode#UNNECESSARY} rounds down, and leaves the refusal to the caller.
     */
    public boolean divide(int exponent, WideInt divisor, RoundingMode mode) {
        Leftover leftover = scaleUp(exponent).truncate(divisor.scaleUp(-exponent));
        if (leftover == Leftover.NONE) {
            return true;
        }
        boolean away = switch (mode) {
            case UP -> true;
            case DOWN, UNNECESSARY -> false;
            case CEILING -> !negative;
            case FLOOR -> negative;
            case HALF_UP -> leftover != Leftover.BELOW_HALF;
            case HALF_DOWN -> leftover == Leftover.ABOVE_HALF;
            case HALF_EVEN -> leftover == Leftover.ABOVE_HALF || (leftover == Leftover.HALF && (word(0) & 1) != 0);
        };
        if (away) {
            words[length] = 0;
            increment(length + 1);
            trim(length + 1);
        }
        return false;
    }

    /** The double nearest to this over a divisor that is not zero. Both are spoiled. */
    public double ratio(WideInt divisor) {
        if (length == 0) {
            return 0;
        }
        if (Math.max(bitLength(), divisor.bitLength()) <= DOUBLE_BITS) {
            return (double) low() / (double) divisor.low();
        }
        int shift = QUOTIENT_BITS + divisor.bitLength() - bitLength();
        if (shift > 0) {
            shiftLeft(shift);
        } else {
            divisor.shiftLeft(-shift);
        }
        // The lowest bit stands for all that was cut off, so that the one rounding, to a double, sees it.
        long inexact = truncate(divisor) == Leftover.NONE ? 0 : 1;
        double magnitude = Math.scalb((double) (words[0] | inexact), -shift);
        return negative ? -magnitude : magnitude;
    }

    /** Long division in base 2^64 (Knuth's algorithm D). Each quotient word takes the place of the word it clears. */
    private Leftover truncate(WideInt divisor) {
        negative ^= divisor.negative;
        int count = divisor.length;
        int shift = Long.numberOfLeadingZeros(divisor.words[count - 1]);
        divisor.shiftLeft(shift);
        shiftLeft(shift);
        long leading = divisor.words[count - 1];
        int top = Math.max(length, count);
        for (int i = length; i <= top; i++) {
            words[i] = 0;
        }
        if (top > count && Long.compareUnsigned(words[top - 1], leading) < 0) {
            top--;
        }
        for (int at = top; at >= count; at--) {
            long guess = words[at] == leading ? -1 : Words.divide(words[at], words[at - 1], leading);
            long rest = words[at] - subtractMultiple(divisor, guess, at - count);
            while (rest != 0) {
                guess--;
                rest += addBack(divisor, at - count);
            }
            words[at] = guess;
        }
        Leftover leftover = leftover(divisor);
        for (int i = count; i <= top; i++) {
            words[i - count] = words[i];
        }
        trim(top - count + 1);
        return leftover;
    }

    /** Returns what is still to be taken from the next word up. */
    private long subtractMultiple(WideInt divisor, long factor, int from) {
        long owed = 0;
        for (int i = 0; i < divisor.length; i++) {
            long part = divisor.words[i] * factor;
            long take = part + owed;
            long word = words[from + i];
            words[from + i] = word - take;
            owed = Words.unsignedMultiplyHigh(divisor.words[i], factor)
                    + Words.carry(part, owed, take)
                    + Words.borrow(word, take, word - take);
        }
        return owed;
    }

    private long addBack(WideInt divisor, int from) {
        long carry = 0;
        for (int i = 0; i < divisor.length; i++) {
            long word = words[from + i];
            words[from + i] = word + divisor.words[i] + carry;
            carry = Words.carry(word, divisor.words[i], words[from + i]);
        }
        return carry;
    }

    /** Compares twice the remainder, which lies in the lowest words, with the divisor. */
    private Leftover leftover(WideInt divisor) {
        int order = words[divisor.length - 1] < 0 ? 1 : 0;
        long bits = 0;
        for (int i = divisor.length - 1; i >= 0; i--) {
            bits |= words[i];
            if (order == 0) {
                order = Long.compareUnsigned(Words.shiftIn(words[i], i == 0 ? 0 : words[i - 1], 1), divisor.words[i]);
            }
        }
        if (bits == 0) {
            return Leftover.NONE;
        }
        return order < 0 ? Leftover.BELOW_HALF : order == 0 ? Leftover.HALF : Leftover.ABOVE_HALF;
    }

    private void shiftLeft(int bits) {
        int whole = bits / Long.SIZE;
        for (int i = length; i >= 0; i--) {
            words[i + whole] = Words.shiftIn(word(i), i == 0 ? 0 : words[i - 1], bits % Long.SIZE);
        }
        Arrays.fill(words, 0, whole, 0);
        trim(length + whole + 1);
    }

    int bitLength() {
        return length * Long.SIZE - Long.numberOfLeadingZeros(words[length - 1]);
    }

    private void complement(int count) {
        for (int i = 0; i < count; i++) {
            words[i] = ~words[i];
        }
        increment(count);
    }

    private void increment(int count) {
        for (int i = 0; i < count; i++) {
            if (++words[i] != 0) {
                return;
            }
        }
    }

    /** How many words the magnitude has. */
    public int length() {
        return length;
    }

    /** One word of the magnitude, least first. */
    public long word(int index) {
        return index < length ? words[index] : 0;
    }

    private WideInt trim(int count) {
        int used = count;
        while (used > 0 && words[used - 1] == 0) {
            used--;
        }
        length = used;
        return this;
    }
}
