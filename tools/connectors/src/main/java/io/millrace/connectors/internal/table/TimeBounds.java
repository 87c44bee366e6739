package io.millrace.connectors.internal.table;

import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import java.time.Instant;

/** The event times that are read, in nanoseconds since the epoch. Both ends count. */
public record TimeBounds(long least, long greatest) {
    public static final TimeBounds ALL = new TimeBounds(Long.MIN_VALUE, Long.MAX_VALUE);

    private static final Instant FIRST = Instant.EPOCH.plusNanos(Long.MIN_VALUE + 1);
    private static final Instant LAST = Instant.EPOCH.plusNanos(Long.MAX_VALUE);

    /** What {@link ReadOption#SINCE} and {@link ReadOption#UNTIL} say. */
    public static TimeBounds of(ReadOptions options) {
        return new TimeBounds(
                options.get(ReadOption.SINCE).map(TimeBounds::nanos).orElse(Long.MIN_VALUE),
                options.get(ReadOption.UNTIL).map(until -> nanos(until) - 1).orElse(Long.MAX_VALUE));
    }

    private static long nanos(Instant time) {
        Instant held = time.isBefore(FIRST) ? FIRST : time.isAfter(LAST) ? LAST : time;
        return held.getEpochSecond() * 1_000_000_000 + held.getNano();
    }

    public boolean isAll() {
        return least == Long.MIN_VALUE && greatest == Long.MAX_VALUE;
    }

    public boolean contains(long time) {
        return time >= least && time <= greatest;
    }

    /** Whether a row is passed over for its time. One whose time is unreadable cannot be placed, and so is not. */
    public boolean excludes(long time) {
        return time != Long.MIN_VALUE && !contains(time);
    }
}
