package io.millrace.internal.dispatch;

/** The job of one engine thread, as a step that never waits for input. Idling is its runner's concern. */
interface Agent {
    /** Does some work, and returns whether there was any. */
    boolean step();

    /** Whether it has seen the signal to stop. */
    boolean isDone();

    /** The number of the entry that it would work on next, or {@code Long.MAX_VALUE} if none is waiting. */
    long waitingSequence();

    /** The number of the entry in hand, for messages. */
    long sequence();
}
