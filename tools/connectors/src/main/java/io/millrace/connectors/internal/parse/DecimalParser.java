package io.millrace.connectors.internal.parse;

import static io.millrace.connectors.internal.parse.AsciiDigits.isDigit;

import com.fasterxml.jackson.core.io.NumberInput;
import io.millrace.connectors.spelling.DecimalMark;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import java.math.BigDecimal;
import java.math.BigInteger;

/**
 * Reads numbers such as {@code 12.50}, {@code -.8494} and {@code 3.844E-5} exactly, multiplies them by a fixed factor,
 * and holds the last one. It allocates only where a factor meets more than 18 digits. One thread uses it.
 *
 * <p>What is not that plain goes through {@link NumberSpelling}. Until a decimal mark is given, the first number that
 * shows one sets it; but only a mark that is {@linkplain #expect expected} lets {@code 1,234} pass for thousands.
 */
public final class DecimalParser {
    /** What {@link #unscaled} returns for a number that its type cannot hold. */
    public static final long DOES_NOT_FIT = Long.MIN_VALUE;

    /** Far past any number that fits a column, and far short of overflowing a scale. */
    private static final int MAX_EXPONENT = 100_000_000;

    /** Room for an E, a sign and the digits of any int. */
    private static final int EXPONENT_CHARS = 12;

    private static final int DOUBLE_DIGITS = 15;

    private static final long LOW_HALF = 0xFFFF_FFFFL;

    /** Equal to no byte. */
    private static final int NO_MARK = 0x100;

    private final NumberSpelling spelling = new NumberSpelling();
    private final char[] scientific = new char[ColumnType.MAX_DIGITS + EXPONENT_CHARS];
    private int mark = NO_MARK;
    private boolean markIsSure;
    private boolean keepsSigns = true;

    private final BigDecimal factor;
    private final boolean multiplies;
    private final long factorDigits;

    // The number is the unsigned 128 bits of high and low, with this sign and scale.
    private boolean negative;
    private long high;
    private long low;
    private int scale;

    /** How many digits there are, if more than 18, and otherwise 0. Such digits never end in a zero. */
    private int wideDigits;

    /** Multiplies each number by a factor, which must be above zero. */
    public DecimalParser(BigDecimal factor) {
        this.factor = factor.stripTrailingZeros();
        multiplies = factor.compareTo(BigDecimal.ONE) != 0;
        factorDigits = this.factor.precision() <= AsciiDigits.PER_LONG
                ? this.factor.unscaledValue().longValue()
                : 0;
    }

    /** Reads numbers with this mark alone, and takes the other for a separator of thousands. */
    public void expect(DecimalMark settled) {
        mark = settled == DecimalMark.POINT ? '.' : ',';
        markIsSure = true;
    }

    /** Reads each number as its magnitude. */
    public void dropSigns() {
        keepsSigns = false;
    }

    /** Takes the mark to be a point, unless it is known. */
    public void presumePoint() {
        mark = mark == NO_MARK ? '.' : mark;
    }

    /** Takes over what another parser of the same column has learnt from its numbers. */
    public void learnFrom(DecimalParser other) {
        mark = other.mark;
    }

    public boolean knowsMark() {
        return mark != NO_MARK;
    }

