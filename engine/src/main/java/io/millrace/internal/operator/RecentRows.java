package io.millrace.internal.operator;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.BudgetExceededException;
import io.millrace.internal.state.Memory;
import io.millrace.internal.state.NativeBuffer;
import java.util.function.Consumer;

/**
 * Holds the newest rows that wait for a watermark, and releases them by time and then arrival. Most wait only a moment, so they
 * cost a copy, and no slot or timer. It is bounded and is not stored: before a checkpoint, when it is full, and when rows come
 * too far out of order to sort cheaply, it <em>spills</em> them all into the operator's tables.
 *
 * <pre>
 * record: | origin | journal clock at its arrival | key id (4) | generation of that id (4) | row |
 * </pre>
 */
public final class RecentRows {
    private static final int CLOCK = 8;
    private static final int KEY_ID = 16;
    private static final int ROW = 24;

    private static final int FIRST_RECORDS = 16;
    private static final int MOST_RECORDS = 1 << 17;
    private static final long MOST_BYTES = 16 << 20;

    /** The most that it takes of the memory budget, on all workers together, is one part in so many. */
    private static final int BUDGET_PARTS = 64;

    private final Site site;
    private final KeyIds keyIds;
    private final RowCodec codec;
    private final Consumer<RecentRows> spill;
    private final int recordBytes;
    private final int mostRecords;
    private final NativeBuffer records;
    private final TimeQueue queue = new TimeQueue();
    private final long[] rows;
    private final int[] oneRow = new int[1];
    private int capacity;

    // Records are numbered as they come, and lie in a ring. None before the oldest is still waiting.
    private int oldest;
    private int next;

    // The record last released.
    private long record;
    private long time;

    /** Takes what keeps a row that is spilled, which it shows as if it had been released. */
    public RecentRows(Site site, RowLayout layout, Consumer<RecentRows> spill) {
        this.site = site;
        this.keyIds = site.keyIds();
        this.codec = new RowCodec(layout);
        this.spill = spill;
        Stage stage = site.stage();
        recordBytes = ROW + layout.paddedBytes();
        long mostBytes = Math.min(MOST_BYTES, stage.budgetBytes() / BUDGET_PARTS / stage.workers());
        mostRecords = Integer.highestOneBit((int) Math.max(1, Math.min(MOST_RECORDS, mostBytes / recordBytes)));
        records = stage.scratch(site.node(), (long) Math.min(FIRST_RECORDS, mostRecords) * recordBytes);
        rows = new long[site.capacity()];
        growTo(Math.min(FIRST_RECORDS, mostRecords));
        stage.holdOutsideTables(site.node(), queue::size, this::spill);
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
        long generation = (long) keyIds.generation() << Integer.SIZE;
        for (int first = from, end; first < to; first = end) {
            keyer.turnTo(positions[first]);
            end = first + makeRoom(to - first);
            queue.reserve(end - first);
            long base = records.address();
            for (int i = first; i < end; i++) {
                int row = positions[i];
                int number = next++;
                long at = base + (long) (number & (capacity - 1)) * recordBytes;
                Memory.putLong(at, keyer.originAt(row));
                Memory.putLong(at + CLOCK, clockNanos);
                Memory.putLong(at + KEY_ID, generation | ids[row]);
                rows[i] = at + ROW;
                queue.add(times[row], number);
            }
            codec.storeAll(batch, positions, rows, first, end);
        }
    }

    /** Returns for how many of these rows there is room, which is one at least. */
    private int makeRoom(int wanted) {
        if (next - oldest + wanted > capacity) {
            oldest = next - queue.greatestAge(next);
            // With half of the ring free, looking for the oldest takes constant time for each row. One row that waits
            // long must not make it grow.
            try {
                while (2 * (next - oldest + wanted) > capacity
                        && capacity < mostRecords
                        && 8 * (queue.size() + wanted) > capacity) {
                    growTo(2 * capacity);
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
    private void growTo(int larger) {
        long base = records.ensure((long) larger * recordBytes);
        Memory.copy(base, base + (long) capacity * recordBytes, (long) capacity * recordBytes);
        queue.growTo(larger);
        capacity = larger;
    }

    /** Moves all rows into the operator's tables. The operator must hold no slot. */
    public void spill() {
        queue.sort();
        while (queue.size() > 0) {
            release();
            spill.accept(this);
            site.settle();
        }
        oldest = next;
    }

    /** The lesser of a time and that of the first row. It may spill. */
    public long earliestOr(long latest) {
        if (!queue.sort()) {
            spill();
        }
        return queue.hasDue(latest) ? queue.firstTime() : latest;
    }

    /** Releases the first row if it is at or before a time, and says whether it did. It may spill. */
    public boolean next(long latest) {
        if (!queue.sort()) {
            spill();
        }
        if (!queue.hasDue(latest)) {
            return false;
        }
        release();
        return true;
    }

    private void release() {
        time = queue.firstTime();
        record = records.address() + (long) (queue.removeFirst() & (capacity - 1)) * recordBytes;
    }

    /** The row last released, which is good until another is added. */
    public long row() {
        return record + ROW;
    }

    public long time() {
        return time;
    }

    public long origin() {
        return Memory.getLong(record);
    }

    /** The journal clock when it arrived. */
    public long clockNanos() {
        return Memory.getLong(record + CLOCK);
    }

    public int keyId() {
        long word = Memory.getLong(record + KEY_ID);
        return (int) (word >>> Integer.SIZE) == keyIds.generation() ? (int) word : KeyIds.NONE;
    }
}
