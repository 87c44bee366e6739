package io.millrace.internal.sequencer;

import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.time.Nanos;
import java.util.function.LongSupplier;

/**
 * The time by which lanes grow quiet. It stands still while the engine holds a caller up, since a thread that waits on
 * one lane cannot feed another. Any thread may use it.
 */
public interface IdleClock {
    /** For a job without idle sources, whose writers need not pay for being timed. */
    IdleClock UNTIMED = new IdleClock() {
        @Override
        public void enter() {}

        @Override
        public void leave() {}

        @Override
        public long at(long readingNanos) {
            return readingNanos;
        }
    };

    /** The clock that a plan's lanes grow quiet by. */
    static IdleClock of(Plan plan, LongSupplier clock) {
        boolean hasIdle = plan.nodes().stream()
                .anyMatch(node -> node.operation() instanceof Operation.Read read
                        && read.time().hasIdle());
        return hasIdle ? new Timed(clock) : UNTIMED;
    }

    /** Begins a call that may wait for the engine. */
    void enter();

    void leave();

    /** The time, for a caller that has entered and has just read the engine's clock. Only differences mean anything. */
    long at(long readingNanos);

    /** Times every call. */
    final class Timed implements IdleClock {
        private static final long BRIEF_NANOS = 1_000_000;

        private final LongSupplier clock;
        private int callers;
        private long markNanos = Nanos.END;
        private long gapNanos;
        private long nanos;

        Timed(LongSupplier clock) {
            this.clock = clock;
        }

        @Override
        public synchronized void enter() {
            if (callers == 0) {
                gapNanos = lap();
                nanos += gapNanos;
            }
            callers++;
        }

        @Override
        public synchronized void leave() {
            if (--callers == 0) {
                long spanNanos = lap();
                // A brief call after a longer pause held no one up. Without it, a dead lane beside a busy one would
                // fall ever further behind.
                if (spanNanos < Math.min(gapNanos, BRIEF_NANOS)) {
                    nanos += spanNanos;
                }
            }
        }

        @Override
        public synchronized long at(long readingNanos) {
            return nanos;
        }

        private long lap() {
            long before = markNanos;
            markNanos = clock.getAsLong();
            return markNanos > before ? markNanos - before : 0;
        }
    }
}
