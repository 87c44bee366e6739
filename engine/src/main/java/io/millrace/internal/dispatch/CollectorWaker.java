package io.millrace.internal.dispatch;

/**
 * Wakes the collector for one worker. To wake a thread costs about as much as a small event does, and most events give no results. So
 * a worker that has a backlog lets some of those pass first.
 */
final class CollectorWaker {
    private static final int MOST_QUIET_EVENTS = 64;

    private final Idler collector;
    private final int mostQuietEvents;
    private int quietEvents;

    /** Only the collector frees a ring's entries, so it must not lag by much of a small one. */
    CollectorWaker(Idler collector, int ringEntries) {
        mostQuietEvents = Math.min(MOST_QUIET_EVENTS, ringEntries / 4);
        this.collector = collector;
    }

    /** Is called after each event. A quiet one is an entry that gave no results. */
    void afterEvent(boolean isQuiet) {
        if (++quietEvents > mostQuietEvents || !isQuiet) {
            caughtUp();
        }
    }

    /** Is called whenever the worker finds no event. */
    void caughtUp() {
        if (quietEvents > 0) {
            quietEvents = 0;
            collector.wake();
        }
    }
}
