package io.millrace.internal.operator.rolling;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.aggregate.WordTotals;
import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyIds;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.table.OffHeapTable;
import io.millrace.internal.state.table.SlotShape;
import io.millrace.internal.state.table.SlotTable;
import java.util.Arrays;
import java.util.List;
import org.agrona.collections.LongArrayList;

/**
 * A cache in front of {@link FrameStacks}, which keeps a frame's exact counts and totals in single words, and writes its rows to the
 * tables only when a checkpoint or a query needs them. Most rows of a fast stream leave their frames first, and so never reach the
 * tables.
 *
 * <p>It is bounded and is not stored. It begins empty, so a key that the tables know is not <em>covered</em> until a whole frame
 * has passed, and until then its rows go to both. It hands everything over and rests when it is full, when memory is short, when a
 * null comes, when a total might not fit a word, and when rows come so slowly that a checkpoint's pause matters more than their cost.
 *
 * <pre>
 * slot:  | covered from | two words of the subclass | each sum | more of the subclass |
 * </pre>
 */
abstract class FrameCache implements RollingState, KeyIds.Notes {
    // Offsets in a slot.
    static final int COVERED = 0;
    static final int OWN = Long.BYTES;
    static final int SUMS = 3 * Long.BYTES;

    /** The most rows that it holds, which bounds the pause of handing them over. */
    static final int MOST_HELD_ROWS = 1 << 19;

    private static final int MOST_KEYS = 1 << 16;

    /** What a table adds to a slot, with some to spare for its index. */
    private static final int SLOT_OVERHEAD_BYTES = 64;

    /** Rows that come fewer at a time than this show that the engine has time to spare. */
    private static final int BUSY_ROWS = 16;

    private static final int MOST_CALM_STRIPS = 64;

    /** After stopping, it rests for this many rows for each key and row that it held. */
    private static final int REST_FACTOR = 16;

    final FrameStacks stored;

    /** How many sums a slot has. Those beyond the aggregates' own stay zero, and spare a subclass's loops a test. */
    final int sums;

    final MemoryAccount account;

    // By position: each row's slot, what it adds to each sum, and its frame's count and sums.
    final long[] slots;
    final long[][] terms;
    final long[][] totals;

    /** The totals of the row that is to be {@linkplain #store stored}: a count of 1, and its terms. */
    final long[] oneRow;

    /** Every key's slot. */
    final LongArrayList keys = new LongArrayList();

    private final OperatorContext context;
    private final KeyExtractor extractor;
    private final WordTotals inWords;
    private final SlotShape shape;
    private final long mostKeys;
    private final int[] uncovered;
    private SlotTable table;
    private long[] slotById = {};
    private int uncoveredCount;

    /** The bitwise OR of what {@link WordTotals#findTerms} has returned, which bounds every term. */
    private long termBits;

    private long restRows;
    private int calmStrips;

    /** Whether it has taken memory for rows since it last gave all back. */
    private boolean hasGrown;

    FrameCache(Setup setup, FrameStacks stored, AggregateSet set, int sums, int moreBytes, int rowsPerKey) {
        this.stored = stored;
        context = setup.context();
        extractor = setup.extractor();
        this.sums = sums;
        int valueBytes = SUMS + sums * Long.BYTES + moreBytes;
        shape = new SlotShape(extractor.keyBytes(), valueBytes, List.of());
        account = context.stage().account(context.node());
        table = new OffHeapTable(shape, account);
        context.stage().onClose(() -> table.close());
        Accumulator accumulator = context.accumulator(set, stored.table);
        inWords = set.inWords(context.node().schema(), accumulator, context.capacity(), stored.scratch);
        long fitting = context.stage().cacheBytes() / (SLOT_OVERHEAD_BYTES + extractor.keyBytes() + valueBytes);
        mostKeys = Math.min(fitting, Math.min(MOST_KEYS, MOST_HELD_ROWS / rowsPerKey));
        slots = new long[context.capacity()];
        terms = padded(inWords.terms(), sums);
        totals = padded(inWords.totals(), 1 + sums);
        uncovered = new int[context.capacity()];
        oneRow = new long[1 + sums];
        oneRow[0] = 1;
        context.stage().holdOutsideTables(context.node(), keys::size, this::writeBack);
        context.keyIds().add(this);
    }

    private long[][] padded(long[][] columns, int count) {
        long[][] all = new long[count][];
        Arrays.setAll(all, i -> i < columns.length ? columns[i] : new long[context.capacity()]);
        return all;
    }

    /** Adds to the word at an address, and returns the sum. */
    static long add(long address, long amount) {
        long sum = Memory.getLong(address) + amount;
        Memory.putLong(address, sum);
        return sum;
    }

    /** Makes room for this many more rows, and returns whether it could. */
    abstract boolean makeRoom(int rows);

    /** A bound on the rows in a frame, once this many more have come. */
    abstract long mostInFrame(int moreRows);

    /** The "covered from" of a key that the tables know, and whose first row here has a time. */
    abstract long coveredFrom(long time);

    /** Adds a range of rows to their {@link #slots}, sets their {@link #totals}, and names those that are {@link #uncovered}. */
    abstract void slide(long[] times, int from, int to);

    /** Gives {@link #store} the rows that the tables lack and may need, each key's in order. */
    abstract void writeBack();

    /** Likewise, for one key's slot at least, which may be none. */
    void writeBack(long slot) {
        writeBack();
    }

