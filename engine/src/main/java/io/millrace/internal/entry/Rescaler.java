package io.millrace.internal.entry;

import io.millrace.error.MillraceException;
import io.millrace.internal.number.Digits;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Decimal;

/** Converts the stored numbers of a column, each as two 64-bit halves, to the scale of a wider decimal. */
final class Rescaler {
    private final Column stored;
    private final ColumnType wide;
    private final Decimal number = new Decimal();

    Rescaler(Column stored, ColumnType wide) {
        this.stored = stored;
        this.wide = wide;
    }

    /** Changes the first numbers of two arrays in place, or throws if one does not fit. */
    void apply(long[] lows, long[] highs, int count) {
        for (int i = 0; i < count; i++) {
            PackedRows.check(Digits.fit(highs[i], lows[i], ColumnType.MAX_DIGITS));
            number.set(highs[i], lows[i], stored.type().scale());
            if (!number.tryRescale(wide.scale()) || !number.fits(wide.precision())) {
                throw new MillraceException("The column '" + stored.name() + "' cannot become " + wide
                        + ", since the journal has the value "
                        + number.toBigDecimal().stripTrailingZeros().toPlainString()
                        + " in it. Leave more digits before the point.");
            }
            lows[i] = number.low();
            highs[i] = number.high();
        }
    }
}
