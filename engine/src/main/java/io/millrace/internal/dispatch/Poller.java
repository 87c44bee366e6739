package io.millrace.internal.dispatch;

import org.agrona.concurrent.YieldingIdleStrategy;

/**
 * The first part of a wait, in which a thread spins or yields and looks again. It is endless unless the thread is to
 * sleep after it. One thread at a time uses it.
 *
 * <p>To wake a thread takes tens of microseconds, so polling pays only for short waits. It also does harm on a busy
 * machine, where the system runs a thread that it has just woken sooner than one that has been polling. So a thread polls
 * only if its last wait was short: a worker stays awake at 10,000 rows a second, and sleeps at once at 500.
 */
final class Poller {
    /** The longest wait that counts as short, and so the longest that a thread spins. */
    private static final long SHORT_WAIT_NANOS = 250_000;

    private static final long YIELDING_NANOS = 50_000;

    /** Some tens of microseconds: long beside a yield that finds no other thread, and short beside a time slice. */
    private static final int SPINS_PER_YIELD = 2_000;

    private final boolean spins;
    private final boolean endless;
    private final long limitNanos;
    private boolean lastWaitWasShort = true;
    private boolean waiting;
    private long startNanos;
    private int spinsSinceYield;

    /** A thread that spins on a core that another needs holds it up for a whole time slice, so then none spins. */
    Poller(IdleMode idleMode, boolean everyThreadHasACore) {
        endless = idleMode != IdleMode.SLEEP;
        spins = everyThreadHasACore && idleMode != IdleMode.YIELD;
        limitNanos = spins ? SHORT_WAIT_NANOS : YIELDING_NANOS;
    }

    boolean isEndless() {
        return endless;
    }

    /** Lets a moment pass, or returns false if it is time to sleep. */
    boolean pause() {
        if (!endless) {
            long nowNanos = System.nanoTime();
            if (!waiting) {
                waiting = true;
                startNanos = nowNanos;
            }
            if (!lastWaitWasShort || nowNanos - startNanos >= limitNanos) {
                return false;
            }
        }
        // An endless spin yields now and then, since the system may put a writer on a worker's core at any time.
        // If neither gave way, only one ring of entries would pass in each pair of time slices.
        if (spins && (!endless || ++spinsSinceYield < SPINS_PER_YIELD)) {
            Thread.onSpinWait();
        } else {
            spinsSinceYield = 0;
            YieldingIdleStrategy.INSTANCE.idle();
        }
        return true;
    }

    /** Ends a wait, if there was one. */
    void reset() {
        spinsSinceYield = 0;
        if (waiting) {
            waiting = false;
            lastWaitWasShort = System.nanoTime() - startNanos < SHORT_WAIT_NANOS;
        }
    }
}
