package io.millrace.internal.operator.book;

import io.millrace.internal.batch.Vector;
import io.millrace.internal.operator.sorted.SortKeys;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.ColumnType;

/** Stores a price as a sort key, in which a higher price is greater. Its complement, in which a lower price is, serves for the asks. */
record PriceFormat(boolean isFloat, boolean isWide) {
    static PriceFormat of(ColumnType type) {
        return new PriceFormat(type.equals(ColumnType.FLOAT64), type.precision() > ColumnType.MAX_NARROW_DIGITS);
    }

    int bytes() {
        return isWide ? 2 * Long.BYTES : Long.BYTES;
    }

    /** Writes the sort key of a price that is not null, and returns whether the price is a finite number. */
    boolean store(Vector prices, int row, long key) {
        long word = prices.words()[row];
        if (isWide) {
            Memory.putLong(key, prices.highs()[row]);
            Memory.putLong(key + Long.BYTES, word ^ Long.MIN_VALUE);
            return true;
        }
        Memory.putLong(key, isFloat ? SortKeys.ofDouble(word) : word);
        return !isFloat || Double.isFinite(Double.longBitsToDouble(word));
    }

    /** Sets a price from a sort key, which is complemented where {@code flip} has ones. */
    void load(long key, long flip, Vector prices, int row) {
        long word = Memory.getLong(key) ^ flip;
        if (isWide) {
            prices.setDecimal(row, word, Memory.getLong(key + Long.BYTES) ^ flip ^ Long.MIN_VALUE);
        } else {
            prices.set(row, isFloat ? SortKeys.toDouble(word) : word);
        }
    }

    /** Copies a sort key, complemented where {@code flip} has ones. */
    void copy(long from, long flip, long to) {
        Memory.putLong(to, Memory.getLong(from) ^ flip);
        if (isWide) {
            Memory.putLong(to + Long.BYTES, Memory.getLong(from + Long.BYTES) ^ flip);
        }
    }
}
