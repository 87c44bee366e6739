package io.millrace.internal.operator.rolling;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.batch.Bounds;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.state.Memory;
import io.millrace.internal.time.Nanos;

/**
 * The cache of a frame of time. Rows of all keys come in time order and so leave in it, which lets them share one log. That is
 * written and read in sequence, and all that a row touches besides is its key's totals.
 *
 * <pre>
 * slot:  | as FrameCache has it | the time of the key's last row | a note |
 * log:   a column of times, one of slots, and one of terms for each sum
 * </pre>
 *
 * Within a strip, the note is the last time whose frame holds an entry of the key that was subtracted for that strip. One that is left
 * from earlier costs at most a search in vain, so between strips it is free for other use.
 *
 * <p>A query shows a frame as of its key's last row, so the log keeps a row for two spans, unless the tables have it.
 */
final class TimeFrameCache extends FrameCache {
    // The log's columns.
    private static final int TIMES = 0;
    private static final int SLOTS = 1;
    private static final int TERMS = 2;

    private static final int STRIP_ROWS = 32;

    /** A strip with more rows than this that {@linkplain #lacking lack} entries is <em>crowded</em>: a few keys have most rows. */
    private static final int MOST_LACKING = STRIP_ROWS / 3;

    /** So many strips after a crowded one are taken row by row. */
    private static final int CROWDED_STRIPS = 32;

    private final long span;
    private final int lastTimeOffset;
    private final int noteOffset;
    private final long mostEntries;
    private final FrameLog log;

    /** The positions of the rows of a strip that may have lost an entry too soon. */
    private final int[] lacking = new int[STRIP_ROWS];

    // Numbers of entries. Those from the oldest on are in their keys' totals.
    private long oldest;
    private long unwritten;
    private long next;

    /** The bitwise OR of all counts of rows that keys have had, which bounds them. */
    private long countBits;

    /** The latest "covered from" of any key. */
    private long allCoveredFrom = Nanos.BEGINNING;

    private int crowdedStrips;
    private long watermark = Nanos.BEGINNING;

    TimeFrameCache(Setting setting, FrameStacks stored, AggregateSet set, long span, int mostRows) {
        super(setting, stored, set, 2 * Long.BYTES, 1);
        this.span = span;
        lastTimeOffset = coveredOffset + Long.BYTES;
        noteOffset = lastTimeOffset + Long.BYTES;
        log = new FrameLog(account, TERMS + sums);
        Stage stage = setting.site().stage();
        stage.onClose(log::close);
        mostEntries = Long.highestOneBit(Math.min(mostRows, stage.cacheBytes() / log.entryBytes()));
    }

