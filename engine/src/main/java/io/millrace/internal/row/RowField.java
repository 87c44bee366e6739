package io.millrace.internal.row;

import io.millrace.internal.state.memory.Memory;

/**
 * The offset, width and null bit of one column in a stored row. It is a record so that the JIT may fold its numbers into the code
 * that holds it as a constant.
 */
public record RowField(int offset, int bytes, int presenceOffset, int presenceMask) {
    public boolean isPresent(long row) {
        return (Memory.getByte(row + presenceOffset) & presenceMask) != 0;
    }

    /** The first word: all of a time, an integer, a bool, a double's bits or a narrow decimal. */
    public long getLong(long row) {
        return Memory.getLong(row + offset);
    }

    /** The upper half of an integer or decimal of either width. */
    public long getHigh(long row) {
        return bytes == Long.BYTES ? getLong(row) >> 63 : Memory.getLong(row + offset + Long.BYTES);
    }

    public void markPresent(long row) {
        Memory.putByte(row + presenceOffset, (byte) (Memory.getByte(row + presenceOffset) | presenceMask));
    }

    /** Sets a column of one word. */
    public void putLong(long row, long value) {
        Memory.putLong(row + offset, value);
        markPresent(row);
    }

    /** Sets a decimal of either width, which the caller knows to fit. */
    public void putDecimal(long row, long high, long low) {
        if (bytes > Long.BYTES) {
            Memory.putLong(row + offset + Long.BYTES, high);
        }
        putLong(row, low);
    }

    /** Sets a column from the words at an address. */
    public void putWords(long row, long from) {
        Memory.copyWords(from, row + offset, bytes);
        markPresent(row);
    }

    /** Copies a column of the same type into this one, which is null so far. */
    public void copy(long row, RowField from, long fromRow) {
        if (from.isPresent(fromRow)) {
            putWords(row, fromRow + from.offset);
        }
    }
}
