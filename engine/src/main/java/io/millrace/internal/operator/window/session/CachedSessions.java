package io.millrace.internal.operator.window.session;

import io.millrace.internal.number.Words;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.collection.TimeSorter;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyIds;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryAccount;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;

/**
 * Caches the bounds of each key's newest open sessions, by {@linkplain KeyIds key id}. A cached session has its slot, but no timer,
 * and if it was opened here, no entry in its key's index. Most open, grow and close without ever getting either. They are
 * <em>stored</em>, which gives them both, before a checkpoint or a query, and when a row comes that belongs before its key's last
 * session.
 *
 * <p>In place of timers, a <em>sweep</em> reads the ends of all. Where sweeps would come too often for the rows between them to pay for
 * that, each also stores the sessions that end soon, which puts off the next. It is bounded, and holds nothing over RocksDB.
 *
 * <pre>
 * cell:  | start | end | slot | floor | the number of its key's next session | key id (4) | its key's cell before (4) |
 * </pre>
 *
 * The floor is the end of the key's session before. A free cell has no slot, and links the next free one as its cell before.
 */
final class CachedSessions implements KeyIds.Notes {
    private static final int START = 0;
    private static final int END = 8;
    private static final int SLOT = 16;
    private static final int FLOOR = 24;
    private static final int NEXT_NUMBER = 32;
    private static final int KEY_ID = 40;
    private static final int BEFORE = 44;
    private static final int CELL_BYTES = 48;

    /** Cells are named by their offsets. The first is all zeroes, so no time falls in it. */
    private static final int NO_CELL = 0;

    /** In place of a floor, for a session that is in its key's index, and so may not change its start here. */
    private static final long INDEXED = Nanos.END;

    /** It takes the place of indexes and timers, so it may have more of the budget than a cache. */
    private static final int CACHES_WORTH = 4;

    /** A sweep is to read no more cells than this for each row since the last. */
    private static final int MOST_CELLS_PER_ROW = 8;

    /** Sweeping so few costs less than one timer. */
    private static final int FEW_CELLS = 32;

    /** A barrier takes a few milliseconds to store this many. */
    private static final int FEW_SESSIONS = 1 << 13;

    final ClosingSessions closing;

    private final Stage stage;
    private final MemoryAccount account;
    private final TimeSorter sorter = new TimeSorter();
    private final KeyExtractor extractor;
    private final StoredSessions stored;
    private final SlotTable sessions;
    private final long gapNanos;
    private final long mostBytes;

    private NativeBuffer cells;
    private int[] lastCells = {};

    // Some cells that are being let go of, and room to sort them.
    private int[] swept = {};
    private long[] sweptEnds = {};

    private long keyForm;

    /** No cell from this one on has been used. */
    private int top = CELL_BYTES;

    private int firstFree = NO_CELL;
    private int size;

    /** No cached session ends before this. */
    private long earliestEnd = Nanos.END;

    /** How far beyond the watermark a sweep stores sessions. */
    private long reachNanos;

    private long sweptUpTo = Nanos.BEGINNING;
    private long rowsSinceSweep;
    private int lastDrainedId;

    CachedSessions(OperatorContext context, KeyExtractor extractor, StoredSessions stored, long gapNanos) {
        this.extractor = extractor;
        this.stored = stored;
        closing = new ClosingSessions(stored.sessions, sorter);
        this.gapNanos = gapNanos;
        stage = context.stage();
        sessions = stored.sessions;
        mostBytes = stage.tier() == null ? CACHES_WORTH * stage.cacheBytes() : 0;
        account = stage.account(context.node());
        cells = new NativeBuffer(account, CELL_BYTES);
        stage.onClose(() -> cells.close());
        stage.whenShortOfMemory(context.node(), this::giveBackMemory);
        stage.holdOutsideTables(context.node(), () -> 0, this::clear);
        stage.spills().drain(context.node(), FEW_SESSIONS, () -> size, this::storeSome);
        context.keyIds().add(this);
    }

    /** Called before each batch. When text changes between ids and inline, keys get other ids, so all are stored. */
    void prepare(int rows) {
        rowsSinceSweep += rows;
        if (keyForm != extractor.form()) {
            keyForm = extractor.form();
            clear();
        }
    }

