package io.millrace.internal.runtime;

import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import io.millrace.internal.stage.Event;
import io.millrace.internal.stage.Signal;
import java.util.function.Consumer;

/** Reads every event of the ring. Only its own thread steps it. */
final class Worker implements Agent {
    private final RingBuffer<Event> ring;
    private final Consumer<Event> body;
    private final Runnable caughtUp;
    private final Runnable afterEvent;
    private final Sequence passed;
    private long next;
    private long sequence;
    private boolean done;

    /**
     * @param passed where it notes the last ring position that it has finished with
     * @param afterEvent wakes whoever waits for that position
     */
    Worker(RingBuffer<Event> ring, Consumer<Event> body, Runnable caughtUp, Sequence passed, Runnable afterEvent) {
        this.ring = ring;
        this.body = body;
        this.caughtUp = caughtUp;
        this.passed = passed;
        this.afterEvent = afterEvent;
    }

    @Override
    public boolean step() {
        if (ring.getCursor() < next) {
            caughtUp.run();
            return false;
        }
        Event event = ring.get(next);
        sequence = event.sequence();
        done = event.signal() == Signal.STOP;
        body.accept(event);
        passed.set(next++);
        afterEvent.run();
        return true;
    }

    @Override
    public boolean isDone() {
        return done;
    }

    @Override
    public long sequence() {
        return sequence;
    }

    @Override
    public long waitingSequence() {
        return ring.getCursor() < next ? Long.MAX_VALUE : ring.get(next).sequence();
    }
}
