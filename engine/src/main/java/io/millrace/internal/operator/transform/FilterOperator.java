package io.millrace.internal.operator.transform;

import io.millrace.extension.RowFilter;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchFilter;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.Timeline;
import io.millrace.internal.operator.BatchSlice;
import io.millrace.internal.operator.ChainedInput;
import io.millrace.internal.operator.Counter;
import io.millrace.internal.operator.OperatorFailure;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.parameter.ParameterValues;
import io.millrace.internal.plan.Node;
import io.millrace.row.Kind;
import org.jspecify.annotations.Nullable;

/**
 * Narrows a batch's selection to the rows that pass a filter. A row that fails becomes a retraction if an earlier version of it may
 * have passed.
 */
public final class FilterOperator extends ChainedInput {
    private final Node node;
    private final RowFilter filter;
    private final @Nullable BatchFilter batchFilter;
    private final BatchRow view;
    private final boolean hasEarlyVersions;
    private final boolean revises;
    private final ParameterValues hidden;
    private final Counter handedOn;
    private final Counter filtered;
    private final Runnable countZeroDivisions;
    private final Batch result;
    private final int[] kept;
    private final Timeline revised;
    private final BatchSlice slice;

    public FilterOperator(Stage stage, Node node, RowFilter filter, OperatorInput out) {
        super(out);
        int capacity = stage.rounds().capacity();
        this.node = node;
        this.filter = filter.forWorker();
        this.batchFilter = this.filter instanceof BatchFilter all && all.reads(node.schema()) ? all : null;
        this.view = new BatchRow(node.input().layout());
        this.hasEarlyVersions = node.traits().updates().early() != null;
        this.revises = !node.traits().updates().repeatsRows();
        this.hidden = ParameterValues.hiddenIf(!revises);
        this.countZeroDivisions = ZeroDivisionCounter.counting(stage, node, this.filter);
        this.handedOn = stage.counter(node, Counter.Measure.HANDED_ON);
        this.filtered = stage.counter(node, Counter.Measure.FILTERED);
        result = Batch.view(node.schema());
        kept = new int[capacity];
        revised = new Timeline(capacity);
        slice = new BatchSlice(node.schema(), capacity);
    }

    @Override
    public void accept(Batch batch) {
        result.share(batch);
        if (hasEarlyVersions || (revises && !batch.hasOnlyResults())) {
            result.select(kept, revise(batch));
        } else {
            ParameterValues shown = hidden.enter();
            int count = batchFilter != null ? select(batchFilter, batch) : testEach(batch);
            hidden.leave(shown);
            filtered.add(batch.count() - count);
            if (count < batch.count()) {
                result.select(kept, count);
            }
        }
        countZeroDivisions.run();
        handedOn.add(result.count());
        out.accept(result);
    }

    private int select(BatchFilter all, Batch batch) {
        try {
            return batch.count() == 0 ? 0 : all.select(batch, kept);
        } catch (RuntimeException e) {
            return testEach(batch);
        }
    }

    private int testEach(Batch batch) {
        int[] selection = batch.selection();
        view.turnTo(batch);
        int count = 0;
        int i = 0;
        try {
            for (int selected = batch.count(); i < selected; i++) {
                kept[count] = selection[i];
                count += filter.test(view.moveTo(selection[i])) ? 1 : 0;
            }
        } catch (Throwable e) {
            throw failure(batch, i, e);
        } finally {
            view.release();
        }
        return count;
    }

    private int revise(Batch batch) {
        Timeline timeline = batch.timeline();
        view.turnTo(batch);
        int count = 0;
        for (int i = 0; i < batch.count(); i++) {
            int row = batch.selection()[i];
            Kind kind = timeline.kind(row);
            if (kind != Kind.RETRACT && !test(batch, i)) {
                filtered.add(1);
                if (kind != Kind.UPDATE && !hasEarlyVersions) {
                    continue;
                }
                kind = Kind.RETRACT;
            }
            revised.copyRow(row, timeline, row, kind, timeline.step(row));
            kept[count++] = row;
        }
        revised.copyWatermarks(timeline);
        result.useTimeline(revised);
        return count;
    }

    private boolean test(Batch batch, int index) {
        try {
            return filter.test(view.moveTo(batch.selection()[index]));
        } catch (Throwable e) {
            throw failure(batch, index, e);
        } finally {
            view.release();
        }
    }

    /** Passes on the rows before the one for which the filter has thrown, and returns the failure. */
    private OperatorFailure failure(Batch batch, int index, Throwable cause) {
        OperatorFailure failure =
                OperatorFailure.onRow(node, view, batch.timeline().step(batch.selection()[index]), cause);
        accept(slice.before(batch, index));
        return failure;
    }

    @Override
    public boolean needsOnlyLastWatermark(long leastTime, long lastWatermark) {
        return out.needsOnlyLastWatermark(leastTime, lastWatermark);
    }
}
