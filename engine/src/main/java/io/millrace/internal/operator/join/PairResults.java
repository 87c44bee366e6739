package io.millrace.internal.operator.join;

import io.millrace.extension.RowFilter;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.RowCodec;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.batch.Vector;
import io.millrace.internal.operator.OperatorOutput;
import io.millrace.internal.operator.ResultOrder;
import io.millrace.internal.operator.correction.Change;
import io.millrace.internal.operator.correction.CorrectionOperation;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.transform.ZeroDivisionCounter;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Tests and emits the results of a {@link PairJoin}. A row is given by its address in state, or as {@link #ARRIVING} or {@link #NONE}.
 */
final class PairResults {
    /** Stands for the row that is being taken from a batch. Its columns are copied from there, so that texts keep their ids. */
    static final long ARRIVING = -1;

    /** Stands for nulls. */
    static final long NONE = 0;

    /**
     * A pair's place is its left row's times this, plus its right row's, so that pairs are in the order of their rows. Pairs whose places
     * overflow may come to share one, which a reader of changes allows for.
     */
    private static final long PLACE_FACTOR = (1L << 26) + 1;

    private static final long PLACE_MASK = (1L << 60) - 1;

    private final ResultOrder order;
    private final RowLayout left;
    private final RowLayout right;
    private final int leftColumns;
    private final int[] rightColumns;

    /** For each left column, the right one that has the same part of the key, or -1. */
    private final int[] rightKey;

    private final JoinRule.Gives gives;

    // Each is null if nothing reads it, since turning from one to the other ends a batch.
    private final @Nullable OperatorOutput results;
    private final @Nullable OperatorOutput changes;

    private final @Nullable RowFilter condition;
    private final Runnable countZeroDivisions;
    private final Batch candidate;
    private final BatchRow view;

    private Batch arriving;
    private int position;

    PairResults(OperatorContext context, PairOperation operation) {
        JoinOperation join = operation.join();
        order = context.order();
        left = join.left().node().layout();
        right = join.right().node().layout();
        leftColumns = left.schema().columns().size();
        rightColumns = join.rightColumns();
        rightKey = left.schema().columns().stream()
                .mapToInt(column -> join.key().indexOf(column.name()))
                .map(part -> part < 0
                        ? -1
                        : right.schema().column(join.right().key().get(part)).index())
                .toArray();
        gives = operation.rule().gives();
        OperatorOutput side = operation.retracts() ? context.side(CorrectionOperation.CHANGES) : null;
        changes = side != null && side.isRead() ? side : null;
        results = changes == null || context.out().isRead() ? context.out() : null;
        RowFilter test = operation.rule().condition();
        condition = test == null ? null : test.forWorker();
        countZeroDivisions = ZeroDivisionCounter.counting(context.stage(), context.node(), condition);
        candidate = new Batch(join.schema(), 1, new Timeline(1));
        view = new BatchRow(new RowLayout(join.schema()));
        arriving = candidate;
    }

    /** The place of a pair. A row with no partner has one of place 0. */
    static long placeOf(long leftPlace, long rightPlace) {
        return (leftPlace * PLACE_FACTOR + rightPlace) & PLACE_MASK;
    }

    /** Says which row is {@link #ARRIVING}. */
    @SuppressWarnings("ReferenceEquality") // Storing a reference costs a GC write barrier.
    void turnTo(Batch batch, int row) {
        if (arriving != batch) {
            arriving = batch;
        }
        position = row;
    }

    /** Whether two rows meet the join's condition. */
    boolean arePair(long leftRow, long rightRow, long time) {
        if (condition == null) {
            return true;
        }
        candidate.clearColumns();
        setPair(candidate, 0, leftRow, rightRow);
        candidate.timeline().times()[0] = time;
        try {
            return condition.test(view.wrap(candidate, 0));
        } finally {
            view.release();
            countZeroDivisions.run();
        }
    }

    /** Emits a result, or its retraction. If the join gives no pairs, any right row but {@link #NONE} says only that there is a partner. */
    void emit(long leftRow, long rightRow, long time, long place, boolean adds) {
        if (results != null) {
            set(results, leftRow, rightRow);
            results.emit(time, adds ? Kind.RESULT : Kind.RETRACT);
        }
        if (changes != null) {
            change(changes, leftRow, rightRow, time, (adds ? Change.PUT : Change.HIDE).at(place));
            if (!adds) {
                change(changes, leftRow, rightRow, time, Change.DROP.at(place));
            }
        }
    }

    private void change(OperatorOutput out, long leftRow, long rightRow, long time, long change) {
        set(out, leftRow, rightRow);
        order.firing(Nanos.BEGINNING, change);
        out.emit(time, Kind.RESULT);
    }

    private void set(OperatorOutput out, long leftRow, long rightRow) {
        int at = out.reserve();
        if (gives.pairs()) {
            setPair(out.batch(), at, leftRow, rightRow);
            return;
        }
        setLeft(out.batch(), at, leftRow);
        if (gives == JoinRule.Gives.EXISTS) {
            out.batch().loadedColumn(leftColumns).set(at, rightRow == NONE ? 0 : 1);
        }
    }

    private void setPair(Batch into, int at, long leftRow, long rightRow) {
        if (leftRow != NONE) {
            setLeft(into, at, leftRow);
        }
        for (int i = 0; leftRow == NONE && i < leftColumns; i++) {
            copy(rightKey[i] < 0 ? NONE : rightRow, right, rightKey[i], into.loadedColumn(i), at);
        }
        for (int i = 0; i < rightColumns.length; i++) {
            copy(rightRow, right, rightColumns[i], into.loadedColumn(leftColumns + i), at);
        }
    }

    private void setLeft(Batch into, int at, long leftRow) {
        for (int i = 0; i < leftColumns; i++) {
            copy(leftRow, left, i, into.loadedColumn(i), at);
        }
    }

    private void copy(long row, RowLayout layout, int column, Vector into, int at) {
        if (row == ARRIVING) {
            into.copy(at, arriving.column(column), position);
        } else if (row == NONE) {
            into.setNull(at);
        } else {
            RowCodec.load(row, layout.field(column), into, at);
        }
    }
}
