package io.millrace.internal.operator.keyed;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.ColumnarRing;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.batch.WordBounds;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.collection.TimeQueue;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.BudgetExceededException;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A ring buffer of the newest rows that wait for a watermark, which it releases by time and then arrival. Most wait only a moment,
 * so they cost a copy, and no slot or timer. It is bounded and is not stored: before a checkpoint, when it is full, and when rows
 * come too far out of order to sort cheaply, it <em>spills</em> them all into the operator's tables.
 */
public final class RecentRows implements KeyIds.Notes {
    private static final int FIRST_CELLS = 16;
    private static final int MOST_CELLS = 1 << 17;

    /** With this many cells for each row that is lent, few of those are still wanted when their cells are. */
    private static final int CELLS_PER_LENT_ROW = 12;

    private final OperatorContext context;
    private final Consumer<RecentRows> spill;
    private final int mostCells;
    private final ColumnarRing ring;
    final TimeQueue queue = new TimeQueue();
    private final int[] oneRow = new int[1];

    /** Room for the row that is shown, in the stored layout. */
    private final long shownRow;

    // By cell.
    private long[] times = {};
    private long[] origins = {};
    private long[] clocks = {};
    private int[] keyIds = {};

    private @Nullable LatestRows borrower;
    private boolean keepsClocks;
    private int capacity;

    // Rows are numbered as they come. None before the oldest is still in use.
    private int oldest;
    private int next;

    /** The number of the row that is shown, which is the last released unless another has been turned to. */
    private int shown;

    /** {@code spill} stores a row in the tables. It is called with this buffer positioned on that row. */
    public RecentRows(OperatorContext context, RowLayout layout, Consumer<RecentRows> spill) {
        this.context = context;
        this.spill = spill;
        Stage stage = context.stage();
        ring = new ColumnarRing(layout, () -> stage.scratch(context.node(), 0), () -> context.rearrange(this::spill));
        shownRow = stage.buffer(layout.paddedBytes());
        mostCells =
                Integer.highestOneBit((int) Math.max(1, Math.min(MOST_CELLS, stage.cacheBytes() / ring.cellBytes())));
        enlarge(Math.min(FIRST_CELLS, mostCells));
        stage.holdOutsideTables(context.node(), () -> (long) queue.size() + lent(), this::spill);
        context.keyIds().add(this);
    }

    /** If no more rows than this are added between watermarks, those that are released at once never spill. */
    public int mostRunRows() {
        return Math.max(1, mostCells / 4);
    }

    /** Makes it record each row's {@link #clockNanos}. */
    public void keepClocks() {
        keepsClocks = true;
        clocks = new long[capacity];
    }

    /** Registers the cache that keeps references to rows after they have been released. */
    void lendTo(LatestRows latest) {
        borrower = latest;
    }

    private int lent() {
        return borrower == null ? 0 : borrower.size();
    }

    /** Adds the row at a position of the batch that a key extractor is on. */
    public void add(Batch batch, KeyExtractor extractor, int row) {
        oneRow[0] = row;
        add(batch, extractor, oneRow, 0, 1);
    }

    /** Adds a range of a key extractor's rows. No row that was released may still be in use, unless it is lent. */
    public void add(Batch batch, KeyExtractor extractor, int from, int to) {
        add(batch, extractor, extractor.rows(), from, to);
    }

    private void add(Batch batch, KeyExtractor extractor, int[] positions, int from, int to) {
        Timeline timeline = batch.timeline();
        for (int first = from, end; first < to; first = end) {
            extractor.turnTo(positions[first]);
            int count = makeRoom(to - first);
            end = first + count;
            int cell = next & (capacity - 1);
            int wrap = first + Math.min(count, capacity - cell);
            copy(batch, extractor, positions, first, wrap, cell);
            if (wrap < end) {
                copy(batch, extractor, positions, wrap, end, 0);
            }
            int row = positions[first];
            char[] order = Batch.areAdjacent(positions, first, end) ? timeline.timeOrder(row, row + count) : null;
            if (order == null || !queue.mergeAll(next, timeline.times(), order, count)) {
                enqueue(timeline, positions, first, wrap, next);
                if (wrap < end) {
                    enqueue(timeline, positions, wrap, end, next + wrap - first);
                }
            }
            next += count;
        }
    }

    /** Copies a range of rows to the cells from one on, which do not wrap. */
    private void copy(Batch batch, KeyExtractor extractor, int[] positions, int from, int to, int cell) {
        note(batch.timeline().times(), extractor.ids(), positions, from, to, cell);
        extractor.originsAt(positions, from, to, origins, cell);
        if (keepsClocks) {
            Arrays.fill(clocks, cell, cell + to - from, context.stage().clockNanos());
        }
        ring.add(batch, positions, from, to, cell);
    }

    /** Gives the queue a range of rows that were copied together, the first under a number. */
    private void enqueue(Timeline timeline, int[] positions, int from, int to, int number) {
        int cell = number & (capacity - 1);
        int count = to - from;
        // The timeline may know the range of adjacent rows already.
        boolean areAdjacent = Batch.areAdjacent(positions, from, to);
        int row = positions[from];
        long least = areAdjacent ? timeline.leastTime(row, row + count) : WordBounds.least(times, cell, cell + count);
        long greatest =
                areAdjacent ? timeline.greatestTime(row, row + count) : WordBounds.greatest(times, cell, cell + count);
        queue.addAll(number, times, cell, count, least, greatest);
    }

