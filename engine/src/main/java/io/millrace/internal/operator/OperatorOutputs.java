package io.millrace.internal.operator;

import io.millrace.internal.row.RowLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * All outputs of one operator. Only one of them buffers rows at a time, and is flushed before another is used, so results stay in
 * order across outputs.
 */
public final class OperatorOutputs {
    private final ResultOrder order = new ResultOrder();
    private final int capacity;
    private OperatorOutput[] takingWatermarks = {};
    private long steps;
    private @Nullable OperatorOutput current;

    public OperatorOutputs(Stage stage) {
        capacity = stage.rounds().capacity();
    }

    public ResultOrder order() {
        return order;
    }

    /** Adds an output, which gets each watermark after those that were added before it. */
    public OperatorOutput add(RowLayout layout, OperatorInput next, @Nullable Counter handedOn) {
        OperatorOutput output = new OperatorOutput(this, layout, capacity, next, handedOn);
        steps += next.steps();
        if (output.needsWatermarks()) {
            takingWatermarks = Arrays.copyOf(takingWatermarks, takingWatermarks.length + 1);
            takingWatermarks[takingWatermarks.length - 1] = output;
        }
        return output;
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
        for (OperatorOutput output : takingWatermarks) {
            output.watermark(watermark);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    void turnTo(OperatorOutput output) {
        if (current != output) {
            flush();
            current = output;
        }
    }

    public void flush() {
        if (current != null) {
            current.flush();
        }
    }
}
