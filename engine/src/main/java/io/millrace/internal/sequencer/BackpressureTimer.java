package io.millrace.internal.sequencer;

/** The time that input has waited for room in the ring. One thread at a time waits, and any may read. */
public final class BackpressureTimer {
    private long endedNanos;
    private long sinceNanos;
    private boolean waiting;

    synchronized void begin() {
        sinceNanos = System.nanoTime();
        waiting = true;
    }

    synchronized void end() {
        endedNanos = nanos();
        waiting = false;
    }

    public synchronized long nanos() {
        return waiting ? endedNanos + System.nanoTime() - sinceNanos : endedNanos;
    }
}
