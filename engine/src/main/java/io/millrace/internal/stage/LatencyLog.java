package io.millrace.internal.stage;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.HdrHistogram.Histogram;

/**
 * The latencies of entries: a count and a sum of all, and a histogram for each recent quarter of a minute. One thread at a
 * time records, with no lock and no allocation, and any may read. A reader may miss what is being recorded. It leaves out
 * the oldest histogram, which is the next to be cleared.
 */
public final class LatencyLog {
    private static final long SLICE_NANOS = TimeUnit.SECONDS.toNanos(15);
    private static final int SLICES_READ = 4;
    private static final int SLICES = SLICES_READ + 1;
    private static final long LONGEST_NANOS = TimeUnit.HOURS.toNanos(1);
    private static final int SIGNIFICANT_DIGITS = 2;

    private final LatencyClock clock;
    private final Histogram[] slices = new Histogram[SLICES];

    /** For each histogram, the number of the slice of time that it holds. */
    private final AtomicLongArray numbers = new AtomicLongArray(SLICES);

    private final AtomicLong count = new AtomicLong();
    private final AtomicLong totalNanos = new AtomicLong();

    public LatencyLog(LatencyClock clock) {
        this.clock = clock;
        Arrays.setAll(slices, i -> histogram());
    }

    private static Histogram histogram() {
        return new Histogram(LONGEST_NANOS, SIGNIFICANT_DIGITS);
    }

    /** Records the time since a start on the latency clock. */
    void record(long startNanos) {
        if (startNanos == LatencyClock.NOT_STARTED) {
            return;
        }
        long nowNanos = clock.nowNanos();
        long number = Math.floorDiv(nowNanos, SLICE_NANOS);
        int place = Math.floorMod(number, SLICES);
        if (numbers.getPlain(place) != number) {
            slices[place].reset();
            numbers.setRelease(place, number);
        }
        // The system's clock may have been set back, and a histogram throws at a value outside its range.
        long nanos = Math.max(0, nowNanos - startNanos);
        slices[place].recordValue(Math.min(nanos, LONGEST_NANOS));
        totalNanos.setOpaque(totalNanos.getPlain() + nanos);
        count.setRelease(count.getPlain() + 1);
    }

    public long count() {
        return count.getAcquire();
    }

    public long totalNanos() {
        return totalNanos.getOpaque();
    }

    /** A histogram of the caller's own, of the last 45 to 60 seconds. */
    public Histogram recent() {
        Histogram recent = histogram();
        long newest = Math.floorDiv(clock.nowNanos(), SLICE_NANOS);
        for (long number = newest - SLICES_READ + 1; number <= newest; number++) {
            int place = Math.floorMod(number, SLICES);
            if (numbers.getAcquire(place) == number) {
                // Between histograms of one shape this sums the buckets, and trusts no total that may be changing.
                recent.add(slices[place]);
            }
        }
        return recent;
    }
}
