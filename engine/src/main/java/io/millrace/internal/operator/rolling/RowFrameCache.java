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
 * slot:  | as FrameCache has it | rows so far | the place of the next in the rings | a ring for each sum |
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

    /** By position: each row's place in its key's rings. */
    private final long[] places;

    private boolean hasUnwritten;

    RowFrameCache(Setting setting, FrameStacks stored, AggregateSet set, int span) {
        super(setting, stored, set, (2 + span * set.sumCount()) * Long.BYTES, span);
        this.span = span;
        places = new long[slots.length];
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

    @Override
    void slide(long[] times, int from, int to) {
        countRows(from, to);
        for (int i = 0; i < sums; i++) {
            slideSum(i, from, to);
        }
        hasUnwritten = true;
    }

    /** Sets each row's count and its place in the ring. */
    private void countRows(int from, int to) {
        long rows = span;
        long coveredAt = coveredOffset;
        long[] rowSlots = slots;
        long[] counts = totals[0];
        long[] rowPlaces = places;
        for (int row = from; row < to; row++) {
            long covered = rowSlots[row] + coveredAt;
            long number = Memory.getLong(covered + SEEN);
            long cursor = Memory.getLong(covered + CURSOR);
            Memory.putLong(covered + SEEN, number + 1);
            Memory.putLong(covered + CURSOR, (cursor + 1) & ((cursor + 1 - rows) >> 63));
            counts[row] = number < rows ? number + 1 : rows;
            rowPlaces[row] = cursor;
            if (number < Memory.getLong(covered)) {
                uncovered(row);
            }
        }
    }

    private void slideSum(int index, int from, int to) {
        long sumOffset = sumOffset(index);
        long ring = ringOffset(index);
        long[] rowSlots = slots;
        long[] rowPlaces = places;
        long[] rowTerms = terms[index];
        long[] rowTotals = totals[1 + index];
        for (int row = from; row < to; row++) {
            long slot = rowSlots[row];
            long leaving = slot + ring + rowPlaces[row] * Long.BYTES;
            long term = rowTerms[row];
            long sum = Memory.getLong(slot + sumOffset) + term - Memory.getLong(leaving);
            Memory.putLong(leaving, term);
            Memory.putLong(slot + sumOffset, sum);
            rowTotals[row] = sum;
        }
    }

    private long ringOffset(int sum) {
        return coveredOffset + RING + (long) sum * span * Long.BYTES;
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
                for (int i = 0; i < sums; i++) {
                    oneRow[1 + i] = Memory.getLong(slot + ringOffset(i) + number % span * Long.BYTES);
                }
                store(slot, 0);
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
