package io.millrace.internal.stage;

import java.util.function.LongSupplier;

/** The clock by which latency is measured, in nanoseconds of real time. Any thread may read it. */
public record LatencyClock(LongSupplier clock, boolean isJournalClock) {
    /** For an engine whose journal clock is the user's, and so need not keep real time. */
    public static final LatencyClock SEPARATE = new LatencyClock(System::nanoTime, false);

    /** In place of a start, for an entry that is not measured. */
    public static final long NOT_STARTED = Long.MIN_VALUE;

    /** The time now, given that the journal clock has just been read. */
    public long start(long journalReadingNanos) {
        return isJournalClock ? journalReadingNanos : nowNanos();
    }

    long nowNanos() {
        return clock.getAsLong();
    }
}
