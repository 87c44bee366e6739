package io.millrace.internal.operator.correction;

import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.window.base.WindowOperator;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import java.util.List;
import java.util.stream.Stream;

/**
 * A flyweight over one of the {@link RowChunks}. Entries of one time and place always lie in one chunk. There can be several, after a union.
 *
 * <pre>
 * chunk: | aggregates | entries (blob) | first time | last time | status | how many entries are hidden |
 * entry: | time | place | 1 if hidden | row |
 * </pre>
 */
final class RowChunk {
    // The statuses. A new chunk is stale.
    private static final long STALE = 0;
    private static final long AGGREGATED = 1;
    private static final long FROZEN = 2;

    // From the end of the aggregates.
    private static final int FIRST_TIME = 8;
    private static final int LAST_TIME = 16;
    private static final int STATUS = 24;
    private static final int HIDDEN_COUNT = 32;
    private static final int FIELD_BYTES = 40;

    private static final int PLACE = 8;
    private static final int HIDDEN = 16;
    private static final int ROW = 24;

    final SlotTable table;
    private final Blobs blobs;
    private final Accumulator accumulator;
    private final RowCodec codec;
    private final int stateBytes;
    private final int entryBytes;
    private final long sought;

    // Stored rows go through a batch on their way to the aggregates.
    private final Batch reloaded;
    private final long[] states;

    private long slot;
    private long fields;

    RowChunk(WindowOperator.Setup setup, KeyExtractor extractor) {
        OperatorContext context = setup.context();
        RowLayout layout = setup.node().input().layout();
        stateBytes = setup.aggregates().stateBytes();
        entryBytes = ROW + layout.paddedBytes();
        List<Integer> blobOffsets = Stream.concat(setup.aggregates().blobOffsets().stream(), Stream.of(stateBytes))
                .toList();
        table = context.table("rows", extractor, stateBytes + FIELD_BYTES, blobOffsets);
        blobs = table.blobs();
        accumulator = context.accumulator(setup.aggregates(), table);
        codec = new RowCodec(layout);
        sought = context.scratch(layout.paddedBytes());
        states = new long[context.capacity()];
        reloaded = new Batch(layout.schema(), states.length, new Timeline(states.length));
    }

    RowChunk wrap(long chunk) {
        slot = chunk;
        fields = chunk + stateBytes;
        return this;
    }

    int size() {
        return blobs.length(fields) / entryBytes;
    }

    long firstTime() {
        return Memory.getLong(fields + FIRST_TIME);
    }

    long lastTime() {
        return Memory.getLong(fields + LAST_TIME);
    }

    boolean isFrozen() {
        return Memory.getLong(fields + STATUS) == FROZEN;
    }

    boolean hasRows() {
        return isFrozen() || size() > Memory.getLong(fields + HIDDEN_COUNT);
    }

    private long entry(int index) {
        return blobs.address(fields) + (long) index * entryBytes;
    }

    long time(int index) {
        return Memory.getLong(entry(index));
    }

    private long place(int index) {
        return Memory.getLong(entry(index) + PLACE);
    }

    private boolean isHidden(int index) {
        return Memory.getLong(entry(index) + HIDDEN) != 0;
    }

    private void setHidden(int index, boolean hidden) {
        Memory.putLong(entry(index) + HIDDEN, hidden ? 1 : 0);
        Memory.putLong(fields + HIDDEN_COUNT, Memory.getLong(fields + HIDDEN_COUNT) + (hidden ? 1 : -1));
    }

    private boolean isAt(int index, long time, long place) {
        return index >= 0 && time(index) == time && place(index) == place;
    }

    /** Whether its first row is at or before a place, among the rows of its time. */
    boolean beginsBy(long place) {
        return isFrozen() || place(0) <= place;
    }

    /** Whether a row that is not before it belongs in it. One after it does if there is room. */
    boolean takes(long time, long place, RowChunks.Panes panes, int mostRows) {
        if (isFrozen()) {
            return time <= lastTime();
        }
        boolean isAfter = time > lastTime() || (time == lastTime() && place > place(size() - 1));
        return !isAfter || (size() < mostRows && panes.share(lastTime(), time));
    }

    /** How many entries are at or before a time and place. */
    private int countUpTo(long time, long place) {
        int low = 0;
        for (int high = size(), probe = high - 1; low < high; probe = (low + high) >>> 1) {
            if (time(probe) < time || (time(probe) == time && place(probe) <= place)) {
                low = probe + 1;
            } else {
                high = probe;
            }
        }
        return low;
    }

