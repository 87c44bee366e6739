package io.millrace.internal.operator.window.tumbling;

import io.millrace.internal.batch.TextDictionary;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyIds;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.window.base.ResultWriter;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Caches the newest tumbling windows in a {@link WindowLog}, where state is found by {@linkplain KeyIds key id} alone, and a window
 * closes in one pass. That spares them the table's index and timers. All its windows are later than the table's.
 *
 * <p>It is bounded and is not stored. Before a query, and when rows come too far out of order or without ids, it <em>spills</em>
 * everything into the table, which keeps those windows until they close. So does a checkpoint, so that the next need save only what
 * has changed. But where windows do not last from one checkpoint to the next, each gets copies, which are then removed. A large log
 * is {@linkplain LogDrain drained} before the barrier instead.
 */
final class CachedWindows implements KeyIds.Notes {
    /** It gives up at a row whose window has more than this many open windows after it. */
    private static final int MOST_OVERTAKEN = 8;

    /** After giving up, it rests for this many rows for each entry that it held. */
    private static final int REST_FACTOR = 8;

    /** A barrier takes a few milliseconds for this many entries. */
    private static final int FEW_ENTRIES = 1 << 14;

    /** Windows that close so often between checkpoints are not drained: the table would slow them more than a copy delays them. */
    private static final int MANY_CLOSINGS = 16;

    /** Java has no prefetch, so loads are summed into this unread field, which keeps the JIT from dropping them. */
    long touched;

    private final OperatorContext context;
    private final KeyExtractor extractor;
    private final SlotTable table;
    private final WindowStorage storage;
    private final WindowLog log;
    private final OpenWindows windows = new OpenWindows();
    private final ClosedWindows closed;
    private final LogDrain drain;

    /** For a strip of rows: each one's key id, and then its entry's number. */
    private final int[] numbers;

    // For the rows that make entries: each one's position, its key's entry before, and its entry's or key's address.
    private final int[] makers;
    private final int[] earlier;
    private final long[] keys;

    /**
     * By id: the number of the key's entry in its latest window. An entry that was made while a later window was open has the
     * complement of its number here. So a key is in the newest window exactly if its number here is at least that window's first.
     */
    private int[] latest = {};

    /** If all of a key's columns come as text ids, which entries then have in place of keys: their dictionary. */
    private @Nullable TextDictionary dictionary;

    /** The dictionary that has been told to have it spill. */
    private @Nullable TextDictionary followed;

    private boolean isLaidOut;
    private long keyForm;
    private long lastOrigin = Long.MIN_VALUE;

    /** Whether its entries' origins rise, as they do unless an operator before it has handed them on. */
    private boolean isInOrder = true;

    /** No window in the table ends after this. */
    private long storedUpTo = Nanos.BEGINNING;

    private long closedSinceCheckpoint;

    private boolean hasCopies;
    private long size;
    private long restRows;

    CachedWindows(
            OperatorContext context, KeyExtractor extractor, SlotTable table, int stateBytes, ResultWriter results) {
        this.context = context;
        this.extractor = extractor;
        this.table = table;
        log = new WindowLog(context.stage(), context.node(), stateBytes, extractor.keyBytes());
        context.stage().onClose(log::close);
        closed = context.defer(new ClosedWindows(context, log, results));
        makers = new int[context.stripRows()];
        earlier = new int[makers.length];
        numbers = new int[makers.length];
        keys = new long[makers.length];
        storage = new WindowStorage(context, extractor, table, log, stateBytes);
        context.stage().holdOutsideTables(context.node(), () -> size, this::prepareToSave);
        drain = new LogDrain(log, windows, storage);
        context.stage().spills().drain(context.node(), FEW_ENTRIES, this::entriesToDrain, this::drain);
        context.stage().whenShortOfMemory(context.node(), this::giveBackMemory);
        context.stage().whenSaved(this::removeCopies);
        context.keyIds().add(this);
    }

    /** Called before each batch that has rows. */
    @SuppressWarnings("ReferenceEquality") // An id means something in one dictionary alone.
    void prepare() {
        if (!isLaidOut || keyForm != extractor.form()) {
            // The table may have been restored.
            storedUpTo = table.size() == 0 ? storedUpTo : Math.max(storedUpTo, table.greatestNamespace());
            spill();
            isLaidOut = true;
            keyForm = extractor.form();
            dictionary = extractor.textDictionary();
            log.layOut(dictionary == null ? 0 : extractor.columnCount());
            if (dictionary != null && dictionary != followed) {
                followed = dictionary;
                dictionary.beforeClearing(() -> context.rearrange(this::spill));
            }
        }
    }

