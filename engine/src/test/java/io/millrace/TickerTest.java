package io.millrace;

import static io.millrace.Ticks.MILLI;
import static io.millrace.Ticks.fill;
import static io.millrace.Ticks.sums;
import static io.millrace.Ticks.tumbling;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What counts as quiet time in a live engine, and what its ticks do. */
@ExtendWith(NoLeaks.class)
@Timeout(60)
class TickerTest {
    private static final EventTime IDLE_100 = Ticks.time(0).idle(ofMillis(100));

    @TempDir
    Path dir;

    private final Pipeline pipeline = Pipeline.create();
    private final AtomicLong clock = new AtomicLong();
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final List<String> warnings = new CopyOnWriteArrayList<>();

    private Source summed(EventTime time) {
        Source source = pipeline.source("p", Ticks.SCHEMA, time);
        collect(source);
        return source;
    }

    private void collect(Flow flow) {
        sums(flow, tumbling(10)).to("out", row -> lines.add(Ticks.format(row)));
    }

    private EngineBuilder builder() {
        return Engine.builder(pipeline).cpus().checkpointEvery(Duration.ZERO).warnings(warnings::add);
    }

    private EngineBuilder byHand() {
        return builder().workers(0).clock(clock::get).tickEvery(Duration.ZERO);
    }

    private void tickAfter(Engine engine, long millis) {
        clock.addAndGet(millis * MILLI);
        engine.tick();
    }

