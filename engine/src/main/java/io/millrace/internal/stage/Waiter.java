package io.millrace.internal.stage;

/**
 * How a worker waits for room in its queue to the collector. It calls {@link #reset} once, and then looks for room before
 * every {@link #pause}.
 */
public interface Waiter {
    /** Begins a wait, and wakes the collector. All that the worker has queued must be visible to the collector by now. */
    void reset();

    /** Lets a moment pass, or sleeps until the collector has taken something. Throws once the engine has failed. */
    void pause();
}