    /** Called before this many rows, no more than a strip, and may move entries or spill. */
    void makeRoom(int rows) {
        if (drain.hasBegun() || (restRows > 0 && (restRows -= rows) > 0)) {
            return;
        }
        // Numbers begin again when that is cheap, or else when they must.
        if (log.next > (size == 0 ? latest.length : WindowLog.NUMBER_LIMIT / 2)) {
            spill();
            Arrays.fill(latest, 0);
            log.next = 1;
            log.oldest = 1;
        }
        if (context.stage().isShortOfMemory() || !(log.hasRoom(rows) || findRoom(rows))) {
            giveBackMemory();
        }
    }

    private void giveBackMemory() {
        giveUp();
        log.shrink();
    }

    private boolean findRoom(int rows) {
        log.oldest = windows.leastFirst(log.next);
        // Room for a row of each window as well lets the search for the oldest take constant time for each entry.
        while (!log.hasRoom(rows + windows.size())) {
            // One window far ahead, which keeps the entries after its own from being reused, must not make it grow.
            if (log.next - log.oldest > MOST_OVERTAKEN * (size + rows) || !log.grow()) {
                return false;
            }
        }
        return true;
    }

    /** Called before a range of the key extractor's rows is looked up. It prefetches their entry numbers, unless all are likely to be cached. */
    void expect(int from, int to) {
        if (drain.hasBegun()) {
            moveKeys(from, to);
        } else if (!log.staysInCache()) {
            int[] rows = extractor.rows();
            int[] ids = extractor.ids();
            int sum = 0;
            for (int i = from; i < to; i++) {
                sum += latest[ids[rows[i]]];
            }
            touched = sum;
        }
    }

    private void moveKeys(int from, int to) {
        for (int i = from; i < to; i++) {
            int id = extractor.ids()[extractor.rows()[i]];
            if (id == KeyIds.NONE) {
                spill();
                return;
            }
            size -= drain.moveKey(latest[id], dictionary);
            latest[id] = 0;
        }
    }

    /** Whether the cache is to hold a window. If not, the table has that window from now on. */
    boolean takes(long end) {
        if (end > storedUpTo && restRows <= 0 && !drain.hasBegun()) {
            return true;
        }
        storedUpTo = Math.max(storedUpTo, end);
        return false;
    }

    /**
     * Takes the key extractor's rows from an index on, for as long as they are in one window that has not closed, and returns the index after
     * them. It puts each row's state at its index. If it takes none, the caller must have it {@link #giveUp}.
     */
    int findAll(Timeline timeline, int from, int to, long start, long end, long[] states) {
        int index = windows.size();
        while (index > 0 && windows.end(index - 1) > end) {
            if (windows.size() - --index > MOST_OVERTAKEN) {
                return from;
            }
        }
        if (index > 0 && windows.end(index - 1) == end) {
            index--;
        } else if (!windows.insert(index, start, end, log.next)) {
            return from;
        }
        int until = index == windows.size() - 1
                ? findInNewest(from, timeline.endOfTimesWithin(start, end, extractor.rows(), from, to), index, states)
                : findInEarlier(from, end, states);
        windows.setUntil(index, log.next);
        return until;
    }

    private int findInNewest(int from, int to, int window, long[] states) {
        int[] rows = extractor.rows();
        int[] ids = extractor.ids();
        int[] byId = latest;
        int first = windows.first(window);
        int i = from;
        for (; i < to; i++) {
            int number = byId[ids[rows[i]]];
            if (number < first) {
                break;
            }
            states[i] = log.entry(number);
        }
        if (i < to) {
            i = findOrMake(i, to, window, states);
        }
        if (!log.staysInCache()) {
            log.prefetch(states, from, i);
        }
        return i;
    }

    /** Its loops are short, so that each fits the registers. */
    private int findOrMake(int from, int to, int window, long[] states) {
        int[] rows = extractor.rows();
        int[] ids = extractor.ids();
        int until = from;
        for (; until < to && ids[rows[until]] != KeyIds.NONE; until++) {
            numbers[until - from] = ids[rows[until]];
        }
        int count = number(until - from, windows.first(window));
        for (int i = from; i < until; i++) {
            states[i] = log.entry(numbers[i - from]);
        }
        for (int i = 0; i < count; i++) {
            makers[i] = rows[from + makers[i]];
        }
        make(count, windows.end(window));
        return until;
    }

    /**
     * Turns the first n key ids into the numbers of their entries in the newest window, lists the indexes of those that are new,
     * and returns how many are. Once one key is new, it is unpredictable which others are, so this takes no branch on that.
     */
    private int number(int count, int first) {
        int[] byId = latest;
        int next = log.next;
        int made = 0;
        for (int i = 0; i < count; i++) {
            int id = numbers[i];
            int known = byId[id];
            int isNew = (known - first) >> 31;
            int number = known + ((next + made - known) & isNew);
            byId[id] = number;
            numbers[i] = number;
            makers[made] = i;
            earlier[made] = known;
            made -= isNew;
        }
        return made;
    }

