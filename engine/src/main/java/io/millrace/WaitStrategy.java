package io.millrace;

/** What an engine's threads do while they have no work. */
public enum WaitStrategy {
    /**
     * Keep the core busy, for the lowest latency, and offer it to other threads only after tens of microseconds without
     * work. Without a core for each thread, they yield instead.
     */
    SPIN,
    /** Offer the core to other threads, and never sleep. */
    YIELD,
    /**
     * Poll for at most a quarter of a millisecond, then sleep until woken by the thread that brings work. An idle engine
     * uses no CPU, and a row that finds it asleep waits for one wake-up: tens of microseconds, or two of them with several
     * workers.
     */
    SLEEP
}
