package io.millrace.row;

import java.math.BigDecimal;

/**
 * Sets the one new value of a row, which is null until then. As with a {@link RowBuilder}, a setter throws {@link
 * IllegalArgumentException} if the value does not fit the column, and only the one that takes a {@code BigDecimal} allocates.
 *
 * <p>Only Millrace implements this interface, and later versions may add methods.
 */
public interface ValueBuilder {
    /** Sets an int64, a float64, or a timestamp in nanoseconds since the epoch. */
    void set(long value);

    /** Sets a float64. */
    void set(double value);

    /** Sets a bool. */
    void set(boolean value);

    /** Sets a decimal of any scale that the column can hold exactly. */
    void set(Decimal value);

    /** Sets a decimal of any scale that the column can hold exactly. */
    void set(BigDecimal value);

    /** Sets text. */
    void set(CharSequence text);

    /** Sets a decimal from its digits without the point: {@code 3512_5000} in a {@code decimal(18,4)} is 3512.5. */
    void setUnscaled(long unscaled);

    /** Copies a value, or a null, from a column of the same family. */
    void copy(Row from, Column fromColumn);
}
