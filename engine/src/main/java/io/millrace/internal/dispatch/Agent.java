package io.millrace.internal.dispatch;

import com.lmax.disruptor.RingBuffer;
import io.millrace.internal.stage.RingEvent;

/** The work of one engine thread, which follows the ring in steps that never wait for input. Only its own {@link AgentThread} calls it. */
abstract class Agent {
    final RingBuffer<RingEvent> ring;
    /** The ring position that it works on next. */
    long next;
    /** The number of the journal entry in hand, for messages. */
    long sequence;
    /** Whether it has seen the signal to stop. */
    boolean done;

    Agent(RingBuffer<RingEvent> ring) {
        this.ring = ring;
    }

    /** Does some work, and returns whether there was any. */
    abstract boolean step();

    /** The number of the entry that it would work on next, or {@code Long.MAX_VALUE} if none is waiting. */
    final long waitingSequence() {
        return ring.getCursor() < next ? Long.MAX_VALUE : ring.get(next).sequence();
    }
}
