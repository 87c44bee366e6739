package io.millrace.internal.operator.rolling;

import io.millrace.internal.time.Nanos;

/** The rows of a key that a rolling aggregate covers. */
public sealed interface RollingFrame {
    /** Whether it includes later rows of the same time, which SQL calls peers. */
    boolean hasPeers();

    /** Words for a job's description. */
    String describe();

    record Rows(int rows) implements RollingFrame {
        @Override
        public boolean hasPeers() {
            return false;
        }

        @Override
        public String describe() {
            return "over " + rows + " rows";
        }
    }

    record Time(long spanNanos) implements RollingFrame {
        @Override
        public boolean hasPeers() {
            return true;
        }

        @Override
        public String describe() {
            return "over " + Nanos.formatSpan(spanNanos);
        }
    }

    record All(boolean hasPeers) implements RollingFrame {
        @Override
        public String describe() {
            return hasPeers ? "over all time" : "over all rows";
        }
    }
}
