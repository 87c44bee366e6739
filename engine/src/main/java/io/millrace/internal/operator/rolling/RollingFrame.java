package io.millrace.internal.operator.rolling;

import io.millrace.internal.plan.Identity;

/** The rows of a key that a rolling aggregate covers. */
public sealed interface RollingFrame {
    Identity identity();

    record Rows(int rows) implements RollingFrame {
        @Override
        public Identity identity() {
            return Identity.of("row_frame").with("rows", rows);
        }
    }

    /** It includes later rows of the same time. */
    record Time(long spanNanos) implements RollingFrame {
        @Override
        public Identity identity() {
            return Identity.of("time_frame").withSpan("span", spanNanos);
        }
    }

    /** Every row so far. With peers, as SQL calls them, it includes later rows of the same time. */
    record All(boolean hasPeers) implements RollingFrame {
        @Override
        public Identity identity() {
            return Identity.of("unbounded_frame").with("peers", hasPeers);
        }
    }
}
