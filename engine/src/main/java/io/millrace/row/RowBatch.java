package io.millrace.row;

/**
 * A view of some results that follow one another, which is read a column at a time. Like a {@link Row}, it is valid only during the call
 * that it is passed to, and on that thread. Where one batch ends and the next begins differs from run to run.
 *
 * <p>Each getter allocates nothing, and fills the first {@link #count} places of an array. A null reads as 0, false or empty.
 *
 * <p>Only Millrace implements this interface, and later versions may add methods.
 */
public interface RowBatch {
    /** No batch has more rows, so arrays of this length serve for all. */
    int MAX_COUNT = 1024;

    /** The rows' columns. */
    Schema schema();

    /** How many rows it has, which is one at least. */
    int count();

    /**
     * One of its rows, for what has no getter here. The view is valid until the next call of this method.
     *
     * @param index from 0, and below {@link #count}
     */
    Row row(int index);

    /** Says of each row whether a column has no value. */
    void isNull(Column column, boolean[] into);

    /** Nanoseconds since the epoch. */
    void get(TimestampColumn column, long[] into);

    /** Integers. */
    void get(Int64Column column, long[] into);

    /** Doubles. */
    void get(Float64Column column, double[] into);

    /** True or false. */
    void get(BoolColumn column, boolean[] into);

    /**
     * Copies texts as UTF-8, end to end from the start of an array with room for them. The bytes after the last may change too.
     *
     * @param ends takes the index after each row's text, at which the next row's begins
     */
    void get(TextColumn column, byte[] into, int[] ends);

    /**
     * Decimals without their points, as {@link Row#unscaled} gives them.
     *
     * @throws ArithmeticException if one needs more than 64 bits, as it can only above 18 digits
     */
    void unscaled(DecimalColumn column, long[] into);
}