    /** Finds the entry of one row in a window before the newest. A key's entries are linked from its latest window to its earliest. */
    private int findInEarlier(int index, long end, long[] states) {
        int row = extractor.rows()[index];
        int id = extractor.ids()[row];
        if (id == KeyIds.NONE) {
            return index;
        }
        long later = SlotTable.NONE;
        int number = Math.max(latest[id], ~latest[id]);
        while (number >= log.oldest && log.end(log.entry(number)) > end) {
            later = log.entry(number);
            number = Math.max(log.earlier(later), ~log.earlier(later));
        }
        if (number < log.oldest || log.end(log.entry(number)) != end) {
            makers[0] = row;
            earlier[0] = number;
            number = log.next;
            if (later == SlotTable.NONE) {
                latest[id] = ~number;
            } else {
                log.setEarlier(later, number);
            }
            make(1, end);
        }
        states[index] = log.entry(number);
        return index + 1;
    }

    /** Makes the next entries, for the first n makers. */
    private void make(int count, long end) {
        if (!log.staysInCache()) {
            log.prefetch(log.next, log.next + count);
        }
        long previous = lastOrigin;
        boolean rises = true;
        for (int i = 0; i < count; i++) {
            long entry = log.entry(log.next + i);
            long origin = extractor.originAt(makers[i]);
            rises &= origin > previous;
            previous = origin;
            log.describe(entry, end, origin, earlier[i]);
            keys[i] = entry;
        }
        lastOrigin = previous;
        isInOrder &= rises;
        if (count > 0) {
            writeKeys(count);
        }
        log.next += count;
        size += count;
    }

    /** Gives the entries that have just been made the keys of their makers. */
    private void writeKeys(int count) {
        if (dictionary == null) {
            for (int i = 0; i < count; i++) {
                keys[i] = log.key(keys[i]);
            }
            extractor.writeKeys(makers, count, keys);
            return;
        }
        for (int column = 0; column < extractor.columnCount(); column++) {
            long[] ids = extractor.column(column).words();
            for (int i = 0; i < count; i++) {
                log.setTextId(keys[i], column, (int) ids[makers[i]]);
            }
        }
    }

    /** The end of its first window, or END if it has none. */
    long firstEnd() {
        return windows.size() == 0 ? Nanos.END : windows.end(0);
    }

    /** Called before the table's timers fire. Results go by origin, and if its entries do not, those timers must sort them. */
    void prepareToClose(long watermark) {
        if ((!isInOrder || drain.hasBegun()) && firstEnd() <= watermark) {
            giveUp();
        }
    }

    /** Emits the windows that a watermark closes. Their results must be {@linkplain #complete completed} before any row comes. */
    void close(long watermark) {
        for (; windows.size() > 0 && windows.end(0) <= watermark; windows.removeFirst()) {
            closedSinceCheckpoint++;
            size -= closed.addAll(windows.first(0), windows.until(0), windows.start(0), windows.end(0), dictionary);
        }
    }

    void complete() {
        closed.complete();
    }

    /** Spills, and then rests until enough rows have passed to pay for that. */
    void giveUp() {
        restRows = Math.max(restRows, REST_FACTOR * (size + 1));
        spill();
    }

    private long entriesToDrain() {
        return closedSinceCheckpoint >= MANY_CLOSINGS && table.size() == 0 ? 0 : log.next - drain.first();
    }

    private void drain(int entries) {
        closed.complete();
        storedUpTo = Math.max(storedUpTo, windows.end(windows.size() - 1));
        size -= drain.scan(entries, dictionary);
    }

    private void prepareToSave() {
        boolean windowsAreShort = closedSinceCheckpoint >= 2;
        closedSinceCheckpoint = 0;
        if (size == 0 || table.size() > 0 || !windowsAreShort || drain.hasBegun()) {
            spill();
            return;
        }
        hasCopies = true;
        for (int window = 0; window < windows.size(); window++) {
            storage.copy(windows.first(window), windows.until(window), windows.end(window), dictionary);
        }
    }

    private void removeCopies() {
        if (hasCopies) {
            hasCopies = false;
            storage.removeCopies();
        }
    }

    /** Moves all entries into the table. */
    void spill() {
        closed.complete();
        for (int scanned = drain.end(); windows.size() > 0; windows.removeFirst()) {
            storedUpTo = Math.max(storedUpTo, windows.end(0));
            size -= storage.move(Math.max(scanned, windows.first(0)), windows.until(0), windows.end(0), dictionary);
        }
        log.oldest = log.next;
        isInOrder = true;
    }

    @Override
    public void clear() {
        spill();
    }

    @Override
    public void growTo(int idBound) {
        latest = Arrays.copyOf(latest, idBound);
    }
}