    /**
     * Takes the key extractor's rows from an index on, for as long as each falls in its key's last session, and returns the index after them.
     * It makes each session last for a gap after the row, and puts its slot at the row's index.
     */
    int extendAll(long[] times, int from, int to, long[] slots) {
        int[] rows = extractor.rows();
        int[] ids = extractor.ids();
        int[] byId = lastCells;
        long base = cells.address();
        long gap = gapNanos;
        long latest = Nanos.END - gap;
        for (int i = from; i < to; i++) {
            int row = rows[i];
            long cell = base + byId[ids[row]];
            long time = times[row];
            long end = Memory.getLong(cell + END);
            long left = end - time;
            if (time < Memory.getLong(cell + START) || time >= end || left < 0 || time > latest) {
                return i;
            }
            // Disorder makes it unpredictable whether the session grows.
            long growth = gap - left;
            Memory.putLong(cell + END, end + (growth & ~(growth >> 63)));
            slots[i] = Memory.getLong(cell + SLOT);
        }
        return to;
    }

    /** Whether a session of the key extractor's key is held. */
    boolean hasKey() {
        return lastCells[extractor.id()] != NO_CELL;
    }

    /**
     * Takes a row that is on time, of a key that is held or has no session at all. If the row opens a session after the others, or
     * only moves the last one's start, it returns that session. Otherwise it changes nothing, and returns none.
     */
    long place(long time, long origin) {
        int last = lastCells[extractor.id()];
        long cell = cells.address() + last;
        if (last == NO_CELL) {
            return open(time, origin, Nanos.BEGINNING, 0);
        }
        if (time >= Memory.getLong(cell + END)) {
            return open(time, origin, Memory.getLong(cell + END), Memory.getLong(cell + NEXT_NUMBER));
        }
        long start = Memory.getLong(cell + START);
        if (time < Memory.getLong(cell + FLOOR) || time >= start || Nanos.plus(time, gapNanos) <= start) {
            return SlotTable.NONE;
        }
        Memory.putLong(cell + START, time);
        return Memory.getLong(cell + SLOT);
    }

    private long open(long time, long origin, long floor, long number) {
        if (!hasRoom()) {
            return SlotTable.NONE;
        }
        long session = sessions.createUnlisted(extractor.key(), number, origin);
        hold(session, time, Nanos.plus(time, gapNanos), floor, number + 1);
        return session;
    }

    /** Holds an open session that is the last in the index of the key extractor's key, if there is room. That key has no other here. */
    boolean adopt(long session, long nextNumber) {
        if (!hasRoom()) {
            return false;
        }
        sessions.cancel(session);
        hold(session, stored.start(session), stored.end(session), INDEXED, nextNumber);
        return true;
    }

    private boolean hasRoom() {
        return extractor.hasId() && (firstFree != NO_CELL || top + CELL_BYTES <= cells.capacity() || grow());
    }

    private boolean grow() {
        if (2 * cells.capacity() > mostBytes || stage.isShortOfMemory()) {
            return false;
        }
        try {
            cells.ensure(2 * cells.capacity());
        } catch (BudgetExceededException e) {
            // The tables may still have room, and if not, the failure comes from there.
            return false;
        }
        resizeArrays((int) (cells.capacity() / CELL_BYTES));
        return true;
    }

    private void resizeArrays(int length) {
        swept = new int[length];
        sweptEnds = new long[length];
        sorter.growTo(length);
        closing.growTo(length);
    }

    private void giveBackMemory() {
        if (swept.length > 0) {
            clear();
            cells.close();
            cells = new NativeBuffer(account, CELL_BYTES);
            resizeArrays(0);
        }
    }

    private void hold(long session, long start, long end, long floor, long nextNumber) {
        int taken = firstFree;
        if (taken == NO_CELL) {
            taken = top;
            top += CELL_BYTES;
        } else {
            firstFree = Memory.getInt(cells.address() + taken + BEFORE);
        }
        long cell = cells.address() + taken;
        Memory.putLong(cell + START, start);
        Memory.putLong(cell + END, end);
        Memory.putLong(cell + SLOT, session);
        Memory.putLong(cell + FLOOR, floor);
        Memory.putLong(cell + NEXT_NUMBER, nextNumber);
        Memory.putInt(cell + KEY_ID, extractor.id());
        Memory.putInt(cell + BEFORE, lastCells[extractor.id()]);
        lastCells[extractor.id()] = taken;
        earliestEnd = Math.min(earliestEnd, end);
        size++;
    }

    /** A time that no cached session ends before. */
    long earliestEnd() {
        return earliestEnd;
    }

