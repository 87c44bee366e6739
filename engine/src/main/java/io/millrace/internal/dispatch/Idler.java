package io.millrace.internal.dispatch;

import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * How one of the engine's threads waits for work: it {@linkplain Poller polls}, and then parks until another thread
 * wakes it. The park has no timeout. Its owner looks for work between any two calls of {@link #idle}:
 *
 * <pre>{@code
 * while (!hasWork()) {      // another thread:
 *     idler.idle();         //     addWork();
 * }                         //     idler.wake();
 * idler.reset();
 * }</pre>
 *
 * <p>No wake-up is lost. One call of {@code idle} only announces the sleep, and the next one parks, so the owner looks
 * for work after its announcement. The other thread looks for an announcement after it has added work. With a fence on
 * each side, at least one of them sees what the other did.
 */
final class Idler {
    private final Poller poller;
    private final boolean sleeps;
    private volatile @Nullable Thread sleeper;

    Idler(Poller poller) {
        this.poller = poller;
        this.sleeps = !poller.isEndless();
    }

    void idle() {
        if (sleeper != null) {
            park();
        } else if (!poller.pause()) {
            sleeper = Thread.currentThread();
            VarHandle.fullFence();
        }
    }

    /** A user's function may have left the thread interrupted, and then it would never sleep. */
    private void park() {
        boolean interrupted = Thread.interrupted();
        LockSupport.park(this);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Ends a wait, if there was one. */
    void reset() {
        if (sleeper != null) {
            sleeper = null;
        }
        poller.reset();
    }

    /** Has the owner look for work again. Any thread may call it. While the owner is awake, it costs a fence and a read. */
    void wake() {
        if (sleeps) {
            VarHandle.fullFence();
            Thread thread = sleeper;
            if (thread != null) {
                sleeper = null;
                LockSupport.unpark(thread);
            }
        }
    }
}
