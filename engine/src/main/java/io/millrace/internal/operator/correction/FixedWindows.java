package io.millrace.internal.operator.correction;

import io.millrace.internal.operator.window.sliding.Slicing;
import io.millrace.internal.time.Grid;

/** Where tumbling or sliding windows lie. A window is known by its start. */
interface FixedWindows extends RowChunks.Panes {
    /** The start of the first window that holds a time. */
    long first(long time);

    /** The start of the last. */
    long last(long time);

    long end(long start);

    /** The start of the window after one. */
    long next(long start);

    /** Whether all windows of a time lie within the ends of time. */
    boolean isInRange(long time);

    /** False outside a calendar's hours. */
    boolean isOpen(long time);

    @Override
    default boolean share(long earlierTime, long laterTime) {
        return last(earlierTime) == last(laterTime) && first(earlierTime) == first(laterTime);
    }

    /** It remembers the window last found, since finding one in a zone is slow. */
    final class Tumbling implements FixedWindows {
        private final Grid grid;
        private long start;
        private long end;

        Tumbling(Grid grid) {
            this.grid = grid;
        }

        @Override
        public long first(long time) {
            if (time < start || time >= end) {
                start = grid.start(time);
                end = grid.end(time);
            }
            return start;
        }

        @Override
        public long last(long time) {
            return first(time);
        }

        @Override
        public long end(long windowStart) {
            first(windowStart);
            return end;
        }

        @Override
        public long next(long windowStart) {
            return end(windowStart);
        }

        @Override
        public boolean isInRange(long time) {
            return true;
        }

        @Override
        public boolean isOpen(long time) {
            return grid.isOpen(time);
        }
    }

    record Sliding(Slicing slicing) implements FixedWindows {
        @Override
        public long first(long time) {
            return slicing.endAfter(time) - slicing.sizeNanos();
        }

        @Override
        public long last(long time) {
            return slicing.lastStart(time);
        }

        @Override
        public long end(long start) {
            return start + slicing.sizeNanos();
        }

        @Override
        public long next(long start) {
            return start + slicing.slideNanos();
        }

        @Override
        public boolean isInRange(long time) {
            return slicing.isInRange(time);
        }

        @Override
        public boolean isOpen(long time) {
            return true;
        }
    }
}
