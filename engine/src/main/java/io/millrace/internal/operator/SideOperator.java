package io.millrace.internal.operator;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.plan.Node;

/** Hands on the rows of another operator's side output, and counts them. */
public final class SideOperator implements OperatorInput {
    private final OperatorInput out;
    private final Counter handedOn;

    public SideOperator(Stage stage, Node node, OperatorInput out) {
        this.out = out;
        this.handedOn = stage.counter(node, Counter.Measure.HANDED_ON);
    }

    /** Whether the flow was asked for, as a SQL planner does for every operator, and then given to nothing. */
    boolean leadsNowhere() {
        return out.equals(OperatorInput.NONE);
    }

    @Override
    public void accept(Batch batch) {
        handedOn.add(batch.count());
        out.accept(batch);
    }

    @Override
    public boolean needsWatermarks() {
        return out.needsWatermarks();
    }

    @Override
    public long steps() {
        return out.steps();
    }
}
