package io.millrace.row;

import io.millrace.internal.number.Digits;
import io.millrace.internal.number.FloatingDigits;
import io.millrace.internal.number.Operands;
import io.millrace.internal.number.WideInt;
import io.millrace.internal.number.Words;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * An exact, mutable decimal of up to 38 digits: a signed 128-bit integer and a scale from 0 to 38. Keep one and reuse
 * it, on one thread, and arithmetic allocates nothing. Each operation changes this decimal and returns it.
 *
 * <p>Only {@link #divide}, {@link #round} and the methods for decfloats ever round. A result has the scale that its method states, except that it
 * gives up trailing zeros if it would not fit otherwise. One that still needs more than 38 digits, or more than 38
 * decimals, throws {@link ArithmeticException} and leaves this decimal as it was.
 *
 * <p>Since it is mutable, a decimal is equal only to itself. Use {@link #compareTo} for values.
 */
public final class Decimal implements Comparable<Decimal> {
    private static final int MAX_DIGITS = ColumnType.MAX_DIGITS;

    /** The most bytes that {@link #format} writes: a sign, a zero, a point and 38 decimals. */
    public static final int MAX_FORMAT_BYTES = MAX_DIGITS + 3;

    /** An integer whose upper half is nearer to zero than this has at most 38 digits, and so has the sum of two. */
    private static final long SAFE_HIGH = 1L << 61;

    private long high;
    private long low;
    private int scale;

    /** Makes a zero. */
    public Decimal() {}

    /** Becomes {@code unscaled} divided by ten to the power of {@code scale}. A negative scale becomes 0. */
    public Decimal set(long unscaled, int scale) {
        return set(unscaled >> 63, unscaled, scale);
    }

    /**
     * Becomes the 128-bit two's complement integer of these halves, divided by ten to the power of {@code scale}. A
     * negative scale becomes 0.
     */
    public Decimal set(long high, long low, int scale) {
        if (isScale(scale) && (isSafe(high) || Digits.fit(high, low, MAX_DIGITS))) {
            return assign(high, low, scale);
        }
        Operands operands = Operands.ofThisThread();
        operands.left().set(high, low);
        return take(operands, scale);
    }

    /** Becomes a copy of another. */
    public Decimal set(Decimal other) {
        return assign(other.high, other.low, other.scale);
    }

    /** Becomes this value. A negative scale becomes 0. Allocates. */
    public Decimal set(BigDecimal value) {
        BigDecimal held = value;
        int excess = value.precision() - MAX_DIGITS;
        if (excess > 0) {
            try {
                held = value.setScale(Math.subtractExact(value.scale(), excess), RoundingMode.UNNECESSARY);
            } catch (ArithmeticException e) {
                throw tooManyDigits();
            }
        }
        BigInteger digits = held.unscaledValue();
        return set(digits.shiftRight(Long.SIZE).longValue(), digits.longValue(), held.scale());
    }

    /** The upper 64 bits of the digits. */
    public long high() {
        return high;
    }

    /** The lower 64 bits of the digits. */
    public long low() {
        return low;
    }

    /** How many digits follow the point. */
    public int scale() {
        return scale;
    }

    /** -1, 0 or 1, as the value is below, at or above zero. */
    public int signum() {
        return high < 0 ? -1 : (high | low) == 0 ? 0 : 1;
    }

    /** Whether the digits, at the present scale, number at most {@code precision}. Zero has one digit. */
    public boolean fits(int precision) {
        return precision >= MAX_DIGITS || (precision > 0 && Digits.fit(high, low, precision));
    }

    /**
     * Changes the scale and keeps the value.
     *
     * @return false if that cannot be done exactly, in which case nothing has changed
     */
    public boolean tryRescale(int newScale) {
        return newScale == scale || (isScale(newScale) && tryOtherScale(newScale));
    }

    private boolean tryOtherScale(int newScale) {
        if (!isWord() || Math.abs(newScale - scale) > Digits.PER_WORD) {
            return tryOtherScaleWide(newScale);
        }
        if (newScale > scale) {
            assign(highAt(newScale), lowAt(newScale), newScale);
            return true;
        }
        long power = Digits.powerOfTen(scale - newScale);
        long digits = low / power;
        if (digits * power != low) {
            return false;
        }
        assign(digits >> 63, digits, newScale);
        return true;
    }

    private boolean tryOtherScaleWide(int newScale) {
        Operands operands = Operands.ofThisThread();
        WideInt digits = operands.left().set(high, low);
        if (!digits.divide(newScale - scale, operands.right().set(1), RoundingMode.DOWN) || !digits.fitsDecimal()) {
            return false;
        }
        assign(digits.high(), digits.low(), newScale);
        return true;
    }

    /** Takes the least scale, not below 0, that keeps the value. */
    public Decimal stripTrailingZeros() {
        // Halving steps reach any count of zeros up to 63.
        for (int zeros = Integer.highestOneBit(scale); zeros > 0; zeros >>= 1) {
            if (zeros <= scale && (low == 0 || Long.numberOfTrailingZeros(low) >= zeros)) {
                tryOtherScale(scale - zeros);
            }
        }
        return this;
    }

    /** Changes the sign. */
    public Decimal negate() {
        return assign(Words.negatedHigh(high, low), -low, scale);
    }

    /** Drops the sign. */
    public Decimal abs() {
        return high < 0 ? negate() : this;
    }

    /** Adds another, at the greater of the two scales. */
    public Decimal add(Decimal other) {
        return add(other, false);
    }

    /** Subtracts another, at the greater of the two scales. */
    public Decimal subtract(Decimal other) {
        return add(other, true);
    }

    private Decimal add(Decimal other, boolean negated) {
        int common = Math.max(scale, other.scale);
        if (!alignsSafely(common) || !other.alignsSafely(common)) {
            return take(wideSum(other, negated, common), common);
        }
        long termHigh = other.highAt(common);
        long termLow = other.lowAt(common);
        if (negated) {
            termHigh = Words.negatedHigh(termHigh, termLow);
            termLow = -termLow;
        }
        long ownLow = lowAt(common);
        long sumLow = ownLow + termLow;
        return assign(highAt(common) + termHigh + Words.carry(ownLow, termLow, sumLow), sumLow, common);
    }

    /** Adds another, and rounds the sum as a {@link ColumnType#DECFLOAT} is rounded. */
    public Decimal addAsDecfloat(Decimal other) {
        int common = Math.max(scale, other.scale);
        Operands operands = wideSum(other, false, common);
        return take(operands, FloatingDigits.round(operands, common));
    }

    /** Multiplies by another, and rounds the product as a {@link ColumnType#DECFLOAT} is rounded. */
    public Decimal multiplyAsDecfloat(Decimal other) {
        if (fits(ColumnType.MAX_NARROW_DIGITS)
                && other.fits(ColumnType.MAX_NARROW_DIGITS)
                && scale + other.scale <= MAX_DIGITS) {
            return multiply(other);
        }
        Operands operands = wideProduct(other);
        return take(operands, FloatingDigits.round(operands, scale + other.scale));
    }

    /** Leaves the product in the left operand. */
    private Operands wideProduct(Decimal other) {
        Operands operands = Operands.ofThisThread();
        operands.left().set(high, low).multiply(operands.right().set(other.high, other.low));
        return operands;
    }

    /** Leaves the sum or difference in the left operand. */
    private Operands wideSum(Decimal other, boolean negated, int common) {
        Operands operands = Operands.ofThisThread();
        WideInt term = operands.right().set(other.high, other.low).scaleUp(common - other.scale);
        operands.left().set(high, low).scaleUp(common - scale).add(negated ? term.negate() : term);
        return operands;
    }

    /** Multiplies by another, at the sum of the two scales. */
    public Decimal multiply(Decimal other) {
        if (isWord() && other.isWord()) {
            return set(Math.multiplyHigh(low, other.low), low * other.low, scale + other.scale);
        }
        return take(wideProduct(other), scale + other.scale);
    }

    /**
     * Divides by another, and rounds half-even to {@code scale} decimals, from -38 to 38, as {@link #round} does.
     *
     * @throws ArithmeticException if the divisor is zero
     */
    public Decimal divide(Decimal divisor, int scale) {
        checkRoundingScale(scale);
        checkDivisor(divisor);
        int exponent = scale + divisor.scale - this.scale;
        if (isWord() && divisor.isWord()) {
            long quotient = Words.scaledQuotient(low, exponent, divisor.low);
            if (quotient != Words.NO_QUOTIENT) {
                return set(quotient, scale);
            }
        }
        Operands operands = Operands.ofThisThread();
        WideInt by = operands.right().set(divisor.high, divisor.low);
        operands.left().set(high, low).divide(exponent, by, RoundingMode.HALF_EVEN);
        return take(operands, scale);
    }

    /**
     * Rounds or pads to {@code scale} decimals, from -38 to 38. A scale of -2 rounds to hundreds, and leaves scale 0.
     *
     * @throws ArithmeticException if the mode is {@link RoundingMode#UNNECESSARY} and the value would change
     */
    public Decimal round(int scale, RoundingMode mode) {
        checkRoundingScale(scale);
        if (scale >= this.scale && alignsSafely(scale)) {
            return assign(highAt(scale), lowAt(scale), scale);
        }
        Operands operands = Operands.ofThisThread();
        boolean exact = operands.left()
                .set(high, low)
                .divide(scale - this.scale, operands.right().set(1), mode);
        if (!exact && mode == RoundingMode.UNNECESSARY) {
            throw new ArithmeticException(this + " has no exact form at scale " + scale + ". Give a rounding mode.");
        }
        return take(operands, scale);
    }

    /** Compares values, whatever their scales. */
    @Override
    public int compareTo(Decimal other) {
        int common = Math.max(scale, other.scale);
        if (!alignsSafely(common) || !other.alignsSafely(common)) {
            return wideSum(other, true, common).left().signum();
        }
        int order = Long.compare(highAt(common), other.highAt(common));
        return order != 0 ? order : Long.compareUnsigned(lowAt(common), other.lowAt(common));
    }

    /** The nearest double. */
    public double toDouble() {
        if (isWord() && Digits.dividesAsDoubles(low, scale)) {
            return (double) low / Digits.powerOfTenAsDouble(scale);
        }
        Operands operands = Operands.ofThisThread();
        return operands.left().set(high, low).ratio(operands.right().set(1).scaleUp(scale));
    }

    /**
     * The double nearest to the exact quotient of this and another. Neither changes.
     *
     * @throws ArithmeticException if the divisor is zero
     */
    public double ratioTo(Decimal divisor) {
        checkDivisor(divisor);
        Operands operands = Operands.ofThisThread();
        return operands.left()
                .set(high, low)
                .scaleUp(divisor.scale - scale)
                .ratio(operands.right().set(divisor.high, divisor.low).scaleUp(scale - divisor.scale));
    }

    /** The same value and scale. Allocates. */
    public BigDecimal toBigDecimal() {
        if (isWord()) {
            return BigDecimal.valueOf(low, scale);
        }
        byte[] digits =
                ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array();
        return new BigDecimal(new BigInteger(digits), scale);
    }

    /**
     * Writes what {@link #toString} gives, as ASCII, and returns its length: at most {@link #MAX_FORMAT_BYTES}.
     *
     * @throws IndexOutOfBoundsException if there is no room, in which case nothing is written
     */
    public int format(byte[] into, int offset) {
        return Digits.format(high, low, scale, into, offset);
    }

    /** Plain notation, with no exponent and no trailing zeros. */
    @Override
    public String toString() {
        byte[] text = new byte[MAX_FORMAT_BYTES];
        return new String(text, 0, format(text, 0), StandardCharsets.US_ASCII);
    }

    private boolean isWord() {
        return Words.fitsWord(high, low);
    }

    /** Whether {@link #highAt} and {@link #lowAt} hold the digits at a scale no less than ours, with room for a sum. */
    private boolean alignsSafely(int target) {
        return target == scale ? isSafe(high) : isWord() && target - scale <= Digits.PER_WORD;
    }

    private long highAt(int target) {
        return target == scale ? high : Math.multiplyHigh(low, Digits.powerOfTen(target - scale));
    }

    private long lowAt(int target) {
        return low * Digits.powerOfTen(target - scale);
    }

    /** Becomes the left operand at this scale, or at the nearest scale that holds the same value. */
    private Decimal take(Operands operands, int wantedScale) {
        WideInt digits = operands.left();
        if (digits.signum() == 0) {
            return assign(0, 0, Math.max(0, Math.min(wantedScale, MAX_DIGITS)));
        }
        if (wantedScale <= -MAX_DIGITS) {
            throw tooManyDigits();
        }
        digits.scaleUp(-wantedScale);
        int heldScale = Math.max(wantedScale, 0);
        for (; heldScale > MAX_DIGITS || !digits.fitsDecimal(); heldScale--) {
            if (heldScale == 0 || !digits.divide(0, operands.right().set(10), RoundingMode.DOWN)) {
                throw tooManyDigits();
            }
        }
        return assign(digits.high(), digits.low(), heldScale);
    }

    private Decimal assign(long high, long low, int scale) {
        this.high = high;
        this.low = low;
        this.scale = scale;
        return this;
    }

    private static boolean isSafe(long high) {
        return high > -SAFE_HIGH && high < SAFE_HIGH;
    }

    private static boolean isScale(int scale) {
        return scale >= 0 && scale <= MAX_DIGITS;
    }

    private void checkDivisor(Decimal divisor) {
        if (divisor.signum() == 0) {
            throw new ArithmeticException("Cannot divide " + this + " by zero.");
        }
    }

    private static void checkRoundingScale(int scale) {
        if (scale < -MAX_DIGITS || scale > MAX_DIGITS) {
            throw new IllegalArgumentException(
                    "Cannot round to " + scale + " decimals. Give " + -MAX_DIGITS + " to " + MAX_DIGITS + ".");
        }
    }

    private static ArithmeticException tooManyDigits() {
        return new ArithmeticException(
                "The exact value needs more than the " + MAX_DIGITS
                        + " digits that a decimal has. Round each operand to fewer decimals first; or, in a new run, use float64.");
    }
}
