package io.millrace.internal.operator.transform;

import io.millrace.extension.RowMapper;
import io.millrace.internal.batch.Batch;
import io.millrace.internal.batch.BatchMapper;
import io.millrace.internal.batch.BatchRow;
import io.millrace.internal.batch.ClockedMapper;
import io.millrace.internal.batch.RowFiller;
import io.millrace.internal.operator.BatchSlice;
import io.millrace.internal.operator.ChainedInput;
import io.millrace.internal.operator.OperatorFailure;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.Stage;
import io.millrace.internal.parameter.ParameterValues;
import io.millrace.internal.plan.Node;

/** Replaces each row by the one that a mapper makes of it, at the same position in the batch. */
public final class MapOperator extends ChainedInput {
    private final Node node;
    private final RowMapper mapper;
    private final BatchRow view;
    private final RowFiller filler;
    private final Batch shared;
    private final BatchSlice slice;
    private final ParameterValues hidden;
    private final Runnable countZeroDivisions;

    public MapOperator(Stage stage, Node node, RowMapper mapper, OperatorInput out) {
        super(out);
        this.node = node;
        this.mapper =
                mapper instanceof ClockedMapper clocked ? clocked.forWorker(stage::clockTime) : mapper.forWorker();
        this.view = new BatchRow(node.input().layout());
        this.filler = new RowFiller(node.layout(), stage.rounds().capacity());
        filler.keepIds();
        this.shared = Batch.view(node.schema());
        this.slice = new BatchSlice(node.input().schema(), stage.rounds().capacity());
        this.hidden = ParameterValues.hiddenIf(node.input().traits().updates().repeatsRows());
        this.countZeroDivisions = ZeroDivisionCounter.counting(stage, node, this.mapper);
    }

    @Override
    public void accept(Batch batch) {
        ParameterValues shown = hidden.enter();
        Batch result = batch.count() > 0 && mapAll(batch) ? shared : mapEach(batch);
        hidden.leave(shown);
        handOn(batch, result);
    }

    private void handOn(Batch batch, Batch result) {
        result.select(batch.selection(), batch.count());
        result.useTimeline(batch.timeline());
        countZeroDivisions.run();
        out.accept(result);
    }

    /** Returns false if the rows must be mapped one by one. */
    private boolean mapAll(Batch batch) {
        if (!(mapper instanceof BatchMapper all)) {
            return false;
        }
        try {
            all.mapAll(batch, shared);
            return true;
        } catch (Throwable e) {
            return false;
        }
    }

    /** If the mapper throws, the rows before that one are still passed on. */
    private Batch mapEach(Batch batch) {
        int[] selection = batch.selection();
        filler.clear();
        view.turnTo(batch);
        int i = 0;
        try {
            for (; i < batch.count(); i++) {
                filler.begin(selection[i]);
                mapper.map(view.moveTo(selection[i]), filler);
                filler.end();
            }
        } catch (Throwable e) {
            OperatorFailure failure =
                    OperatorFailure.onRow(node, view, batch.timeline().step(selection[i]), e);
            filler.settleIds(selection, i);
            handOn(slice.before(batch, i), filler.batch());
            throw failure;
        } finally {
            view.release();
        }
        filler.settleIds(selection, i);
        return filler.batch();
    }

    @Override
    public boolean needsOnlyLastWatermark(long leastTime, long lastWatermark) {
        return out.needsOnlyLastWatermark(leastTime, lastWatermark);
    }
}
