package io.millrace.internal.plan;

import io.millrace.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * How a source's rows move its watermark. Each span is {@link #UNSET} unless it was given.
 *
 * @param column the column that holds event time, or null if time is the journal clock
 * @param doubtsPastLeaps goes into each new entry, and so is no part of the source's identity
 */
public record TimeRules(
        @Nullable String column, long outOfOrderNanos, long idleNanos, long maxAheadNanos, boolean doubtsPastLeaps) {
    public static final long UNSET = -1;

    /** The bound of a lane that holds its watermark until it ends. */
    public static final long HOLD = Long.MAX_VALUE;

    public static final TimeRules INGEST = new TimeRules(null, UNSET, UNSET, UNSET, false);

    private static final long NO_LIMIT = Long.MAX_VALUE;
    private static final long LIVE_BOUND_NANOS = 1_000_000_000;
    private static final long LIVE_MAX_AHEAD_NANOS = 86_400_000_000_000L;

    public static TimeRules of(String column) {
        return new TimeRules(column, UNSET, UNSET, UNSET, false);
    }

    public TimeRules outOfOrder(long nanos) {
        return new TimeRules(column, nanos, idleNanos, maxAheadNanos, doubtsPastLeaps);
    }

    public TimeRules idle(long nanos) {
        return new TimeRules(column, outOfOrderNanos, nanos, maxAheadNanos, doubtsPastLeaps);
    }

    public TimeRules maxAhead(long nanos) {
        return new TimeRules(column, outOfOrderNanos, idleNanos, nanos, doubtsPastLeaps);
    }

    public TimeRules doubtingPastLeaps() {
        return new TimeRules(column, outOfOrderNanos, idleNanos, maxAheadNanos, true);
    }

    public boolean isIngest() {
        return column == null;
    }

    public boolean hasIdle() {
        return idleNanos != UNSET;
    }

    /** Whether rows may be any distance ahead of the journal clock. Their times are then never checked against it. */
    public boolean trustsFuture() {
        return maxAheadNanos == NO_LIMIT;
    }

    public boolean isIdleAfter(long quietNanos) {
        return hasIdle() && quietNanos >= idleNanos;
    }

    /** Whether nothing but its writers and its end moves the watermark of a bounded lane. */
    boolean holdsBatches() {
        return !isIngest() && outOfOrderNanos == UNSET && !hasIdle();
    }

    public long boundNanos(boolean boundedLane) {
        if (outOfOrderNanos != UNSET) {
            return outOfOrderNanos;
        }
        return boundedLane ? HOLD : LIVE_BOUND_NANOS;
    }

    /** The greatest time that a row may have in an entry with this clock. It is always before the end of time. */
    public long latestTime(boolean boundedLane, long clockNanos) {
        long limit = maxAheadNanos != UNSET ? maxAheadNanos : boundedLane ? NO_LIMIT : LIVE_MAX_AHEAD_NANOS;
        return limit == NO_LIMIT ? Nanos.END - 1 : Math.min(Nanos.END - 1, Nanos.plus(clockNanos, limit));
    }

    Identity identity() {
        return isIngest()
                ? Identity.of("ingest_time")
                : Identity.of("event_time")
                        .with("column", column)
                        .withSpan("out_of_order", outOfOrderNanos, UNSET)
                        .withSpan("idle", idleNanos, UNSET)
                        .withSpan("max_ahead", trustsFuture() ? UNSET : maxAheadNanos, UNSET)
                        .with("any_ahead", trustsFuture());
    }
}
