package io.millrace.internal.dispatch;

import com.lmax.disruptor.Sequence;
import java.lang.invoke.VarHandle;

/**
 * Lets callers wait until the ring's last reader has passed a position. Every wait also ends when the engine fails. Any
 * number of threads may wait at once.
 */
final class RingProgress {
    private static final long NO_TIMEOUT = 0;
    private static final long NOBODY = Long.MAX_VALUE;

    private final Sequence passed;
    private final FailureLatch failure;

    /** The least position that a sleeping thread waits for. It is written under this object's lock. */
    private volatile long awaited = NOBODY;

    RingProgress(Sequence passed, FailureLatch failure) {
        this.passed = passed;
        this.failure = failure;
    }

    /** The last position that every reader has finished with. */
    long passed() {
        return passed.get();
    }

    /** Moves the sequence, for a thread that has passed a position, and then does as {@link #advanced}. */
    void advanceTo(long position) {
        passed.set(position);
        advanced();
    }

    /** The last reader calls it after each position that it has passed. */
    void advanced() {
        VarHandle.fullFence();
        if (passed.get() >= awaited) {
            wakeAll();
        }
    }

    /** Those who wait for a later position go back to sleep. */
    synchronized void wakeAll() {
        awaited = NOBODY;
        notifyAll();
    }

    void await(long position, Poller poller) throws InterruptedException {
        while (!poll(position, poller)) {
            sleep(position, NO_TIMEOUT);
        }
    }

    /** Returns whether the wait is over, and false if the time for polling ran out first. */
    boolean poll(long position, Poller poller) throws InterruptedException {
        while (!isOver(position)) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            if (!poller.pause()) {
                return false;
            }
        }
        return true;
    }

    /** Sleeps once, and so may return early. */
    @SuppressWarnings("WaitNotInLoop") // The callers loop.
    synchronized void sleep(long position, long timeoutMillis) throws InterruptedException {
        awaited = Math.min(awaited, position);
        VarHandle.fullFence();
        if (!isOver(position)) {
            wait(timeoutMillis);
        }
    }

    private boolean isOver(long position) {
        return passed.get() >= position || failure.isSet();
    }
}
