package io.millrace.connectors.internal.layout.checks;

import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;

/** The times from the earliest to the latest of some rows. Mutable. */
public final class TimeRange {
    private long first = Long.MIN_VALUE;
    private long earliest = Long.MAX_VALUE;
    private long latest = Long.MIN_VALUE;

    public void add(long time) {
        if (time != UNREADABLE) {
            first = isEmpty() ? time : first;
            earliest = Math.min(earliest, time);
            latest = Math.max(latest, time);
        }
    }

    /** Whether two ranges share more than the moment at which one follows the other. */
    boolean overlaps(TimeRange other) {
        return earliest <= latest
                && ((earliest < other.latest && other.earliest < latest)
                        || (earliest == other.earliest && latest == other.latest));
    }

    boolean isEmpty() {
        return earliest > latest;
    }

    /** The time that was added first, or the least of all times if none was. It is the same for a sample as for a whole file. */
    public long first() {
        return first;
    }

    long earliest() {
        return earliest;
    }
}
