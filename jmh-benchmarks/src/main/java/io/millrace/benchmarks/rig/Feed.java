package io.millrace.benchmarks.rig;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Hands out row numbers in blocks, from 0 and without gaps, and times how fast they are taken. Any thread may call it.
 *
 * <p>The clock starts and stops between <em>laps</em>, after which a workload's cost repeats (a window, say). Every
 * contender's queues are bounded and hold its source back, so between two such points it has done the work of just so
 * many rows. Its start-up, warm-up and shutdown stay outside.
 */
public final class Feed {
    public static final int BLOCK_ROWS = 1000;

    /** Stands for "no more rows". */
    public static final long END = -1;

    /** By then a window has closed, and state has its full size. */
    public static final int MIN_WARM_UP_LAPS = 2;

    private final long lapRows;
    private final long warmUpRows;
    private final long maxRows;
    private final long warmUpNanos;
    private final long timedNanos;

    private long nextRow;
    private long firstClaimNanos;
    private @Nullable Stopwatch stopwatch;
    private @Nullable Timing timing;

    /** A feed that ends with the lap that passes either limit. Warm-up is cut short at half of {@code maxRows}. */
    public Feed(long lapRows, long maxRows, Duration warmUp, Duration timed) {
        this(lapRows, MIN_WARM_UP_LAPS * lapRows, maxRows, warmUp, timed);
    }

    /** The same, with a warm-up of at least {@code warmUpRows}, however long they take. */
    public Feed(long lapRows, long warmUpRows, long maxRows, Duration warmUp, Duration timed) {
        if (lapRows < BLOCK_ROWS || lapRows % BLOCK_ROWS != 0) {
            throw new IllegalArgumentException(
                    "A lap must be whole blocks of " + BLOCK_ROWS + " rows, not " + lapRows + ".");
        }
        this.lapRows = lapRows;
        this.warmUpRows = warmUpRows;
        this.maxRows = maxRows;
        warmUpNanos = warmUp.toNanos();
        timedNanos = timed.toNanos();
    }

    /** Returns the first of {@link #BLOCK_ROWS} rows that are now the caller's to send, or {@link #END}. */
    public synchronized long claim() {
        if (timing == null && nextRow % lapRows == 0) {
            betweenLaps();
        }
        if (timing != null) {
            return END;
        }
        long first = nextRow;
        nextRow += BLOCK_ROWS;
        return first;
    }

    private void betweenLaps() {
        if (nextRow == 0) {
            firstClaimNanos = System.nanoTime();
        } else if (stopwatch == null) {
            boolean warm = System.nanoTime() - firstClaimNanos >= warmUpNanos || nextRow >= maxRows / 2;
            if (warm && nextRow >= warmUpRows) {
                stopwatch = new Stopwatch(nextRow);
            }
        } else if (stopwatch.elapsedNanos() >= timedNanos || nextRow >= maxRows) {
            timing = stopwatch.stop(nextRow);
        }
    }

    /** All rows handed out, those of the warm-up too. */
    public synchronized long rows() {
        return nextRow;
    }

    /** The cost of the rows after the warm-up. */
    public synchronized Timing timing() {
        if (timing == null) {
            throw new IllegalStateException("The job stopped after " + nextRow + " rows, before its feed ended.");
        }
        return timing;
    }
}
