package io.millrace.internal.operator;

import io.millrace.internal.row.RowLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** All outputs of one operator. Only one at a time holds anything back, so what they give stays in order. */
public final class OperatorOutputs {
    private final ResultOrder order = new ResultOrder();
    private final int capacity;
    private OperatorOutput[] takingWatermarks = {};
    private long steps;
    private @Nullable OperatorOutput current;

    public OperatorOutputs(Stage stage) {
        capacity = stage.traffic().capacity();
    }

    public ResultOrder order() {
        return order;
    }

    /** Adds an output, which gets each watermark after those that were added before it. */
    public OperatorOutput add(RowLayout layout, OperatorInput next, @Nullable Counter handedOn) {
        OperatorOutput outlet = new OperatorOutput(this, layout, capacity, next, handedOn);
        steps += outlet.steps();
        if (outlet.needsWatermarks()) {
            takingWatermarks = Arrays.copyOf(takingWatermarks, takingWatermarks.length + 1);
            takingWatermarks[takingWatermarks.length - 1] = outlet;
        }
        return outlet;
    }

    /** How many take watermarks. */
    public int watermarkTakers() {
        return takingWatermarks.length;
    }

    /** How many steps a watermark takes that is handed to all. */
    public long steps() {
        return steps;
    }

    public void watermark(long watermark) {
        for (OperatorOutput outlet : takingWatermarks) {
            outlet.watermark(watermark);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    void turnTo(OperatorOutput outlet) {
        if (current != outlet) {
            flush();
            current = outlet;
        }
    }

    public void flush() {
        if (current != null) {
            current.flush();
        }
    }
}
