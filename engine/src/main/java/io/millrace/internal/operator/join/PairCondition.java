package io.millrace.internal.operator.join;

import io.millrace.extension.RowFilter;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchFilter;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.Dividing;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.keyed.OperatorContext;
import io.millrace.internal.operator.transform.ZeroDivisionCounter;
import io.millrace.internal.parameter.ParameterValues;
import io.millrace.internal.row.RowLayout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tests the pairs of a {@link PairJoin}, whose rows are given as to {@link PairColumns}. A condition that takes batches can be offered pairs ahead,
 * and must then be asked about just those first, in the same order.
 */
final class PairCondition {

    private final RowFilter filter;
    private final @Nullable BatchFilter batchFilter;
    private final Runnable countZeroDivisions;
    private final PairColumns pairs;
    private final Batch candidates;
    private final BatchRow view;
    private final ParameterValues hidden;

    // Of the pairs that were offered ahead: the indexes of those that pass, and how far the asking has come.
    private final int[] passed;
    private int offered;
    private int passedCount;
    private int asked;
    private int nextPassed;

    PairCondition(OperatorContext context, JoinOperation join, RowFilter condition) {
        boolean testsAgain = context.node().inputs().stream()
                .anyMatch(input -> input.traits().updates().repeatsRows());
        hidden = ParameterValues.hiddenIf(testsAgain);
        filter = condition.forWorker();
        batchFilter = filter instanceof BatchFilter batched && batched.reads(join.schema()) ? batched : null;
        countZeroDivisions = ZeroDivisionCounter.counting(context.stage(), context.node(), filter);
        pairs = new PairColumns(context, join, true);
        int capacity = batchFilter == null ? 1 : context.capacity();
        candidates = new Batch(join.schema(), capacity, new Timeline(capacity));
        view = new BatchRow(new RowLayout(join.schema()));
        passed = new int[capacity];
    }

    /** As {@link PairColumns#turnTo}. */
    void turnTo(Batch batch, int row) {
        pairs.turnTo(batch, row);
    }

    boolean takesBatches() {
        return batchFilter != null;
    }

    /** Adds a pair to those to be tested ahead, and returns whether there is room for more. */
    boolean offer(long leftRow, long rightRow, long time) {
        pairs.note(offered, leftRow, rightRow);
        candidates.timeline().times()[offered] = time;
        return ++offered < passed.length;
    }

    void testOffered() {
        if (offered == 0) {
            return;
        }
        fill(offered);
        ParameterValues shown = hidden.enter();
        try {
            passedCount = Objects.requireNonNull(batchFilter).select(candidates, passed);
            countZeroDivisions.run();
        } catch (RuntimeException e) {
            // Each is then tested when it is asked about, so the results before the one at fault are given, and the
            // failure names it.
            offered = 0;
            if (filter instanceof Dividing dividing) {
                dividing.takeZeroDivisions();
            }
        }
        hidden.leave(shown);
    }

    private void fill(int count) {
        candidates.clearColumns();
        pairs.set(candidates, 0, count);
        candidates.selectFirst(count);
    }

    boolean holds(long leftRow, long rightRow, long time) {
        if (offered > 0) {
            return nextAnswer();
        }
        pairs.note(0, leftRow, rightRow);
        candidates.timeline().times()[0] = time;
        fill(1);
        ParameterValues shown = hidden.enter();
        try {
            return filter.test(view.wrap(candidates, 0));
        } finally {
            hidden.leave(shown);
            view.release();
            countZeroDivisions.run();
        }
    }

    private boolean nextAnswer() {
        boolean passes = nextPassed < passedCount && passed[nextPassed] == asked;
        nextPassed += passes ? 1 : 0;
        if (++asked == offered) {
            offered = 0;
            asked = 0;
            nextPassed = 0;
        }
        return passes;
    }
}
