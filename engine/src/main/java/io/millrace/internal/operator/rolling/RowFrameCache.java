package io.millrace.internal.operator.rolling;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.state.Memory;
import io.millrace.internal.state.SlotTable;
import io.millrace.internal.time.Nanos;

/**
 * The cache of a frame of rows. A key's rows are numbered from 0, and the terms of the last lie in a ring that begins as zeroes.
 * The tables have all that they need of the rows before "covered from".
 *
 * <pre>
 * slot:  | as FrameCache has it | rows so far | the offset of the next in the ring | ring |
 * </pre>
 */
final class RowFrameCache extends FrameCache {
    /** Longer rings would be mostly empty for a key that seldom trades. */
    static final int MOST_ROWS = 1024;

    // Offsets from "covered from".
    private static final int SEEN = Long.BYTES;
    private static final int CURSOR = 2 * Long.BYTES;
    private static final int RING = 3 * Long.BYTES;

    private final int span;
    private boolean hasUnwritten;

    RowFrameCache(Setting setting, FrameStacks stored, AggregateSet set, int span) {
        super(setting, stored, set, (2 + span * set.sumCount()) * Long.BYTES, span);
        this.span = span;
    }

    @Override
    boolean makeRoom(int rows) {
        return true;
    }

    @Override
    long mostInFrame(int moreRows) {
        return span;
    }

    @Override
    long coveredFrom(long time) {
        return span - 1L;
    }

    /** It is written for the JIT as {@link TimeFrameCache#slide} is. */
    @Override
    void slide(long[] times, int from, int to) {
        long rows = span;
        long sumBytes = (long) sums * Long.BYTES;
        long ringBytes = rows * sumBytes;
        int term = from * sums;
        int total = term + from;
        long[] rowTerms = terms;
        long[] rowTotals = totals;
        for (int row = from; row < to; row++) {
            long slot = slots[row];
            long covered = slot + Long.BYTES + sumBytes;
            long number = Memory.getLong(covered + SEEN);
            long cursor = Memory.getLong(covered + CURSOR);
            Memory.putLong(covered + SEEN, number + 1);
            Memory.putLong(covered + CURSOR, (cursor + sumBytes) & ((cursor + sumBytes - ringBytes) >> 63));
            rowTotals[total++] = number < rows ? number + 1 : rows;
            for (long at = 0, leaving = covered + RING + cursor; at != sumBytes; at += Long.BYTES) {
                long value = rowTerms[term++];
                long sum = Memory.getLong(slot + Long.BYTES + at) + value - Memory.getLong(leaving + at);
                Memory.putLong(leaving + at, value);
                Memory.putLong(slot + Long.BYTES + at, sum);
                rowTotals[total++] = sum;
            }
            if (number < Memory.getLong(covered)) {
                uncovered(row);
            }
        }
        hasUnwritten = true;
    }

    @Override
    void writeBack() {
        for (int i = 0; hasUnwritten && i < keys.size(); i++) {
            writeBack(keys.getLong(i));
        }
        hasUnwritten = false;
    }

    @Override
    void writeBack(long slot) {
        if (slot != SlotTable.NONE) {
            long seen = Memory.getLong(slot + coveredOffset + SEEN);
            long first = Math.max(Memory.getLong(slot + coveredOffset), Math.max(0, seen - span));
            for (long number = first; number < seen; number++) {
                store(slot, 0, slot + coveredOffset + RING + number % span * sums * Long.BYTES);
            }
            Memory.putLong(slot + coveredOffset, Math.max(first, seen));
        }
    }

    @Override
    long dropRows() {
        return (long) keys.size() * span;
    }

    @Override
    void expire(long watermark) {
        if (watermark == Nanos.END) {
            dropKeys();
        }
        stored.advance(watermark);
    }
}
