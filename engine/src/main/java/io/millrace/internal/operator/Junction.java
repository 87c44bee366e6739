package io.millrace.internal.operator;

import io.millrace.internal.batch.Batch;
import io.millrace.row.Schema;

/**
 * An input at which the order between branches of the plan can be seen: that of a sink, a union or a join. While a
 * {@link Fork} is serving one of its branches, what comes here waits in that branch's log.
 */
public final class Junction implements Input {
    private final Traffic traffic;
    private final Schema schema;
    private final Input target;

    public Junction(Stage stage, Schema schema, Input target) {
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
