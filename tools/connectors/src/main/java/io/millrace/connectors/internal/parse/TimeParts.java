package io.millrace.connectors.internal.parse;

/** The parts of a time as it is written. A day or an offset that it leaves out is supplied later. Mutable. */
final class TimeParts {
    /** The value of a part that the text leaves out. */
    static final int ABSENT = Integer.MIN_VALUE;

    static final int MAX_OFFSET_SECONDS = 18 * 3600;

    /** Days since the epoch, or {@link #ABSENT}. */
    long day;

    int secondOfDay;
    int nano;

    /** Seconds east of UTC, or {@link #ABSENT}. */
    int offsetSeconds;
}
