package io.millrace.internal.operator.rank;

import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.operator.keyed.DeferredResults;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Memory;
import io.millrace.row.Kind;
import io.millrace.row.Schema;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Emits the rows of a top-N, and the updates that turn one list of its entries into another. */
final class TopResults extends DeferredResults {
    private static final int NO_COLUMN = -1;

    private final EntryFormat format;
    private final RowLayout layout;
    private final long skipped;
    private final boolean byRank;
    private final int rankColumn;
    private final int idColumn;

    /** By position, where a copy of the row waits for its columns to be filled. */
    private final long[] rows;

    TopResults(OperatorContext context, TopOperation top, EntryFormat format) {
        super(context);
        this.format = format;
        layout = top.input().node().layout();
        long copies = context.stage().buffer((long) context.capacity() * layout.paddedBytes());
        rows = new long[context.capacity()];
        Arrays.setAll(rows, position -> copies + (long) position * layout.paddedBytes());
        skipped = top.rule().skipped();
        byRank = top.updatesByRank();
        rankColumn = indexOf(top.rule().rankColumn(), context.node().schema());
        idColumn = indexOf(top.idColumn(), context.node().schema());
    }

    private static int indexOf(@Nullable String column, Schema schema) {
        return column == null ? NO_COLUMN : schema.column(column).index();
    }

    /** Does nothing for a rank that is skipped. */
    void emit(long entry, long rank, Kind kind) {
        if (rank <= skipped) {
            return;
        }
        int position = reserve();
        Memory.copyWords(format.row(entry), rows[position], layout.paddedBytes());
        if (rankColumn != NO_COLUMN) {
            out.batch().column(rankColumn).set(position, rank);
        }
        if (idColumn != NO_COLUMN) {
            out.batch().column(idColumn).set(position, format.place(entry));
        }
        out.emit(format.time(entry), kind);
    }

    @Override
    protected void fill() {
        for (int i = 0; i < layout.schema().columns().size(); i++) {
            RowCodec.loadColumn(rows, layout.field(i), out.batch().loadedColumn(i), from, to);
        }
    }

    /** Takes the bounds of two sorted lists of ranked entries, which begin at the same index of a partition. */
    void update(long before, long beforeEnd, long after, long afterEnd) {
        if (!byRank) {
            emitMissing(before, beforeEnd, after, afterEnd, Kind.RETRACT);
            emitMissing(after, afterEnd, before, beforeEnd, Kind.RESULT);
            return;
        }
        long old = before;
        for (long entry = after; entry < afterEnd; entry += format.bytes(), old += format.bytes()) {
            if (old >= beforeEnd || !format.haveSameRow(entry, old)) {
                emit(entry, format.rank(entry), old < beforeEnd ? Kind.UPDATE : Kind.RESULT);
            }
        }
        for (; old < beforeEnd; old += format.bytes()) {
            emit(old, format.rank(old), Kind.RETRACT);
        }
    }

    /** Emits the entries of one list that the other does not show alike. */
    private void emitMissing(long list, long end, long others, long othersEnd, Kind kind) {
        long peer = others;
        for (long entry = list; entry < end; entry += format.bytes()) {
            while (peer < othersEnd && format.compare(peer, entry) < 0) {
                peer += format.bytes();
            }
            boolean isShown = peer < othersEnd
                    && format.compare(peer, entry) == 0
                    && (rankColumn == NO_COLUMN ? format.rank(peer) > skipped : format.rank(peer) == format.rank(entry))
                    && format.haveSameRow(peer, entry);
            if (!isShown) {
                emit(entry, format.rank(entry), kind);
            }
        }
    }
}
