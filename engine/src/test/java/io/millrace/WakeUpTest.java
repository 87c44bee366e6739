package io.millrace;

import static io.millrace.Ticks.fill;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The default wait strategy. Its threads sleep without a timeout, so a lost wake-up shows as a hang. */
@ExtendWith(NoLeaks.class)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WakeUpTest {
    private final Pipeline pipeline = Pipeline.create();
    private final Source source = Ticks.source(pipeline, "p", 0);
    private final Semaphore delivered = new Semaphore(0);
    private final Semaphore mayDeliver = new Semaphore(0);
    private final RuntimeException boom = new RuntimeException("boom");

    /** Returns once a thread has been seen in a wait that has no timeout. */
    private static void awaitAsleep(Thread thread) {
        while (thread.getState() != Thread.State.WAITING) {
            LockSupport.parkNanos(100_000);
        }
    }

    private static void awaitEngineAsleep() {
        List<Thread> threads = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("millrace-(worker-.*|collector)"))
                .toList();
        assertThat(threads).isNotEmpty();
        threads.forEach(WakeUpTest::awaitAsleep);
    }

    private static FutureTask<Boolean> runUntilAsleep(Runnable action) {
        FutureTask<Boolean> task = new FutureTask<>(action, true);
        Thread thread = new Thread(task);
        thread.start();
        awaitAsleep(thread);
        return task;
    }

    private static void publish(RowWriter writer, int rows) {
        for (int i = 0; i < rows; i++) {
            fill(writer, 0, "k" + i % 7, 1).publish();
        }
    }

    @ParameterizedTest
    @CsvSource({"1, false", "1, true", "3, false", "3, true"})
    void aSleepingEngineTakesARowADrainACheckpointAndAStop(int workers, boolean sync, @TempDir Path directory) {
        source.to("out", row -> delivered.release());
        try (Engine engine = Engine.builder(pipeline)
                .directory(directory)
                .sync(sync)
                .workers(workers)
                .start()) {
            RowWriter writer = engine.writer(source);
            awaitEngineAsleep();
            publish(writer, 1);
            delivered.acquireUninterruptibly();
            awaitEngineAsleep();
            engine.drain();
            awaitEngineAsleep();
            engine.checkpoint();
            awaitEngineAsleep();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void rowsThatComeAsTheThreadsFallAsleepAreAllDelivered(int workers) {
        source.to("out", row -> delivered.release());
        Random random = new Random(workers);
        try (Engine engine = Engine.builder(pipeline).workers(workers).start()) {
            RowWriter writer = engine.writer(source);
            for (int round = 0; round < 2_000; round++) {
                long dueNanos = System.nanoTime() + random.nextInt(300_000);
                while (System.nanoTime() - dueNanos < 0) {
                    Thread.onSpinWait();
                }
                publish(writer, 1);
                if (random.nextBoolean()) {
                    engine.drain();
                }
                delivered.acquireUninterruptibly();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void oneFreeEntryIsEnoughForAWriterAtAFullRing(int workers) throws Exception {
        source.to("out", row -> mayDeliver.acquireUninterruptibly());
        try (Engine engine = Engine.builder(pipeline)
                .workers(workers)
                .ringEntries(16)
                .queueBatches(1)
                .start()) {
            RowWriter writer = engine.writer(source);
            engine.drain();
            FutureTask<Boolean> writing = runUntilAsleep(() -> publish(writer, 17));
            mayDeliver.release();
            writing.get();
            FutureTask<Boolean> draining = runUntilAsleep(engine::drain);
            mayDeliver.release(16);
            draining.get();
        }
    }

    @Test
    void aBatchLargerThanAWorkersQueueWakesTheCollector() {
        source.to("out", row -> delivered.release());
        try (Engine engine = Engine.builder(pipeline).workers(2).queueBatches(1).start()) {
            RowWriter writer = engine.writer(source);
            for (int i = 0; i < 100; i++) {
                fill(writer, 0, "k" + i, 1).append();
            }
            awaitEngineAsleep();
            publish(writer, 1);
            delivered.acquireUninterruptibly(101);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void aFailureWakesTheWorkersAWriterAndADrain(int workers) {
        source.to("out", row -> {
            mayDeliver.acquireUninterruptibly();
            throw boom;
        });
        try (Engine engine = Engine.builder(pipeline)
                .workers(workers)
                .ringEntries(8)
                .queueBatches(1)
                .start()) {
            RowWriter writer = engine.writer(source);
            publish(writer, 1);
            FutureTask<Boolean> draining = runUntilAsleep(engine::drain);
            FutureTask<Boolean> writing = runUntilAsleep(() -> publish(writer, 100));
            awaitEngineAsleep();
            mayDeliver.release();
            assertThatThrownBy(draining::get).rootCause().isSameAs(boom);
            assertThatThrownBy(writing::get).rootCause().isSameAs(boom);
        }
    }

    @Test
    void aCollectorThreadCallsTheSinksOfOneWorker() {
        Set<String> threads = ConcurrentHashMap.newKeySet();
        source.to("out", row -> {
            threads.add(Thread.currentThread().getName());
            delivered.release();
        });
        try (Engine engine = Engine.builder(pipeline).collectorThread().start()) {
            awaitEngineAsleep();
            publish(engine.writer(source), 1);
            delivered.acquireUninterruptibly();
        }
        assertThat(threads).containsExactly("millrace-collector");
        assertThatThrownBy(Engine.builder(pipeline).workers(0).collectorThread()::start)
                .hasMessageContaining("workers(1)");
    }

    @Test
    void aWorkerThatStopsBehindAFailureWakesTheCollector() throws Exception {
        CompletableFuture<Thread> failed = new CompletableFuture<>();
        Flow checked = source.filter(row -> {
            long millis = row.time() / Ticks.MILLI;
            boolean isFirstWorker = Thread.currentThread().getName().endsWith("-0");
            if (isFirstWorker && millis == 1) {
                mayDeliver.acquireUninterruptibly();
            }
            if (!isFirstWorker && millis == 5) {
                failed.complete(Thread.currentThread());
                throw boom;
            }
            return true;
        });
        Ticks.sums(checked, Ticks.tumbling(100)).to("out", row -> {});
        Engine engine = Engine.builder(pipeline).workers(2).start();
        RowWriter writer = engine.writer(source);
        for (int millis = 1; millis <= 5; millis++) {
            fill(writer, millis, "k", 1).publish();
        }
        failed.get().join();
        awaitEngineAsleep();
        mayDeliver.release();
        assertThatThrownBy(() -> {
                    try (engine) {
                        engine.finish();
                    }
                })
                .rootCause()
                .isSameAs(boom);
    }

    @Test
    void anInterruptWakesAWriterAndStaysSet() throws Exception {
        source.to("out", row -> mayDeliver.acquireUninterruptibly());
        try (Engine engine = Engine.builder(pipeline).ringEntries(2).start()) {
            RowWriter writer = engine.writer(source);
            FutureTask<Boolean> writing = new FutureTask<>(() -> {
                assertThatThrownBy(() -> publish(writer, 10)).hasMessageContaining("interrupted");
                return Thread.interrupted();
            });
            Thread thread = new Thread(writing);
            thread.start();
            awaitAsleep(thread);
            thread.interrupt();
            try {
                assertThat(writing.get()).isTrue();
            } finally {
                mayDeliver.release(10);
            }
        }
    }
}
