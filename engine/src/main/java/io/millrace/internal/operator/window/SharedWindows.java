package io.millrace.internal.operator.window;

import io.millrace.internal.operator.window.sliding.Slicing;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.time.Grid;

/** Finds the tumbling, sliding or cumulative windows that hold a time. A window is known by its end. One thread uses an instance. */
interface SharedWindows {
    static SharedWindows of(WindowSpec spec) {
        if (spec instanceof WindowSpec.Sliding sliding) {
            return new Sliding(Slicing.of(sliding));
        }
        if (spec instanceof WindowSpec.Cumulative cumulative) {
            return new Growing(cumulative.periods().grid(), cumulative.steps().grid());
        }
        Grid grid = ((WindowSpec.Tumbling) spec).grid();
        return new Growing(grid, grid);
    }

    /** The end of the first window that holds a time. Given a window's end, that is the end of the next. */
    long firstEnd(long time);

    /** The end of the last. */
    long lastEnd(long time);

    long start(long end);

    /** False outside a calendar's hours. */
    boolean isOpen(long time);

    /** Whether all windows of a time lie within the ends of time. */
    boolean isInRange(long time);

    /** A tumbling window is a period of one step. A clock change may cut a period's last step short. */
    record Growing(Grid periods, Grid steps) implements SharedWindows {
        @Override
        public long firstEnd(long time) {
            return Math.min(steps.end(time), periods.end(time));
        }

        @Override
        public long lastEnd(long time) {
            return periods.end(time);
        }

        @Override
        public long start(long end) {
            return periods.start(end - 1);
        }

        @Override
        public boolean isOpen(long time) {
            return periods.isOpen(time);
        }

        @Override
        public boolean isInRange(long time) {
            return true;
        }
    }

    record Sliding(Slicing slicing) implements SharedWindows {
        @Override
        public long firstEnd(long time) {
            return slicing.endAfter(time);
        }

        @Override
        public long lastEnd(long time) {
            return slicing.lastStart(time) + slicing.sizeNanos();
        }

        @Override
        public long start(long end) {
            return end - slicing.sizeNanos();
        }

        @Override
        public boolean isOpen(long time) {
            return true;
        }

        @Override
        public boolean isInRange(long time) {
            return slicing.isInRange(time);
        }
    }
}
