package io.millrace.internal.operator;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.BudgetExceededException;
import io.millrace.internal.state.Memory;
import io.millrace.internal.state.NativeBuffer;
import io.millrace.row.Kind;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.agrona.collections.IntIntConsumer;

/**
 * Holds the newest rows that wait for a watermark, and releases them by time and then arrival. Most wait only a moment, so they
 * cost a copy, and no slot or timer. It is bounded and is not stored: before a checkpoint, when it is full, and when rows come
 * too far out of order to sort cheaply, it <em>spills</em> them all into the operator's tables.
 */
public final class RecentRows implements KeyIds.Notes {
    // What is known of a row besides its columns, in words.
    private static final int TIME = 0;
    private static final int ORIGIN = 1;
    private static final int CLOCK = 2;
    private static final int NOTE_WORDS = 3;

    private static final int FIRST_RECORDS = 16;
    private static final int MOST_RECORDS = 1 << 17;

    private final Site site;

    private final RowCodec codec;
    private final Consumer<RecentRows> spill;
    private final int recordBytes;
    private final int mostRecords;
    private final NativeBuffer records;
    private final TimeQueue queue = new TimeQueue();
    private final long[] rows;
    private final int[] oneRow = new int[1];
    private long[] notes = {};
    private int[] keyIds = {};
    private Runnable beforeReuse = () -> {};
    private IntSupplier held = () -> 0;
    private int capacity;

    // Records are numbered as they come, and lie in a ring. None before the oldest is still waiting.
    private int oldest;
    private int next;

    /** The number of the row that is shown, which is the last released unless another has been turned to. */
    private int shown;

    /** Takes what keeps a row that is spilled, which it shows as if it had been released. */
    public RecentRows(Site site, RowLayout layout, Consumer<RecentRows> spill) {
        this.site = site;

        this.codec = new RowCodec(layout);
        this.spill = spill;
        Stage stage = site.stage();
        recordBytes = layout.paddedBytes();
        mostRecords =
                Integer.highestOneBit((int) Math.max(1, Math.min(MOST_RECORDS, stage.cacheBytes() / recordBytes)));
        records = stage.scratch(site.node(), (long) Math.min(FIRST_RECORDS, mostRecords) * recordBytes);
        rows = new long[site.capacity()];
        enlarge(Math.min(FIRST_RECORDS, mostRecords));
        stage.holdOutsideTables(site.node(), () -> queue.size() + held.getAsInt(), this::spill);
        site.keyIds().add(this);
    }

    /** For an operator that goes on using released rows: takes how many it holds, and what lets go of them all. */
    public void lend(IntSupplier count, Runnable letGo) {
        held = count;
        beforeReuse = letGo;
    }

    /** Adds the row at a position of the batch that a keyer has in hand. */
    public void add(Batch batch, Keyer keyer, int row) {
        oneRow[0] = row;
        add(batch, keyer, oneRow, 0, 1);
    }

    /** Adds a range of a keyer's rows. No row that was released may still be in use. */
    public void add(Batch batch, Keyer keyer, int from, int to) {
        add(batch, keyer, keyer.rows(), from, to);
    }

    private void add(Batch batch, Keyer keyer, int[] positions, int from, int to) {
        long[] times = batch.timeline().times();
        int[] ids = keyer.ids();
        long clockNanos = site.stage().clockNanos();

        for (int first = from, end; first < to; first = end) {
            keyer.turnTo(positions[first]);
            end = first + makeRoom(to - first);
            queue.addAll(next, times, positions, first, end);
            long base = records.address();
            int mask = capacity - 1;
            for (int i = first, number = next; i < end; i++, number++) {
                int row = positions[i];
                int cell = number & mask;
                notes[cell * NOTE_WORDS + TIME] = times[row];
                notes[cell * NOTE_WORDS + ORIGIN] = keyer.originAt(row);
                notes[cell * NOTE_WORDS + CLOCK] = clockNanos;
                keyIds[cell] = ids[row];
                rows[i] = base + (long) cell * recordBytes;
            }
            next += end - first;
            codec.storeAll(batch, positions, rows, first, end);
        }
    }

    /** Returns for how many of these rows there is room, which is one at least. */
    private int makeRoom(int wanted) {
        if (next - oldest + wanted > capacity) {
            int lent = held.getAsInt();
            beforeReuse.run();
            oldest = next - queue.greatestAge(next);
            // With half of the ring free, looking for the oldest takes constant time for each row. One row that waits
            // long must not make it grow.
            try {
                while (capacity < mostRecords
                        && ((2 * (next - oldest + wanted) > capacity && 8 * (queue.size() + wanted) > capacity)
                                || 64 * lent > capacity)) {
                    enlarge(2 * capacity);
                }
            } catch (BudgetExceededException e) {
                // The tables may yet have room, and if not, it is for them to say so.
            }
            if (4 * (next - oldest) > 3 * capacity) {
                spill();
            }
        }
        return Math.min(wanted, capacity - (next - oldest));
    }

