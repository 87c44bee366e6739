package io.millrace.internal.operator.rank;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.keyed.DeferredResults;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.table.SlotTable;
import io.millrace.row.Kind;
import java.util.Arrays;
import java.util.List;

/**
 * The best row of each key, among rows that never change, given as an update whenever it is another. A result is always the row that has
 * just come, so it is copied from the input, and the slot needs only its sort key. Where the latest wins a tie, it has the row too, so
 * that an exact repeat gives no update.
 *
 * <pre>
 * | ... | has a row | the entry, or its sort key |
 * </pre>
 */
final class SingleTop extends KeyedTop {
    private static final int HAS_ROW = OWN_OFFSET;
    private static final int ENTRY = HAS_ROW + Long.BYTES;

    private final boolean keepsRow;
    private final Winners winners;
    private final long[] due = new long[SlotTable.RECENT_SLOTS];

    SingleTop(OperatorContext context, TopOperation top, EntryFormat format) {
        super(
                context,
                top,
                format,
                ENTRY + (top.rule().ordering().latestFirst() ? format.bytes() : format.keyBytes()),
                List.of());
        keepsRow = rule.ordering().latestFirst();
        winners = context.defer(new Winners(context, top));
    }

    @Override
    DeferredResults results() {
        return winners;
    }

    @Override
    void offer(long partition, Batch batch, int row) {
        propose(partition, batch, row);
        long best = partition + ENTRY;
        boolean hadRow = Memory.getLong(partition + HAS_ROW) != 0;
        if (hadRow && !rule.admits(format, candidate, best)) {
            return;
        }
        accept(partition);
        Memory.putLong(partition + HAS_ROW, 1);
        boolean isRepeat = hadRow && keepsRow && repeats(best, batch, row);
        Memory.copyWords(candidate, best, format.keyBytes());
        if (keepsRow) {
            format.writeRow(batch, row, best);
        }
        if (!isRepeat) {
            winners.emit(batch, row, hadRow ? Kind.UPDATE : Kind.RESULT);
        }
    }

    private boolean repeats(long best, Batch batch, int row) {
        if (format.time(best) != batch.timeline().times()[row]) {
            return false;
        }
        format.writeRow(batch, row, candidate);
        return format.haveSameRow(candidate, best);
    }

    @Override
    protected void closeDue() {
        for (int count; (count = partitions.pollDue(watermark, due)) > 0; ) {
            partitions.removeAll(due, 0, count);
        }
    }

    @Override
    protected void close(long partition) {
        partitions.remove(partition);
    }

    /** Results that are rows of the current batch, with the rank 1 if that is shown. */
    private static final class Winners extends DeferredResults {
        private final Batch picked;

        /** By the position of a result, that of its row. */
        private final int[] rows;

        Winners(OperatorContext context, TopOperation top) {
            super(context);
            picked = Batch.view(top.input().schema());
            rows = new int[context.capacity()];
        }

        void emit(Batch batch, int row, Kind kind) {
            int position = reserve();
            if (position == from) {
                picked.shareColumns(batch);
            }
            rows[position] = row;
            out.emit(batch.timeline().times()[row], kind);
        }

        @Override
        protected void fill() {
            Batch results = out.batch();
            picked.select(rows, to);
            results.copyRows(from, picked, from, to);
            if (results.columnCount() > picked.columnCount()) {
                Arrays.fill(results.loadedColumn(picked.columnCount()).words(), from, to, 1);
            }
        }
    }
}
