package io.millrace.internal.operator.join;

import io.millrace.internal.operator.ResultOrder;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyIds;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.OrderBuffer;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import java.util.Arrays;

/**
 * Caches the newest released rows of one side of an interval join. Rows of all keys come and go in the order of time, so they share one {@link
 * RowLog}, in which each key's are chained. That spares them a slot, a timer and an index. It spills its oldest rows first into the {@link
 * IntervalRows}, which are therefore all older than its own.
 *
 * <p>A row's <em>tag</em> names its chain. It is its {@linkplain KeyIds key id} or, where keys have none, a part of its key's hash. Several keys then
 * share a chain, and are compared.
 *
 * <pre>
 * | time (8) | origin (8) | tag (4) | number of the chain's next (4) | paired (8) | row |
 * </pre>
 */
final class RecentIntervalRows implements KeyIds.Notes {

    private static final int TIME = 0;
    private static final int ORIGIN = 8;
    private static final int TAG = 16;
    private static final int NEXT = 20;
    private static final int PAIRED = 24;
    private static final int ROW = 32;

    private static final int NONE = RowLog.NONE;
    private static final int HASH_CHAINS = 1 << 16;

    private final ResultOrder order;
    private final KeyExtractor extractor;
    private final RowLayout layout;
    private final IntervalRows stored;
    private final RowLog log;

    // By chain: the first of its entries that the other side may still want, and if there is one, the last.
    private int[] firsts = {};
    private int[] lasts = {};

    private boolean isHashed;

    /** A spill, or a comparison of keys, changes which row the key extractor is on. */
    RecentIntervalRows(OperatorContext context, KeyExtractor extractor, IntervalRows stored) {
        this.extractor = extractor;
        layout = extractor.format().layout();
        this.stored = stored;
        order = context.order();
        log = new RowLog(context, ROW + layout.paddedBytes(), this::spillOldest);
        context.keyIds().add(this);
    }

    boolean isEmpty() {
        return log.isEmpty();
    }

    /** Spills, and says whether tags are hashes from now on. */
    void restart(boolean hashed) {
        spill();
        isHashed = hashed;
        growTo(hashed ? HASH_CHAINS : 0);
    }

    private int chainOf(int tag) {
        return isHashed ? tag & (HASH_CHAINS - 1) : tag;
    }

    /** Called before each {@link #add}, and may spill. */
    void makeRoom() {
        log.makeRoom();
    }

    void add(int tag, long row, long time, long origin, boolean paired) {
        int number = log.add();
        long entry = log.address(number);
        Memory.putLong(entry + TIME, time);
        Memory.putLong(entry + ORIGIN, origin);
        Memory.putInt(entry + TAG, tag);
        Memory.putInt(entry + NEXT, NONE);
        Memory.putLong(entry + PAIRED, paired ? 1 : 0);
        layout.copy(row, entry + ROW);
        int chain = chainOf(tag);
        if (firsts[chain] == NONE) {
            firsts[chain] = number;
        } else {
            Memory.putInt(log.address(lasts[chain]) + NEXT, number);
        }
        lasts[chain] = number;
    }

    /** As {@link IntervalRows#pair}, for the key that the other side's extractor is on. No later call may begin at an earlier time. */
    boolean pair(
            int tag, KeyExtractor key, long from, long to, long other, long otherTime, IntervalRows.Partner partner) {
        boolean paired = false;
        int chain = chainOf(tag);
        for (int number = firsts[chain]; number != NONE; ) {
            long entry = log.address(number);
            long time = Memory.getLong(entry + TIME);
            number = Memory.getInt(entry + NEXT);
            if (time < from) {
                firsts[chain] = number;
            } else if (time > to) {
                break;
            } else if ((!isHashed || hasKey(entry, tag, key)) && partner.pair(entry + ROW, time, other, otherTime)) {
                paired = true;
                Memory.putLong(entry + PAIRED, 1);
            }
        }
        return paired;
    }

    private boolean hasKey(long entry, int tag, KeyExtractor key) {
        if (Memory.getInt(entry + TAG) != tag) {
            return false;
        }
        extractor.turnToStored(entry + ROW, KeyIds.NONE);
        return Memory.equalWords(extractor.key(), key.key(), key.keyBytes());
    }

    /** As {@link IntervalRows#free}, which must come first. */
    void free(long latest, OrderBuffer.Reader unpaired) {
        for (; !log.isEmpty(); log.removeOldest()) {
            long entry = log.address(log.oldest());
            long time = Memory.getLong(entry + TIME);
            if (time > latest) {
                return;
            }
            if (Memory.getLong(entry + PAIRED) == 0) {
                order.firing(time, Memory.getLong(entry + ORIGIN));
                unpaired.row(entry + ROW, time);
            }
            unchainOldest(entry);
        }
    }

    private void unchainOldest(long entry) {
        int chain = chainOf(Memory.getInt(entry + TAG));
        if (firsts[chain] == log.oldest()) {
            firsts[chain] = Memory.getInt(entry + NEXT);
        }
    }

    /** Moves all rows into the tables. */
    void spill() {
        spillOldest(log.size());
    }

    private void spillOldest(int count) {
        for (int i = 0; i < count; i++, log.removeOldest()) {
            long entry = log.address(log.oldest());
            unchainOldest(entry);
            extractor.turnToStored(entry + ROW, KeyIds.NONE);
            boolean paired = Memory.getLong(entry + PAIRED) != 0;
            stored.add(entry + ROW, Memory.getLong(entry + TIME), Memory.getLong(entry + ORIGIN), paired);
        }
    }

    @Override
    public void clear() {
        if (!isHashed) {
            spill();
        }
    }

    @Override
    public void growTo(int chains) {
        if (chains > firsts.length) {
            firsts = Arrays.copyOf(firsts, chains);
            lasts = Arrays.copyOf(lasts, chains);
        }
    }
}
