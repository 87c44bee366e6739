package io.millrace.benchmarks.latency;

import io.millrace.benchmarks.rig.Symbols;
import io.millrace.benchmarks.rig.Trades;
import java.nio.file.Path;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** What it costs to wake a sleeping thread: one hop through a JDK blocking queue, with no journal. */
final class QueueHandOver implements PacedJob {
    private static final int CAPACITY = 256;

    private record Trade(long dueNanos, int key, long size) {}

    @Override
    public void run(Pacer pacer, Arrivals arrivals, Path directory) throws InterruptedException {
        BlockingQueue<Trade> queue = new ArrayBlockingQueue<>(CAPACITY);
        Thread consumer = new Thread(() -> consume(queue, arrivals), "blocking-queue");
        consumer.start();
        try {
            long row = 0;
            for (long due = pacer.await(); due != Pacer.END; due = pacer.await()) {
                long draw = Arrivals.TRADES.draw(row++);
                queue.put(new Trade(due, Arrivals.TRADES.key(draw), Trades.size(draw)));
            }
        } finally {
            consumer.interrupt();
            consumer.join();
        }
    }

    private static void consume(BlockingQueue<Trade> queue, Arrivals arrivals) {
        long[] trades = new long[Arrivals.TRADES.keys()];
        long[] volumes = new long[Arrivals.TRADES.keys()];
        try {
            while (true) {
                Trade trade = queue.take();
                int key = trade.key();
                trades[key]++;
                volumes[key] += trade.size();
                arrivals.accept(trade.dueNanos(), Symbols.word(key), trades[key], volumes[key]);
            }
        } catch (InterruptedException e) {
            // The publisher has seen every result.
        }
    }
}