    private static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.currentThread().isInterrupted()).as("timed out").isFalse();
            LockSupport.parkNanos(MILLI);
        }
    }

    private void stepClockUntil(long stepMillis, BooleanSupplier condition) {
        await(() -> {
            clock.addAndGet(stepMillis * MILLI);
            return condition.getAsBoolean();
        });
    }

    private List<String> timeEntries() {
        List<String> entries = new ArrayList<>();
        try (JournalReader journal = JournalReader.open(dir)) {
            while (journal.next()) {
                if (journal.type().compareTo(JournalReader.EntryType.TICK) >= 0) {
                    entries.add(journal.type() + " " + journal.lane() + " " + journal.nanos() / MILLI + " at "
                            + journal.clockNanos() / MILLI);
                }
            }
        }
        return entries;
    }

    private static boolean tickerIsAlive() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> thread.getName().equals("millrace-ticker"));
    }

    /** One thread reads both inputs, so Q's rows wait unseen while P's hold it up. The ticker is real, and the clock is not. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aBusyInputIsNotTakenForIdleWhileASinkStalls(int workers) {
        Source p = pipeline.source("p", Ticks.SCHEMA, IDLE_100);
        Source q = pipeline.source("q", Ticks.SCHEMA, IDLE_100);
        collect(p.union(q));
        Semaphore stalled = new Semaphore(0);
        Semaphore resumed = new Semaphore(0);
        p.to("stalling", row -> {
            stalled.release();
            resumed.acquireUninterruptibly();
        });
        try (Engine engine = builder()
                .workers(workers)
                .ringEntries(1)
                .clock(clock::get)
                .tickEvery(ofMillis(1))
                .start()) {
            RowWriter toP = engine.writer(p);
            RowWriter toQ = engine.writer(q);
            CompletableFuture<Void> reader = CompletableFuture.runAsync(() -> {
                fill(toP, 1, "a", 1).publish();
                fill(toP, 25, "a", 4).publish();
                fill(toQ, 2, "b", 2).publish();
                fill(toQ, 3, "b", 8).publish();
            });
            for (int row = 0; row < 2; row++) {
                stalled.acquireUninterruptibly();
                for (int millis = 0; millis < 500; millis += 2) {
                    clock.addAndGet(2 * MILLI);
                    LockSupport.parkNanos(MILLI);
                }
                resumed.release();
            }
            reader.join();
            engine.drain();
            assertThat(lines).isEmpty();
            stepClockUntil(2, () -> lines.size() == 3);
            assertThat(lines).containsExactly("0,10,a,1", "0,10,b,10", "20,30,a,4");
            assertThat(engine.stats().late()).isZero();
        }
    }

    @Test
    void theTimeThatASinkHeldAWriterUpIsNotQuietForAnyLane() {
        Source source = summed(IDLE_100);
        source.to("slow", row -> clock.addAndGet(1000 * MILLI));
        try (Engine engine = byHand().directory(dir).start()) {
            engine.lane(source, "other");
            clock.addAndGet(30 * MILLI);
            fill(engine.writer(source), 1, "a", 1).publish();
            tickAfter(engine, 70);
        }
        assertThat(timeEntries()).containsExactly("TICK  0 at 1100", "LEAVE_OUT other 0 at 1100");
    }

    @Test
    void aLaneWithAppendedRowsIsNotQuiet() {
        Source source = summed(IDLE_100);
        try (Engine engine = byHand().start()) {
            RowWriter writer = engine.writer(source);
            fill(writer, 1, "a", 1).publish();
            fill(writer, 2, "a", 2).append();
            tickAfter(engine, 1000);
            writer.flush();
            tickAfter(engine, 99);
            assertThat(lines).isEmpty();
            tickAfter(engine, 1);
            assertThat(lines).containsExactly("0,10,a,3");
        }
    }

    @Test
    void anOutageIsNoQuietTime() {
        Source source = summed(IDLE_100);
        try (Engine engine = byHand().directory(dir).start()) {
            fill(engine.writer(source), 1, "a", 1).publish();
            tickAfter(engine, 99);
        }
        clock.addAndGet(Duration.ofHours(1).toNanos());
        try (Engine engine = byHand().directory(dir).start()) {
            tickAfter(engine, 99);
            assertThat(lines).isEmpty();
            tickAfter(engine, 1);
            assertThat(lines).containsExactly("0,10,a,1");
        }
    }

    @Test
    void aFrozenProcessGainsAtMostTwoTicksOfQuietTime() {
        Source source = summed(Ticks.time(0).idle(ofMillis(2)));
        try (Engine engine = builder().directory(dir).clock(clock::get).start()) {
            fill(engine.writer(source), 8, "a", 1).publish();
            stepClockUntil(5000, () -> !lines.isEmpty());
        }
        assertThat(timeEntries()).first().asString().startsWith("QUIET main 2 at");
    }

    @Test
    void aLiveRunWithIdleClosesAndIngestTimeReplaysToTheSameLines() {
        Source source = summed(Ticks.time(0).idle(ofMillis(8)));
        Source ingest = pipeline.source("ingest", Ticks.SCHEMA, EventTime.ingest());
        sums(ingest, tumbling(5)).to("arrivals", row -> lines.add("arrived " + Ticks.format(row)));
        try (Engine engine = builder().directory(dir).workers(2).start()) {
            RowWriter writer = engine.writer(source);
            RowWriter other = engine.writer(ingest);
            engine.lane(source, "silent");
            for (int i = 1; i <= 5; i++) {
                fill(writer, i * 3_600_000L, "a", i).publish();
                fill(other, 0, "b", i).publish();
                int results = 2 * i;
                await(() -> lines.size() == results);
            }
        }
        List<String> live = List.copyOf(lines);
        lines.clear();
        builder().workers(0).replay(dir);
        assertThat(lines).hasSize(10).isEqualTo(live);
    }

    @Test
    void theTickerJournalsEachMultipleOnceAndEndsWithTheEngine() {
        Source source = summed(EventTime.ingest());
        try (Engine engine = builder()
                .directory(dir)
                .clock(clock::get)
                .tickEvery(ofMillis(10))
                .start()) {
            RowWriter writer = engine.writer(source);
            fill(writer, 0, "a", 1).publish();
            writer.advanceWatermark(7 * MILLI);
            assertThatThrownBy(() -> writer.advanceWatermark(Long.MAX_VALUE)).hasMessageContaining("end the lane");
            clock.set(19 * MILLI);
            await(() -> !lines.isEmpty());
            assertThat(tickerIsAlive()).isTrue();
            engine.finish();
            assertThat(tickerIsAlive()).isFalse();
            // The first tick may come before the first entry.
            assertThat(timeEntries()).hasSizeBetween(2, 3).endsWith("WATERMARK main 7 at 0", "TICK  0 at 19");
            assertThatThrownBy(engine::tick).hasMessageContaining("closed");
        }
    }

    @Test
    void aJobThatWaitsOnNoTimeHasNoTicker() {
        Source source = Ticks.source(pipeline, "p", 0);
        sums(source, Windows.global()).to("out", row -> {});
        try (Engine engine = builder().start()) {
            Lane lane = engine.lane(source);
            assertThat(tickerIsAlive()).isFalse();
            lane.leaveOutAfter(Duration.ofSeconds(10));
            assertThat(tickerIsAlive()).isTrue();
        }
    }

    @Test
    void aFailureOnTheTickersThreadReachesTheCaller() {
        Source source = pipeline.source("p", Ticks.SCHEMA, EventTime.ingest());
        sums(source, tumbling(1)).to("out", row -> {
            throw new IllegalStateException("no room");
        });
        Engine engine =
                builder().workers(0).clock(clock::get).tickEvery(ofMillis(1)).start();
        fill(engine.writer(source), 0, "a", 1).publish();
        clock.set(MILLI);
        await(() -> !tickerIsAlive());
        assertThatThrownBy(engine::close).hasMessageContainingAll("sink 'out'", "no room");
    }

    @Test
    void aStalledLaneIsWarnedOfOnceByName() {
        Source source = summed(Ticks.time(0));
        try (Engine engine = byHand().start()) {
            RowWriter busy = engine.lane(source, "busy").writer();
            RowWriter stalled = engine.lane(source, "stalled").writer();
            engine.boundedLane(source, "file");
            engine.lane(source, "ended").end();
            tickAfter(engine, 9_999);
            assertThat(warnings).isEmpty();
            for (int i = 0; i < 4; i++) {
                busy.advanceWatermark(0);
                tickAfter(engine, 9_000);
                if (i == 0) {
                    fill(stalled, 1, "a", 1).publish();
                }
            }
        }
        assertThat(warnings).singleElement().asString().contains("'stalled'", "source 'p'", "10s", "give idle(5s)");
    }

    @Test
    void aSourceWithoutALaneIsWarnedOfOnlyIfWindowsWaitForIt() {
        summed(Ticks.time(0));
        Ticks.source(pipeline, "copied", 0).to("copy", row -> {});
        sums(Ticks.source(pipeline, "clocked", 0), tumbling(10).onProcessingTime())
                .to("clocked", row -> {});
        try (Engine engine = byHand().stallWarningAfter(Duration.ZERO).start()) {
            tickAfter(engine, 60_000);
            assertThat(warnings).isEmpty();
        }
        try (Engine engine = byHand().start()) {
            tickAfter(engine, 10_000);
            tickAfter(engine, 10_000);
        }
        assertThat(warnings).singleElement().asString().contains("source 'p' has had no lane", "quiet with idle.");
    }

    @Test
    void ticksQuietTimesAndWatermarksAllocateNothing() {
        Source source = summed(Ticks.time(0).idle(ofMillis(1)));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int rounds = 20_000;
        try (Engine engine = byHand().directory(dir).start()) {
            RowWriter writer = engine.writer(source);
            // Classes are still loaded in the second pass, unless an earlier test has needed them.
            long bytes = 0;
            for (int pass = 0; pass < 3; pass++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < rounds; i++) {
                    writer.advanceWatermark(clock.get());
                    tickAfter(engine, 1);
                }
                bytes = threads.getCurrentThreadAllocatedBytes() - before;
            }
            assertThat(bytes).isLessThan(rounds);
        }
    }
}