    /** The index of a hidden entry of a time and place, or -1. */
    int findHidden(long time, long place) {
        if (Memory.getLong(fields + HIDDEN_COUNT) > 0) {
            for (int i = countUpTo(time, place) - 1; isAt(i, time, place); i--) {
                if (isHidden(i)) {
                    return i;
                }
            }
        }
        return -1;
    }

    /** Returns whether it is the last entry of its time. */
    boolean put(Batch batch, int row, long time, long place) {
        table.change(slot);
        int index = findHidden(time, place);
        if (index >= 0) {
            setHidden(index, false);
        } else {
            index = countUpTo(time, place);
            int size = size();
            blobs.resizeToFill(fields, Math.multiplyExact(size + 1, entryBytes));
            move(index, index + 1, size - index);
            Memory.putLong(entry(index), time);
            Memory.putLong(entry(index) + PLACE, place);
            Memory.putLong(entry(index) + HIDDEN, 0);
        }
        codec.store(batch, row, entry(index) + ROW);
        boolean isLast = index + 1 == size() || time(index + 1) > time;
        if (isFrozen()) {
            addEntries();
            blobs.free(fields);
        } else {
            noteChange();
        }
        return isLast;
    }

    /** Hides the entry that equals a row, and returns whether it has one. */
    boolean hide(Batch batch, int row, long time, long place) {
        codec.store(batch, row, sought);
        for (int i = countUpTo(time, place) - 1; isAt(i, time, place); i--) {
            if (!isHidden(i) && Memory.equalWords(entry(i) + ROW, sought, entryBytes - ROW)) {
                table.change(slot);
                setHidden(i, true);
                noteChange();
                return true;
            }
        }
        return false;
    }

    /** It must have another entry. */
    void removeHidden(int index) {
        table.change(slot);
        setHidden(index, false);
        move(index + 1, index, size() - index - 1);
        blobs.resize(fields, blobs.length(fields) - entryBytes);
        noteChange();
    }

    private void move(int from, int to, int entries) {
        if (entries > 0) {
            Memory.copy(entry(from), entry(to), (long) entries * entryBytes);
        }
    }

    /** The first index from the middle on at which it may be cut, or its size. */
    int middle() {
        return countUpTo(time(size() / 2), place(size() / 2));
    }

    /** Moves its entries from an index on to a new chunk, and then wraps that. */
    void moveTo(long other, int index) {
        table.change(slot);
        int bytes = (size() - index) * entryBytes;
        long target = blobs.resize(other + stateBytes, bytes);
        Memory.copy(entry(index), target, bytes);
        blobs.resize(fields, index * entryBytes);
        recount();
        wrap(other).recount();
    }

    private void recount() {
        long hidden = 0;
        for (int i = 0; i < size(); i++) {
            hidden += isHidden(i) ? 1 : 0;
        }
        Memory.putLong(fields + HIDDEN_COUNT, hidden);
        noteChange();
    }

    private void noteChange() {
        Memory.putLong(fields + FIRST_TIME, time(0));
        Memory.putLong(fields + LAST_TIME, time(size() - 1));
        Memory.putLong(fields + STATUS, STALE);
    }

    /** The state of the aggregates of its rows. */
    long aggregates() {
        if (Memory.getLong(fields + STATUS) == STALE) {
            accumulator.clear(table.change(slot));
            addEntries();
            Memory.putLong(fields + STATUS, AGGREGATED);
        }
        return slot;
    }

    private void addEntries() {
        for (int next = 0, size = size(); next < size; ) {
            reloaded.clearColumns();
            int rows = 0;
            for (; next < size && rows < states.length; next++) {
                if (!isHidden(next)) {
                    codec.load(entry(next) + ROW, reloaded, rows);
                    reloaded.timeline().times()[rows] = time(next);
                    states[rows++] = slot;
                }
            }
            reloaded.selectFirst(rows);
            if (rows > 0) {
                accumulator.prepare(reloaded);
                accumulator.addAll(states, reloaded, reloaded.selection(), 0, rows);
            }
        }
    }

    /** It must count as changed. */
    void freeze() {
        aggregates();
        blobs.free(fields);
        Memory.putLong(fields + STATUS, FROZEN);
    }

    /** Takes in the aggregates of the frozen chunk after it. */
    void append(long next) {
        accumulator.merge(table.change(slot), next);
        Memory.putLong(fields + LAST_TIME, Memory.getLong(next + stateBytes + LAST_TIME));
    }
}
