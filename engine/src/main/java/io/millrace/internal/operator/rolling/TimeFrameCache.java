package io.millrace.internal.operator.rolling;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.state.Memory;
import io.millrace.internal.state.NativeBuffer;
import io.millrace.internal.time.Nanos;

/**
 * The cache of a frame of time. Rows of all keys come in time order and so leave in it, which lets them share one log. That is
 * written and read in sequence, and all that a row touches besides is its key's totals.
 *
 * <pre>
 * slot:   | as FrameCache has it | the time of the key's last row | a note: a mark or a position |
 * entry:  | time | slot | terms | padding to a power of two |
 * </pre>
 *
 * A query shows a frame as of its key's last row, so the log keeps a row for two spans, unless the tables have it.
 */
final class TimeFrameCache extends FrameCache {
    private static final int SLOT_OFFSET = Long.BYTES;
    private static final int TERMS_OFFSET = 2 * Long.BYTES;

    /** Where the time of the last row would be in a slot with no sums. */
    private static final int LAST_TIME_AFTER_SUMS = 2 * Long.BYTES;

    /** Likewise for the note. A mark is negative, and a position is not. */
    private static final int NOTE_AFTER_SUMS = 3 * Long.BYTES;

    private static final long NO_MARK = Long.MIN_VALUE;
    private static final int STRIP_ROWS = 32;

    private final long span;
    private final int lastTimeOffset;
    private final int entryBytes;
    private final long mostEntries;
    private NativeBuffer log;
    private long capacity = 1;

    // Entries are numbered as they come, and lie in a ring. Those from the oldest on are in their keys' totals.
    private long oldest;
    private long unwritten;
    private long next;

    /** The bitwise OR of all counts of rows that keys have had, which bounds them. */
    private long countBits;

    /** The latest "covered from" of any key. */
    private long allCoveredFrom = Nanos.BEGINNING;

    private long watermark = Nanos.BEGINNING;

    TimeFrameCache(Setting setting, FrameStacks stored, AggregateSet set, long span, int mostRows) {
        super(setting, stored, set, 2 * Long.BYTES, 1);
        this.span = span;
        lastTimeOffset = sums * Long.BYTES + LAST_TIME_AFTER_SUMS;
        entryBytes = entryBytes(sums);
        Stage stage = setting.site().stage();
        mostEntries = Long.highestOneBit(Math.min(mostRows, stage.cacheBytes() / entryBytes));
        log = new NativeBuffer(account, entryBytes);
        stage.onClose(() -> log.close());
    }

    private static int entryBytes(int sums) {
        return 2 * Integer.highestOneBit(TERMS_OFFSET + sums * Long.BYTES - 1);
    }

    private long entry(long number) {
        return log.address() + (number & (capacity - 1)) * entryBytes;
    }

    @Override
    boolean makeRoom(int rows) {
        if (held() + rows > capacity && next > unwritten) {
            unwritten = firstFrom(Nanos.minus(Nanos.minus(Memory.getLong(entry(next - 1)), span), span));
        }
        while (held() + rows > capacity) {
            if (capacity >= mostEntries) {
                return false;
            }
            // With two copies of the ring end to end, each entry is at its new place too.
            long base = log.ensure(2 * capacity * entryBytes);
            Memory.copy(base, base + capacity * entryBytes, capacity * entryBytes);
            capacity *= 2;
        }
        return true;
    }

    private long held() {
        return next - Math.min(oldest, unwritten);
    }

