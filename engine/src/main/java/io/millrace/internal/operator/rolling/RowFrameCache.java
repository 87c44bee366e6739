package io.millrace.internal.operator.rolling;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;

/**
 * The cache of a frame of rows. A key's rows are numbered from 0, and the terms of the last lie in a ring that begins as zeroes.
 * The tables have all that they need of the rows before "covered from".
 *
 * <pre>
 * slot:  | covered from | rows so far | the place of the next in the ring | each sum | a ring of rows' terms |
 * </pre>
 */
final class RowFrameCache extends FrameCache {
    /** Longer rings would be mostly empty for a key that seldom trades. */
    static final int MOST_ROWS = 1024;

    // Offsets in a slot.
    private static final int SEEN = OWN;
    private static final int CURSOR = OWN + Long.BYTES;

    /** A barrier takes a few milliseconds to write this many rows. */
    private static final int FEW_ROWS = 1 << 15;

    private final int span;

    /** The span, or 1 where the only sum is one that stays zero. */
    private final int ringRows;

    /** What a row takes in the ring, and what the sums before the ring take. */
    private final long rowBytes;

    private boolean hasUnwritten;

    /** How many keys have been written back since all were. */
    private int drainedKeys;

    RowFrameCache(Setup setup, FrameStacks stored, AggregateSet set, int span) {
        this(setup, stored, set, span, Math.max(1, set.sumCount()), set.sumCount() == 0 ? 1 : span);
    }

    private RowFrameCache(Setup setup, FrameStacks stored, AggregateSet set, int span, int sums, int ringRows) {
        super(setup, stored, set, sums, ringRows * sums * Long.BYTES, span);
        this.ringRows = ringRows;
        this.span = span;
        rowBytes = (long) sums * Long.BYTES;
        setup.context().stage().spills().drain(setup.context().node(), FEW_ROWS, this::rowsToDrain, this::drain);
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
        Arrays.fill(totals[0], from, to, span);
        for (int row = from; (row = slideFull(row, to)) < to; row++) {
            long number = Memory.getLong(slots[row] + SEEN) - 1;
            totals[0][row] = number + 1;
            if (number < Memory.getLong(slots[row] + COVERED)) {
                uncovered(row);
            }
        }
        hasUnwritten = true;
    }

    /** Adds rows up to and including the first whose frame is not full, and returns its position or the range's end. */
    private int slideFull(int from, int to) {
        long[] firstTerms = terms[0];
        long[] firstTotals = totals[1];
        long step = rowBytes;
        long ringBytes = ringRows * step;
        long rows = span;
        for (int row = from; row < to; row++) {
            long slot = slots[row];
            long cursor = Memory.getLong(slot + CURSOR) + step;
            Memory.putLong(slot + CURSOR, cursor & ((cursor - ringBytes) >> 63));
            firstTotals[row] = replace(slot + SUMS, slot + cursor + SUMS, firstTerms[row]);
            for (int i = 1; i < sums; i++) {
                long sum = slot + SUMS + (long) i * Long.BYTES;
                totals[1 + i][row] = replace(sum, sum + cursor, terms[i][row]);
            }
            if (add(slot + SEEN, 1) < rows) {
                return row;
            }
        }
        return to;
    }

    /** Puts a term in the place of one that leaves a sum, and returns the sum. */
    private static long replace(long sumAddress, long termAddress, long term) {
        long leaving = Memory.getLong(termAddress);
        Memory.putLong(termAddress, term);
        return add(sumAddress, term - leaving);
    }

    @Override
    void writeBack() {
        for (int i = 0; hasUnwritten && i < keys.size(); i++) {
            writeBack(keys.getLong(i));
        }
        hasUnwritten = false;
        drainedKeys = 0;
    }

    private long rowsToDrain() {
        return hasUnwritten ? (long) (keys.size() - drainedKeys) * span : 0;
    }

    /** Rows that a key gets after its turn are left for the barrier. */
    private void drain(int rows) {
        for (int left = rows; left > 0; left -= span) {
            writeBack(keys.getLong(drainedKeys++));
        }
    }

    @Override
    void writeBack(long slot) {
        if (slot != SlotTable.NONE) {
            long seen = Memory.getLong(slot + SEEN);
            long first = Math.max(Memory.getLong(slot + COVERED), Math.max(0, seen - span));
            for (long number = first; number < seen; number++) {
                long rowTerms = slot + SUMS + (1 + number % ringRows) * rowBytes;
                for (int i = 0; i < sums; i++) {
                    oneRow[1 + i] = Memory.getLong(rowTerms + (long) i * Long.BYTES);
                }
                store(slot, 0);
            }
            Memory.putLong(slot + COVERED, Math.max(first, seen));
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
