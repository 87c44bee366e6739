package io.millrace;

import static io.millrace.Ticks.fill;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What metrics say of the ring, the disk and latency, and what reading them does to a running engine. */
@ExtendWith(NoLeaks.class)
@Timeout(120)
class RuntimeMetricsTest {
    private static final String[] KEYS = {"a", "b", "c", "d", "e", "f", "g"};

    private final Pipeline pipeline = Pipeline.create();
    private final Source source = Ticks.source(pipeline, "p", 0);

    @TempDir
    Path dir;

    private EngineBuilder builder(int workers) {
        return Engine.builder(pipeline)
                .workers(workers)
                .cpus()
                .tickEvery(Duration.ZERO)
                .checkpointEvery(Duration.ZERO);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aBlockedSinkFillsTheRingAndHoldsTheWriterBack(int workers) {
        Semaphore permits = new Semaphore(0);
        source.to("out", row -> permits.acquireUninterruptibly());
        // A clock that leaps by a day says nothing of latency.
        AtomicLong clock = new AtomicLong();
        long startNanos = System.nanoTime();
        try (Engine engine = builder(workers).clock(clock::get).ringEntries(4).start()) {
            RowWriter writer = engine.writer(source);
            engine.drain();
            assertThat(engine.metrics().ring().filled()).isZero();
            assertThat(engine.metrics().ring().heldBack()).isZero();
            CompletableFuture<Void> feed = CompletableFuture.runAsync(() -> {
                for (int i = 0; i < 10; i++) {
                    fill(writer, i, "a", 1).publish();
                }
            });
            Duration wait = Duration.ofMillis(20);
            try {
                while (engine.metrics().ring().heldBack().compareTo(wait) < 0) {
                    LockSupport.parkNanos(1_000_000);
                }
                assertThat(engine.metrics().ring().filled()).isEqualTo(4);
                assertThat(engine.metrics().ring().capacity()).isEqualTo(4);
                clock.set(Duration.ofDays(1).toNanos());
            } finally {
                permits.release(10);
            }
            feed.join();
            engine.drain();
            Metrics metrics = engine.metrics();
            Duration whole = Duration.ofNanos(System.nanoTime() - startNanos);

            assertThat(metrics.ring().filled()).isZero();
            assertThat(metrics.ring().heldBack())
                    .isBetween(wait, whole)
                    .isEqualTo(engine.metrics().ring().heldBack());
            assertThat(metrics.latency().count()).as("a lane and ten rows").isEqualTo(11);
            assertThat(metrics.latency().max()).isBetween(wait, whole.multipliedBy(2));
            assertThat(metrics.latency().total()).isBetween(wait.multipliedBy(4), whole.multipliedBy(11));
            assertThatThrownBy(() -> metrics.latency().percentile(101)).hasMessageContaining("from 0 to 100");
        }
    }

    @Test
    void checkpointsAreCountedAndRetentionShrinksTheJournal() {
        Ticks.sums(source, Windows.global()).to("out", row -> {});
        EngineBuilder builder =
                builder(1).directory(dir).journalFileBytes(1 << 20).retainBytes(1);
        long bytesAtClose;
        try (Engine engine = builder.start()) {
            RowWriter writer = engine.writer(source);
            for (int i = 0; i < 480_000; i++) {
                fill(writer, i, KEYS[i % KEYS.length], (long) i * i).append();
            }
            writer.flush();
            long before = engine.metrics().journalBytes().orElseThrow();
            assertThat(before).isEqualTo(journalBytes()).isGreaterThan(2 << 20);

            engine.checkpoint();
            fill(writer, 480_000, "a", 1).publish();
            long startNanos = System.nanoTime();
            Checkpoint taken = engine.checkpoint();
            engine.checkpoint();
            Metrics metrics = engine.metrics();
            Duration since = Duration.ofNanos(System.nanoTime() - startNanos);

            Metrics.Checkpoints checkpoints = metrics.checkpoints().orElseThrow();
            assertThat(checkpoints.count()).as("with the one at the start").isEqualTo(3);
            assertThat(checkpoints.bytes()).isPositive().isEqualTo(taken.bytes());
            assertThat(checkpoints.writtenBytes()).isEqualTo(taken.writtenBytes());
            assertThat(checkpoints.pause()).isEqualTo(taken.pause()).isLessThan(checkpoints.duration());
            assertThat(checkpoints.age()).isPositive().isLessThan(since.minus(checkpoints.duration()));
            bytesAtClose = metrics.journalBytes().orElseThrow();
            assertThat(bytesAtClose).isEqualTo(journalBytes()).isLessThan(before / 2);
            assertThat(metrics.latency().max()).isPositive().isLessThan(Duration.ofMinutes(2));
        }
        try (Engine engine = builder.start()) {
            Metrics metrics = engine.metrics();
            assertThat(metrics.checkpoints().orElseThrow().count()).isZero();
            assertThat(metrics.checkpoints().orElseThrow().bytes()).isPositive();
            assertThat(metrics.journalBytes()).hasValue(bytesAtClose);
        }
    }

    private long journalBytes() {
        return JournalSummary.of(dir).files().stream()
                .mapToLong(JournalSummary.File::bytes)
                .sum();
    }

    @Test
    void aFailedEngineCanStillBeRead() {
        source.to("out", row -> {
            throw new IllegalStateException("full");
        });
        try (Engine engine = builder(0).start()) {
            assertThatThrownBy(() -> fill(engine.writer(source), 1, "a", 1).publish())
                    .hasMessageContaining("full");
            assertThat(engine.metrics().steps().get(0).rowsIn()).isEqualTo(1);
            assertThat(engine.metrics().ring().capacity()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource(StateBackend.class)
    void aReaderSeesCountsOnlyRiseRightThroughTheClose(StateBackend state) {
        Ticks.sums(source.filter(row -> row.get(Ticks.VALUE) > 0), Ticks.tumbling(100))
                .to("out", row -> {});
        Engine engine = builder(3).state(state).memoryBytes(64 << 20).start();
        try (engine;
                Poller poller = new Poller(engine)) {
            RowWriter writer = engine.writer(source);
            for (int i = 0; i < 10_000; i++) {
                fill(writer, i, KEYS[i % KEYS.length], i % 3).append();
            }
            poller.awaitReading();
            engine.finish();
            poller.awaitReading();
        }
        assertThat(engine.stats().results("out")).isEqualTo(100L * KEYS.length);
        assertThat(engine.metrics().steps()).allMatch(step -> step.stateBytes() == 0 && step.slots() == 0);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void theEngineAllocatesNothingForAnEntryWhileItIsRead(int workers) {
        Ticks.sums(source, Ticks.tumbling(100)).to("out", row -> {});
        Set<Thread> others = Thread.getAllStackTraces().keySet();
        try (Engine engine = builder(workers).batchRows(2).start();
                Poller poller = new Poller(engine)) {
            long[] threads = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.equals(Thread.currentThread())
                            || (!others.contains(thread) && thread.getName().startsWith("millrace-")))
                    .mapToLong(Thread::getId)
                    .toArray();
            assertThat(threads).hasSize(1 + (workers < 2 ? workers : workers + 1));
            RowWriter writer = engine.writer(source);
            int entries = 10_000;
            long least = Long.MAX_VALUE;
            for (long round = 0; round < 3; round++) {
                long before = allocatedBytes(threads);
                for (int i = 0; i < 2 * entries; i++) {
                    fill(writer, round * 2 * entries + i, KEYS[i % KEYS.length], 1)
                            .append();
                    if (i == entries) {
                        poller.awaitReading();
                    }
                }
                engine.drain();
                least = Math.min(least, allocatedBytes(threads) - before);
            }
            assertThat(least).as("under a byte for each entry").isLessThan(entries);
            assertThat(engine.metrics().latency().count()).isEqualTo(1 + 3L * entries);
        }
    }

    private static long allocatedBytes(long[] threads) {
        ThreadMXBean bean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return LongStream.of(bean.getThreadAllocatedBytes(threads)).sum();
    }

    /** Reads an engine's metrics on another thread, and fails at the end if a count ever fell. */
    private static final class Poller implements AutoCloseable {
        private final AtomicLong readings = new AtomicLong();
        private final CompletableFuture<Void> done;
        private volatile boolean closed;

        Poller(Engine engine) {
            done = CompletableFuture.runAsync(() -> poll(engine), task -> new Thread(task, "poller").start());
        }

        private void poll(Engine engine) {
            for (Metrics last = engine.metrics(); !closed; readings.incrementAndGet()) {
                Metrics next = engine.metrics();
                for (int i = 0; i < next.steps().size(); i++) {
                    Metrics.Step before = last.steps().get(i);
                    assertThat(next.steps().get(i).rowsIn()).isGreaterThanOrEqualTo(before.rowsIn());
                    assertThat(next.steps().get(i).rowsOut()).isGreaterThanOrEqualTo(before.rowsOut());
                }
                assertThat(next.ring().heldBack())
                        .isGreaterThanOrEqualTo(last.ring().heldBack());
                assertThat(next.latency().percentile(50))
                        .isLessThanOrEqualTo(next.latency().max());
                last = next;
                LockSupport.parkNanos(100_000);
            }
        }

        void awaitReading() {
            long wanted = readings.get() + 2;
            while (readings.get() < wanted && !done.isDone()) {
                LockSupport.parkNanos(100_000);
            }
        }

        @Override
        public void close() {
            closed = true;
            done.join();
        }
    }
}
