package io.millrace.internal.operator.rolling;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.batch.WordBounds;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.collection.EntryRing;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.time.Nanos;

/**
 * The cache of a frame of time. Rows of all keys come in time order and so leave in it, which lets them share one log. That is
 * written and read in sequence, and all that a row touches besides is its key's totals.
 *
 * <pre>
 * slot:   | covered from | rows in the frame | a note | each sum |
 * entry:  | time | slot | a term for each sum |
 * </pre>
 *
 * Within a strip, the note is the last time whose frame holds an entry of the key that was subtracted for that strip. One that is left
 * from earlier costs at most a search in vain, so between strips it is free for other use.
 *
 * <p>A query shows a frame as of its key's last row, so the log keeps a row for two spans, unless the tables have it.
 */
final class TimeFrameCache extends FrameCache {
    // Offsets in a slot.
    private static final int COUNT = OWN;
    private static final int NOTE = OWN + Long.BYTES;

    // Offsets in an entry.
    private static final int TIME = 0;
    private static final int SLOT = Long.BYTES;
    private static final int TERMS = 2 * Long.BYTES;

    /** This many sums, which a VWAP has, are kept without a loop over them. */
    private static final int PLAIN_SUMS = 2;

    private static final int STRIP_ROWS = 32;

    /** A strip with more rows than this that {@linkplain #lacking lack} entries is <em>crowded</em>: a few keys have most rows. */
    private static final int MOST_LACKING = STRIP_ROWS / 3;

    /** This many strips after a crowded one are taken row by row. */
    private static final int CROWDED_STRIPS = 32;

    /** So many rows are left for a barrier. Of those that are drained, more reach the tables, since their keys' last rows are not known. */
    private static final int FEW_ROWS = 1 << 17;

    private final long span;
    private final long mostEntries;
    private final EntryRing log;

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

    TimeFrameCache(Setup setup, FrameStacks stored, AggregateSet set, long span) {
        super(setup, stored, set, Math.max(PLAIN_SUMS, set.sumCount()), 0, 1);
        this.span = span;
        log = new EntryRing(account, TERMS + sums * Long.BYTES);
        Stage stage = setup.context().stage();
        stage.onClose(log::close);
        stage.spills().drain(setup.context().node(), FEW_ROWS, this::rowsInFrames, this::writeBackOldest);
        mostEntries = Long.highestOneBit(Math.min(MOST_HELD_ROWS, stage.cacheBytes() / log.reservedBytesPerEntry()));
    }

    @Override
    boolean makeRoom(int rows) {
        if (held() + rows > log.capacity() && next > unwritten) {
            unwritten = firstFrom(Nanos.minus(Nanos.minus(timeOf(next - 1), span), span));
        }
        while (held() + rows > log.capacity()) {
            if (log.capacity() >= mostEntries) {
                return false;
            }
            log.grow();
        }
        return true;
    }

    private long timeOf(long number) {
        return Memory.getLong(log.address(number) + TIME);
    }

    private long held() {
        return next - Math.min(oldest, unwritten);
    }

