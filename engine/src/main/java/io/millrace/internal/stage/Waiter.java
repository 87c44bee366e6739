package io.millrace.internal.stage;

/**
 * How a worker waits for room in its queue to the collector, or for another worker. It calls {@link #reset} once, and then looks
 * before every {@link #pause}.
 */
public interface Waiter {
    /** Begins a wait, and wakes the collector. All that the worker has queued must be visible to the collector by now. */
    void reset();

    /** Lets a moment pass, or sleeps until it is woken. Throws once the engine has failed. */
    void pause();

    /** Makes the worker check its condition again. Any thread may call it. */
    void wake();
}