    /** Frees the memory that held its rows, which it has dropped. */
    void freeRows() {}

    /** Frees what no row at or after the watermark can see. */
    abstract void expire(long watermark);

    /** Forgets its rows, and returns how many it held. */
    abstract long dropRows();

    @Override
    public final boolean hasPeers() {
        return stored.hasPeers();
    }

    @Override
    public final void addAll(Batch batch, int[] keyIds, int from, int to) {
        if (!takes(batch, keyIds, from, to)) {
            stored.addAll(batch, keyIds, from, to);
            return;
        }
        uncoveredCount = 0;
        slide(batch.timeline().times(), from, to);
        if (uncoveredCount > 0) {
            stored.addAll(batch, keyIds, uncovered, 0, uncoveredCount);
        }
        try {
            for (int i = 0, first = from; i <= uncoveredCount; i++) {
                int end = i < uncoveredCount ? uncovered[i] : to;
                inWords.write(batch, first, end);
                first = end + 1;
            }
        } catch (Throwable e) {
            extractor.turnTo(inWords.failedRow());
            throw e;
        }
    }

    /** Notes that a part of the frame of the row at a position is in the tables alone. */
    final void uncovered(int row) {
        uncovered[uncoveredCount++] = row;
    }

    private boolean takes(Batch batch, int[] keyIds, int from, int to) {
        if (yieldsMemory()) {
            return false;
        }
        int rows = to - from;
        calmStrips = rows >= BUSY_ROWS ? 0 : Math.min(calmStrips + 1, MOST_CALM_STRIPS);
        if (keys.isEmpty() && (restRows > 0 || calmStrips > 0)) {
            restRows -= rows;
            return false;
        }
        hasGrown = true;
        termBits |= inWords.findTerms(batch, from, to);
        boolean fitsWord =
                Long.numberOfLeadingZeros(termBits) + Long.numberOfLeadingZeros(mostInFrame(rows)) > Long.SIZE;
        try {
            if (fitsWord && calmStrips < MOST_CALM_STRIPS && makeRoom(rows) && findSlots(batch, keyIds, from, to)) {
                return true;
            }
        } catch (BudgetExceededException e) {
            // The tables may still have room, and if not, the failure comes from there.
        }
        stop();
        return false;
    }

    /** If memory is short, it stops and frees all that it has taken. It returns whether that is so. */
    private boolean yieldsMemory() {
        if (!context.stage().isShortOfMemory()) {
            return false;
        }
        if (hasGrown) {
            hasGrown = false;
            stop();
            freeRows();
            table.close();
            table = new OffHeapTable(shape, account);
        }
        return true;
    }

    private void stop() {
        writeBack();
        restRows = REST_FACTOR * (keys.size() + dropRows());
        dropKeys();
    }

    private boolean findSlots(Batch batch, int[] keyIds, int from, int to) {
        for (int row = from; (row = findKnown(slotById, keyIds, row, to, slots)) < to; row++) {
            if ((slots[row] = lookUp(batch.timeline(), row, keyIds[row])) == SlotTable.NONE) {
                return false;
            }
        }
        return true;
    }

    /** Stops at the first row whose slot is not known, and returns its position. It calls nothing, and so fits the registers. */
    private static int findKnown(long[] byId, int[] keyIds, int from, int to, long[] into) {
        int row = from;
        for (long slot; row < to && (slot = byId[keyIds[row]]) != SlotTable.NONE; row++) {
            into[row] = slot;
        }
        return row;
    }

    /** Returns none if there is no room for a new key. */
    private long lookUp(Timeline timeline, int row, int id) {
        extractor.turnTo(row, id);
        long slot = table.peek(extractor.key(), extractor.hash(), 0);
        if (slot == SlotTable.NONE && keys.size() < mostKeys) {
            slot = table.create(extractor.key(), extractor.hash(), 0, timeline.origin(row));
            keys.addLong(slot);
            Memory.putLong(slot + COVERED, stored.knowsKey() ? coveredFrom(timeline.times()[row]) : Long.MIN_VALUE);
        }
        if (id != KeyIds.NONE) {
            slotById[id] = slot;
        }
        return slot;
    }

    /** Adds {@link #oneRow} to the tables, under a slot's key. */
    final void store(long slot, long time) {
        extractor.turnToKey(table.key(slot));
        stored.add(time, table.origin(slot), inWords, oneRow);
    }

    /** Called after {@link #dropRows}. */
    final void dropKeys() {
        if (!keys.isEmpty()) {
            for (int i = 0; i < keys.size(); i++) {
                table.remove(keys.getLong(i));
            }
            keys.clear();
            clear();
            // Clearing visits every id, which the rest pays for too.
            restRows += slotById.length;
        }
        termBits = 0;
    }

    @Override
    public final boolean show(Batch result) {
        long slot = table.peek(extractor.key(), extractor.hash(), 0);
        context.rearrange(() -> writeBack(slot));
        extractor.turnToKey(result);
        return stored.show(result);
    }

    @Override
    public final void advance(long watermark) {
        expire(watermark);
        if (hasGrown) {
            yieldsMemory();
        }
    }

    @Override
    public final void clear() {
        Arrays.fill(slotById, SlotTable.NONE);
    }

    @Override
    public final void growTo(int idBound) {
        slotById = Arrays.copyOf(slotById, idBound);
    }
}
