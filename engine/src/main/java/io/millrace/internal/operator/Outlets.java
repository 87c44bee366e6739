package io.millrace.internal.operator;

import io.millrace.internal.row.RowLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** All outputs of one operator. Only one at a time holds anything back, so what they give stays in order. */
public final class Outlets {
    private final Order order = new Order();
    private final int capacity;
    private Outlet[] takingWatermarks = {};
    private long steps;
    private @Nullable Outlet current;

    public Outlets(Stage stage) {
        capacity = stage.traffic().capacity();
    }

    Order order() {
        return order;
    }

    /** Adds an output, which gets each watermark after those that were added before it. */
    public Outlet add(RowLayout layout, Input next, @Nullable Counter handedOn) {
        Outlet outlet = new Outlet(this, layout, capacity, next, handedOn);
        steps += outlet.steps();
        if (outlet.needsWatermarks()) {
            takingWatermarks = Arrays.copyOf(takingWatermarks, takingWatermarks.length + 1);
            takingWatermarks[takingWatermarks.length - 1] = outlet;
        }
        return outlet;
    }

    /** How many take watermarks. */
    int watermarkTakers() {
        return takingWatermarks.length;
    }

    /** How many steps a watermark takes that is handed to all. */
    long steps() {
        return steps;
    }

    void watermark(long watermark) {
        for (Outlet outlet : takingWatermarks) {
            outlet.watermark(watermark);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    void turnTo(Outlet outlet) {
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
