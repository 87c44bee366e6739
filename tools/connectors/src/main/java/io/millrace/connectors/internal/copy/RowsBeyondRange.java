package io.millrace.connectors.internal.copy;

import io.millrace.RowWriter;
import io.millrace.Source;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Lets a live lane's rows after the end of its range move its watermark, so that the last windows of the range close. One thread uses it. */
public final class RowsBeyondRange {
    private static final long STEP_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long MOST_AHEAD_NANOS = TimeUnit.DAYS.toNanos(1);

    private final RowCopier copier;
    private final long boundNanos;

    // The times of the last two such rows. One wrong clock must close nothing, so it takes three.
    private long older = Long.MIN_VALUE;
    private long newer = Long.MIN_VALUE;
    private long believed = Long.MIN_VALUE;

    public RowsBeyondRange(RowCopier copier, Source source) {
        this.copier = copier;
        boundNanos = boundNanos(source);
    }

    /** How far a live lane's watermark lies behind its greatest time. */
    public static long boundNanos(Source source) {
        return TimeUnit.NANOSECONDS.convert(source.outOfOrder().orElse(Duration.ofSeconds(1)));
    }

    /** The time up to which a row shows the input to have come: not past the clock, and nothing at all if it is over a day ahead. */
    public static long plausible(long time) {
        long now = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
        return time > now + MOST_AHEAD_NANOS ? Long.MIN_VALUE : Math.min(time, now);
    }

    /** Comes after each record that the copier has taken, once the lane's position covers it. */
    public void note(RowWriter writer) {
        long time = copier.isBeyondRange() ? plausible(copier.time()) : Long.MIN_VALUE;
        long least = Math.min(time, Math.min(older, newer));
        older = newer;
        newer = time;
        if (least >= believed + STEP_NANOS && least - boundNanos <= least) {
            believed = least;
            writer.advanceWatermark(least - boundNanos);
        }
    }
}
