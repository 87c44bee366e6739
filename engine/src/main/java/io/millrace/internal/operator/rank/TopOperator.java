package io.millrace.internal.operator.rank;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.operator.keyed.KeyExtractor;
import io.millrace.internal.operator.keyed.KeyIds;
import io.millrace.internal.operator.keyed.KeyedPort;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.SlotHints;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import java.util.List;

/** Ranks results that never change. It keeps only each window's best, and emits them when the window has closed. */
public final class TopOperator extends KeyedPort {
    private final SlotTable table;
    private final SlotHints hints;
    private final RowHeap heap;
    private final RowCodec codec;
    private final long candidate;

    public TopOperator(OperatorContext context, Operation.Top top) {
        super(context, new KeyExtractor(context, top.groups()));
        Node node = context.node();
        table = context.table("best rows", extractor, Long.BYTES, List.of(0));
        hints = context.hints(table);
        heap = new RowHeap(context, top, table.blobs());
        codec = new RowCodec(node.input().layout());
        candidate = context.scratch(node.input().layout().paddedBytes());
    }

    /** A row that is on time is of a window that no earlier watermark closes. */
    @Override
    protected long runLimit() {
        return Nanos.END;
    }

    /** Most rows rank below all that are kept, which one column shows, so they are never copied. */
    @Override
    protected void addRun(Batch batch, int from, int to) {
        int[] rows = extractor.rows();
        long[] times = batch.timeline().times();
        for (int i = from, end = from; i < to; ) {
            end = i < end ? end : endOfOneRanking(times, i, to);
            turnTo(batch, rows[i]);
            long slot = offer(batch, rows[i], times[rows[i]]);
            i = heap.endOfRefused(slot, batch, rows, i + 1, end);
        }
    }

    /** The index after those of a range of the key extractor's rows that are known to have the first one's group and window. */
    private int endOfOneRanking(long[] times, int from, int to) {
        int[] rows = extractor.rows();
        int[] ids = extractor.ids();
        int first = rows[from];
        int i = from + 1;
        while (i < to && ids[first] != KeyIds.NONE && ids[rows[i]] == ids[first] && times[rows[i]] == times[first]) {
            i++;
        }
        return i;
    }

    @Override
    protected void add(Batch batch, int row, long time) {
        offer(batch, row, time);
    }

    /** Returns the slot of the row's group and window. */
    private long offer(Batch batch, int row, long time) {
        long end = time + 1;
        long slot = hints.find(extractor, end);
        if (slot == SlotTable.NONE) {
            slot = hints.create(extractor, end, order.origin());
            table.schedule(slot, end);
        }
        codec.store(batch, row, candidate);
        heap.offer(slot, candidate);
        return slot;
    }

    @Override
    protected void watermark(long given) {
        for (long slot; (slot = table.pollDue(given)) != SlotTable.NONE; ) {
            heap.sort(slot);
            heap.emit(slot, 0, table.namespace(slot) - 1, Kind.RESULT);
            table.remove(slot);
        }
        context.passOn(given);
    }
}
