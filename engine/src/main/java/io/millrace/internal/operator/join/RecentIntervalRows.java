package io.millrace.internal.operator.join;

import io.millrace.internal.operator.ResultOrder;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.operator.collection.EntryRing;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyIds;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.OrderBuffer;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.BudgetExceededException;
import io.millrace.internal.state.memory.Memory;
import java.util.Arrays;

/**
 * Caches the newest released rows of one side of an interval join. Rows of all keys come and go in the order of time, so they share
 * one log, in which each key's are chained and found by {@linkplain KeyIds key id} alone. That spares them a slot, a timer and an
 * index.
 *
 * <p>It is bounded and is not stored. Before a checkpoint or a query, when it is full, and when ids change, it <em>spills</em> all
 * its rows into the {@link IntervalRows}. Those are therefore all older than its own.
 *
 * <pre>
 * | time (8) | origin (8) | key id (4) | number of the key's next (4) | paired (8) | row |
 * </pre>
 */
final class RecentIntervalRows implements KeyIds.Notes {
    private static final int TIME = 0;
    private static final int ORIGIN = 8;
    private static final int ID = 16;
    private static final int NEXT = 20;
    private static final int PAIRED = 24;
    private static final int ROW = 32;

    /** In place of an entry's number. */
    private static final int NONE = 0;

    private final Stage stage;
    private final ResultOrder order;
    private final KeyExtractor extractor;
    private final RowLayout layout;
    private final IntervalRows stored;
    private final EntryRing log;

    // By id: the first of its entries that the other side may still want, and if there is one, the last.
    private int[] firsts = {};
    private int[] lasts = {};

    private int oldest = NONE + 1;
    private int next = oldest;

    /** A spill changes which row the key extractor is on. */
    RecentIntervalRows(OperatorContext context, KeyExtractor extractor, IntervalRows stored) {
        this.extractor = extractor;
        layout = extractor.format().layout();
        this.stored = stored;
        stage = context.stage();
        order = context.order();
        log = new EntryRing(stage.account(context.node()), ROW + layout.paddedBytes());
        stage.onClose(log::close);
        stage.holdOutsideTables(context.node(), () -> next - oldest, this::spill);
        stage.whenShortOfMemory(context.node(), this::giveBackMemory);
        context.keyIds().add(this);
    }

    /** Called before each {@link #add}, and may spill. */
    void makeRoom() {
        if (next == Integer.MAX_VALUE || (next - oldest == log.capacity() && !grows())) {
            spill();
        }
    }

    private boolean grows() {
        if (stage.isShortOfMemory() || 2 * log.capacity() * log.reservedBytesPerEntry() > stage.cacheBytes()) {
            return false;
        }
        try {
            log.grow();
            return true;
        } catch (BudgetExceededException e) {
            // The tables may still have room, and if not, the failure comes from there.
            return false;
        }
    }

    /** Adds a row whose key has an id. */
    void add(int id, long row, long time, long origin, boolean paired) {
        long entry = log.address(next);
        Memory.putLong(entry + TIME, time);
        Memory.putLong(entry + ORIGIN, origin);
        Memory.putInt(entry + ID, id);
        Memory.putInt(entry + NEXT, NONE);
        Memory.putLong(entry + PAIRED, paired ? 1 : 0);
        layout.copy(row, entry + ROW);
        if (firsts[id] == NONE) {
            firsts[id] = next;
        } else {
            Memory.putInt(log.address(lasts[id]) + NEXT, next);
        }
        lasts[id] = next++;
    }

    /** As {@link IntervalRows#pair}. No later call may begin at an earlier time. */
    boolean pair(int id, long from, long to, long other, long otherTime, IntervalRows.Partner partner) {
        boolean paired = false;
        for (int number = firsts[id]; number != NONE; ) {
            long entry = log.address(number);
            long time = Memory.getLong(entry + TIME);
            number = Memory.getInt(entry + NEXT);
            if (time < from) {
                firsts[id] = number;
            } else if (time > to) {
                break;
            } else if (partner.pair(entry + ROW, time, other, otherTime)) {
                paired = true;
                Memory.putLong(entry + PAIRED, 1);
            }
        }
        return paired;
    }

    /** As {@link IntervalRows#free}, which must come first. */
    void free(long latest, OrderBuffer.Reader unpaired) {
        for (; oldest < next; oldest++) {
            long entry = log.address(oldest);
            long time = Memory.getLong(entry + TIME);
            if (time > latest) {
                return;
            }
            if (Memory.getLong(entry + PAIRED) == 0) {
                order.firing(time, Memory.getLong(entry + ORIGIN));
                unpaired.row(entry + ROW, time);
            }
            int id = Memory.getInt(entry + ID);
            if (firsts[id] == oldest) {
                firsts[id] = Memory.getInt(entry + NEXT);
            }
        }
    }

    /** Moves all rows into the tables. */
    void spill() {
        for (; oldest < next; oldest++) {
            long entry = log.address(oldest);
            firsts[Memory.getInt(entry + ID)] = NONE;
            extractor.turnToStored(entry + ROW, KeyIds.NONE);
            boolean paired = Memory.getLong(entry + PAIRED) != 0;
            stored.add(entry + ROW, Memory.getLong(entry + TIME), Memory.getLong(entry + ORIGIN), paired);
        }
        oldest = NONE + 1;
        next = oldest;
    }

    private void giveBackMemory() {
        if (log.capacity() > 1) {
            spill();
            log.shrink();
        }
    }

    @Override
    public void clear() {
        spill();
    }

    @Override
    public void growTo(int idBound) {
        firsts = Arrays.copyOf(firsts, idBound);
        lasts = Arrays.copyOf(lasts, idBound);
    }
}