    @Override
    boolean makeRoom(int rows) {
        if (held() + rows > log.capacity() && next > unwritten) {
            unwritten = firstFrom(Nanos.minus(Nanos.minus(log.get(TIMES, next - 1), span), span));
        }
        while (held() + rows > log.capacity()) {
            if (log.capacity() >= mostEntries) {
                return false;
            }
            log.grow();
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
            if (log.get(TIMES, middle) < time) {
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

    @Override
    void slide(long[] times, int from, int to) {
        append(times, from, to);
        for (int first = from; first < to; first += STRIP_ROWS) {
            int end = Math.min(to, first + STRIP_ROWS);
            if (crowdedStrips > 0) {
                crowdedStrips--;
                slideOneByOne(times, first, end);
            } else if (slideStrip(times, first, end) > MOST_LACKING) {
                crowdedStrips = CROWDED_STRIPS;
            }
        }
        countBits |= Bounds.anyBits(totals[0], from, to);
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

    private void append(long[] times, int from, int to) {
        log.put(TIMES, next, times, from, to);
        log.put(SLOTS, next, slots, from, to);
        for (int i = 0; i < sums; i++) {
            log.put(TERMS + i, next, terms[i], from, to);
        }
        next += to - from;
    }

    /**
     * How many entries leave before each row cannot be predicted, and among many keys mostly does not matter. So all that
     * leave during the strip are subtracted first, and the rows that still have one of them in their frames get it back. It returns how
     * many rows those were.
     */
    private int slideStrip(long[] times, int from, int to) {
        long firstLeaving = oldest;
        subtractBefore(Nanos.minus(times[to - 1], span));
        int lackingCount = countRows(times, from, to);
        for (int i = 0; i < sums; i++) {
            addTerms(sumOffset(i), terms[i], totals[1 + i], from, to);
        }
        for (int i = 0; i < lackingCount; i++) {
            giveBack(lacking[i], Nanos.minus(times[lacking[i]], span), firstLeaving);
        }
        return lackingCount;
    }

    /** Subtracts before each row just the entries that it leaves behind. */
    private void slideOneByOne(long[] times, int from, int to) {
        long entries = log.address(TIMES, 0);
        long columnBytes = log.capacity() * Long.BYTES;
        long number = oldest;
        for (int row = from; row < to; row++) {
            long earliest = Nanos.minus(times[row], span);
            for (; ; number++) {
                long entry = entries + (number * Long.BYTES & (columnBytes - 1));
                if (Memory.getLong(entry) >= earliest) {
                    break;
                }
                long slot = Memory.getLong(entry + SLOTS * columnBytes);
                add(slot, -1);
                for (int i = 0; i < sums; i++) {
                    add(slot + sumOffset(i), -Memory.getLong(entry + (TERMS + i) * columnBytes));
                }
            }
            long slot = slots[row];
            Memory.putLong(slot + lastTimeOffset, times[row]);
            totals[0][row] = add(slot, 1);
            for (int i = 0; i < sums; i++) {
                totals[1 + i][row] = add(slot + sumOffset(i), terms[i][row]);
            }
        }
        oldest = number;
    }

    /** Adds to the word at an address, and returns the sum. */
    private static long add(long address, long amount) {
        long sum = Memory.getLong(address) + amount;
        Memory.putLong(address, sum);
        return sum;
    }

    /** The entry of the strip's last row is not before the time, and so ends the loop. */
    private void subtractBefore(long earliest) {
        for (int most = 0, count = 0; count == most; oldest += count) {
            most = log.beforeWrap(oldest);
            count = uncountEntries(log.address(TIMES, oldest), log.address(SLOTS, oldest), most, earliest);
            for (int i = 0; i < sums; i++) {
                subtractTerms(sumOffset(i), log.address(TERMS + i, oldest), log.address(SLOTS, oldest), count);
            }
        }
    }

    /** Takes up to so many entries that are before a time out of their keys' counts, notes how long each lasts, and returns how many. */
    private int uncountEntries(long entryTimes, long entrySlots, int most, long earliest) {
        long note = noteOffset;
        long lasts = span;
        long at = 0;
        for (long end = (long) most * Long.BYTES; at < end; at += Long.BYTES) {
            long time = Memory.getLong(entryTimes + at);
            if (time >= earliest) {
                break;
            }
            long slot = Memory.getLong(entrySlots + at);
            add(slot, -1);
            Memory.putLong(slot + note, time + lasts);
        }
        return (int) (at / Long.BYTES);
    }

    private static void subtractTerms(long offset, long entryTerms, long entrySlots, int count) {
        for (long at = 0; at != (long) count * Long.BYTES; at += Long.BYTES) {
            add(Memory.getLong(entrySlots + at) + offset, -Memory.getLong(entryTerms + at));
        }
    }

    /** Adds rows to their keys' counts, and sets their own. It returns how many it has listed as {@link #lacking}. */
    private int countRows(long[] times, int from, int to) {
        long[] rowSlots = slots;
        long[] counts = totals[0];
        long lastTime = lastTimeOffset;
        long note = noteOffset;
        int lackingCount = 0;
        for (int row = from; row < to; row++) {
            long slot = rowSlots[row];
            long time = times[row];
            counts[row] = add(slot, 1);
            Memory.putLong(slot + lastTime, time);
            if (Memory.getLong(slot + note) >= time) {
                lacking[lackingCount++] = row;
            }
        }
        return lackingCount;
    }

    private void addTerms(long offset, long[] rowTerms, long[] rowTotals, int from, int to) {
        long[] rowSlots = slots;
        for (int row = from; row < to; row++) {
            rowTotals[row] = add(rowSlots[row] + offset, rowTerms[row]);
        }
    }

    /** Adds to a row's totals those entries of its key, from a number on, that have been subtracted and are not before a time. */
    private void giveBack(int row, long earliest, long first) {
        long entryTimes = log.address(TIMES, 0);
        long entrySlots = log.address(SLOTS, 0);
        long mask = log.capacity() - 1;
        long slot = slots[row];
        for (long number = oldest - 1;
                number >= first && Memory.getLong(entryTimes + (number & mask) * Long.BYTES) >= earliest;
                number--) {
            if (Memory.getLong(entrySlots + (number & mask) * Long.BYTES) == slot) {
                totals[0][row]++;
                for (int i = 0; i < sums; i++) {
                    totals[1 + i][row] += log.get(TERMS + i, number);
                }
            }
        }
    }

    /** Gives each of some rows of one time the totals of its key's last among them. */
    private void shareTotals(int from, int to) {
        for (int row = from; row < to; row++) {
            Memory.putLong(slots[row] + noteOffset, row);
        }
        for (int row = from; row < to - 1; row++) {
            int last = (int) Memory.getLong(slots[row] + noteOffset);
            for (long[] column : totals) {
                column[row] = column[last];
            }
        }
    }

    @Override
    void writeBack() {
        for (; unwritten < next; unwritten++) {
            long time = log.get(TIMES, unwritten);
            long slot = log.get(SLOTS, unwritten);
            long lastTime = Memory.getLong(slot + lastTimeOffset);
            if (time >= Memory.getLong(slot + coveredOffset)
                    && time >= Nanos.minus(lastTime, span)
                    && !hasExpired(lastTime)) {
                for (int i = 0; i < sums; i++) {
                    oneRow[1 + i] = log.get(TERMS + i, unwritten);
                }
                store(slot, time);
            }
        }
        stored.advance(watermark);
    }

    private boolean hasExpired(long time) {
        return time < Nanos.minus(watermark, span);
    }

    @Override
    void freeRows() {
        log.shrink();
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
        if (!keys.isEmpty() && (watermark == Nanos.END || hasExpired(log.get(TIMES, next - 1)))) {
            dropRows();
            dropKeys();
        }
        // The tables do not know a key's last row while that is here, and must keep what is in its frame.
        stored.advance(unwritten < next ? Nanos.minus(watermark, span) : watermark);
    }
}