    /** The first unwritten entry that is not before a time. */
    private long firstFrom(long time) {
        long low = unwritten;
        for (long high = next; low < high; ) {
            long middle = (low + high) >>> 1;
            if (Memory.getLong(entry(middle)) < time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    long mostInFrame(int moreRows) {
        return countBits + moreRows;
    }

    @Override
    long coveredFrom(long time) {
        allCoveredFrom = Nanos.plus(Nanos.plus(time, span), 1);
        return allCoveredFrom;
    }

    /** Each loop is kept short, so that what it needs fits the registers. */
    @Override
    void slide(long[] times, int from, int to) {
        for (int first = from; first < to; first += STRIP_ROWS) {
            int end = Math.min(to, first + STRIP_ROWS);
            // With a constant number of sums, the JIT leaves no inner loops.
            switch (sums) {
                case 1 -> slideStrip(1, times, first, end);
                case 2 -> slideStrip(2, times, first, end);
                default -> slideStrip(sums, times, first, end);
            }
        }
        for (int first = from, end; first < to - 1; first = end) {
            end = first + 1;
            while (end < to && times[end] == times[first]) {
                end++;
            }
            if (end > first + 1) {
                shareTotals(first, end);
            }
        }
        for (int row = from; row < to && times[row] < allCoveredFrom; row++) {
            if (times[row] < Memory.getLong(slots[row] + coveredOffset)) {
                uncovered(row);
            }
        }
    }

    /**
     * How many entries leave before each row cannot be predicted, and mostly does not matter, since they are of other keys. So the slots of
     * those that leave during the strip are marked, and only a row of such a slot has them subtracted before it is added.
     */
    private void slideStrip(int sumCount, long[] times, int from, int to) {
        append(sumCount, times, from, to);
        subtractBefore(sumCount, times[from]);
        long mark = ~next;
        markLeaving(sumCount, times[to - 1], mark);
        for (int row = from; (row = addUnmarked(sumCount, times, row, to, mark)) < to; ) {
            subtractBefore(sumCount, times[row]);
            row = addUnmarked(sumCount, times, row, row + 1, NO_MARK);
        }
        next += to - from;
    }

    private void append(int sumCount, long[] times, int from, int to) {
        long width = entryBytes(sumCount);
        long base = log.address();
        long mask = capacity * width - 1;
        long[] rowSlots = slots;
        long[][] rowTerms = terms;
        long at = next * width;
        for (int row = from; row < to; row++, at += width) {
            long entry = base + (at & mask);
            Memory.putLong(entry, times[row]);
            Memory.putLong(entry + SLOT_OFFSET, rowSlots[row]);
            for (int i = 0; i < sumCount; i++) {
                Memory.putLong(entry + TERMS_OFFSET + (long) i * Long.BYTES, rowTerms[i][row]);
            }
        }
    }

    /** Subtracts the entries that a row's frame has left behind. That row's own entry has been appended, and ends the loop. */
    private void subtractBefore(int sumCount, long time) {
        long width = entryBytes(sumCount);
        long base = log.address();
        long mask = capacity * width - 1;
        long earliest = Nanos.minus(time, span);
        long at = oldest * width;
        for (; Memory.getLong(base + (at & mask)) < earliest; at += width) {
            long entry = base + (at & mask);
            long slot = Memory.getLong(entry + SLOT_OFFSET);
            Memory.putLong(slot, Memory.getLong(slot) - 1);
            for (int i = 0; i < sumCount; i++) {
                long sum = slot + (1L + i) * Long.BYTES;
                Memory.putLong(sum, Memory.getLong(sum) - Memory.getLong(entry + TERMS_OFFSET + (long) i * Long.BYTES));
            }
        }
        oldest = at / width;
    }

    private void markLeaving(int sumCount, long time, long mark) {
        long width = entryBytes(sumCount);
        long base = log.address();
        long mask = capacity * width - 1;
        long earliest = Nanos.minus(time, span);
        long markOffset = (long) sumCount * Long.BYTES + NOTE_AFTER_SUMS;
        for (long at = oldest * width; Memory.getLong(base + (at & mask)) < earliest; at += width) {
            Memory.putLong(Memory.getLong(base + (at & mask) + SLOT_OFFSET) + markOffset, mark);
        }
    }

    /** Adds rows to their keys' totals, and sets their own, up to the first whose slot has a mark. It returns the position of that. */
    private int addUnmarked(int sumCount, long[] times, int from, int to, long mark) {
        long sumBytes = (long) sumCount * Long.BYTES;
        long[] rowSlots = slots;
        long[][] rowTerms = terms;
        long[] rowTotals = totals;
        long counts = 0;
        int row = from;
        for (; row < to; row++) {
            long slot = rowSlots[row];
            if (Memory.getLong(slot + sumBytes + NOTE_AFTER_SUMS) == mark) {
                break;
            }
            long count = Memory.getLong(slot) + 1;
            Memory.putLong(slot, count);
            Memory.putLong(slot + sumBytes + LAST_TIME_AFTER_SUMS, times[row]);
            rowTotals[row * (1 + sumCount)] = count;
            counts |= count;
            for (int i = 0; i < sumCount; i++) {
                long sum = slot + (1L + i) * Long.BYTES;
                long total = Memory.getLong(sum) + rowTerms[i][row];
                Memory.putLong(sum, total);
                rowTotals[row * (1 + sumCount) + 1 + i] = total;
            }
        }
        countBits |= counts;
        return row;
    }

    /** Gives each of some rows of one time the totals of its key's last among them. */
    private void shareTotals(int from, int to) {
        int lastPeerOffset = lastTimeOffset + Long.BYTES;
        for (int row = from; row < to; row++) {
            Memory.putLong(slots[row] + lastPeerOffset, row);
        }
        for (int row = from; row < to - 1; row++) {
            int last = (int) Memory.getLong(slots[row] + lastPeerOffset);
            for (int i = 0; i <= sums; i++) {
                totals[row * (1 + sums) + i] = totals[last * (1 + sums) + i];
            }
        }
    }

    @Override
    void writeBack() {
        for (; unwritten < next; unwritten++) {
            long entry = entry(unwritten);
            long time = Memory.getLong(entry);
            long slot = Memory.getLong(entry + SLOT_OFFSET);
            long lastTime = Memory.getLong(slot + lastTimeOffset);
            if (time >= Memory.getLong(slot + coveredOffset)
                    && time >= Nanos.minus(lastTime, span)
                    && !hasExpired(lastTime)) {
                store(slot, time, entry + TERMS_OFFSET);
            }
        }
        stored.advance(watermark);
    }

    private boolean hasExpired(long time) {
        return time < Nanos.minus(watermark, span);
    }

    @Override
    void freeRows() {
        log.close();
        log = new NativeBuffer(account, entryBytes);
        capacity = 1;
    }

    @Override
    long dropRows() {
        long rows = held();
        oldest = next;
        unwritten = next;
        countBits = 0;
        return rows;
    }

    @Override
    void expire(long newWatermark) {
        watermark = newWatermark;
        if (!keys.isEmpty() && (watermark == Nanos.END || hasExpired(Memory.getLong(entry(next - 1))))) {
            dropRows();
            dropKeys();
        }
        // The tables do not know a key's last row while that is here, and must keep what is in its frame.
        stored.advance(unwritten < next ? Nanos.minus(watermark, span) : watermark);
    }
}