    private void note(long[] rowTimes, int[] ids, int[] positions, int from, int to, int cell) {
        if (Batch.areAdjacent(positions, from, to)) {
            System.arraycopy(rowTimes, positions[from], times, cell, to - from);
            System.arraycopy(ids, positions[from], keyIds, cell, to - from);
            return;
        }
        for (int i = from; i < to; i++) {
            times[cell + i - from] = rowTimes[positions[i]];
            keyIds[cell + i - from] = ids[positions[i]];
        }
    }

    /** Returns for how many of these rows there is room, which is one at least. */
    private int makeRoom(int wanted) {
        if (next - oldest + wanted > capacity) {
            int span = queue.greatestAge(next);
            // With half of the ring free, looking for the oldest takes constant time for each row. One row that waits
            // long must not make it grow.
            try {
                while (capacity < mostCells
                        && ((2 * (span + wanted) > capacity && 8 * (queue.size() + wanted) > capacity)
                                || CELLS_PER_LENT_ROW * lent() > capacity)) {
                    enlarge(2 * capacity);
                }
            } catch (BudgetExceededException e) {
                // The tables may still have room, and if not, the failure comes from there.
            }
            if (borrower != null) {
                span = Math.max(span, Math.min(next - oldest, capacity / 2));
                borrower.storeAllButLast(span);
            }
            oldest = next - span;
            if (4 * span > 3 * capacity) {
                spill();
            }
        }
        return Math.min(wanted, capacity - (next - oldest));
    }

    /** Puts two copies of the ring end to end, so that each row is at its new place too. */
    private void enlarge(int larger) {
        ring.enlarge(larger);
        times = twice(times, larger);
        origins = twice(origins, larger);
        clocks = keepsClocks ? twice(clocks, larger) : clocks;
        keyIds = Arrays.copyOf(keyIds, larger);
        System.arraycopy(keyIds, 0, keyIds, capacity, capacity);
        queue.growTo(larger);
        capacity = larger;
    }

    private long[] twice(long[] notes, int larger) {
        long[] both = Arrays.copyOf(notes, larger);
        System.arraycopy(notes, 0, both, capacity, capacity);
        return both;
    }

    /** Moves all rows into the operator's tables. The operator must hold no slot. */
    public void spill() {
        if (borrower != null) {
            borrower.clear();
        }
        queue.sort(Long.MAX_VALUE);
        while (queue.size() > 0) {
            shown = queue.removeFirst();
            spill.accept(this);
            context.settle();
        }
        oldest = next;
    }

    /** The lesser of a time and that of the first row. It may spill. */
    long earliestOr(long latest) {
        sort(latest);
        return queue.hasDue(latest) ? queue.firstTime() : latest;
    }

    /** Releases the first row if it is at or before a time, and returns whether it did. It may spill. */
    public boolean next(long latest) {
        sort(latest);
        if (!queue.hasDue(latest)) {
            return false;
        }
        shown = queue.removeFirst();
        return true;
    }

    /** Sorts the rows up to a time. It may spill. */
    public void sort(long latest) {
        if (!queue.sort(latest)) {
            spill();
        }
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
    int releaseInto(long latest, long[] handles, int[] ids, Timeline timeline, int first) {
        int count = queue.countDue(latest, handles.length - first);
        int[] numbers = queue.items();
        int shift = queue.head() - first;
        int mask = capacity - 1;
        long[] resultOrigins = timeline.origins();
        for (int position = first; position < first + count; position++) {
            int cell = numbers[position + shift] & mask;
            handles[position] = ColumnarRing.handleOf(cell);
            ids[position] = keyIds[cell];
            resultOrigins[position] = origins[cell];
        }
        timeline.setFired(
                first, count, queue.times(), queue.head(), context.order().step());
        queue.removeFirst(count);
        return first + count;
    }

    /** Where the rows' columns are. */
    public ColumnarRing ring() {
        return ring;
    }

    /** By cell. */
    int[] keyIds() {
        return keyIds;
    }

    /** By cell. */
    long[] origins() {
        return origins;
    }

    /** 1 for the last row that was added, and so on. Numbers are compared modulo 2^31. */
    int age(int number) {
        return (next - number) & Integer.MAX_VALUE;
    }

    /** The number of the row that is shown. */
    int number() {
        return shown;
    }

    /** Positions the buffer on a row that has been released, by its number or its cell. */
    void turnTo(int number) {
        shown = number;
    }

    /** Likewise, by its handle. */
    public void turnToHandle(long handle) {
        shown = (int) ~handle;
    }

    private int cell() {
        return shown & (capacity - 1);
    }

    /** The handle of the row that is shown, which is valid until another is added. */
    long handle() {
        return ColumnarRing.handleOf(cell());
    }

    /** Makes a copy of the row that is shown, in the stored layout, which is valid until the next call. */
    public long row() {
        ring.store(cell(), shownRow);
        return shownRow;
    }

    public long time() {
        return times[cell()];
    }

    public long origin() {
        return origins[cell()];
    }

    /** The journal clock when it arrived, if it {@linkplain #keepClocks keeps} that; else 0. */
    public long clockNanos() {
        return keepsClocks ? clocks[cell()] : 0;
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
