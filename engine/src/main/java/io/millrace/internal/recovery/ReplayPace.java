package io.millrace.internal.recovery;

import io.millrace.error.MillraceException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Keeps a replay to its speed and its end, both of which go by the journal clock. */
final class ReplayPace {
    private final Launcher run;
    private final Replay.Range range;
    private long firstClockNanos = Long.MIN_VALUE;
    private long startNanos;

    ReplayPace(Launcher run, Replay.Range range) {
        this.run = run;
        this.range = range;
    }

    /** Makes the next entry due at once, and times the others from it. */
    void restart() {
        firstClockNanos = Long.MIN_VALUE;
    }

    boolean isPastEnd(long clockNanos) {
        return (clockNanos >= range.toNanos() && range.toNanos() != Long.MAX_VALUE) || range.isStopped();
    }

    /** Waits until an entry is due at the speed asked for, and returns whether it is before the range's end. */
    boolean awaitTurn(long clockNanos) {
        if (isPastEnd(clockNanos)) {
            return false;
        }
        if (range.speed() > 0 && clockNanos >= range.fromNanos()) {
            if (firstClockNanos == Long.MIN_VALUE) {
                firstClockNanos = clockNanos;
                startNanos = System.nanoTime();
            }
            sleepUntil((long) ((clockNanos - firstClockNanos) / range.speed()));
        }
        checkInterrupt();
        return !range.isStopped();
    }

    static void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw new MillraceException("The replay was interrupted.");
        }
    }

    private void sleepUntil(long elapsedNanos) {
        long dueNanos = startNanos + elapsedNanos;
        if (dueNanos - System.nanoTime() > 0) {
            run.signals().caughtUp();
        }
        long left;
        while ((left = dueNanos - System.nanoTime()) > 0
                && !Thread.currentThread().isInterrupted()
                && !range.isStopped()) {
            run.failure().check();
            LockSupport.parkNanos(Math.min(left, TimeUnit.MILLISECONDS.toNanos(100)));
        }
    }
}
