package io.millrace.internal.operator.join;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.RowRing;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.row.RowLayout;

/** Gives the results of an as-of or table join the columns of their right rows. */
final class JoinedRows {
    /** In place of a right row, for nulls. */
    static final long NO_ROW = 0;

    private final long nullRow;
    private final int leftColumns;
    private final int[] rightColumns;

    JoinedRows(OperatorContext site, JoinOperation join) {
        RowLayout right = join.right().node().layout();
        nullRow = site.stage().buffer(right.paddedBytes());
        right.clear(nullRow);
        leftColumns = join.left().schema().columns().size();
        rightColumns = join.rightColumns();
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
}
