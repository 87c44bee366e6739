package io.millrace.internal.operator.rank;

import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.row.Kind;
import io.millrace.row.Schema;
import org.jspecify.annotations.Nullable;

/** Emits the rows of a top-N, and the updates that turn one list of its entries into another. */
final class TopResults {
    private static final int NO_COLUMN = -1;

    private final EntryFormat format;
    private final OperatorOutput out;
    private final long skipped;
    private final boolean byRank;
    private final int rankColumn;
    private final int idColumn;

    TopResults(OperatorContext context, TopOperation top, EntryFormat format) {
        this.format = format;
        out = context.out();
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
        int position = out.reserve();
        format.load(entry, out.batch(), position);
        if (rankColumn != NO_COLUMN) {
            out.batch().column(rankColumn).set(position, rank);
        }
        if (idColumn != NO_COLUMN) {
            out.batch().column(idColumn).set(position, format.place(entry));
        }
        out.emit(format.time(entry), kind);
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
