package io.millrace.internal.entry;

import io.millrace.error.MillraceException;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Turns the stored numbers of a column, as two halves of 128 bits, into those of a wider decimal. */
final class Rescaler {
    private final Column stored;
    private final ColumnType wide;
    private final long factorLow;
    private final long factorHigh;

    // The least stored magnitude that does not fit.
    private final long limitLow;
    private final long limitHigh;

    Rescaler(Column stored, ColumnType wide) {
        this.stored = stored;
        this.wide = wide;
        int addedDecimals = wide.scale() - stored.type().scale();
        BigInteger factor = BigInteger.TEN.pow(addedDecimals);
        BigInteger limit = BigInteger.TEN.pow(wide.precision() - addedDecimals);
        factorLow = factor.longValue();
        factorHigh = factor.shiftRight(Long.SIZE).longValue();
        limitLow = limit.longValue();
        limitHigh = limit.shiftRight(Long.SIZE).longValue();
    }

    /** Changes the first numbers of two arrays in place, or throws if one does not fit. */
    void apply(long[] lows, long[] highs, int count) {
        for (int i = 0; i < count; i++) {
            long low = lows[i];
            long high = highs[i];
            if (!fits(high, low)) {
                throw misfit(high, low);
            }
            long carry = Math.multiplyHigh(low, factorLow) + (low < 0 ? factorLow : 0) + (factorLow < 0 ? low : 0);
            lows[i] = low * factorLow;
            highs[i] = carry + high * factorLow + low * factorHigh;
        }
    }

    private boolean fits(long high, long low) {
        long magnitudeLow = high < 0 ? -low : low;
        long magnitudeHigh = high < 0 ? ~high + (low == 0 ? 1 : 0) : high;
        return magnitudeHigh == limitHigh
                ? Long.compareUnsigned(magnitudeLow, limitLow) < 0
                : magnitudeHigh < limitHigh;
    }

    private MillraceException misfit(long high, long low) {
        BigInteger unscaled =
                BigInteger.valueOf(high).shiftLeft(Long.SIZE).add(new BigInteger(Long.toUnsignedString(low)));
        return new MillraceException(
                "The column '" + stored.name() + "' cannot become " + wide + ", since the journal has the value "
                        + new BigDecimal(unscaled, stored.type().scale())
                                .stripTrailingZeros()
                                .toPlainString() + " in it. Leave more digits before the point.");
    }
}
