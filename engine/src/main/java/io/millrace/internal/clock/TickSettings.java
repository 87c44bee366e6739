package io.millrace.internal.clock;

/**
 * How a live engine keeps time.
 *
 * @param everyNanos the time between ticks: 0 for none but those by hand, or {@link #AS_NEEDED}
 * @param stallNanos the quiet time after which a lane that holds windows back is warned of; 0 for never
 */
public record TickSettings(long everyNanos, long stallNanos) {
    /** An interval that follows from the job. */
    public static final long AS_NEEDED = -1;

    public static final TickSettings NONE = new TickSettings(0, 0);
}
