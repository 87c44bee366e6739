package io.millrace.internal.operator.join;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.ColumnarRing;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.collection.EntryRing;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.OrderBuffer;
import io.millrace.internal.operator.keyed.PendingResults;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.time.Nanos;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/**
 * Caches the newest right rows of a {@link BackwardJoin}, in one log for all keys, in the order of time. Each offset has a cursor, which moves on
 * with its targets and notes the last row that it has passed of each key. So a row costs one copy, and one store for each offset.
 *
 * <p>It is bounded and is not stored. When it is full its oldest rows leave, and before a checkpoint or a query all do. Those that can still be
 * matched go to the {@link RightHistory}, whose rows are therefore all older than its own.
 *
 * <pre>
 * entry: | time (8) | key number (4) | distance back to the key's row before (4) |
 *      The columns lie in a ring of their own.
 * </pre>
 */
final class RightLog {
    /** In place of a row's handle: the log does not know, and the history must be asked. */
    static final long UNKNOWN = 1;

    private static final int NUMBER = Long.BYTES;
    private static final int BACK = 12;
    private static final int ENTRY_BYTES = 16;

    /** A cursor moves for up to this many left rows at once, and for one more with each so many keys. Few of them then find too late a row. */
    private static final int MOST_BLOCK_ROWS = 32;

    private static final int KEYS_PER_BLOCK_ROW = 48;

    private static final int MOST_STRIP_ROWS = 512;
    private static final int MOST_CELLS = 1 << 26;

    private static final int MOST_KEYS = 1 << 20;

    /** Rows take far less room here than in the tables, so it may have one part in this many of the budget. */
    private static final int BUDGET_PARTS = 8;

    /** One part in this many of a full log leaves at a time. */
    private static final int EVICTED_PARTS = 16;

    /** With this many spare cells for each key, few rows are still their key's last when they leave. */
    private static final int SPARE_CELLS_PER_KEY = 12;

    private static final int MOST_SPARE_CELLS = 1 << 17;

    /** A barrier takes a few milliseconds to spill this many rows. */
    private static final int FEW_ROWS = 1 << 15;

    private final OperatorContext context;
    private final Stage stage;
    private final OrderBuffer waiting;
    private final RightHistory history;
    private final RowLayout layout;
    private final int[] sources;
    private final KeyNumbers keys;
    private final long storedRow;

    // The strip of rows that is being added.
    private final Batch strip;
    private final long[] handles;
    /** Their key ids, and then their key numbers. */
    private final int[] ids;

    private final EntryRing entries;
    private final List<NativeBuffer> columnMemory = new ArrayList<>();
    private ColumnarRing columns;
    private final long cellBytes;
    private int cells;

    // Rows have positions that rise from 1.
    private long oldest = 1;
    private long next = 1;

    /** By offset: the position of the first row that has not been passed. */
    private final long[] cursors;

    /** By offset and key number: the position of the last row that has been passed, if that is not before the oldest. */
    private final long[][] passed;

    /** By key number: the position of its last row. */
    private long[] newest = new long[1];

    /** The index of the least offset, whose cursor is behind all others. */
    private final int slowest;

    RightLog(
            OperatorContext context,
            OrderBuffer waiting,
            RightValues values,
            RightHistory history,
            List<Long> offsets) {
        this.context = context;
        this.waiting = waiting;
        this.history = history;
        stage = context.stage();
        layout = values.layout;
        sources = values.sources;
        keys = context.keyIds().add(new KeyNumbers(context, waiting.extractor().keyBytes()));
        storedRow = stage.buffer(layout.paddedBytes());
        slowest = offsets.indexOf(Collections.min(offsets));
        cursors = new long[offsets.size()];
        Arrays.fill(cursors, oldest);

        passed = new long[offsets.size()][1];

        entries = new EntryRing(stage.account(context.node()), ENTRY_BYTES);
        stage.onClose(entries::close);
        columns = newColumns();
        cellBytes = (long) ENTRY_BYTES + columns.cellBytes();
        long fitting = Math.max(1, stage.cacheBytes() / cellBytes / 2);
        int stripRows = Integer.highestOneBit((int) Math.min(fitting, Math.min(context.capacity(), MOST_STRIP_ROWS)));
        strip = new Batch(layout.schema(), stripRows, new Timeline(stripRows));
        handles = new long[stripRows];
        ids = new int[stripRows];
        growTo(leastCells());
        stage.holdOutsideTables(context.node(), () -> next - cursors[slowest], this::spill);
        stage.spills().drain(context.node(), FEW_ROWS, () -> next - oldest, rows -> evictUpTo(oldest + rows));
        stage.whenShortOfMemory(context.node(), this::giveBackMemory);
    }

