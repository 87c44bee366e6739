package io.millrace.internal.operator.sink;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.operator.ChainedInput;
import io.millrace.internal.operator.OperatorInput;
import io.millrace.internal.operator.Stage;
import io.millrace.row.Schema;

/** Keeps from a sink the results up to an event time, which may be partial since an upgrade built them from a pruned journal. */
public final class WithholdingInput extends ChainedInput {
    private final long lastWithheld;
    private final Batch result;
    private final int[] kept;

    public WithholdingInput(Stage stage, Schema schema, long lastWithheld, OperatorInput out) {
        super(out);
        this.lastWithheld = lastWithheld;
        result = Batch.view(schema);
        kept = new int[stage.rounds().capacity()];
    }

    @Override
    public void accept(Batch batch) {
        long[] times = batch.timeline().times();
        int count = 0;
        for (int i = 0; i < batch.count(); i++) {
            int row = batch.selection()[i];
            kept[count] = row;
            count += times[row] > lastWithheld ? 1 : 0;
        }
        result.share(batch);
        result.select(kept, count);
        out.accept(result);
    }

    @Override
    public boolean needsOnlyLastWatermark(long leastTime, long lastWatermark) {
        return out.needsOnlyLastWatermark(leastTime, lastWatermark);
    }
}
