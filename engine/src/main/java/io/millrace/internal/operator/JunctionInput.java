package io.millrace.internal.operator;

import io.millrace.internal.batch.Batch;
import io.millrace.row.Schema;

/**
 * An input at which the order between branches of the plan can be seen: that of a sink, a union or a join. While a
 * {@link Fork} is serving one of its branches, what comes here waits in that branch's log.
 */
public final class JunctionInput implements OperatorInput {
    private final BatchRounds traffic;
    private final Schema schema;
    private final OperatorInput target;

    public JunctionInput(Stage stage, Schema schema, OperatorInput target) {
        this.traffic = stage.traffic();
        this.schema = schema;
        this.target = target;
    }

    Schema schema() {
        return schema;
    }

    @Override
    public void accept(Batch batch) {
        BranchLog log = traffic.log();
        if (log == null) {
            target.accept(batch);
        } else {
            log.record(this, batch);
        }
    }

    @Override
    public boolean needsWatermarks() {
        return target.needsWatermarks();
    }

    @Override
    public long steps() {
        return target.steps();
    }
}
