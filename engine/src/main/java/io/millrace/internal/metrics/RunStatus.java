package io.millrace.internal.metrics;

import io.millrace.error.MillraceException;
import io.millrace.internal.dispatch.FailureLatch;
import java.util.Optional;
import java.util.OptionalLong;

/** How far a run is in its life. The thread that starts or stops the run changes it, and any thread may read it. */
public final class RunStatus {
    private final FailureLatch failure;
    private volatile Phase phase = Phase.RUNNING;
    private volatile OptionalLong recoveredRows = OptionalLong.empty();

    /** The public {@code Metrics.Phase} has the same names. */
    public enum Phase {
        STANDING_BY,
        RECOVERING,
        REPLAYING,
        RUNNING,
        STOPPED,
        FINISHED,
        FAILED;

        public boolean isOver() {
            return this == STOPPED || this == FINISHED || this == FAILED;
        }
    }

    public RunStatus(FailureLatch failure) {
        this.failure = failure;
    }

    public void enter(Phase next) {
        phase = next;
    }

    public Phase phase() {
        // A standby may give up one run and begin another, so it tells of a failure itself.
        return failure.isSet() && phase != Phase.STANDING_BY ? Phase.FAILED : phase;
    }

    public Optional<MillraceException> failure() {
        return failure.peek();
    }

    /** Ends recovery, if the run began with one. */
    public void caughtUp(long rows) {
        if (phase == Phase.RECOVERING) {
            recoveredRows = OptionalLong.of(rows);
            phase = Phase.RUNNING;
        }
    }

    /** The rows of earlier runs, or those so far while it recovers. Empty if it did not resume. */
    public OptionalLong recoveredRows(long rowsSoFar) {
        return phase == Phase.RECOVERING ? OptionalLong.of(rowsSoFar) : recoveredRows;
    }
}
