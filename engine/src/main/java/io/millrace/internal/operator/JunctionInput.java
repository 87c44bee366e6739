package io.millrace.internal.operator;

import io.millrace.internal.batch.Batch;
import io.millrace.row.Schema;

/**
 * Wraps an input where branches of the plan meet, and their order therefore shows: that of a sink, a union or a join. While a
 * {@link Fork} is serving one of its branches, what comes here waits in that branch's log.
 */
public final class JunctionInput extends ChainedInput {
    private final BatchRounds rounds;
    final Schema schema;

    public JunctionInput(Stage stage, Schema schema, OperatorInput out) {
        super(out);
        this.rounds = stage.rounds();
        this.schema = schema;
    }

    @Override
    public void accept(Batch batch) {
        BranchLog log = rounds.log();
        if (log == null) {
            out.accept(batch);
        } else {
            log.record(this, batch);
        }
    }

    @Override
    public boolean needsOnlyLastWatermark(long leastTime, long lastWatermark) {
        return out.needsOnlyLastWatermark(leastTime, lastWatermark);
    }
}
