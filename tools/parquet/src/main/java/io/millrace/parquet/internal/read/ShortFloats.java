package io.millrace.parquet.internal.read;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Widens floats of 32 and 16 bits to the doubles of the decimals that they print as: 101.1f becomes 101.1, and not 101.0999984741211. */
final class ShortFloats {
    /** The powers of ten that a double holds exactly. */
    private static final double[] POWERS = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
        1e20, 1e21, 1e22
    };

    private static final double LOG10_OF_2 = 0.3010299956639812;
    private static final int HALF_FRACTION_BITS = 10;
    private static final int HALF_INFINITY = 0x7C00;
    private static final int HALF_SIGN = 0x8000;

    private ShortFloats() {}

    /** Replaces the bits of floats by those of doubles. */
    static void widenSingles(long[] bits, int from, int to) {
        for (int i = from; i < to; i++) {
            bits[i] = Double.doubleToLongBits(widen(Float.intBitsToFloat((int) bits[i])));
        }
    }

    /** Tries ever more digits until they give the float back. Float.toString allocates, and its digits differ between versions of Java. */
    static double widen(float value) {
        if (value == 0 || !Float.isFinite(value)) {
            return value;
        }
        // This many decimals make five or six digits, and no two such numbers give the same float.
        for (int decimals = 4 - magnitude(Math.getExponent(value)); Math.abs(decimals) < POWERS.length; decimals++) {
            double rounded = round(value, decimals);
            if ((float) rounded == value) {
                return rounded;
            }
        }
        BigDecimal exact = new BigDecimal(value);
        for (int digits = 1; ; digits++) {
            double rounded =
                    exact.round(new MathContext(digits, RoundingMode.HALF_EVEN)).doubleValue();
            if ((float) rounded == value) {
                return rounded;
            }
        }
    }

    /** The same for the 16 bits of a half. */
    static double widenHalf(int bits) {
        int unsigned = bits & (HALF_SIGN - 1);
        double sign = (bits & HALF_SIGN) == 0 ? 1 : -1;
        if (unsigned == 0 || unsigned >= HALF_INFINITY) {
            return unsigned == 0 ? sign * 0 : unsigned == HALF_INFINITY ? sign * Double.POSITIVE_INFINITY : Double.NaN;
        }
        double exact = half(unsigned);
        double below = (exact + half(unsigned - 1)) / 2;
        double above = (exact + half(unsigned + 1)) / 2;
        for (int decimals = -1 - magnitude(Math.getExponent(exact)); ; decimals++) {
            double rounded = round(exact, decimals);
            boolean tiesToIt = unsigned % 2 == 0 && (rounded == below || rounded == above);
            if ((rounded > below && rounded < above) || tiesToIt) {
                return sign * rounded;
            }
        }
    }

    private static double half(int unsigned) {
        int exponent = unsigned >> HALF_FRACTION_BITS;
        int fraction = unsigned & ((1 << HALF_FRACTION_BITS) - 1);
        return Math.scalb(
                (double) (exponent == 0 ? fraction : fraction + (1 << HALF_FRACTION_BITS)), Math.max(exponent, 1) - 25);
    }

    /** The power of ten of a number's first digit, or one less. */
    private static int magnitude(int binaryExponent) {
        return (int) Math.floor(binaryExponent * LOG10_OF_2);
    }

    private static double round(double value, int decimals) {
        return decimals >= 0
                ? Math.rint(value * POWERS[decimals]) / POWERS[decimals]
                : Math.rint(value / POWERS[-decimals]) * POWERS[-decimals];
    }
}
