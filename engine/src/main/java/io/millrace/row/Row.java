package io.millrace.row;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A view of one row. It is valid only during the call that it is passed to, and on that thread, so copy out any value that you keep.
 * Getters allocate nothing, except those that return a {@code String} or a {@code BigDecimal}.
 *
 * <p>A null reads as 0, false or empty where the result is a primitive, so ask {@link #isNull} where that matters. A getter throws {@link
 * IllegalArgumentException} if it is given a column of another schema, which this one has not
 * {@linkplain Schema#column(Column) kept}.
 *
 * <p>Only Millrace implements this interface, and later versions may add methods.
 */
public interface Row {
    /** The row's columns. */
    Schema schema();

    /** The row's event time, in nanoseconds since the epoch. A window's result has the time {@code end - 1}. */
    long time();

    /** Whether the row is a result, or changes an earlier one. */
    Kind kind();

    /** Whether a column has no value. */
    boolean isNull(Column column);

    /** Nanoseconds since the epoch. */
    long get(TimestampColumn column);

    /** An integer. */
    long get(Int64Column column);

    /** A double. */
    double get(Float64Column column);

    /** True or false. */
    boolean get(BoolColumn column);

    /** A decimal at its column's scale, or null. Allocates. */
    @Nullable
    BigDecimal get(DecimalColumn column);

    /** Puts a decimal, at its column's scale, into {@code into}, and returns that. */
    Decimal get(DecimalColumn column, Decimal into);

    /** Text, or null. Allocates. */
    @Nullable
    String get(TextColumn column);

    /**
     * Copies text as UTF-8 into an array, without allocating.
     *
     * @param into has room after {@code offset} for the text; the column's {@link ColumnType#precision} in bytes is always enough
     * @return the text's length in bytes, which is 0 for a null
     */
    int get(TextColumn column, byte[] into, int offset);

    /**
     * A decimal without its point: 3512.5 in a {@code decimal(18,4)} is {@code 3512_5000}.
     *
     * @throws ArithmeticException if that needs more than 64 bits, as it can only above 18 digits
     */
    long unscaled(DecimalColumn column);

    /** Whether a column holds exactly this text. */
    boolean textEquals(TextColumn column, CharSequence text);
}
