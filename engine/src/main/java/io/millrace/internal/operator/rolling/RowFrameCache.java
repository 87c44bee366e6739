package io.millrace.internal.operator.rolling;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.number.Words;
import io.millrace.internal.state.Memory;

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

    private final int span;
    private final int seenOffset;
    private final int cursorOffset;
    private final int ringOffset;
    private boolean hasUnwritten;

    RowFrameCache(Setting setting, FrameStacks stored, AggregateSet set, int span) {
        super(setting, stored, set, (2 + span * set.sumCount()) * Long.BYTES, span);
        this.span = span;
        seenOffset = coveredOffset + Long.BYTES;
        cursorOffset = seenOffset + Long.BYTES;
        ringOffset = cursorOffset + Long.BYTES;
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
        return span - 1;
    }

    @Override
    void slide(long[] times, int from, int to) {
        long sumBytes = (long) sums * Long.BYTES;
        long ringBytes = span * sumBytes;
        for (int row = from; row < to; row++) {
            long slot = slots[row];
            long number = Memory.getLong(slot + seenOffset);
            long cursor = Memory.getLong(slot + cursorOffset);
            Memory.putLong(slot + seenOffset, number + 1);
            Memory.putLong(slot + cursorOffset, (cursor + sumBytes) & Words.lessMask(cursor + sumBytes, ringBytes));
            int term = row * sums;
            int total = term + row;
            totals[total] = number < span ? number + 1 : span;
            // This counts in longs and ends on "!=", so that the JIT does not unroll what runs once or twice.
            for (long at = 0, leaving = slot + ringOffset + cursor; at != sumBytes; at += Long.BYTES) {
                long value = terms[term++];
                long sum = Memory.getLong(slot + Long.BYTES + at) + value - Memory.getLong(leaving + at);
                Memory.putLong(leaving + at, value);
                Memory.putLong(slot + Long.BYTES + at, sum);
                totals[++total] = sum;
            }
            sort(row, number >= Memory.getLong(slot + coveredOffset));
        }
        hasUnwritten = true;
    }

    @Override
    void writeBack() {
        for (int i = 0; hasUnwritten && i < keys.size(); i++) {
            long slot = keys.getLong(i);
            long seen = Memory.getLong(slot + seenOffset);
            long first = Math.max(Memory.getLong(slot + coveredOffset), Math.max(0, seen - span));
            for (long number = first; number < seen; number++) {
                store(slot, 0, slot + ringOffset + number % span * sums * Long.BYTES);
            }
            Memory.putLong(slot + coveredOffset, Math.max(first, seen));
        }
        hasUnwritten = false;
    }

    @Override
    long dropRows() {
        return (long) keys.size() * span;
    }
}
