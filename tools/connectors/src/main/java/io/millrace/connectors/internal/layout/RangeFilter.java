package io.millrace.connectors.internal.layout;

import static io.millrace.connectors.internal.parse.TimeParser.UNREADABLE;

import io.millrace.connectors.internal.layout.checks.TimeRange;
import io.millrace.connectors.internal.table.TimeBounds;

/** Tests the times of one input against the range that is read, and remembers enough to explain a range that takes no row. */
public final class RangeFilter {
    private final TimeBounds bounds;
    private final TimeRange outside = new TimeRange();
    private boolean hasTaken;

    RangeFilter(TimeBounds bounds) {
        this.bounds = bounds;
    }

    public TimeBounds bounds() {
        return bounds;
    }

    /** Whether a row is passed over for its time. An unreadable time cannot be placed, and so is not. */
    public boolean excludes(long time) {
        if (time == UNREADABLE) {
            return false;
        }
        if (bounds.contains(time)) {
            hasTaken = true;
            return false;
        }
        outside.add(time);
        return true;
    }

    /** Whether any time so far has been in range. */
    public boolean hasTaken() {
        return hasTaken;
    }

    /** The times so far that were not. */
    public TimeRange outside() {
        return outside;
    }
}
