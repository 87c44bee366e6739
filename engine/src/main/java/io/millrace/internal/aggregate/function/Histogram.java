package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.InputColumn;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import java.util.List;

/**
 * Counts a column's values in a blob of sorted {@link HistogramBucket}s, for quantiles. Values share a bucket if they agree in
 * sign, exponent and their first {@code precision} significant bits. The precision is the greatest that needs no more
 * than {@link #MOST_BUCKETS}, so the blob depends on the values alone, and not on the order of adds and merges. The
 * layout is versioned with the snapshot that holds it.
 *
 * <pre>
 * 0       8           16
 * | total | precision | buckets, ascending ... |
 * </pre>
 *
 * <p>The error bound: at precision p, a value x is less than {@code |x| * 2^(1-p)} above the least of its bucket.
 * Precision p + 1 needed over 5,000 buckets. All but eight of those (zero, the infinities, NaN and the outermost of each
 * sign) lie wholly between the least and the greatest magnitude, whose ratio is R, and each spans a factor whose
 * logarithm is at least {@code 2^-(p+1) * 64/65}. So for values of one sign {@code 2^(1-p) < ln(R) / 1200}, and for both
 * signs twice that.
 */
record Histogram(InputColumn value, HistogramBucket bucket, int handleOffset) implements Fold {
    /** More than the 4,200 signs and exponents that doubles have, so that a precision of 1 always suffices. */
    static final int MOST_BUCKETS = 5_000;

    private static final int TOTAL_OFFSET = 0;
    private static final int PRECISION_OFFSET = 8;
    private static final int BUCKETS_OFFSET = 16;

    static Histogram claim(StatePlan plan, NumberColumn column) {
        HistogramBucket bucket = new HistogramBucket(column.isFloat(), column.words() > 1);
        return plan.share(
                Histogram.class, List.of(column), () -> new Histogram(column.operand(), bucket, plan.claimBlob()));
    }

    /** The number of values. */
    long total(long state, Blobs blobs) {
        long handle = state + handleOffset;
        return blobs.length(handle) == 0 ? 0 : Memory.getLong(blobs.address(handle) + TOTAL_OFFSET);
    }

    /** Writes the least value of the bucket that holds the value of a rank, from 1 to the total. */
    void writeRanked(long state, long rank, Vector results, int row, Blobs blobs) {
        long at = blobs.address(state + handleOffset) + BUCKETS_OFFSET;
        for (long seen = bucket.count(at); seen < rank; seen += bucket.count(at)) {
            at += bucket.bytes();
        }
        bucket.writeValue(at, results, row);
    }

    @Override
    public void add(long state, Batch batch, int row, long time, Workspace workspace) {
        if (value.isPresent(batch, row)) {
            long low = bucket.lowKey(value.getLong(batch, row));
            long high = bucket.isWide() ? value.getHigh(batch, row) : low >> 63;
            offer(state + handleOffset, high, low, workspace.blobs());
        }
    }

    private void offer(long handle, long high, long low, Blobs blobs) {
        int size = size(handle, blobs);
        if (size == 0) {
            long blob = resize(handle, 1, blobs);
            Memory.putLong(blob + TOTAL_OFFSET, 1);
            Memory.putLong(blob + PRECISION_OFFSET, HistogramBucket.ALL_BITS);
            bucket.put(at(blob, 0), 1, high, low);
            return;
        }
        long blob = blobs.address(handle);
        long precision = precision(blob);
        int position = firstAbove(blob, size, high, low);
        long above = at(blob, position);
        long below = above - bucket.bytes();
        if (position > 0 && bucket.sharedBits(below, high, low) >= precision) {
            bucket.addCount(below, 1);
        } else if (position < size && bucket.sharedBits(above, high, low) >= precision) {
            bucket.put(above, bucket.count(above) + 1, high, low);
        } else {
            blob = resize(handle, size + 1, blobs);
            Memory.copy(at(blob, position), at(blob, position + 1), (size - position) * bucket.bytes());
            bucket.put(at(blob, position), 1, high, low);
            if (size == MOST_BUCKETS) {
                blob = fit(handle, size + 1, blobs);
            }
        }
        addTotal(blob, 1);
    }

