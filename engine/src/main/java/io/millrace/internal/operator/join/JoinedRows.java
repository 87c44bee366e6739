package io.millrace.internal.operator.join;

import io.millrace.extension.RowFilter;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.RowRing;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.operator.Outlet;
import io.millrace.internal.operator.Site;
import io.millrace.internal.row.Field;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.Column;
import io.millrace.row.Kind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes a result of a left row and a right one, and hands it on. */
final class JoinedRows {
    /** In place of a right row, for nulls. */
    static final long NO_ROW = 0;

    private final RowCodec leftCodec;
    private final long nullRow;
    private final int leftColumns;
    private final int[] rightColumns;
    private final Field[] rightFields;
    private final Outlet out;
    private final @Nullable RowFilter condition;
    private final Batch candidate;
    private final BatchRow view;

    JoinedRows(Site site, JoinOperation join) {
        RowLayout right = join.right().node().layout();
        leftCodec = new RowCodec(join.left().node().layout());
        nullRow = site.stage().buffer(right.paddedBytes());
        right.clear(nullRow);
        leftColumns = join.left().schema().columns().size();
        rightColumns = JoinOperation.values(join.right()).stream()
                .mapToInt(Column::index)
                .toArray();
        rightFields = Arrays.stream(rightColumns).mapToObj(right::field).toArray(Field[]::new);
        out = site.out();
        condition = join.pairing() instanceof Pairing.Interval interval && interval.condition() != null
                ? interval.condition().forWorker()
                : null;
        candidate = new Batch(site.node().schema(), 1, new Timeline(1));
        view = new BatchRow(site.node().layout());
    }

    void emit(long left, long right, long time) {
        fill(left, right, out.batch(), out.reserve());
        out.emit(time, Kind.RESULT);
    }

    /** Emits a pair if it meets the join's condition, and returns whether it did. */
    boolean offer(long left, long right, long time) {
        if (condition != null) {
            candidate.clearColumns();
            fill(left, right, candidate, 0);
            candidate.timeline().times()[0] = time;
            try {
                if (!condition.test(view.wrap(candidate, 0))) {
                    return false;
                }
            } finally {
                view.release();
            }
        }
        emit(left, right, time);
        return true;
    }

    private void fill(long left, long right, Batch results, int row) {
        leftCodec.load(left, results, row);
        setRight(right, results, row);
    }

    /** Sets a range of positions, each from the right row whose handle is at that index. It may overwrite the array. */
    void setAllRight(RowRing ring, long[] rights, Batch results, int from, int to) {
        boolean areAllCells = RowRing.areAllCells(rights, from, to);
        for (int row = from; !areAllCells && row < to; row++) {
            rights[row] = rights[row] == NO_ROW ? nullRow : rights[row];
        }
        for (int i = 0; i < rightColumns.length; i++) {
            ring.loadColumn(rightColumns[i], rights, areAllCells, results.loadedColumn(leftColumns + i), from, to);
        }
    }

    private void setRight(long right, Batch results, int row) {
        for (int i = 0; i < rightFields.length; i++) {
            Vector vector = results.loadedColumn(leftColumns + i);
            if (right == NO_ROW) {
                vector.setNull(row);
            } else {
                RowCodec.load(right, rightFields[i], vector, row);
            }
        }
    }
}
