package io.millrace.connectors.internal.parse;

/** What a text says about a time, before a day or a zone is supplied for what it leaves out. Mutable. */
final class TimeParts {
    /** The value of a part that the text leaves out. */
    static final int ABSENT = Integer.MIN_VALUE;

    /** Days since the epoch, or {@link #ABSENT}. */
    long day;

    int secondOfDay;
    int nano;

    /** Seconds east of UTC, or {@link #ABSENT}. */
    int offsetSeconds;
}
