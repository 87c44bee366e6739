package io.millrace.internal.dispatch;

import org.agrona.concurrent.IdleStrategy;
import org.agrona.concurrent.YieldingIdleStrategy;

/**
 * Spins, but offers the core to other threads now and then in a long wait. The system may put a writer on a worker's
 * core at any time. If neither gave way, only one ring of entries would pass in each pair of time slices. One thread at
 * a time uses it.
 */
final class SpinThenYield implements IdleStrategy {
    /** Some tens of microseconds: long beside a yield that finds no other thread, and short beside a time slice. */
    private static final int SPINS_PER_YIELD = 2_000;

    private int spins;

    @Override
    public void idle(int workCount) {
        if (workCount > 0) {
            reset();
        } else {
            idle();
        }
    }

    @Override
    public void idle() {
        if (++spins < SPINS_PER_YIELD) {
            Thread.onSpinWait();
        } else {
            reset();
            YieldingIdleStrategy.INSTANCE.idle();
        }
    }

    @Override
    public void reset() {
        spins = 0;
    }
}