    /**
     * Lets go of the sessions that end by a watermark. No row may come until that has been reached. If they may close without timers,
     * those in no index go to the closing sessions. The others are stored.
     */
    void sweep(long watermark, boolean mayClose) {
        if (watermark < earliestEnd || size == 0) {
            return;
        }
        adjustReach(watermark);
        int count = findEnding(Nanos.plus(watermark, reachNanos));
        sortSwept(count);
        long base = cells.address();
        for (int i = 0; i < count; i++) {
            long cell = base + swept[i];
            long end = Memory.getLong(cell + END);
            if (mayClose && end <= watermark && Memory.getLong(cell + FLOOR) != INDEXED) {
                stored.setBounds(Memory.getLong(cell + SLOT), Memory.getLong(cell + START), end);
                closing.add(Memory.getLong(cell + SLOT), end);
                free(swept[i]);
            } else {
                store(swept[i]);
            }
        }
        closing.sortTies();
        if (top / CELL_BYTES > FEW_CELLS + 4L * size) {
            // Sweeps would read mostly free cells.
            clear();
        }
    }

    private void adjustReach(long watermark) {
        long read = (long) top / CELL_BYTES - FEW_CELLS;
        if (read > MOST_CELLS_PER_ROW * rowsSinceSweep) {
            long moved = watermark - sweptUpTo;
            reachNanos = Math.max(Nanos.plus(reachNanos, reachNanos), Math.max(1, moved));
        } else if (2 * read <= MOST_CELLS_PER_ROW * rowsSinceSweep) {
            reachNanos /= 2;
        }
        sweptUpTo = watermark;
        rowsSinceSweep = 0;
    }

    /** Lists the cells of the sessions that end by a time, and returns how many. */
    private int findEnding(long time) {
        int[] found = swept;
        long base = cells.address();
        int count = 0;
        for (int cell = CELL_BYTES, until = top; cell < until; cell += CELL_BYTES) {
            found[count] = cell;
            count += 1 + (int) Words.lessMask(time, Memory.getLong(base + cell + END));
        }
        earliestEnd = Nanos.plus(time, 1);
        int live = 0;
        // A free cell ends at the end of time.
        for (int i = 0; i < count; i++) {
            found[live] = found[i];
            live += Memory.getLong(base + found[i] + SLOT) == SlotTable.NONE ? 0 : 1;
        }
        return live;
    }

    /** In the order of their ends, each session goes at the end of its key's index. */
    private void sortSwept(int count) {
        for (int i = 0; i < count; i++) {
            sweptEnds[i] = Memory.getLong(cells.address() + swept[i] + END);
        }
        sorter.sort(sweptEnds, swept, 0, count);
    }

    /** Stores the sessions of the key extractor's key, the earliest first. */
    void storeKey() {
        storeKey(extractor.id());
    }

    /** Stores the sessions of one key after another, until that has been so many. */
    private void storeSome(int count) {
        for (int left = size - count, ids = lastCells.length; size > left && ids > 0; ids--) {
            lastDrainedId = (lastDrainedId + 1) % lastCells.length;
            storeKey(lastDrainedId);
        }
    }

    private void storeKey(int id) {
        int count = 0;
        for (int next = lastCells[id]; next != NO_CELL; ) {
            long cell = cells.address() + next;
            int before = Memory.getInt(cell + BEFORE);
            long floor = Memory.getLong(cell + FLOOR);
            swept[count++] = next;
            // The cell before may have been freed, and taken by a later session or by another key.
            long earlier = cells.address() + before;
            boolean same = Memory.getLong(earlier + END) == floor && Memory.getInt(earlier + KEY_ID) == id;
            next = same ? before : NO_CELL;
        }
        while (count > 0) {
            store(swept[--count]);
        }
    }

    private void store(int taken) {
        long cell = cells.address() + taken;
        long session = Memory.getLong(cell + SLOT);
        long end = Memory.getLong(cell + END);
        stored.setBounds(session, Memory.getLong(cell + START), end);
        if (Memory.getLong(cell + FLOOR) != INDEXED) {
            stored.enterUnlisted(session);
        }
        sessions.schedule(session, end);
        free(taken);
    }

    private void free(int taken) {
        long cell = cells.address() + taken;
        int id = Memory.getInt(cell + KEY_ID);
        // Whether the key has a later session is unpredictable.
        lastCells[id] &= (int) Words.lessMask(0, lastCells[id] ^ taken);
        Memory.putLong(cell + END, Nanos.END);
        Memory.putLong(cell + SLOT, SlotTable.NONE);
        Memory.putInt(cell + KEY_ID, KeyIds.NONE);
        Memory.putInt(cell + BEFORE, firstFree);
        firstFree = taken;
        size--;
    }

    /** Stores all sessions. */
    @Override
    public void clear() {
        int count = findEnding(Nanos.END);
        sortSwept(count);
        for (int i = 0; i < count; i++) {
            store(swept[i]);
        }
        top = CELL_BYTES;
        firstFree = NO_CELL;
        earliestEnd = Nanos.END;
    }

    @Override
    public void growTo(int idBound) {
        lastCells = Arrays.copyOf(lastCells, idBound);
    }
}
