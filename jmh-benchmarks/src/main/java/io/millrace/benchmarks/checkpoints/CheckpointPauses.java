package io.millrace.benchmarks.checkpoints;

import io.millrace.Checkpoint;
import io.millrace.benchmarks.millrace.TradeWriter;
import io.millrace.benchmarks.rig.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Measures from outside how long a checkpoint holds results up. All of a large state has changed, and rows go on changing it. Each row
 * also goes straight to a sink, on the thread that keeps the state, which notes the gaps between them. The same feed without a
 * checkpoint shows the gaps that the machine makes by itself.
 */
final class CheckpointPauses {
    private static final int BATCH_ROWS = 64;
    private static final long BATCH_NANOS = 128_000;
    private static final long NANOS_WITHOUT_CHECKPOINT = 2_000_000_000L;
    private static final double NANOS_PER_MILLI = 1e6;

    private final SplittableRandom random = new SplittableRandom(1);
    private final AtomicLong longestGapNanos = new AtomicLong();
    private volatile long lastRowNanos;
    private long longestWriteNanos;

    /**
     * One checkpoint, and the stretch without one before it.
     *
     * @param writeNanos the longest that the feed took to write a batch, which is a gap too, but no pause of a worker
     */
    record Round(
            long quietGapNanos, long gapNanos, long writeNanos, long durationNanos, long rows, Checkpoint checkpoint) {
        static final String HEADINGS =
                "workers     MiB  took, ms  rows a second  longest gap, ms  without a checkpoint  own gauge  longest write";

        String line(int workers) {
            return String.format(
                    Locale.ROOT,
                    "%7d %7d %9.0f %,14.0f %16.2f %21.2f %10.2f %14.2f",
                    workers,
                    checkpoint.writtenBytes() >> 20,
                    durationNanos / NANOS_PER_MILLI,
                    rows * 1e9 / durationNanos,
                    gapNanos / NANOS_PER_MILLI,
                    quietGapNanos / NANOS_PER_MILLI,
                    checkpoint.pause().toNanos() / NANOS_PER_MILLI,
                    writeNanos / NANOS_PER_MILLI);
        }
    }

    List<Round> measure(int keys, int workers, int rounds, Path parent) throws IOException {
        List<Round> measured = new ArrayList<>();
        try (Scratch scratch = new Scratch(parent);
                OpenBars bars =
                        new OpenBars(scratch.path(), keys, workers, trades -> trades.to("rows", row -> note()))) {
            TradeWriter writer = bars.writer();
            for (int round = 0; round < rounds; round++) {
                bars.fill(writer);
                measured.add(round(bars, writer, Math.min(NANOS_WITHOUT_CHECKPOINT, 300L * keys)));
            }
            bars.finishAndCheck();
        }
        return measured;
    }

    private Round round(OpenBars bars, TradeWriter writer, long quietNanos) {
        lastRowNanos = System.nanoTime();
        longestGapNanos.set(0);
        long quietUntil = lastRowNanos + quietNanos;
        feed(bars, writer, () -> System.nanoTime() > quietUntil);
        long quietGapNanos = longestGapNanos.getAndSet(0);

        longestWriteNanos = 0;
        long startNanos = System.nanoTime();
        CompletableFuture<Checkpoint> checkpoint =
                CompletableFuture.supplyAsync(bars::checkpoint, task -> new Thread(task).start());
        long rows = feed(bars, writer, checkpoint::isDone);
        long durationNanos = System.nanoTime() - startNanos;
        // A gap counts only once it has ended.
        bars.change(writer, random);
        return new Round(
                quietGapNanos, longestGapNanos.get(), longestWriteNanos, durationNanos, rows, checkpoint.join());
    }

    /** Sends half a million rows a second, and returns how many. */
    private long feed(OpenBars bars, TradeWriter writer, BooleanSupplier isOver) {
        long rows = 0;
        for (long dueNanos = System.nanoTime(); !isOver.getAsBoolean(); rows += BATCH_ROWS) {
            long startNanos = System.nanoTime();
            bars.trade(writer, random, BATCH_ROWS);
            longestWriteNanos = Math.max(longestWriteNanos, System.nanoTime() - startNanos);
            dueNanos += BATCH_NANOS;
            LockSupport.parkNanos(dueNanos - System.nanoTime());
        }
        return rows;
    }

    private void note() {
        long nowNanos = System.nanoTime();
        long gapNanos = nowNanos - lastRowNanos;
        lastRowNanos = nowNanos;
        if (gapNanos > longestGapNanos.get()) {
            longestGapNanos.set(gapNanos);
        }
    }
}
