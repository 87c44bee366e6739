package io.millrace.row;

import java.math.BigDecimal;

/**
 * Fills one row in place. A column that is not set is null. No setter allocates, other than the one that takes a
 * {@code BigDecimal}. A value that does not fit its column is never rounded or cut: the setter throws {@link
 * IllegalArgumentException} and leaves the row as it was.
 *
 * <p>Only Millrace implements this interface, and later versions may add methods.
 */
public interface RowBuilder {
    /** The row's columns. */
    Schema schema();

    /** Sets a time, in nanoseconds since the epoch. */
    RowBuilder set(TimestampColumn column, long epochNanos);

    /** Sets an integer. */
    RowBuilder set(Int64Column column, long value);

    /** Sets a double. */
    RowBuilder set(Float64Column column, double value);

    /** Sets true or false. */
    RowBuilder set(BoolColumn column, boolean value);

    /** Sets a decimal from its digits without the point: {@code 3512_5000} in a {@code decimal(18,4)} is 3512.5. */
    RowBuilder set(DecimalColumn column, long unscaled);

    /** Sets a decimal of any scale that the column can hold exactly. */
    RowBuilder set(DecimalColumn column, Decimal value);

    /** Sets a decimal of any scale that the column can hold exactly. */
    RowBuilder set(DecimalColumn column, BigDecimal value);

    /** Sets text. */
    RowBuilder set(TextColumn column, CharSequence text);

    /** Sets text from its UTF-8 bytes. */
    RowBuilder set(TextColumn column, byte[] utf8, int offset, int length);

    /** Makes a column null, even if it has been set. */
    RowBuilder setNull(Column column);

    /**
     * Copies a value, or a null, from a column of the same family in another row.
     *
     * @param column the column of this row to set
     * @param fromColumn the column of {@code from} to read
     */
    RowBuilder copy(Column column, Row from, Column fromColumn);
}
