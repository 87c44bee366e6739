package io.millrace.internal.operator.rolling;

import io.millrace.internal.plan.Identity;

/** The rows of a key that a rolling aggregate covers. */
public sealed interface RollingFrame {
    /** Whether it includes later rows of the same time, which SQL calls peers. */
    boolean hasPeers();

    Identity identity();

    record Rows(int rows) implements RollingFrame {
        @Override
        public boolean hasPeers() {
            return false;
        }

        @Override
        public Identity identity() {
            return Identity.of("row_frame").with("rows", rows);
        }
    }

    record Time(long spanNanos) implements RollingFrame {
        @Override
        public boolean hasPeers() {
            return true;
        }

        @Override
        public Identity identity() {
            return Identity.of("time_frame").withSpan("span", spanNanos);
        }
    }

    record All(boolean hasPeers) implements RollingFrame {
        @Override
        public Identity identity() {
            return Identity.of("unbounded_frame").with("peers", hasPeers);
        }
    }
}
