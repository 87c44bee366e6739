package io.millrace.internal.operator.source;

import io.millrace.internal.time.Nanos;
import java.util.stream.LongStream;

/**
 * Keeps a few wrong timestamps from moving a live lane's watermark, which would make the rows after them late.
 *
 * <p>A row <em>leaps</em> if it is more than 10 s past the lane's greatest time, beyond what the journal clock has advanced since. With a
 * greatest time of 09:30:00 that arrived 5 s ago, a row of 09:30:15 does not leap, and one of 09:30:16 does. Three leaps in a row are
 * believed, up to the least of them.
 */
final class LeapGuard {
    /** How many numbers it saves. */
    static final int SAVED = 3;

    private static final long LEAP_NANOS = 10_000_000_000L;
    private static final long NONE = Nanos.BEGINNING;

    /** The journal clock when the lane's greatest time last rose. */
    private long risenAtNanos = NONE;

    // The times of the last two rows, where they leapt and no ordinary row has come since.
    private long older = NONE;
    private long newer = NONE;

    /** A greatest time, moved on by what the clock has since that rose. It is at least the clock if that moment is not known. */
    long expectedTime(long greatest, long clockNanos) {
        return risenAtNanos == NONE ? Math.max(greatest, clockNanos) : Nanos.plus(greatest, clockNanos - risenAtNanos);
    }

    /**
     * The first position in a range whose row leaps or is after {@code latest}, or the range's end.
     *
     * @param expected the time that a row would have now, if the lane kept pace with the clock
     * @param trusted no row up to this time counts as a leap
     */
    int firstLeap(long[] times, int from, int to, LaneTime lane, long expected, long trusted, long latest) {
        long greatest = lane.greatest;
        long limit = limit(expected, lane, trusted, latest);
        int row = from;
        for (; row < to && times[row] <= limit; row++) {
            if (times[row] > greatest) {
                greatest = times[row];
                limit = limit(greatest, lane, trusted, latest);
            }
        }
        return row;
    }

    /** A writer's own watermark vouches for a time as a row does. */
    private static long limit(long expected, LaneTime lane, long trusted, long latest) {
        return Math.min(latest, Math.max(trusted, Nanos.plus(Math.max(expected, lane.channel.watermark), LEAP_NANOS)));
    }

    /** Takes note of rows that did not leap, and of whether they raised the lane's greatest time. */
    void noteOrdinaryRows(boolean hasRisen, long clockNanos) {
        older = NONE;
        newer = NONE;
        if (hasRisen) {
            risenAtNanos = clockNanos;
        }
    }

    /** Takes note of a row that leapt, and returns the time that is now believed, or {@link Nanos#BEGINNING} if none is. */
    long noteLeap(long time, long clockNanos) {
        long believed = Math.min(time, Math.min(older, newer));
        older = newer;
        newer = time;
        if (believed != NONE) {
            risenAtNanos = clockNanos;
            // Those that are still far ahead go on counting, so that sparse history is only ever two rows behind.
            long limit = Nanos.plus(believed, LEAP_NANOS);
            newer = newer > limit ? newer : NONE;
            older = older > limit && newer != NONE ? older : NONE;
        }
        return believed;
    }

    void save(LongStream.Builder saved) {
        saved.add(risenAtNanos).add(older).add(newer);
    }

    void restore(long[] saved, int from) {
        risenAtNanos = saved[from];
        older = saved[from + 1];
        newer = saved[from + 2];
    }
}
