package io.millrace.internal.operator.join;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.RecentRows;

/** The base class of the joins whose rows wait for their watermark, and are then taken in order of time. */
abstract class TimeOrderJoin extends JoinOperator {
    TimeOrderJoin(OperatorContext context, JoinOperation join, long reachNanos) {
        super(context, join, reachNanos);
    }

    /** The buffer for a side's rows that are not late. */
    abstract RecentRows intake(Side side);

    @Override
    final void add(Side side, Batch batch, int row, long time) {
        intake(side).add(batch, side.extractor(), row);
    }

    @Override
    final int mostRunRows(Side side) {
        return intake(side).mostRunRows();
    }

    @Override
    final void addRun(Side side, Batch batch, int from, int to) {
        intake(side).add(batch, side.extractor(), from, to);
    }
}
