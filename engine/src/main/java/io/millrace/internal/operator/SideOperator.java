package io.millrace.internal.operator;

import io.millrace.internal.batch.Batch;
import io.millrace.internal.plan.Node;

/** Passes on the rows of another operator's side output, and counts them. */
public final class SideOperator extends ChainedInput {
    private final Counter handedOn;

    public SideOperator(Stage stage, Node node, OperatorInput out) {
        super(out);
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
}
