package io.millrace.internal.runtime;

import io.millrace.internal.time.Nanos;
import java.util.concurrent.atomic.AtomicInteger;

/** How long one lane has been quiet in this run. Any thread may call what is public; the sequencer's lock guards the rest. */
public final class Silence {
    private final AtomicInteger waitingWriters = new AtomicInteger();
    private long countedUntilNanos;
    private long quietNanos;
    private long leaveOutAfterNanos = Nanos.END;
    private boolean leftOut;
    private boolean warned;

    Silence(long nowNanos) {
        countedUntilNanos = nowNanos;
    }

    /** Says that a writer has something for the lane, which is not quiet until {@link #endWait}. */
    public void beginWait() {
        waitingWriters.incrementAndGet();
    }

    public void endWait() {
        waitingWriters.decrementAndGet();
    }

    void reset(long nowNanos) {
        countedUntilNanos = nowNanos;
        quietNanos = 0;
        leftOut = false;
    }

    /** Sets the quiet time after which the lane holds no other back. */
    void leaveOutAfter(long nanos) {
        leaveOutAfterNanos = nanos;
    }

    boolean mayBeLeftOut() {
        return leaveOutAfterNanos != Nanos.END;
    }

    boolean isDueToBeLeftOut() {
        return mayBeLeftOut() && quietNanos >= leaveOutAfterNanos;
    }

    /** True once for each spell of quiet. */
    boolean takeLeavingOut() {
        boolean first = !leftOut;
        leftOut = true;
        return first;
    }

    /** Adds the time since it was last counted, up to a limit, and returns whether the lane is quiet now. */
    boolean gather(long nowNanos, long mostNanos) {
        long elapsedNanos = nowNanos > countedUntilNanos ? nowNanos - countedUntilNanos : 0;
        countedUntilNanos = nowNanos;
        if (waitingWriters.get() > 0) {
            return false;
        }
        quietNanos = Nanos.plus(quietNanos, Math.max(0, Math.min(elapsedNanos, mostNanos)));
        return true;
    }

    long quietNanos() {
        return quietNanos;
    }

    /** True the first time alone. */
    boolean takeWarning() {
        boolean first = !warned;
        warned = true;
        return first;
    }
}
