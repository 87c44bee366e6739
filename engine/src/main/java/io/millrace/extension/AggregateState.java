package io.millrace.extension;

import io.millrace.row.Decimal;

/**
 * The bytes that an {@link AggregateFunction} keeps for one key and window. It is valid only during the call that it is
 * passed to. Offsets count bytes and need no alignment; one that reaches outside the state throws {@link
 * IndexOutOfBoundsException}. Bytes that were never written read as zero of every type.
 *
 * <p>Only Millrace implements this interface, and later versions may add methods.
 */
public interface AggregateState {
    /** The room that a decimal takes, with its scale. */
    int DECIMAL_BYTES = 17;

    /** Reads one byte. */
    byte getByte(int offset);

    /** Writes one byte. */
    void putByte(int offset, byte value);

    /** Reads four bytes. */
    int getInt(int offset);

    /** Writes four bytes. */
    void putInt(int offset, int value);

    /** Reads eight bytes. */
    long getLong(int offset);

    /** Writes eight bytes. */
    void putLong(int offset, long value);

    /** Reads eight bytes. */
    double getDouble(int offset);

    /** Writes eight bytes. */
    void putDouble(int offset, double value);

    /** Reads {@link #DECIMAL_BYTES} into {@code into}, and returns that. */
    Decimal getDecimal(int offset, Decimal into);

    /** Writes {@link #DECIMAL_BYTES}. */
    void putDecimal(int offset, Decimal value);
}
