package io.millrace.internal.dispatch;

import java.util.concurrent.CountDownLatch;

/** Steps one agent until it is done or the engine has failed. */
final class AgentThread extends Thread {
    private final Agent agent;
    private final Idler idler;
    private final FailureLatch failure;
    private final Runnable pin;
    private final CountDownLatch ready = new CountDownLatch(1);

    AgentThread(String name, Agent agent, Idler idler, FailureLatch failure, Runnable pin) {
        super(name);
        this.agent = agent;
        this.idler = idler;
        this.failure = failure;
        this.pin = pin;
    }

    @Override
    public void run() {
        try {
            try {
                pin.run();
            } catch (Throwable e) {
                failure.record(e, 0);
            }
            ready.countDown();
            while (!agent.done && !(failure.isSet() && failure.stops(agent.waitingSequence()))) {
                if (agent.step()) {
                    idler.reset();
                } else {
                    idler.idle();
                }
            }
        } catch (Throwable e) {
            failure.record(e, agent.sequence);
        }
    }

    void awaitPinned() {
        Uninterruptibly.await(ready::await);
    }

    void awaitEnd() {
        Uninterruptibly.await(this::join);
    }
}