    /** Puts two copies of the ring end to end, so that each record is at its new place too. */
    private void enlarge(int larger) {
        long base = records.ensure((long) larger * recordBytes);
        Memory.copy(base, base + (long) capacity * recordBytes, (long) capacity * recordBytes);
        notes = Arrays.copyOf(notes, larger * NOTE_WORDS);
        System.arraycopy(notes, 0, notes, capacity * NOTE_WORDS, capacity * NOTE_WORDS);
        keyIds = Arrays.copyOf(keyIds, larger);
        System.arraycopy(keyIds, 0, keyIds, capacity, capacity);
        queue.growTo(larger);
        capacity = larger;
    }

    /** Moves all rows into the operator's tables. The operator must hold no slot. */
    public void spill() {
        beforeReuse.run();
        queue.sort(Long.MAX_VALUE);
        while (queue.size() > 0) {
            release();
            spill.accept(this);
            site.settle();
        }
        oldest = next;
    }

    /** The lesser of a time and that of the first row. It may spill. */
    public long earliestOr(long latest) {
        sort(latest);
        return queue.hasDue(latest) ? queue.firstTime() : latest;
    }

    /** Releases the first row if it is at or before a time, and says whether it did. It may spill. */
    public boolean next(long latest) {
        sort(latest);
        if (!queue.hasDue(latest)) {
            return false;
        }
        release();
        return true;
    }

    /** Sorts the rows up to a time. It may spill. */
    public void sort(long latest) {
        if (!queue.sort(latest)) {
            spill();
        }
    }

    /**
     * Once the rows are sorted up to a time: releases those that are due, for as long as each has a key id and is of an origin or
     * later. It tells a taker of each one's id and its cell in the ring, which it can {@linkplain #turnTo turn to}.
     */
    public void releaseKeyed(long latest, long leastOrigin, IntIntConsumer idAndCell) {
        int mask = capacity - 1;
        int count = 0;
        for (int size = queue.size(); count < size && queue.time(count) <= latest; count++) {
            int cell = queue.item(count) & mask;
            if (keyIds[cell] == KeyIds.NONE || notes[cell * NOTE_WORDS + ORIGIN] < leastOrigin) {
                break;
            }
            idAndCell.accept(keyIds[cell], cell);
        }
        queue.removeFirst(count);
    }

    /** Once the rows are sorted up to a time: whether the first is at or before it. */
    public boolean hasDue(long latest) {
        return queue.hasDue(latest);
    }

    /** Likewise: the time of the first, which may be anything if that is not due. */
    public long firstTime() {
        return queue.firstTime();
    }

    /** As {@link OrderBuffer#releaseInto}, once the rows are sorted. */
    int releaseInto(long latest, long[] addresses, int[] ids, Timeline timeline, int first) {
        long base = records.address();
        long step = site.order().step();
        int mask = capacity - 1;
        int end = first + queue.countDue(latest, addresses.length - first);
        for (int position = first; position < end; position++) {
            int cell = queue.item(position - first) & mask;
            long time = queue.time(position - first);
            addresses[position] = base + (long) cell * recordBytes;
            ids[position] = keyIds[cell];
            timeline.setRow(position, time, Kind.RESULT, step, time, notes[cell * NOTE_WORDS + ORIGIN]);
        }
        queue.removeFirst(end - first);
        return end;
    }

    private void release() {
        shown = queue.removeFirst();
    }

    /** The number of the row that is shown. */
    public int number() {
        return shown;
    }

    /** Shows a row that has been {@linkplain #lend lent}. */
    public void turnTo(int number) {
        shown = number;
    }

    private int cell() {
        return shown & (capacity - 1);
    }

    /** The address of the row that is shown, which is good until another is added. */
    public long row() {
        return records.address() + (long) cell() * recordBytes;
    }

    public long time() {
        return notes[cell() * NOTE_WORDS + TIME];
    }

    public long origin() {
        return notes[cell() * NOTE_WORDS + ORIGIN];
    }

    /** The journal clock when it arrived. */
    public long clockNanos() {
        return notes[cell() * NOTE_WORDS + CLOCK];
    }

    public int keyId() {
        return keyIds[cell()];
    }

    @Override
    public void growTo(int idBound) {}

    @Override
    public void clear() {
        Arrays.fill(keyIds, KeyIds.NONE);
    }
}
