package io.millrace.parquet.internal.read;

/**
 * Gives the values of one page in order, without its nulls. An integer is sign-extended, a float is the bits of a double, and an array is
 * a {@linkplain Bytes#slice slice} of {@link #bytes}.
 */
interface Decoder {
    /** Fills a part of an array with the next values. */
    void read(long[] into, int from, int to) throws FormatException;

    /** What the slices of the last read point into. It may change at the next. */
    default byte[] bytes() {
        return Bytes.NONE;
    }
}
