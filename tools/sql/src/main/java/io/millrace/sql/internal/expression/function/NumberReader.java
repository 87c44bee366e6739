package io.millrace.sql.internal.expression.function;

import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;
import io.millrace.sql.internal.expression.eval.AsciiScanner;
import io.millrace.sql.internal.expression.eval.Utf8Text;

/** Reads numbers such as {@code -12.5} and {@code 1e-3} from one text, as often as it changes. */
final class NumberReader {
    private static final int MAX_EXPONENT = 99_999;

    private final Utf8Text text;
    private final AsciiScanner cursor;
    private final byte[] digits;
    private final Decimal ten = new Decimal().set(10, 0);
    private final Decimal term = new Decimal();
    private final Decimal sum = new Decimal();
    private boolean negative;

    /** How many digits there are, from the first that is not zero. */
    private int count;

    /** How many of them stand before the point; this may be more than there are, or below zero. */
    private int point;

    NumberReader(Utf8Text text) {
        this.text = text;
        this.cursor = new AsciiScanner(text, "a number, such as -12.5 or 1e-3");
        this.digits = new byte[text.bytes.length];
    }

    /** Reads the number to so many decimals, rounding half away from zero or else cutting. */
    void read(Decimal into, int scale, boolean round) {
        negative = cursor.start().takeSign();
        scan();
        gather(into, scale, round);
    }

    /** Reads the nearest double. This allocates only for a number that no decimal holds. */
    double readDouble() {
        negative = cursor.start().takeSign();
        if (cursor.takeRest("nan")) {
            return Double.NaN;
        }
        if (cursor.takeRest("infinity") || cursor.takeRest("inf")) {
            return negative ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        scan();
        int scale = Math.max(0, count - point);
        if (scale > ColumnType.MAX_DIGITS || point + scale > ColumnType.MAX_DIGITS) {
            return Double.parseDouble(text.toString());
        }
        gather(sum, scale, false);
        return Math.copySign(sum.toDouble(), negative ? -1.0 : 1.0);
    }

    private void scan() {
        count = 0;
        int whole = scanDigits();
        int fraction = cursor.take('.') ? scanDigits() : 0;
        point = count - fraction;
        if (cursor.take('e')) {
            point += (cursor.takeSign() ? -1 : 1) * cursor.number(0, MAX_EXPONENT);
        }
        cursor.require(whole + fraction > 0 && cursor.atEnd());
        point = count == 0 ? 0 : point;
    }

    private int scanDigits() {
        int seen = 0;
        for (; cursor.atDigit(); seen++) {
            int digit = cursor.digit();
            if (digit != 0 || count > 0) {
                digits[count++] = (byte) digit;
            }
        }
        return seen;
    }

    private void gather(Decimal into, int scale, boolean round) {
        int kept = point + scale;
        if (kept > ColumnType.MAX_DIGITS) {
            throw new ArithmeticException(text + " has too many digits for an exact number with " + scale
                    + " decimals. CAST to fewer decimals, or to DOUBLE.");
        }
        into.set(0, 0);
        for (int i = 0; i < kept; i++) {
            into.multiply(ten).add(term.set(i < count ? digits[i] : 0, 0));
        }
        if (round && kept >= 0 && kept < count && digits[kept] >= 5) {
            into.add(term.set(1, 0));
        }
        into.set(into.high(), into.low(), scale);
        if (negative) {
            into.negate();
        }
    }
}
