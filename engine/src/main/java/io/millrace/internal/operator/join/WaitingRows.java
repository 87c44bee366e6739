package io.millrace.internal.operator.join;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.operator.ResultOrder;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyFormat;
import io.millrace.internal.operator.keyed.KeyIds;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import java.util.List;

/**
 * The left rows that have come to a lookup before its table is complete. Each is a slot, and their timers give them back in the order of
 * arrival.
 *
 * <pre>
 * | time | row |
 * </pre>
 */
final class WaitingRows {
    private static final int ROW = Long.BYTES;

    private final ResultOrder order;
    private final KeyExtractor extractor;
    private final RowCodec codec;
    private final SlotTable rows;
    private final int slotBytes;

    /** A copy of the slot that was last taken out. */
    private final long taken;

    WaitingRows(OperatorContext context, KeyFormat key) {
        order = context.order();
        extractor = new KeyExtractor(context, key);
        codec = new RowCodec(key.layout());
        slotBytes = ROW + key.layout().paddedBytes();
        rows = context.table("waiting left rows", extractor, slotBytes, List.of());
        taken = context.scratch(slotBytes);
    }

    /** Adds the row that a key extractor is on. */
    void add(KeyExtractor key, Batch batch, int row, long time) {
        long slot = rows.create(key.key(), key.hash(), order.origin(), order.origin());
        Memory.putLong(slot, time);
        codec.store(batch, row, slot + ROW);
        rows.schedule(slot, 0);
    }

    /** Takes out the first row, moves the order of results to it, and returns whether there was one. */
    boolean next() {
        long slot = rows.pollDue(0);
        if (slot == SlotTable.NONE) {
            return false;
        }
        order.firing(0, rows.origin(slot));
        Memory.copyWords(slot, taken, slotBytes);
        rows.remove(slot);
        extractor.turnToStored(row(), KeyIds.NONE);
        return true;
    }

    long row() {
        return taken + ROW;
    }

    long time() {
        return Memory.getLong(taken);
    }

    /** It is on the key of {@link #row}. */
    KeyExtractor extractor() {
        return extractor;
    }
}