    private ColumnarRing newColumns() {
        Supplier<NativeBuffer> memory = () -> {
            NativeBuffer buffer = stage.scratch(context.node(), 0);
            columnMemory.add(buffer);
            return buffer;
        };
        return new ColumnarRing(layout, memory, () -> context.rearrange(this::spill));
    }

    private int leastCells() {
        return 2 * handles.length;
    }

    /** The cells double, or are the first. If the budget refuses, they are as they were. */
    private void growTo(int larger) {
        while (entries.capacity() < larger) {
            entries.grow();
        }
        columns.enlarge(larger);
        cells = larger;
    }

    /** Where the rows' columns are. */
    ColumnarRing columns() {
        return columns;
    }

    /** Takes a strip of the rows that wait, up to a time. It returns a time up to which all have now been taken. */
    long take(long latest) {
        int count = waiting.releaseAll(latest, handles, ids, strip.timeline());
        if (count > 0) {
            makeRoom();
            addEntries(count);
            addColumns(count);
            next += count;
        }
        return count < handles.length ? latest : Nanos.minus(strip.timeline().times()[count - 1], 1);
    }

    private void addEntries(int count) {
        for (int i = keys.translate(ids, 0, count); i < count; i = keys.translate(ids, i + 1, count)) {
            ids[i] = numberByKey(i);
        }
        int beforeWrap = Math.min(count, entries.beforeWrap(next));
        addEntries(0, beforeWrap);
        addEntries(beforeWrap, count);
    }

    private void addEntries(int from, int to) {
        long[] times = strip.timeline().times();
        int[] numbers = ids;
        long[] lasts = newest;
        long position = next + from;
        long entry = entries.address(position);
        for (int i = from; i < to; i++, entry += ENTRY_BYTES) {
            Memory.putLong(entry, times[i]);
            Memory.putInt(entry + NUMBER, numbers[i]);
            // A row that far back has left the log, so the exact distance does not matter.
            long back = position - lasts[numbers[i]];
            Memory.putInt(entry + BACK, back < MOST_CELLS ? (int) back : MOST_CELLS);
            lasts[numbers[i]] = position++;
        }
    }

    private int numberByKey(int inStrip) {
        waiting.extractor().turnToStored(waiting.row(handles[inStrip]), ids[inStrip]);
        int number = keys.findOrAdd(waiting.extractor(), strip.timeline().origin(inStrip));
        if (number == newest.length) {
            newest = Arrays.copyOf(newest, 2 * number);
            Arrays.setAll(passed, offset -> Arrays.copyOf(passed[offset], newest.length));
        }
        return number;
    }

    private void addColumns(int count) {
        strip.clearColumns();
        strip.selectFirst(count);
        boolean areAllCells = ColumnarRing.areAllCells(handles, 0, count);
        for (int i = 0; i < sources.length; i++) {
            waiting.intake().ring().loadColumn(sources[i], handles, areAllCells, strip.loadedColumn(i), 0, count);
        }
        int beforeWrap = Math.min(count, cells - cell(next));
        columns.add(strip, strip.selection(), 0, beforeWrap, cell(next));
        if (beforeWrap < count) {
            columns.add(strip, strip.selection(), beforeWrap, count, 0);
        }
    }

    private int cell(long position) {
        return (int) position & (cells - 1);
    }

    /** Makes room for a strip. */
    private void makeRoom() {
        if (next - oldest + handles.length > cells && !grows()) {
            evictUpTo(Math.max(oldest + cells / EVICTED_PARTS, next + handles.length - cells));
        }
        // Keys that never return must not keep their numbers for ever.
        if (keys.count() >= Math.min(cells, MOST_KEYS)) {
            spill();
        }
    }

