package io.millrace.internal.runtime;

import com.lmax.disruptor.RingBuffer;
import io.millrace.internal.stage.Event;
import io.millrace.internal.stage.Signal;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Reads every event of the ring. Only its own thread steps it. */
final class Worker implements Agent {
    private final RingBuffer<Event> ring;
    private final Consumer<Event> body;
    private final Runnable caughtUp;
    private final LongConsumer passed;
    private long next;
    private long sequence;
    private boolean done;

    /** The last argument is given each ring position that it has finished with. */
    Worker(RingBuffer<Event> ring, Consumer<Event> body, Runnable caughtUp, LongConsumer passed) {
        this.ring = ring;
        this.body = body;
        this.caughtUp = caughtUp;
        this.passed = passed;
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
        passed.accept(next++);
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
