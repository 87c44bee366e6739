package io.millrace.internal.operator.join;

import io.millrace.extension.RowFilter;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.keyed.DeferredResults;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.transform.ZeroDivisionCounter;
import io.millrace.internal.row.RowField;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.Kind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Emits the results of an interval join. Each takes its place at once, and its columns are set later, from copies of its two rows. */
final class IntervalResults extends DeferredResults {
    private final RowLayout left;
    private final RowLayout right;
    private final int leftColumns;

    /** The results' columns: those of a left row, and then those of a right row that are not its key. */
    private final RowField[] fields;

    private final long nullRow;

    // By position in the batch of results: where the copies go.
    private final long[] lefts;
    private final long[] rights;

    private final @Nullable RowFilter condition;
    private final Runnable countZeroDivisions;
    private final Batch candidate;
    private final BatchRow view;

    IntervalResults(OperatorContext context, JoinOperation join, JoinRule.Pairs interval) {
        super(context);
        left = join.left().node().layout();
        right = join.right().node().layout();
        leftColumns = left.schema().columns().size();
        int[] rightColumns = join.rightColumns();
        fields = new RowField[leftColumns + rightColumns.length];
        Arrays.setAll(fields, i -> i < leftColumns ? left.field(i) : right.field(rightColumns[i - leftColumns]));
        nullRow = context.stage().buffer(right.paddedBytes());
        lefts = roomForRows(context, left);
        rights = roomForRows(context, right);
        condition = interval.condition() == null ? null : interval.condition().forWorker();
        countZeroDivisions = ZeroDivisionCounter.counting(context.stage(), context.node(), condition);
        candidate = new Batch(context.node().schema(), 1, new Timeline(1));
        view = new BatchRow(context.node().layout());
    }

    private static long[] roomForRows(OperatorContext context, RowLayout layout) {
        long first = context.stage().buffer((long) context.capacity() * layout.paddedBytes());
        long[] rows = new long[context.capacity()];
        Arrays.setAll(rows, position -> first + (long) position * layout.paddedBytes());
        return rows;
    }

    /** Emits a pair if it meets the join's condition, and returns whether it did. */
    boolean offer(long leftRow, long rightRow, long time) {
        if (condition != null && !meets(condition, leftRow, rightRow, time)) {
            return false;
        }
        emit(leftRow, rightRow, time);
        return true;
    }

    private boolean meets(RowFilter filter, long leftRow, long rightRow, long time) {
        candidate.clearColumns();
        for (int i = 0; i < fields.length; i++) {
            RowCodec.load(i < leftColumns ? leftRow : rightRow, fields[i], candidate.loadedColumn(i), 0);
        }
        candidate.timeline().times()[0] = time;
        try {
            return filter.test(view.wrap(candidate, 0));
        } finally {
            view.release();
            countZeroDivisions.run();
        }
    }

    /** Emits a left row with nulls. */
    void emitAlone(long leftRow, long time) {
        emit(leftRow, nullRow, time);
    }

    private void emit(long leftRow, long rightRow, long time) {
        int position = reserve();
        left.copy(leftRow, lefts[position]);
        right.copy(rightRow, rights[position]);
        out.emit(time, Kind.RESULT);
    }

    @Override
    protected void fill() {
        for (int i = 0; i < fields.length; i++) {
            RowCodec.loadColumn(
                    i < leftColumns ? lefts : rights, fields[i], out.batch().loadedColumn(i), from, to);
        }
    }
}
