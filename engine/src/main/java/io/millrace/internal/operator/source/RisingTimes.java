package io.millrace.internal.operator.source;

import io.millrace.internal.batch.Timeline;

/**
 * Computes the watermarks of rows that come nearly in time order, without branches. Whether such a row raises the watermark, or has
 * the time of the last, cannot be predicted, so this takes no branch on it. It serves a lane whose own watermark is the source's.
 */
final class RisingTimes {
    /** No sum or difference of two numbers below this overflows. */
    private static final long LIMIT = 1L << 61;

    /** The greatest time so far, after a scan that has succeeded. */
    long greatest;

    /**
     * Adds the watermarks that a range of rows raise to a timeline that has none, and sets its lead. It returns false, and adds none,
     * if a time is after the latest allowed or is too large for its arithmetic.
     */
    boolean scan(Timeline timeline, int from, int to, long greatestSoFar, long boundNanos, long latest) {
        long[] times = timeline.times();
        timeline.reserveWatermarks(to - from + 1);
        long sizes = (greatestSoFar + LIMIT) | boundNanos;
        long behind = 0;
        long notAfter = 0;
        long most = greatestSoFar;
        int count = 0;
        for (int row = from; row < to; row++) {
            long ahead = times[row] - most;
            sizes |= times[row] + LIMIT;
            behind |= ahead + boundNanos;
            notAfter |= ahead + boundNanos - 1;
            most += ahead & ~(ahead >> 63);
            timeline.putWatermark(count, row + 1, most - boundNanos, Timeline.stepOfWatermark(row + 1, count));
            count += (int) (-ahead >>> 63);
        }
        if (sizes >>> 62 != 0 || most > latest) {
            return false;
        }
        timeline.takeWatermarks(count);
        timeline.setLead(
                notAfter >= 0 ? Timeline.Lead.AFTER : behind >= 0 ? Timeline.Lead.AT_OR_AFTER : Timeline.Lead.UNKNOWN);
        greatest = most;
        return true;
    }
}
