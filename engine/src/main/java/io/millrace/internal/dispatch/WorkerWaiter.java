package io.millrace.internal.dispatch;

import io.millrace.internal.stage.Waiter;

/** One worker's wait for room in its queue to the collector, or for another worker, which ends if the engine fails. */
final class WorkerWaiter implements Waiter {
    private final Idler idler;
    private final FailureLatch failure;
    private Runnable wakeCollector = () -> {};
    private long sequence;

    WorkerWaiter(IdleMode idleMode, FailureLatch failure) {
        this.idler = new Idler(new Poller(idleMode, false));
        this.failure = failure;
    }

    /** Is called before the threads start. Returns what the collector must wake once it has made room. */
    Idler connect(Idler collector) {
        wakeCollector = collector::wake;
        return idler;
    }

    /** Says which entry the thread is working on. */
    void at(long entrySequence) {
        sequence = entrySequence;
    }

    @Override
    public void reset() {
        idler.reset();
        wakeCollector.run();
    }

    @Override
    public void wake() {
        idler.wake();
    }

    @Override
    public void pause() {
        if (failure.stops(sequence)) {
            throw new FailureLatch.Abandoned();
        }
        idler.idle();
    }
}
