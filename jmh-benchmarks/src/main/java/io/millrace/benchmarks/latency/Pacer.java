package io.millrace.benchmarks.latency;

import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongSupplier;
import org.agrona.concurrent.YieldingIdleStrategy;

/**
 * Says when each row is due. A late publisher does not move the schedule, so a stall counts against every row that it
 * held up. A lap begins once all results of the one before have arrived, and only the last lap's latencies are kept. One
 * thread uses it.
 */
final class Pacer {
    static final long NOT_YET = Long.MIN_VALUE;
    static final long END = Long.MIN_VALUE + 1;
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Iterator<Lap> laps;
    private final LongSupplier arrivedRows;
    private final Runnable beforeLap;
    private final LongSupplier clock;
    private Lap lap = new Lap(1, 0);
    private long startNanos;
    private long rowInLap;
    private long rowsBeforeLap;
    private long dueNanos;
    private long lastGivenNanos;

    Pacer(List<Lap> laps, Arrivals arrivals, LongSupplier clock) {
        this(laps, arrivals::count, arrivals::forgetLatencies, clock);
    }

    private Pacer(List<Lap> laps, LongSupplier arrivedRows, Runnable beforeLap, LongSupplier clock) {
        this.laps = laps.iterator();
        this.arrivedRows = arrivedRows;
        this.beforeLap = beforeLap;
        this.clock = clock;
    }

    /** For results that arrive in another process. A lap begins as soon as the one before has been published. */
    static Pacer withoutWaiting(List<Lap> laps) {
        return new Pacer(laps, () -> Long.MAX_VALUE, () -> {}, System::nanoTime);
    }

    /** The time at which the next row was due, if that has come; else {@link #NOT_YET} or {@link #END}. */
    long poll() {
        if (rowInLap == lap.rows()) {
            return turn();
        }
        long nowNanos = clock.getAsLong();
        if (nowNanos - dueNanos < 0) {
            return NOT_YET;
        }
        long given = dueNanos;
        lastGivenNanos = nowNanos;
        dueNanos = startNanos + lap.offsetNanos(++rowInLap);
        return given;
    }

    /** Spins until {@link #poll} gives a time or {@link #END}. */
    long await() {
        long due;
        do {
            due = poll();
        } while (due == NOT_YET);
        return due;
    }

    /** How many rows have been given out. */
    long rows() {
        return rowsBeforeLap + rowInLap;
    }

    private long turn() {
        long arrived = arrivedRows.getAsLong();
        if (arrived < rows()) {
            if (clock.getAsLong() - lastGivenNanos > PATIENCE.toNanos()) {
                throw new IllegalStateException("Only " + arrived + " results of " + rows() + " rows had arrived "
                        + PATIENCE.toSeconds() + " s after the last was published.");
            }
            YieldingIdleStrategy.INSTANCE.idle();
            return NOT_YET;
        }
        if (!laps.hasNext()) {
            return END;
        }
        beforeLap.run();
        rowsBeforeLap = rows();
        rowInLap = 0;
        lap = laps.next();
        startNanos = clock.getAsLong();
        dueNanos = startNanos;
        return NOT_YET;
    }
}