    /** What a text shows of its decimal mark, whichever this parser has. */
    public MarkEvidence evidence(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] != '.' && bytes[at] != ',') {
            at++;
        }
        if (at == to) {
            return MarkEvidence.NONE;
        }
        boolean point = spelling.read(bytes, from, to, '.');
        boolean comma = spelling.read(bytes, from, to, ',');
        if (point && comma) {
            return bytes[at] == '.' ? MarkEvidence.POINT_OR_THOUSANDS : MarkEvidence.COMMA_OR_THOUSANDS;
        }
        return point ? MarkEvidence.POINT : comma ? MarkEvidence.COMMA : MarkEvidence.NONE;
    }

    /** Why a text that {@link #parse} has refused is unreadable, to follow it in a sentence. */
    public Message cause(byte[] bytes, int from, int to) {
        MarkEvidence evidence = evidence(bytes, from, to);
        if (evidence == MarkEvidence.POINT_OR_THOUSANDS || evidence == MarkEvidence.COMMA_OR_THOUSANDS) {
            return Message.of(
                    "could have decimals or thousands. Give {} or {}",
                    ReadOption.DECIMAL.to("point"),
                    ReadOption.DECIMAL.to("comma"));
        }
        if (evidence == (mark == ',' ? MarkEvidence.POINT : MarkEvidence.COMMA)) {
            return Message.of(
                    "is no number with a decimal {}, which this column is read with. {} chooses the other",
                    mark == ',' ? "comma" : "point",
                    ReadOption.DECIMAL);
        }
        return Message.of(
                mark == ',' ? "is no number like 1234,5 or 1,2345E3" : "is no number like 1234.5 or 1.2345E3");
    }

    /** Reads a number, and returns false if the bytes are none. */
    public boolean parse(byte[] bytes, int from, int to) {
        if (from == to) {
            return false;
        }
        negative = bytes[from] == '-';
        int first = negative || bytes[from] == '+' ? from + 1 : from;
        if (!parseWord(bytes, first, to)
                && !parseShort(bytes, first, to)
                && !parseAny(bytes, first, to)
                && !parseSpelled(bytes, from, to)) {
            return false;
        }
        negative &= keepsSigns;
        if (multiplies) {
            multiply();
        }
        return true;
    }

    /**
     * Reads cells up to the first that is not a short number with no sign, and returns the index of that. It gives what {@link #parse} and
     * {@link #unscaled(int, int)} would, in a loop with no branch that depends on the digits.
     */
    public int readShort(byte[] bytes, int[] starts, int[] ends, int from, int count, ColumnType type, long[] into) {
        int wantedScale = type.scale();
        if (multiplies || wantedScale + Long.BYTES > Math.min(type.precision(), AsciiDigits.PER_LONG)) {
            return from;
        }
        int expected = mark;
        for (int row = from; row < count; row++) {
            int end = ends[row];
            int length = end - starts[row];
            if (length < 1 || length > Long.BYTES || end < Long.BYTES) {
                return row;
            }
            long word = AsciiDigits.wordEndingAt(bytes, end - length, end);
            int point = AsciiDigits.firstOther(word);
            int zeros = wantedScale;
            if (point < Long.BYTES) {
                zeros -= Long.BYTES - 1 - point;
                if (((word >>> (Byte.SIZE * point)) & 0xFF) != expected || length == 1 || zeros < 0) {
                    return row;
                }
                word = AsciiDigits.without(word, point);
            }
            long digits = AsciiDigits.eight(word);
            if (digits < 0) {
                return row;
            }
            into[row] = digits * AsciiDigits.powerOfTen(zeros);
        }
        return count;
    }

    /** Takes a number that needs no parsing, and returns false if it has more than 18 digits. */
    public boolean take(long unscaled, int ofScale) {
        low = Math.abs(unscaled);
        if (Long.compareUnsigned(low, AsciiDigits.powerOfTen(AsciiDigits.PER_LONG)) >= 0) {
            return false;
        }
        negative = unscaled < 0 && keepsSigns;
        high = 0;
        scale = ofScale;
        wideDigits = 0;
        if (multiplies) {
            multiply();
        }
        return true;
    }

    /**
     * Takes the decimal that a double prints as, and returns false unless that is found to have 15 digits or fewer. No two such decimals have
     * the same nearest double.
     */
    public boolean take(double value) {
        // 1233 / 4096 is nearly log10(2).
        int integerDigits = (((Math.getExponent(value) + 1) * 1233) >> 12) + 1;
        int decimals = Math.min(DOUBLE_DIGITS - integerDigits, AsciiDigits.PER_LONG);
        long digits = decimals < 0 ? DOES_NOT_FIT : unscaled(value, (double) AsciiDigits.powerOfTen(decimals));
        return digits != DOES_NOT_FIT && take(digits, decimals);
    }

    /** A double times a power of ten, if what it prints as then is a whole number of up to 15 digits; or else {@link #DOES_NOT_FIT}. */
    public static long unscaled(double value, double powerOfTen) {
        double digits = Math.rint(value * powerOfTen);
        return Math.abs(digits) < 1e15 && digits / powerOfTen == value ? (long) digits : DOES_NOT_FIT;
    }

    /** Whether it gives each number as it is, with no factor and with its sign. */
    public boolean isPlain() {
        return keepsSigns && !multiplies;
    }

    private boolean parseSpelled(byte[] bytes, int from, int to) {
        if (!markIsSure) {
            MarkEvidence evidence = evidence(bytes, from, to);
            if ((evidence == MarkEvidence.POINT_OR_THOUSANDS && mark != '.')
                    || (evidence == MarkEvidence.COMMA_OR_THOUSANDS && mark != ',')) {
                return false;
            }
            if (mark == NO_MARK && evidence != MarkEvidence.NONE) {
                mark = evidence == MarkEvidence.POINT ? '.' : ',';
            }
        }
        if (!spelling.read(bytes, from, to, mark == ',' ? ',' : '.')) {
            return false;
        }
        negative = spelling.negative;
        return parseAny(spelling.plain, 0, spelling.length);
    }

    /** Reads up to eight bytes at once, with no branch that depends on how many digits there are. */
    private boolean parseWord(byte[] bytes, int from, int to) {
        if (to == from || to - from > Long.BYTES || to < Long.BYTES) {
            return false;
        }
        long word = AsciiDigits.wordEndingAt(bytes, from, to);
        int point = AsciiDigits.firstOther(word);
        scale = 0;
        if (point < Long.BYTES) {
            if (bytes[to - Long.BYTES + point] != mark || to - from == 1) {
                return false;
            }
            word = AsciiDigits.without(word, point);
            scale = Long.BYTES - 1 - point;
        }
        high = 0;
        low = AsciiDigits.eight(word);
        wideDigits = 0;
        return low >= 0;
    }

    private boolean parseShort(byte[] bytes, int from, int to) {
        if (to - from > AsciiDigits.PER_LONG) {
            return false;
        }
        long digits = 0;
        int point = -1;
        for (int at = from; at < to; at++) {
            int character = bytes[at];
            if (isDigit(character)) {
                digits = digits * 10 + (character - '0');
            } else if (character == mark && point < 0) {
                point = at;
            } else {
                return false;
            }
        }
        high = 0;
        low = digits;
        wideDigits = 0;
        scale = point < 0 ? 0 : to - point - 1;
        return to - from > (point < 0 ? 0 : 1);
    }

    private boolean parseAny(byte[] bytes, int from, int to) {
        high = 0;
        low = 0;
        int significant = 0;
        int trailingZeros = 0;
        int point = -1;
        int at = from;
        for (; at < to; at++) {
            int character = bytes[at];
            if (character == '0') {
                trailingZeros += significant > 0 ? 1 : 0;
            } else if (isDigit(character)) {
                significant += trailingZeros + 1;
                if (significant <= ColumnType.MAX_DIGITS) {
                    shift(trailingZeros);
                    append(character - '0');
                }
                trailingZeros = 0;
            } else if (character == mark && point < 0) {
                point = at;
            } else {
                break;
            }
        }
        wideDigits = significant > AsciiDigits.PER_LONG ? significant : 0;
        scale = (point < 0 ? 0 : at - point - 1) - trailingZeros;
        return at - from > (point < 0 ? 0 : 1) && (at == to || parseExponent(bytes, at, to));
    }

    private boolean parseExponent(byte[] bytes, int from, int to) {
        if ((bytes[from] != 'e' && bytes[from] != 'E') || from + 1 == to) {
            return false;
        }
        boolean down = bytes[from + 1] == '-';
        int first = down || bytes[from + 1] == '+' ? from + 2 : from + 1;
        long exponent = AsciiDigits.value(bytes, first, to);
        if (first == to || exponent < 0 || exponent > MAX_EXPONENT) {
            return false;
        }
        scale += (int) (down ? exponent : -exponent);
        return true;
    }

    private void shift(int zeros) {
        for (int i = 0; i < zeros; i++) {
            append(0);
        }
    }

    private void append(int digit) {
        long carry = Math.multiplyHigh(low, 10) + (low < 0 ? 10 : 0);
        low = low * 10 + digit;
        high = high * 10 + carry + (Long.compareUnsigned(low, digit) < 0 ? 1 : 0);
    }

    private void multiply() {
        long product = low * factorDigits;
        if (wideDigits == 0
                && factorDigits != 0
                && Math.multiplyHigh(low, factorDigits) == 0
                && Long.compareUnsigned(product, AsciiDigits.powerOfTen(AsciiDigits.PER_LONG)) < 0) {
            low = product;
            scale += factor.scale();
        } else if (wideDigits <= ColumnType.MAX_DIGITS) {
            BigDecimal exact = new Decimal()
                    .set(high, low, 0)
                    .toBigDecimal()
                    .scaleByPowerOfTen(-scale)
                    .multiply(factor)
                    .stripTrailingZeros();
            BigInteger digits = exact.unscaledValue();
            high = digits.shiftRight(Long.SIZE).longValue();
            low = digits.longValue();
            scale = exact.scale();
            wideDigits = exact.precision() > AsciiDigits.PER_LONG ? exact.precision() : 0;
        }
    }

    /** The number without its point in a decimal of at most 18 digits, or {@link #DOES_NOT_FIT}. */
    public long unscaled(int precision, int wantedScale) {
        int zeros = wantedScale - scale;
        if (zeros < 0 || zeros > precision) {
            stripZeros();
            zeros = wantedScale - scale;
        }
        if (wideDigits > 0 || zeros < 0 || zeros > precision || low >= AsciiDigits.powerOfTen(precision - zeros)) {
            return DOES_NOT_FIT;
        }
        long digits = low * AsciiDigits.powerOfTen(zeros);
        return negative ? -digits : digits;
    }

    /** Puts the number into {@code into} at the scale of a decimal type, or returns false if the type cannot hold it. */
    public boolean fit(ColumnType type, Decimal into) {
        if (decimals() > type.scale() || integerDigits() > type.precision() - type.scale()) {
            return false;
        }
        long keptHigh = high;
        long keptLow = low;
        shift(type.scale() - scale);
        into.set(negative ? ~high + (low == 0 ? 1 : 0) : high, negative ? -low : low, type.scale());
        high = keptHigh;
        low = keptLow;
        return true;
    }

    /** Whether the number is whole, and a long can hold it. */
    public boolean isLong() {
        if (wideDigits == 0 && scale == 0) {
            return true;
        }
        if (decimals() > 0 || integerDigits() > AsciiDigits.PER_LONG + 1) {
            return false;
        }
        // Nineteen digits fit 64 bits without a sign.
        long magnitude = magnitude();
        return magnitude >= 0 || (negative && magnitude == Long.MIN_VALUE);
    }

    /** The number, which {@link #isLong}. */
    public long toLong() {
        return negative ? -magnitude() : magnitude();
    }

    private long magnitude() {
        return low * AsciiDigits.powerOfTen(-scale);
    }

    /** How many digits lie from the number's first that is not zero to its last. */
    public int significantDigits() {
        stripZeros();
        return digits();
    }

    private int digits() {
        return wideDigits > 0 ? wideDigits : AsciiDigits.count(low);
    }

    /** Whether a number of at most 38 significant digits has a nearest double that is finite, and zero only for zero. */
    public boolean isInRangeOfDouble() {
        if (Math.abs(scale) < Double.MAX_EXPONENT / 4) {
            return true;
        }
        double nearest = toDouble();
        return Double.isFinite(nearest) && (nearest != 0 || significantDigits() == 0);
    }

    /** The nearest double to a number of at most 38 significant digits. */
    public double toDouble() {
        if (wideDigits == 0 && low < 1L << 53 && scale >= 0 && scale <= AsciiDigits.PER_LONG) {
            // Both are exact as doubles, so the quotient is rounded once.
            return (negative ? -(double) low : low) / AsciiDigits.powerOfTen(scale);
        }
        int at = prepend(0, Math.abs(scale), scientific.length);
        scientific[--at] = scale > 0 ? '-' : '+';
        scientific[--at] = 'E';
        at = prepend(high, low, at);
        double magnitude = NumberInput.parseDouble(scientific, at, scientific.length - at, true);
        return negative ? -magnitude : magnitude;
    }

    /** Writes the digits of 128 bits so that they end at a place, and returns where they start. */
    private int prepend(long upper, long lower, int end) {
        int at = end;
        long restHigh = upper;
        long restLow = lower;
        do {
            long middle = ((restHigh % 10) << Integer.SIZE) | (restLow >>> Integer.SIZE);
            long bottom = ((middle % 10) << Integer.SIZE) | (restLow & LOW_HALF);
            restHigh /= 10;
            restLow = ((middle / 10) << Integer.SIZE) | (bottom / 10);
            scientific[--at] = (char) ('0' + bottom % 10);
        } while (restHigh != 0 || restLow != 0);
        return at;
    }

    /** How many digits the number needs after the point. */
    public int decimals() {
        if (scale > 0 || low == 0) {
            stripZeros();
        }
        return Math.max(scale, 0);
    }

    /** How many digits the number needs before the point. */
    public int integerDigits() {
        int digits = digits();
        return digits == 0 ? 0 : Math.max(digits - scale, 0);
    }

    private void stripZeros() {
        if (wideDigits > 0) {
            return;
        }
        if (low == 0) {
            scale = 0;
            return;
        }
        while (low % 10 == 0) {
            low /= 10;
            scale--;
        }
    }
}