    /** The first unwritten entry that is not before a time. */
    private long firstFrom(long time) {
        long low = unwritten;
        for (long high = next; low < high; ) {
            long middle = (low + high) >>> 1;
            if (timeOf(middle) < time) {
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
        // About as many entries leave as come.
        log.prefetch(oldest, to - from);
        for (int first = from, end; first < to; first = end) {
            end = Math.min(to, first + Math.min(STRIP_ROWS, log.beforeWrap(next)));
            long earliest = Nanos.minus(times[end - 1], span);
            if (crowdedStrips > 0 || times[first] < earliest) {
                crowdedStrips = Math.max(0, crowdedStrips - 1);
                slideOneByOne(times, first, end);
            } else if (slideStrip(times, first, end, earliest) > MOST_LACKING) {
                crowdedStrips = CROWDED_STRIPS;
            }
        }
        countBits |= WordBounds.anyBits(totals[0], from, to);
        for (int first = from, end; (first = firstWithPeer(times, first, to)) < to - 1; first = end) {
            end = first + 2;
            while (end < to && times[end] == times[first]) {
                end++;
            }
            shareTotals(first, end);
        }
        for (int row = from; row < to && times[row] < allCoveredFrom; row++) {
            if (times[row] < Memory.getLong(slots[row] + COVERED)) {
                uncovered(row);
            }
        }
    }

    /**
     * How many entries leave before each row cannot be predicted, and among many keys mostly does not matter. So all that
     * leave during the strip are subtracted first, and the rows that still have one of them in their frames get it back. It returns how
     * many rows those were. No row of the strip may be before the earliest time of the last one's frame.
     */
    private int slideStrip(long[] times, int from, int to, long earliest) {
        long firstLeaving = oldest;
        subtractBefore(earliest);
        int lackingCount = addRows(times, from, to);
        for (int i = 0; i < lackingCount; i++) {
            giveBack(lacking[i], Nanos.minus(times[lacking[i]], span), firstLeaving);
        }
        return lackingCount;
    }

    /** Subtracts before each row just the entries that it leaves behind. */
    private void slideOneByOne(long[] times, int from, int to) {
        long first = oldest;
        long end = next;
        for (int row = from; row < to; row++) {
            long earliest = Nanos.minus(times[row], span);
            for (; first < end && timeOf(first) < earliest; first++) {
                subtract(log.address(first));
            }
            addRow(row, times[row], log.address(end++));
        }
        oldest = first;
        next = end;
    }

    /** Subtracts the entries before a time, and notes for each how long it lasts. */
    private void subtractBefore(long earliest) {
        long step = log.entryBytes();
        long lasts = span;
        long number = oldest;
        while (number < next) {
            long end = Math.min(next, number + log.beforeWrap(number));
            for (long entry = log.address(number); number != end; number++, entry += step) {
                long time = Memory.getLong(entry + TIME);
                if (time >= earliest) {
                    oldest = number;
                    return;
                }
                Memory.putLong(subtract(entry) + NOTE, time + lasts);
            }
        }
        oldest = number;
    }

    /** Takes an entry out of its key's totals, and returns their slot. */
    private long subtract(long entry) {
        long slot = Memory.getLong(entry + SLOT);
        add(slot + COUNT, -1);
        subtractTerm(entry, slot, 0);
        subtractTerm(entry, slot, 1);
        for (int i = PLAIN_SUMS; i < sums; i++) {
            subtractTerm(entry, slot, i);
        }
        return slot;
    }

    private static void subtractTerm(long entry, long slot, int sum) {
        add(slot + SUMS + (long) sum * Long.BYTES, -termOf(entry, sum));
    }

    /** Adds rows whose entries do not wrap, and returns how many it has listed as {@link #lacking}. */
    private int addRows(long[] times, int from, int to) {
        long step = log.entryBytes();
        long entry = log.address(next);
        int lackingCount = 0;
        for (int row = from; row < to; row++, entry += step) {
            long time = times[row];
            if (Memory.getLong(addRow(row, time, entry) + NOTE) >= time) {
                lacking[lackingCount++] = row;
            }
        }
        next += to - from;
        return lackingCount;
    }

    /** Writes a row's entry, adds it to its key's totals, sets its own, and returns their slot. */
    private long addRow(int row, long time, long entry) {
        long slot = slots[row];
        Memory.putLong(entry + TIME, time);
        Memory.putLong(entry + SLOT, slot);
        totals[0][row] = add(slot + COUNT, 1);
        addTerm(row, entry, slot, 0);
        addTerm(row, entry, slot, 1);
        for (int i = PLAIN_SUMS; i < sums; i++) {
            addTerm(row, entry, slot, i);
        }
        return slot;
    }

    private void addTerm(int row, long entry, long slot, int sum) {
        long term = terms[sum][row];
        Memory.putLong(entry + TERMS + (long) sum * Long.BYTES, term);
        totals[1 + sum][row] = add(slot + SUMS + (long) sum * Long.BYTES, term);
    }

    /** Adds to a row's totals those entries of its key, from a number on, that have been subtracted and are not before a time. */
    private void giveBack(int row, long earliest, long first) {
        for (long number = oldest - 1; number >= first && timeOf(number) >= earliest; number--) {
            long entry = log.address(number);
            if (Memory.getLong(entry + SLOT) == slots[row]) {
                totals[0][row]++;
                for (int i = 0; i < sums; i++) {
                    totals[1 + i][row] += termOf(entry, i);
                }
            }
        }
    }

    private static long termOf(long entry, int sum) {
        return Memory.getLong(entry + TERMS + (long) sum * Long.BYTES);
    }

    /** The first row of a range whose time is that of the next, or else one at or after the last. */
    private static int firstWithPeer(long[] times, int from, int to) {
        int row = from;
        while (row < to - 1 && times[row] != times[row + 1]) {
            row++;
        }
        return row;
    }

    /** Gives each of some rows of one time the totals of its key's last among them. */
    private void shareTotals(int from, int to) {
        for (int row = from; row < to; row++) {
            Memory.putLong(slots[row] + NOTE, row);
        }
        for (int row = from; row < to - 1; row++) {
            int last = (int) Memory.getLong(slots[row] + NOTE);
            for (long[] column : totals) {
                column[row] = column[last];
            }
        }
    }

    @Override
    void writeBack() {
        // This leaves each key's last time as its note.
        for (long number = unwritten; number < next; number++) {
            Memory.putLong(Memory.getLong(log.address(number) + SLOT) + NOTE, timeOf(number));
        }
        for (; unwritten < next; unwritten++) {
            long entry = log.address(unwritten);
            long time = Memory.getLong(entry + TIME);
            long slot = Memory.getLong(entry + SLOT);
            long lastTime = Memory.getLong(slot + NOTE);
            if (time >= Nanos.minus(lastTime, span) && !hasExpired(lastTime)) {
                write(entry);
            }
        }
        stored.advance(watermark);
    }

    /** The unwritten rows that later rows may have in their frames. The older ones before them are drained first. */
    private long rowsInFrames() {
        return next - Math.max(oldest, unwritten);
    }

    private void writeBackOldest(int count) {
        for (long until = unwritten + count; unwritten < until; unwritten++) {
            write(log.address(unwritten));
        }
    }

    private void write(long entry) {
        long time = Memory.getLong(entry + TIME);
        long slot = Memory.getLong(entry + SLOT);
        if (time >= Memory.getLong(slot + COVERED)) {
            for (int i = 0; i < sums; i++) {
                oneRow[1 + i] = termOf(entry, i);
            }
            store(slot, time);
        }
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
        if (!keys.isEmpty() && (watermark == Nanos.END || hasExpired(timeOf(next - 1)))) {
            dropRows();
            dropKeys();
        }
        // The tables do not know a key's last row while that is here, and must keep what is in its frame.
        stored.advance(unwritten < next ? Nanos.minus(watermark, span) : watermark);
    }
}
