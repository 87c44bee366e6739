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
 * slot:  | as FrameCache has it | rows so far | the place of the next in the ring | ring |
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
        switch (sums) {
            case 1 -> slide(1, from, to);
            case 2 -> slide(2, from, to);
            default -> slide(sums, from, to);
        }
        hasUnwritten = true;
    }

    private void slide(int sumCount, int from, int to) {
        long rows = span;
        long sumBytes = (long) sumCount * Long.BYTES;
        long[] rowSlots = slots;
        long[][] rowTerms = terms;
        long[] rowTotals = totals;
        for (int row = from; row < to; row++) {
            long slot = rowSlots[row];
            long covered = slot + Long.BYTES + sumBytes;
            long number = Memory.getLong(covered + SEEN);
            long cursor = Memory.getLong(covered + CURSOR);
            Memory.putLong(covered + SEEN, number + 1);
            Memory.putLong(covered + CURSOR, (cursor + 1) & ((cursor + 1 - rows) >> 63));
            rowTotals[row * (1 + sumCount)] = number < rows ? number + 1 : rows;
            for (int i = 0; i < sumCount; i++) {
                long value = rowTerms[i][row];
                long leaving = covered + RING + cursor * sumBytes + (long) i * Long.BYTES;
                long sum = Memory.getLong(slot + (1L + i) * Long.BYTES) + value - Memory.getLong(leaving);
                Memory.putLong(leaving, value);
                Memory.putLong(slot + (1L + i) * Long.BYTES, sum);
                rowTotals[row * (1 + sumCount) + 1 + i] = sum;
            }
            if (number < Memory.getLong(covered)) {
                uncovered(row);
            }
        }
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
