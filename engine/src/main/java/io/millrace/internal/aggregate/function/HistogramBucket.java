package io.millrace.internal.aggregate.function;

import io.millrace.internal.batch.Vector;
import io.millrace.internal.state.memory.Memory;

/**
 * One bucket of a {@link Histogram}: how many values it has, and the least of them as a <em>key</em>, a signed integer
 * that sorts as the value does. An exact number is its own key. Only a wide decimal has the third word.
 *
 * <pre>
 * 0       8         16         24
 * | count | key low | key high |
 * </pre>
 */
record HistogramBucket(boolean isFloat, boolean isWide) {
    /** More significant bits than any number has. */
    static final int ALL_BITS = 128;

    private static final int COUNT_OFFSET = 0;
    private static final int LOW_OFFSET = 8;
    private static final int HIGH_OFFSET = 16;
    private static final int DOUBLE_BITS = 53;
    private static final long INFINITY_KEY = Double.doubleToLongBits(Double.POSITIVE_INFINITY);

    long bytes() {
        return isWide ? HIGH_OFFSET + Long.BYTES : HIGH_OFFSET;
    }

    long count(long bucket) {
        return Memory.getLong(bucket + COUNT_OFFSET);
    }

    long low(long bucket) {
        return Memory.getLong(bucket + LOW_OFFSET);
    }

    long high(long bucket) {
        return isWide ? Memory.getLong(bucket + HIGH_OFFSET) : low(bucket) >> 63;
    }

    void addCount(long bucket, long more) {
        Memory.putLong(bucket + COUNT_OFFSET, count(bucket) + more);
    }

    void put(long bucket, long count, long high, long low) {
        Memory.putLong(bucket + COUNT_OFFSET, count);
        Memory.putLong(bucket + LOW_OFFSET, low);
        if (isWide) {
            Memory.putLong(bucket + HIGH_OFFSET, high);
        }
    }

    /** The low word of a value's key. The two zeroes have one key, and so have all NaNs, above infinity's. */
    long lowKey(long word) {
        return isFloat ? flipNegative(Double.doubleToLongBits(Double.longBitsToDouble(word) + 0.0)) : word;
    }

    void writeValue(long bucket, Vector results, int row) {
        results.setDecimal(row, high(bucket), isFloat ? flipNegative(low(bucket)) : low(bucket));
    }

    /** Whether a bucket's key is greater than this one. */
    boolean isAbove(long bucket, long high, long low) {
        if (!isWide) {
            return low(bucket) > low;
        }
        return high(bucket) == high ? Long.compareUnsigned(low(bucket), low) > 0 : high(bucket) > high;
    }

    /** How many leading significant bits a key has in common with a bucket's; below 1 if sign or exponent differ. */
    int sharedBits(long bucket, long high, long low) {
        int differing = bitLength(high(bucket) ^ high, low(bucket) ^ low);
        if (differing == 0) {
            return ALL_BITS;
        }
        long sign = high >> 63;
        int length = bitLength(high ^ sign, low ^ sign);
        if (!isFloat) {
            return length - differing;
        }
        // Infinity and NaN have one exponent, and must still stay apart.
        return low >= INFINITY_KEY ? 0 : Math.min(length, DOUBLE_BITS) - differing;
    }

    private static int bitLength(long high, long low) {
        return high == 0 ? Long.SIZE - Long.numberOfLeadingZeros(low) : ALL_BITS - Long.numberOfLeadingZeros(high);
    }

    private static long flipNegative(long bits) {
        return bits ^ ((bits >> 63) >>> 1);
    }
}