    private boolean grows() {
        long spare = Math.min(MOST_SPARE_CELLS, (long) SPARE_CELLS_PER_KEY * keys.count());
        long wanted = next - cursors[slowest] + handles.length + spare + cells / EVICTED_PARTS;
        if (wanted <= cells
                || cells == MOST_CELLS
                || 2L * cells * cellBytes > stage.shareOfBudget(BUDGET_PARTS)
                || stage.isShortOfMemory()) {
            return false;
        }
        try {
            growTo(2 * cells);
            return true;
        } catch (BudgetExceededException e) {
            // The tables may still have room, and if not, the failure comes from there.
            return false;
        }
    }

    /** Of the rows before a position, it stores those that an offset has yet to pass, and each key's last before them. */
    private void evictUpTo(long end) {
        long[] lasts = passed[slowest];
        if (end - oldest < keys.count()) {
            for (long position = oldest; position < end; position++) {
                if (lasts[Memory.getInt(entries.address(position) + NUMBER)] == position) {
                    store(position);
                }
            }
        } else {
            for (int number = 1; number <= keys.count(); number++) {
                if (lasts[number] >= oldest && lasts[number] < end) {
                    store(lasts[number]);
                }
            }
        }
        for (long position = cursors[slowest]; position < end; position++) {
            store(position);
        }
        oldest = end;
        for (int offset = 0; offset < cursors.length; offset++) {
            cursors[offset] = Math.max(cursors[offset], end);
        }
    }

    private void store(long position) {
        long entry = entries.address(position);
        columns.store(cell(position), storedRow);
        int number = Memory.getInt(entry + NUMBER);
        long key = keys.key(number);
        history.add(key, waiting.extractor().hashOf(key), storedRow, Memory.getLong(entry), keys.origin(number));
    }

    /** Empties the log into the history. */
    void spill() {
        evictUpTo(next);
        keys.reset();
    }

    private void giveBackMemory() {
        if (cells > leastCells()) {
            spill();
            entries.shrink();
            columnMemory.forEach(NativeBuffer::close);
            columnMemory.clear();
            columns = newColumns();
            growTo(leastCells());
        }
    }

    /** Puts the key number of each of a range of left rows at its position. They are valid until more rows are taken. */
    void findKeys(PendingResults lefts, KeyExtractor extractor, int from, int to, int[] numbers) {
        int[] keyIds = lefts.keyIds();
        for (int row = from; row < to; row++) {
            numbers[row] = keys.ofId(keyIds[row]);
            if (numbers[row] == KeyNumbers.NONE) {
                extractor.turnToStored(lefts.row(row), keyIds[row]);
                numbers[row] = keys.find(extractor);
            }
        }
    }

    /**
     * For a range of rising times of one offset, puts at each position the handle of its key's last row up to that time, or {@link #UNKNOWN}.
     * Handles are valid until more rows are taken.
     */
    void findAll(int offset, long[] latest, int[] numbers, int from, int to, long[] found) {
        long[] lasts = passed[offset];
        int blockRows = Math.min(MOST_BLOCK_ROWS, 1 + keys.count() / KEYS_PER_BLOCK_ROW);
        // To stop the cursor at each time would be a branch guessed wrong. So it overshoots, and a few rows then step
        // back.
        for (int first = from; first < to; first += blockRows) {
            int end = Math.min(to, first + blockRows);
            long passedBefore = cursors[offset];
            skipTo(offset, latest[end - 1]);
            for (int row = first; row < end; row++) {
                long position = lasts[numbers[row]];
                while (position >= passedBefore && Memory.getLong(entries.address(position)) > latest[row]) {
                    position -= Memory.getInt(entries.address(position) + BACK);
                }
                found[row] = position < oldest ? UNKNOWN : ColumnarRing.handleOf(cell(position));
            }
        }
    }

    /** Moves an offset's cursor past the rows up to a time. */
    void skipTo(int offset, long latest) {

        long[] lasts = passed[offset];
        long position = cursors[offset];
        while (position < next) {
            long entry = entries.address(position);
            long end = Math.min(next, position + entries.beforeWrap(position));
            for (; position < end && Memory.getLong(entry) <= latest; entry += ENTRY_BYTES) {
                lasts[Memory.getInt(entry + NUMBER)] = position++;
            }
            if (position < end) {
                break;
            }
        }
        cursors[offset] = position;
    }

    /** The time of a row that has been found. */
    long time(long handle) {
        return Memory.getLong(entries.address(oldest + cell(~handle - oldest)));
    }
}
