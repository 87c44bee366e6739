package io.millrace.internal.state.timer;

import static io.millrace.internal.state.timer.RunHeap.NO_RUN;

import java.util.Arrays;

/**
 * The unsorted lists in which a {@link TimerQueue} parks postponed timers. Each is for one stretch of time, and its bound is the
 * stretch's start. A timer that keeps being postponed, as a session's is, thus moves from bucket to bucket in constant time, and is
 * sorted only once its own stretch has begun.
 */
final class TimerBuckets {

    private static final int CAPACITY = 32;

    /** The longest postponement so far spans from 8 to 16 stretches. */
    private static final int STRETCHES_BITS = 3;

    private final long[] starts = new long[CAPACITY];
    private final int[] runs = new int[CAPACITY];
    private int stretchBits;
    private int open;

    TimerBuckets() {
        Arrays.fill(runs, NO_RUN);
    }

    /** The start of the stretch of a timer that is found postponed. */
    long startOf(long time, long now) {
        long delay = time - now;
        if (time > now && delay > 0 && time != Long.MAX_VALUE) {
            stretchBits = Math.max(stretchBits, Long.SIZE - 1 - Long.numberOfLeadingZeros(delay) - STRETCHES_BITS);
        }
        return time >> stretchBits << stretchBits;
    }

    /** The run that takes the timers of a stretch, or {@link RunHeap#NO_RUN}. */
    int runOf(long start) {
        int place = placeOf(start);
        return starts[place] == start ? runs[place] : NO_RUN;
    }

    /** Makes a run the bucket for a stretch. A run that it displaces keeps the timers that it has. */
    void open(long start, int run) {
        int place = placeOf(start);
        open += runs[place] == NO_RUN ? 1 : 0;
        starts[place] = start;
        runs[place] = run;
    }

    /** Forgets a run, if it is a bucket. */
    void close(int run) {
        for (int place = 0; open > 0 && place < CAPACITY; place++) {
            if (runs[place] == run) {
                runs[place] = NO_RUN;
                open--;
                return;
            }
        }
    }

    private int placeOf(long start) {
        return (int) (start >> stretchBits) & (CAPACITY - 1);
    }
}
