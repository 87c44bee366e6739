package io.millrace.internal.operator.join;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.ColumnarRing;
import io.millrace.internal.operator.StateInspector;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.keyed.OrderBuffer;
import io.millrace.internal.operator.keyed.PendingResults;
import io.millrace.internal.operator.keyed.RecentRows;
import io.millrace.internal.time.Nanos;

/** As-of and table joins. Left rows wait for both watermarks, and then look up their right row. */
final class AsOfJoin extends TimeOrderJoin {
    private final OrderBuffer waiting;

    private final VersionStore versions;

    private final boolean strict;

    private final PendingResults pending;
    private final long nullRow;
    private final int leftColumns;
    private final int[] rightColumns;
    /** The handle of the right row at each position of the results. */
    private final long[] matches;

    AsOfJoin(OperatorContext context, JoinOperation join) {
        super(context, join, 0);
        strict = join.rule().isStrict();
        matches = new long[context.capacity()];
        waiting = new OrderBuffer(context, "waiting rows", left.key);

        versions = new VersionStore(context, join);
        nullRow = context.stage().buffer(right.key.layout().paddedBytes());
        leftColumns = join.left().schema().columns().size();
        rightColumns = join.rightColumns();
        pending = context.defer(new PendingResults(context, waiting, this::complete));
    }

    @Override
    RecentRows intake(Side side) {
        return side.equals(left) ? waiting.intake() : versions.recent;
    }

    @Override
    boolean isDue(Side side, long time) {
        return side.equals(left) && time <= latestDue();
    }

    private long latestDue() {
        return Math.min(left.watermark(), strict ? right.watermark() : before(right.watermark()));
    }

    @Override
    void release() {
        long due = latestDue();
        if (due != Nanos.BEGINNING) {
            order.nextStep();
            while (waiting.next(due)) {
                pending.add(due);
            }
        }
    }

    @Override
    boolean releasesInOnePhase() {
        return true;
    }

    @Override
    void catchUp() {
        pending.complete();
        if (latestDue() != Nanos.BEGINNING) {
            // No left row that is still to be paired looks for a right row before this time.
            versions.settle(before(outputWatermark()));
        }
    }

    private void complete(Batch joined, int from, int to) {
        versions.findAll(waiting.extractor(), pending, joined.timeline(), from, to, matches);
        boolean areAllCells = ColumnarRing.areAllCells(matches, from, to);
        for (int row = from; !areAllCells && row < to; row++) {
            matches[row] = matches[row] == VersionStore.NO_ROW ? nullRow : matches[row];
        }
        ColumnarRing ring = versions.recent.ring();
        for (int i = 0; i < rightColumns.length; i++) {
            ring.loadColumn(rightColumns[i], matches, areAllCells, joined.loadedColumn(leftColumns + i), from, to);
        }
    }

    @Override
    void restored() {
        versions.restoredUpTo(right.greatest());
    }

    @Override
    long outputWatermark() {
        return Math.min(left.watermark(), right.watermark());
    }

    @Override
    void inspect(long key, long keyHash, StateInspector.Findings findings) {
        long row = versions.newest(key, keyHash, outputWatermark());
        if (row != VersionStore.NO_ROW) {
            findings.add("current", right.key.layout(), row);
        }
    }
}
