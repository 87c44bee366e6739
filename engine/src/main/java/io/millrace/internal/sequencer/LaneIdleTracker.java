package io.millrace.internal.sequencer;

import io.millrace.internal.entry.Entry;
import io.millrace.internal.plan.TimeRules;
import io.millrace.internal.time.Nanos;
import java.util.concurrent.atomic.AtomicInteger;

/** How long one lane has been quiet in this run. Any thread may call what is public; the sequencer's lock guards the rest. */
public final class LaneIdleTracker {
    private final AtomicInteger waitingWriters = new AtomicInteger();
    private final AtomicInteger busyCallers = new AtomicInteger();
    private long countedUntilNanos;
    private long quietNanos;
    private long leaveOutAfterNanos = Nanos.END;
    private TimeRules rules = TimeRules.INGEST;
    private boolean warned;

    /** When the lane began to send nothing but unreadable input, if it does. */
    private long unreadableSinceNanos = Nanos.END;

    public LaneIdleTracker(long nowNanos) {
        countedUntilNanos = nowNanos;
    }

    /** Says that a writer has something for the lane, which is not quiet until {@link #endWait}. */
    public void beginWait() {
        waitingWriters.incrementAndGet();
    }

    public void endWait() {
        waitingWriters.decrementAndGet();
    }

    void reset(long nowNanos, boolean isReadable) {
        unreadableSinceNanos = isReadable ? Nanos.END : Math.min(unreadableSinceNanos, nowNanos);
        countedUntilNanos = nowNanos;
        quietNanos = 0;
    }

    /** Says that input for the lane is known to be on its way, until {@link #endBusy}. The lane is not quiet meanwhile, and is taken back in if it was left out. */
    public void beginBusy() {
        busyCallers.incrementAndGet();
        beginWait();
    }

    public void endBusy() {
        endWait();
        busyCallers.decrementAndGet();
    }

    public boolean isWaiting() {
        return waitingWriters.get() > 0;
    }

    public boolean isBusy() {
        return busyCallers.get() > 0;
    }

    /**
     * Whether an entry of this lane ends its quiet. Input that is unreadable or too far ahead tells nothing of a lane's time, so where a
     * lane may be left out, a sender of nothing else must not hold the others back.
     */
    boolean isEndedBy(Entry entry, long clockNanos) {
        if (!mayBeLeftOut()) {
            return entry.wakesLane() || entry.hasRejects();
        }
        return entry.wakesLane()
                && (entry.rowCount() == 0
                        || rules.isIngest()
                        || entry.leastTime() <= rules.latestTime(false, clockNanos));
    }

    /** Sets the quiet time after which the lane holds no other back, and takes its source's rules. */
    void leaveOutAfter(long nanos, TimeRules sourceRules) {
        rules = sourceRules;
        leaveOutAfterNanos = nanos;
    }

    public boolean mayBeLeftOut() {
        return leaveOutAfterNanos != Nanos.END;
    }

    public boolean isDueToBeLeftOut() {
        return mayBeLeftOut() && quietNanos >= leaveOutAfterNanos;
    }

    /** Adds the time since the last call, up to a limit. While a writer waits, it adds nothing and returns false. */
    public boolean gather(long nowNanos, long mostNanos) {
        long elapsedNanos = nowNanos > countedUntilNanos ? nowNanos - countedUntilNanos : 0;
        countedUntilNanos = nowNanos;
        if (isWaiting()) {
            return false;
        }
        quietNanos = Nanos.plus(quietNanos, Math.max(0, Math.min(elapsedNanos, mostNanos)));
        return true;
    }

    public long quietNanos() {
        return quietNanos;
    }

    /** For how long all that the lane has sent has been unreadable. */
    public long unreadableNanos() {
        long since = unreadableSinceNanos;
        return since == Nanos.END ? 0 : countedUntilNanos - quietNanos - since;
    }

    /** Returns true only the first time, so that a lane is warned of once. */
    public boolean takeWarning() {
        boolean first = !warned;
        warned = true;
        return first;
    }
}
