package io.millrace.internal.operator.window.sliding;

import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.time.Nanos;

/**
 * Cuts time at every start and end of a sliding window, so that each window is a run of whole slices. A slide has one
 * slice, or two if the size is no multiple of it. Its methods take times that are {@linkplain #isInRange in range}.
 */
public record Slicing(long sizeNanos, long slideNanos, long phaseNanos, long remainderNanos) {
    public static Slicing of(WindowSpec.Sliding spec) {
        return new Slicing(
                spec.sizeNanos(), spec.slideNanos(), spec.phaseNanos(), spec.sizeNanos() % spec.slideNanos());
    }

    /** Whether all windows of a time, and the next one, lie within the ends of time. */
    public boolean isInRange(long time) {
        long margin = Nanos.plus(sizeNanos, slideNanos);
        return Nanos.minus(time, margin) > Nanos.BEGINNING && Nanos.plus(time, margin) < Nanos.END;
    }

    /** Whether the times at some positions are so far within the range that their slices are too. It may err towards no. */
    boolean areWellInRange(long[] times, int[] positions, int count) {
        long margin = Nanos.plus(Nanos.plus(sizeNanos, slideNanos), slideNanos);
        long least = Nanos.plus(Nanos.BEGINNING + 1, margin);
        long greatest = Nanos.minus(Nanos.END - 1, margin);
        for (int i = 0; i < count; i++) {
            if (times[positions[i]] < least || times[positions[i]] > greatest) {
                return false;
            }
        }
        return margin != Nanos.END;
    }

    /** The start of the last window that holds a time. */
    public long lastStart(long time) {
        return time - Math.floorMod(time - phaseNanos, slideNanos);
    }

    /** The first end of a window that holds a slice, from an end on, whose window does not start after the slice. */
    long firstEndHolding(long sliceStart, long leastEnd) {
        return sliceStart < leastEnd ? leastEnd : endAfter(sliceStart);
    }

    long slicesInWindow() {
        return remainderNanos == 0 ? sizeNanos / slideNanos : 2 * (sizeNanos / slideNanos) + 1;
    }

    /** The least start of a slice that is in a window which ends after a time. It takes any time. */
    long firstStartEndingAfter(long time) {
        long start = Nanos.minus(time, sizeNanos);
        return Nanos.minus(start, slideNanos) == Nanos.BEGINNING ? Nanos.BEGINNING : lastStart(start) + slideNanos;
    }

    /** The first end of a window that is after a time. */
    public long endAfter(long time) {
        long end = lastStart(time) + remainderNanos;
        return end > time ? end : end + slideNanos;
    }
}
