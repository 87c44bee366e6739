package io.millrace.internal.operator.join;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyIds;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.Memory;
import java.util.Arrays;

/**
 * Caches the newest rows of a {@link ChainedRows}. Rows of all keys come and go in nearly the order of time, so they share one {@link RowLog}, in
 * which each key's are chained and found by {@linkplain KeyIds key id}. That spares them a slot, a timer and a lookup. It spills when ids change or
 * a key has none, so the stored rows are all older than its own, and a walk gives them first.
 *
 * <pre>
 * | key id (4) | number of the key's row before (4) | greatest time of the key's rows so far (8) | number of its row after (8) | entry |
 * </pre>
 */
final class LoggedRows extends HeldRows implements KeyIds.Notes {

    private static final int ID = 0;
    private static final int BEFORE = 4;
    private static final int GREATEST = 8;

    /** Set by a walk, on its way back. */
    private static final int AFTER = 16;

    private static final int ENTRY = 24;

    private final ChainedRows stored;
    private final KeyExtractor spilledKey;
    private final RowLog log;
    private final RowBatchWriter unwritten;

    /** By id: the number of its newest row. */
    private int[] newest = {};

    /** By id, if it has rows: their greatest time. */
    private long[] greatestTimes = {};

    /** The {@linkplain KeyExtractor#form form} of the keys that the ids stand for. */
    private long form;

    private int lastAdded;

    // The cursor is among the stored rows, or else on an entry of the log.
    private boolean isOnStored;
    private long logged;

    LoggedRows(OperatorContext context, KeyExtractor extractor, ChainedRows stored) {
        super(context, extractor);
        this.stored = stored;
        spilledKey = new KeyExtractor(context, extractor.format());
        log = new RowLog(context, ENTRY + ROW + layout.paddedBytes(), this::spillOldest);
        unwritten = new RowBatchWriter(layout, context.capacity());
        context.keyIds().add(this);
    }

    @Override
    void prepare(KeyExtractor rowsKeys) {
        if (form != rowsKeys.form()) {
            spill();
            form = rowsKeys.form();
        }
        if (!stored.isEmpty()) {
            stored.prepare(rowsKeys);
        }
    }

    @Override
    void add(KeyExtractor key, Batch batch, int row, long time, long place, long arrival, long partners) {
        int id = key.id();
        if (id == KeyIds.NONE) {
            spill();
            stored.add(key, batch, row, time, place, arrival, partners);
            return;
        }
        log.makeRoom();
        int before = newest[id];
        lastAdded = log.add();
        newest[id] = lastAdded;
        long added = log.address(lastAdded);
        Memory.putInt(added + ID, id);
        Memory.putInt(added + BEFORE, before);
        greatestTimes[id] = before == RowLog.NONE ? time : Math.max(time, greatestTimes[id]);
        Memory.putLong(added + GREATEST, greatestTimes[id]);
        setHead(added + ENTRY, time, place, arrival);
        setStatus(added + ENTRY, partners, partners > 0);
        unwritten.add(batch, row);
    }

    /** Only the other side's rows read these, so their columns are written late, one at a time. */
    @Override
    void complete() {
        int count = unwritten.count();
        long[] rows = unwritten.addresses();
        for (int i = 0; i < count; i++) {
            rows[i] = row(log.address(lastAdded - count + 1 + i) + ENTRY);
        }
        unwritten.write();
    }

    @Override
    boolean begin() {
        if (!extractor.hasId()) {
            spill();
        }
        isOnStored = !stored.isEmpty() && stored.first(extractor, from, to);
        return isOnStored || beginInLog();
    }

    private boolean beginInLog() {
        int after = RowLog.NONE;
        for (int number = newest[extractor.id()]; number >= log.oldest(); ) {
            long address = log.address(number);
            if (Memory.getLong(address + GREATEST) < from) {
                break;
            }
            long time = time(address + ENTRY);
            if ((time >= from && time <= to) || time == TIMELESS) {
                Memory.putInt(address + AFTER, after);
                after = number;
            }
            number = Memory.getInt(address + BEFORE);
        }
        return moveTo(after);
    }

    private boolean moveTo(int number) {
        logged = log.address(number);
        return number != RowLog.NONE;
    }

    @Override
    boolean next() {
        if (!isOnStored) {
            return moveTo(Memory.getInt(logged + AFTER));
        }
        isOnStored = stored.next();
        return isOnStored || beginInLog();
    }

    @Override
    long entry() {
        return isOnStored ? stored.entry() : logged + ENTRY;
    }

    @Override
    long change() {
        return isOnStored ? stored.change() : logged + ENTRY;
    }

    @Override
    void free(long latest) {
        stored.free(latest);
        while (!log.isEmpty() && time(log.address(log.oldest()) + ENTRY) <= latest) {
            removeOldest();
        }
    }

    private void removeOldest() {
        int id = Memory.getInt(log.address(log.oldest()) + ID);
        if (newest[id] == log.oldest()) {
            newest[id] = RowLog.NONE;
        }
        log.removeOldest();
    }

    @Override
    void spill() {
        spillOldest(log.size());
    }

    private void spillOldest(int count) {
        complete();
        for (int i = 0; i < count; i++) {
            long entry = log.address(log.oldest()) + ENTRY;
            spilledKey.turnToStored(row(entry), KeyIds.NONE);
            long kept = stored.create(spilledKey, time(entry), place(entry), Memory.getLong(entry + ARRIVAL));
            Memory.copyWords(entry, kept, ROW + layout.paddedBytes());
            removeOldest();
        }
    }

    @Override
    public void clear() {
        spill();
    }

    @Override
    public void growTo(int idBound) {
        newest = Arrays.copyOf(newest, idBound);
        greatestTimes = Arrays.copyOf(greatestTimes, idBound);
    }
}