    private int firstAbove(long blob, int size, long high, long low) {
        int base = 0;
        // Only the base depends on the comparison, so the JIT can use a conditional move.
        for (int span = size; span > 1; span -= span >>> 1) {
            int middle = base + (span >>> 1);
            base = bucket.isAbove(at(blob, middle), high, low) ? base : middle;
        }
        return bucket.isAbove(at(blob, base), high, low) ? base : base + 1;
    }

    @Override
    public void merge(long state, long other, Workspace workspace) {
        Blobs blobs = workspace.blobs();
        long handle = state + handleOffset;
        int theirSize = size(other + handleOffset, blobs);
        if (theirSize == 0) {
            return;
        }
        int size = size(handle, blobs);
        long blob = resize(handle, size + theirSize, blobs);
        long theirs = blobs.address(other + handleOffset);
        if (size == 0) {
            Memory.copy(theirs, blob, at(0, theirSize));
            return;
        }
        addTotal(blob, Memory.getLong(theirs + TOTAL_OFFSET));
        Memory.putLong(blob + PRECISION_OFFSET, Math.min(precision(blob), precision(theirs)));
        // With its own buckets moved to the far end, the output never overtakes those still to be read.
        Memory.copy(at(blob, 0), at(blob, theirSize), size * bucket.bytes());
        int mine = 0;
        int their = 0;
        int merged = 0;
        while (mine < size || their < theirSize) {
            long a = at(blob, theirSize + mine);
            long b = at(theirs, their);
            if (their == theirSize || (mine < size && bucket.isAbove(b, bucket.high(a), bucket.low(a)))) {
                merged = append(blob, merged, a);
                mine++;
            } else {
                merged = append(blob, merged, b);
                their++;
            }
        }
        fit(handle, merged, blobs);
    }

    /** Lowers the precision until this many buckets are few enough, trims the blob, and returns its address. */
    private long fit(long handle, int buckets, Blobs blobs) {
        long blob = blobs.address(handle);
        int size = buckets;
        while (size > MOST_BUCKETS) {
            Memory.putLong(blob + PRECISION_OFFSET, mostSharedBits(blob, size));
            int kept = 0;
            for (int i = 0; i < size; i++) {
                kept = append(blob, kept, at(blob, i));
            }
            size = kept;
        }
        return resize(handle, size, blobs);
    }

    /** The greatest precision at which any two buckets become one. */
    private int mostSharedBits(long blob, int size) {
        int most = 1;
        for (int i = 1; i < size; i++) {
            long next = at(blob, i);
            most = Math.max(most, bucket.sharedBits(at(blob, i - 1), bucket.high(next), bucket.low(next)));
        }
        return most;
    }

    /** Puts a bucket after the first {@code size}, or into the last of them, and returns how many there are then. */
    private int append(long blob, int size, long from) {
        long high = bucket.high(from);
        long low = bucket.low(from);
        if (size > 0 && bucket.sharedBits(at(blob, size - 1), high, low) >= precision(blob)) {
            bucket.addCount(at(blob, size - 1), bucket.count(from));
            return size;
        }
        bucket.put(at(blob, size), bucket.count(from), high, low);
        return size + 1;
    }

    private int size(long handle, Blobs blobs) {
        int bytes = blobs.length(handle);
        return bytes == 0 ? 0 : (int) ((bytes - BUCKETS_OFFSET) / bucket.bytes());
    }

    private long resize(long handle, int size, Blobs blobs) {
        return blobs.resize(handle, (int) at(0, size));
    }

    private long at(long blob, int position) {
        return blob + BUCKETS_OFFSET + position * bucket.bytes();
    }

    private static long precision(long blob) {
        return Memory.getLong(blob + PRECISION_OFFSET);
    }

    private static void addTotal(long blob, long more) {
        Memory.putLong(blob + TOTAL_OFFSET, Memory.getLong(blob + TOTAL_OFFSET) + more);
    }
}
