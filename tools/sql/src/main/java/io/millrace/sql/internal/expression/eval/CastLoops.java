package io.millrace.sql.internal.expression.eval;

import io.millrace.internal.number.Digits;
import io.millrace.row.ColumnType;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * Casts of exact numbers that fit a word. Each is given the formula that is right for every number, and leaves to it any
 * batch with a number that the loop cannot convert. So errors come from the formula alone.
 */
public final class CastLoops {

    /** Converts the words of some rows, and returns whether all came out right. */
    @FunctionalInterface
    private interface Attempt {
        boolean run(SelectedRows rows, long[] from, int mask, ResultVector out);
    }

    private CastLoops() {}

    public static Value toDouble(Value number, Value.Formula formula) {
        int scale = number.type.scale();
        // A decfloat has no fixed scale, and a high power of ten is no double.
        if (number.type.isFloating() || !Digits.dividesAsDoubles(1, scale)) {
            return Value.of(ColumnType.FLOAT64, number, formula);
        }
        double divisor = Digits.powerOfTenAsDouble(scale);
        return attempt(ColumnType.FLOAT64, number, formula, (rows, from, mask, out) -> {
            int[] positions = rows.positions;
            long[] words = out.words();
            boolean exact = true;
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                long digits = from[at & mask];
                exact &= Digits.dividesAsDoubles(digits, scale);
                words[at] = Double.doubleToRawLongBits((double) digits / divisor);
            }
            return exact;
        });
    }

    /** Gives a number another exact type. The mode is HALF_UP, DOWN or UNNECESSARY. */
    public static Value rescale(Value number, ColumnType type, RoundingMode mode, Value.Formula formula) {
        int shift = type.scale() - number.type.scale();
        if (type.isFloating()
                || Math.abs(shift) > ColumnType.MAX_NARROW_DIGITS
                || (shift < 0 && mode == RoundingMode.UNNECESSARY)) {
            return Value.of(type, number, formula);
        }
        long factor = Digits.powerOfTen(Math.max(0, shift));
        long divisor = Digits.powerOfTen(Math.max(0, -shift));
        long half = mode == RoundingMode.HALF_UP ? divisor / 2 : divisor;
        long limit = limit(type, factor);
        return attempt(type, number, formula, (rows, from, mask, out) -> {
            int[] positions = rows.positions;
            long[] words = out.words();
            long[] highs = out.highs();
            boolean wide = out.isWide();
            boolean fit = true;
            for (int i = 0, count = rows.count; i < count; i++) {
                int at = positions[i];
                long digits = divisor == 1 ? from[at & mask] : divide(from[at & mask], divisor, half);
                fit &= digits >= -limit && digits <= limit;
                words[at] = digits * factor;
                if (wide) {
                    highs[at] = Math.multiplyHigh(digits, factor);
                }
            }
            return fit;
        });
    }

    /** The greatest word that fits a type after it is multiplied by a factor. */
    private static long limit(ColumnType type, long factor) {
        BigInteger word = BigInteger.valueOf(Long.MAX_VALUE);
        BigInteger greatest = type.family() == ColumnType.Family.INT64
                ? word
                : BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
        return greatest.divide(BigInteger.valueOf(factor)).min(word).longValue();
    }

    /** Divides, and rounds away from zero if the remainder is at least {@code half}. */
    private static long divide(long digits, long divisor, long half) {
        long quotient = digits / divisor;
        long rest = digits - quotient * divisor;
        return quotient + ((half - 1 - Math.abs(rest)) >>> 63) * Long.signum(rest);
    }

    private static Value attempt(ColumnType type, Value number, Value.Formula formula, Attempt attempt) {
        Strict.Loop general = Strict.eachRow(formula, number);
        ResultVector from = number.results;
        Strict.Loop either = (rows, out) -> {
            if (!from.fitWords(rows) || !attempt.run(rows, from.words(), from.mask(), out.results)) {
                general.run(rows, out);
            }
        };
        return Value.looped(type, either, number);
    }
}
