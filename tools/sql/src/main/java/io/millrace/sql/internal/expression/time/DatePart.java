package io.millrace.sql.internal.expression.time;

import java.util.Arrays;

/** A unit of time: so many nanoseconds, or else so many months. */
public enum DatePart {
    NANOSECOND(1, 0),
    MICROSECOND(1_000, 0),
    MILLISECOND(1_000_000, 0),
    SECOND(1_000_000_000, 0),
    MINUTE(60_000_000_000L, 0),
    HOUR(3_600_000_000_000L, 0),
    DAY(86_400_000_000_000L, 0),
    WEEK(604_800_000_000_000L, 0),
    MONTH(0, 1),
    QUARTER(0, 3),
    YEAR(0, 12);

    public final long nanos;
    public final int months;

    DatePart(long nanos, int months) {
        this.nanos = nanos;
        this.months = months;
    }

    public static DatePart named(String name) {
        return Arrays.stream(values())
                .filter(unit -> unit.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        name + " is no unit here. Use one of " + Arrays.toString(values()) + "."));
    }

    /** In months if it is made of those, and else in nanoseconds. */
    public long length() {
        return months > 0 ? months : nanos;
    }

    /** Whether its length follows the calendar and the wall clock. */
    public boolean isCalendar() {
        return compareTo(DAY) >= 0;
    }
}
