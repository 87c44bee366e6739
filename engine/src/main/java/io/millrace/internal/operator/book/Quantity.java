package io.millrace.internal.operator.book;

import io.millrace.internal.number.Digits;
import io.millrace.internal.number.Words;
import io.millrace.internal.state.memory.Memory;

/** A size, or a change of one, as a 128-bit integer. A float's size is its bits, which is enough to set and compare it. */
final class Quantity {
    private static final double TWO_TO_THE_64 = 0x1p64;

    long high;
    long low;

    Quantity set(long newHigh, long newLow) {
        high = newHigh;
        low = newLow;
        return this;
    }

    Quantity set(Quantity other) {
        return set(other.high, other.low);
    }

    /** Reads a size that is stored in one word or two, the lower first. */
    Quantity load(long address, boolean wide) {
        return set(wide ? Memory.getLong(address + Long.BYTES) : 0, Memory.getLong(address));
    }

    void store(long address, boolean wide) {
        Memory.putLong(address, low);
        if (wide) {
            Memory.putLong(address + Long.BYTES, high);
        }
    }

    Quantity add(Quantity other) {
        long sum = low + other.low;
        return set(high + other.high + Words.carry(low, other.low, sum), sum);
    }

    Quantity subtract(Quantity other) {
        long difference = low - other.low;
        return set(high - other.high - Words.borrow(low, other.low, difference), difference);
    }

    Quantity negate() {
        return set(Words.negatedHigh(high, low), -low);
    }

    boolean isZero() {
        return (high | low) == 0;
    }

    boolean isPositive() {
        return high >= 0 && !isZero();
    }

    /** Whether a sum of two sizes fits a column of one word or two. */
    boolean fits(boolean wide) {
        return (high == 0 && low >= 0) || (wide && high >= 0 && Digits.fit(high, low, Digits.PER_PAIR));
    }

    /** For a size that is not negative. */
    static double toDouble(long high, long low) {
        return high == 0 && low >= 0 ? (double) low : (high + (low >>> 63)) * TWO_TO_THE_64 + (double) low;
    }
}
