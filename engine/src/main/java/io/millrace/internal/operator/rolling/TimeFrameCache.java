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
 * slot:   | as FrameCache has it | the time of the key's last row |
 * entry:  | time | slot | terms |
 * </pre>
 *
 * A query shows a frame as of its key's last row, so the log keeps a row for two spans, unless the tables have it.
 */
final class TimeFrameCache extends FrameCache {
    private static final int SLOT_OFFSET = Long.BYTES;
    private static final int TERMS_OFFSET = 2 * Long.BYTES;

    /** Where the time of the last row would be in a slot with no sums. */
    private static final int LAST_TIME_AFTER_SUMS = 2 * Long.BYTES;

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

    private long watermark = Nanos.BEGINNING;

    TimeFrameCache(Setting setting, FrameStacks stored, AggregateSet set, long span, int mostRows) {
        super(setting, stored, set, Long.BYTES, 1);
        this.span = span;
        lastTimeOffset = sums * Long.BYTES + LAST_TIME_AFTER_SUMS;
        entryBytes = TERMS_OFFSET + sums * Long.BYTES;
        Stage stage = setting.site().stage();
        mostEntries = Long.highestOneBit(Math.min(mostRows, stage.cacheBytes() / entryBytes));
        log = new NativeBuffer(account, entryBytes);
        stage.onClose(() -> log.close());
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
        return Nanos.plus(Nanos.plus(time, span), 1);
    }

    /** It works from locals, since after each access to native memory the JIT reads all fields anew. */
    @Override
    void slide(long[] times, int from, int to) {
        long base = log.address();
        long mask = capacity - 1;
        long width = entryBytes;
        long sumBytes = width - TERMS_OFFSET;
        long first = oldest;
        long end = next;
        long counts = 0;
        int term = from * sums;
        int total = term + from;
        long[] rowTerms = terms;
        long[] rowTotals = totals;
        for (int row = from, firstPeer = from; row < to; row++) {
            long time = times[row];
            long bound = Nanos.minus(time, span);
            for (; first != end; first++) {
                long old = base + (first & mask) * width;
                if (Memory.getLong(old) >= bound) {
                    break;
                }
                subtract(old, sumBytes);
            }
            long slot = slots[row];
            long entry = base + (end++ & mask) * width;
            long count = Memory.getLong(slot) + 1;
            Memory.putLong(slot, count);
            Memory.putLong(entry, time);
            Memory.putLong(entry + SLOT_OFFSET, slot);
            Memory.putLong(slot + sumBytes + LAST_TIME_AFTER_SUMS, time);
            counts |= count;
            rowTotals[total++] = count;
            for (long at = 0; at != sumBytes; at += Long.BYTES) {
                long value = rowTerms[term++];
                long sum = Memory.getLong(slot + Long.BYTES + at) + value;
                Memory.putLong(entry + TERMS_OFFSET + at, value);
                Memory.putLong(slot + Long.BYTES + at, sum);
                rowTotals[total++] = sum;
            }
            if (time < Memory.getLong(slot + Long.BYTES + sumBytes)) {
                uncovered(row);
            }
            if (row + 1 == to || times[row + 1] != time) {
                for (; firstPeer != row; firstPeer++) {
                    copyTotals(firstPeer);
                }
                firstPeer++;
            }
        }
        oldest = first;
        next = end;
        countBits |= counts;
    }

    /** Loops over sums count in longs and end on "!=", so that the JIT does not unroll what runs once or twice. */
    private static void subtract(long entry, long sumBytes) {
        long slot = Memory.getLong(entry + SLOT_OFFSET);
        Memory.putLong(slot, Memory.getLong(slot) - 1);
        for (long at = 0; at != sumBytes; at += Long.BYTES) {
            long sum = slot + Long.BYTES + at;
            Memory.putLong(sum, Memory.getLong(sum) - Memory.getLong(entry + TERMS_OFFSET + at));
        }
    }

    private void copyTotals(int row) {
        for (int i = 0; i <= sums; i++) {
            totals[row * (1 + sums) + i] = Memory.getLong(slots[row] + (long) i * Long.BYTES);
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
