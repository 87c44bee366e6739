package io.millrace.internal.sequencer;

import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.time.Nanos;
import java.util.function.LongSupplier;

/**
 * The time by which lanes grow quiet. It stands still while the engine holds a caller up, since a thread that waits on
 * one lane cannot feed another. Any thread may use it.
 */
public final class IdleClock {
    private static final long BRIEF_NANOS = 1_000_000;

    private final LongSupplier clock;
    /** In a job without idle sources it is simply the engine's clock, so that writers need not pay for being timed. */
    private final boolean timesCalls;

    private int callers;
    private long markNanos = Nanos.END;
    private long gapNanos;
    private long nanos;

    IdleClock(Plan plan, LongSupplier clock) {
        this.clock = clock;
        timesCalls = plan.nodes().stream()
                .anyMatch(node -> node.operation() instanceof Operation.Read read
                        && read.time().hasIdle());
    }

    /** Begins a call that may wait for the engine. */
    void enter() {
        if (timesCalls) {
            timeEntry();
        }
    }

    void leave() {
        if (timesCalls) {
            timeExit();
        }
    }

    /** The time, for a caller that has entered and has just read the engine's clock. Only differences mean anything. */
    public long at(long readingNanos) {
        return timesCalls ? elapsed() : readingNanos;
    }

    private synchronized void timeEntry() {
        if (callers == 0) {
            gapNanos = lap();
            nanos += gapNanos;
        }
        callers++;
    }

    private synchronized void timeExit() {
        if (--callers == 0) {
            long spanNanos = lap();
            // A brief call after a longer pause held no one up. Without it, a dead lane beside a busy one would
            // fall ever further behind.
            if (spanNanos < Math.min(gapNanos, BRIEF_NANOS)) {
                nanos += spanNanos;
            }
        }
    }

    private synchronized long elapsed() {
        return nanos;
    }

    private long lap() {
        long before = markNanos;
        markNanos = clock.getAsLong();
        return markNanos > before ? markNanos - before : 0;
    }
}
