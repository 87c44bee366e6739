package io.millrace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.error.JobChangedException;
import io.millrace.error.MillraceException;
import io.millrace.extension.Reject;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.internal.runtime.WatchedDisk;
import io.millrace.row.Row;
import io.millrace.row.RowBatch;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs stand by for each other in one process. Whatever happens, their one output must end as a replay of the journal gives it. */
@ExtendWith(NoLeaks.class)
class StandbyTest {
    @TempDir
    Path dir;

    private final Random random = new Random(19);
    private final List<String> output = new ArrayList<>();
    private Window window = Windows.sliding(Duration.ofMillis(40), Duration.ofMillis(20));
    private long boundMillis = 5;
    private long millis;

    /** One process's part: a pipeline of its own, whose sinks all write to one transcript. */
    private final class Run {
        final Source source;
        final EngineBuilder builder;
        final List<String> warnings = new CopyOnWriteArrayList<>();
        final List<String> calls = new CopyOnWriteArrayList<>();
        final AtomicInteger restores = new AtomicInteger();
        volatile Predicate<Row> filter = row -> true;
        volatile boolean isDead;
        Engine engine;
        Standby standby;

        Run(int workers) {
            this(workers, output);
        }

        Run(int workers, List<String> transcript) {
            Pipeline pipeline = Pipeline.create();
            source = Ticks.source(pipeline, "p", boundMillis);
            WindowResults sums = source.filter(row -> filter.test(row))
                    .keyBy("key")
                    .window(window)
                    .allowedLateness(Duration.ofMillis(10))
                    .aggregate(Aggregates.sum("value").as("value"));
            Function<Row, String> line = row -> row.time() + " " + Ticks.format(row);
            sums.to("sums", this.<Row>sink(transcript, row -> List.of(line.apply(row))));
            sums.late()
                    .toBatches(
                            "late",
                            this.<RowBatch>sink(
                                    transcript,
                                    rows -> Stream.iterate(0, i -> i + 1)
                                            .limit(rows.count())
                                            .map(i -> "late " + line.apply(rows.row(i)))
                                            .toList()));
            source.rejectsTo("rejects", this.<Reject>sink(transcript, reject -> List.of(reject.toString())));
            builder = Engines.plain(pipeline, workers)
                    .journalFileBytes(8192)
                    .metricsTo(metrics -> restores.incrementAndGet())
                    .diagnostics(warning -> {
                        if (warning.kind() != Diagnostic.Kind.LATE_ROWS) {
                            warnings.add(warning.message().toString());
                        }
                    })
                    .disk(new WatchedDisk() {
                        @Override
                        protected void before(String operation, Path path) throws IOException {
                            if (isDead) {
                                throw new IOException("killed");
                            }
                        }
                    });
        }

        private <T> Sink<T> sink(List<String> transcript, Function<T, List<String>> lines) {
            return new Sink<>() {
                @Override
                public long open(SinkPosition checkpointed) {
                    calls.add("open");
                    byte[] length = checkpointed.bytes();
                    transcript
                            .subList(
                                    length.length == 0 ? 0 : Integer.parseInt(new String(length, UTF_8)),
                                    transcript.size())
                            .clear();
                    return checkpointed.results();
                }

                @Override
                public void accept(T result) {
                    assertThat(calls).contains("open");
                    transcript.addAll(lines.apply(result));
                }

                @Override
                public void endOfResults() {
                    calls.add("end");
                }

                @Override
                public void recovered() {
                    calls.add("recovered");
                }

                @Override
                public byte[] checkpoint() {
                    return Integer.toString(transcript.size()).getBytes(UTF_8);
                }
            };
        }

        Run start() {
            engine = builder.directory(dir).start();
            return this;
        }

        Run standBy() {
            standby = builder.directory(dir).standBy();
            return caughtUp();
        }

        Run caughtUp() {
            await(() -> standby.status().isWarm() && standby.status().entriesBehind() == 0);
            return this;
        }

        Run takeOver() {
            assertThat(calls).isEmpty();
            try (Standby waiting = standby) {
                engine = waiting.takeOver();
            }
            return this;
        }

        Run takeOverWarm() {
            takeOver();
            assertThat(warnings).isEmpty();
            assertThat(restores).hasValue(1);
            return this;
        }

        /** Some rows update a closed window, some are too late, and some are unreadable. */
        Run feed(int rows) {
            RowWriter writer = engine.writer(source);
            for (int row = 0; row < rows; row++) {
                long time = ++millis - (random.nextInt(8) == 0 ? random.nextInt(90) : 0);
                Ticks.fill(writer, time, "k" + random.nextInt(12), random.nextInt(100))
                        .append();
                if (random.nextInt(40) == 0) {
                    writer.reject(new Reject("feed", millis, "", "no row", "é" + row));
                }
                if (random.nextInt(10) == 0) {
                    writer.flush();
                }
            }
            writer.flush();
            return this;
        }

        /** It leaves no last checkpoint. */
        void kill() {
            isDead = true;
            assertThatThrownBy(engine::close).hasMessageContaining("killed");
        }

        void finishAndCheck() {
            engine.finish();
            List<String> replayed = new ArrayList<>();
            new Run(1, replayed).builder.replay(dir);
            Lines.assertSame(output, replayed);
            assertThat(Checkpoints.verify(dir)).isEmpty();
        }
    }

    private static void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(20);
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - deadline).as("the wait").isNegative();
            LockSupport.parkNanos(1_000_000);
        }
    }

    @ParameterizedTest
    @EnumSource(StateBackend.class)
    void standbysTakeOverFromEachOtherWithTheStateThatTheyHave(StateBackend state) {
        Run active = new Run(1);
        active.builder.state(state);
        active.start().feed(100);
        for (int turn = 0; turn < 8; turn++) {
            Run next = new Run(turn % 4);
            next.builder.state(state).sync(turn % 3 == 0);
            next.standBy();
            for (int checkpoint = random.nextInt(4); checkpoint > 0; checkpoint--) {
                active.feed(200).engine.checkpoint();
            }
            active.feed(1 + random.nextInt(1500));
            if (turn == 5) {
                active.engine.close();
            } else {
                active.kill();
            }
            active = next.caughtUp().takeOverWarm();
            assertThat(active.engine.metrics().phase()).isEqualTo(Metrics.Phase.RUNNING);
        }
        active.feed(100).finishAndCheck();
        assertThat(output)
                .anyMatch(line -> line.contains("update"))
                .anyMatch(line -> line.startsWith("late"))
                .anyMatch(line -> line.startsWith("Reject"));
    }

    @Test
    void itWritesNothingInTheDirectoryBeforeItHasTheLock() throws IOException {
        Run active = new Run(1);
        active.builder.state(StateBackend.ROCKSDB);
        active.start().feed(300).engine.checkpoint();
        active.feed(300).kill();
        List<String> before = listing();

        Run next = new Run(1);
        next.builder.state(StateBackend.ROCKSDB);
        next.standBy();

        assertThat(listing()).isEqualTo(before);
        next.takeOverWarm().finishAndCheck();
    }

    private List<String> listing() throws IOException {
        try (Stream<Path> paths = Files.walk(dir)) {
            return paths.map(path -> path + " " + path.toFile().lastModified())
                    .sorted()
                    .toList();
        }
    }

    @Test
    void stateThatEndedAfterTheLastRunsCheckpointStaysGoneInTheNext() {
        window = Windows.session(Duration.ofMillis(100));
        boundMillis = 10_000;
        Run active = new Run(1).start();
        RowWriter writer = active.engine.writer(active.source);
        for (int key = 0; key < 2000; key++) {
            Ticks.fill(writer, 9000, "k" + key, 1).append();
        }
        writer.flush();
        active.engine.checkpoint();
        Run next = new Run(1).standBy();
        Ticks.fill(writer, 10, "brief", 1).publish();
        active.engine.checkpoint();
        Ticks.fill(writer, 11_000, "later", 1).publish();
        active.kill();

        next.takeOverWarm().engine.close();

        new Run(2).start().finishAndCheck();
    }

    @Test
    void theSecondStandbyGoesOnBehindTheFirstAndBehindARestart() {
        Run active = new Run(1).start();
        Run first = new Run(2).standBy();
        Run second = new Run(0).standBy();
        active.feed(300).kill();
        new Run(1).start().feed(300).kill();
        first.takeOverWarm().feed(300).engine.checkpoint();
        first.feed(300).kill();

        second.takeOverWarm().feed(100).finishAndCheck();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aProvisionalEndIsNoPartOfItsState(boolean restartsFirst) {
        Run active = new Run(1).start();
        Run next = new Run(1).standBy();
        active.feed(300).engine.beginProvisionalEnd();
        active.feed(30).engine.finish();
        if (restartsFirst) {
            new Run(1).start().feed(200).kill();
        }

        assertThat(next.takeOverWarm().engine.isFinished()).isFalse();
        next.feed(100).finishAndCheck();
    }

    @Test
    void afterAFinishedRunItIsFinishedAndItsSinksAreToldOnce() {
        Run active = new Run(1).start();
        Run next = new Run(2).standBy();
        active.feed(300).engine.finish();

        assertThat(next.takeOverWarm().engine.isFinished()).isTrue();
        assertThat(String.join(" ", next.calls)).isEqualTo("open open open end end end recovered recovered recovered");
        next.finishAndCheck();
    }

    @Test
    void withNoDirectoryItIsTheFirstRun() {
        dir = dir.resolve("new");
        Run only = new Run(1);
        only.standby = only.builder.directory(dir).standBy();

        assertThat(only.standby.status().isWarm()).isFalse();
        only.takeOver().feed(300).finishAndCheck();
    }

    @Test
    void aTornTailIsSetAsideByAColdRecovery() throws IOException {
        Run active = new Run(1);
        active.builder.journalFileBytes(1 << 20);
        active.start().feed(200).engine.checkpoint();
        active.feed(200).kill();
        JournalSummary.File last = JournalSummary.of(dir).files().get(0);
        try (RandomAccessFile file = new RandomAccessFile(last.path().toFile(), "rw")) {
            file.seek(last.bytes() - 200);
            file.writeLong(-1);
        }
        Run next = new Run(1);
        next.standby = next.builder.directory(dir).standBy();
        await(() -> next.standby.status().isWarm());

        next.takeOver().feed(100).finishAndCheck();
        assertThat(String.join(" ", next.warnings)).contains("It recovers from the directory", "torn");
    }

    @Test
    void overtakenByPruningItSaysHowFarBehindItIsAndBeginsAgain() {
        Run active = new Run(1);
        active.builder.retainBytes(0).clock(() -> millis * Ticks.MILLI);
        active.start().feed(10);
        Run next = new Run(0).standBy();
        Semaphore rows = new Semaphore(0);
        next.filter = row -> {
            rows.acquireUninterruptibly();
            return true;
        };
        for (int checkpoint = 0; checkpoint < 3; checkpoint++) {
            active.feed(2000).engine.checkpoint();
        }
        Standby.Status held = next.standby.status();
        rows.release(100_000);

        assertThat(held.entriesBehind()).isGreaterThan(500);
        assertThat(held.timeBehind()).isEqualTo(Duration.ofSeconds(6));
        await(() -> next.restores.get() == 2);
        active.feed(100).kill();
        next.caughtUp().takeOver().engine.finish();
        assertThat(next.restores).hasValue(2);
        assertThat(next.warnings).singleElement().asString().contains("It begins again from a later checkpoint");
        List<String> pruned = List.copyOf(output);

        // The journal has lost its beginning, so the same rows go to a run of their own.
        dir = dir.resolve("undisturbed");
        random.setSeed(19);
        millis = 0;
        new Run(1)
                .start()
                .feed(10)
                .feed(2000)
                .feed(2000)
                .feed(2000)
                .feed(100)
                .engine
                .finish();
        Lines.assertSame(pruned, output);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void moreResultsThanItCanKeepMakeItColdUntilTheNextCheckpoint(boolean isCheckpointed) {
        Run active = new Run(1).start();
        Run next = new Run(1);
        next.builder.memoryBytes(2 << 20);
        next.standBy();
        active.feed(25_000);
        await(() -> !next.standby.status().isWarm());
        assertThat(next.standby.status().whyCold().orElseThrow().toString()).contains("more than it can keep");
        if (isCheckpointed) {
            active.engine.checkpoint();
            next.caughtUp();
        }
        active.feed(100).kill();

        next.takeOver().finishAndCheck();
        assertThat(next.restores).hasValue(isCheckpointed ? 1 : 2);
    }

    @Test
    void aStandbyThatGaveOtherResultsRecoversCold() {
        Run active = new Run(1).start();
        Run next = new Run(1).standBy();
        next.filter = row -> false;
        active.feed(300).engine.close();

        next.takeOver();
        next.filter = row -> true;

        assertThat(next.warnings).singleElement().asString().contains("as if their code differs");
        next.feed(100).finishAndCheck();
    }

    @Test
    void itFailsWhileItWaitsIfTheDirectoryHasAnotherJob() {
        Run active = new Run(1).start();
        window = Ticks.tumbling(10);
        try (Standby other = new Run(1).builder.directory(dir).standBy()) {
            assertThatThrownBy(other::takeOver).isInstanceOf(JobChangedException.class);
            assertThat(other.failure()).isPresent();
        }
        active.engine.close();
    }

    @Test
    void anErrorInItsOperatorsEndsItAndAnInterruptOnlyItsWait() {
        Run active = new Run(1).start();
        Run next = new Run(2).standBy();
        Thread.currentThread().interrupt();
        assertThatThrownBy(next.standby::takeOver).hasMessageContaining("interrupted");
        assertThat(Thread.interrupted()).isTrue();

        next.filter = row -> {
            throw new IllegalStateException("a slip");
        };
        active.feed(10);

        assertThatThrownBy(next.standby::takeOver)
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining("a slip");
        next.standby.close();
        assertThat(next.calls).isEmpty();
        active.finishAndCheck();
    }

    @Test
    void keepingResultsAllocatesNothingForARow() {
        int rows = 100_000;
        Function<Pipeline, Source> job = pipeline -> {
            Source source = Ticks.source(pipeline, "p", 0);
            source.to("rows", row -> {});
            source.toBatches("batches", batch -> {});
            return source;
        };
        Pipeline own = Pipeline.create();
        Pipeline other = Pipeline.create();
        Source source = job.apply(own);
        Source unused = job.apply(other);
        try (Engine active = Engines.plain(own, 0).directory(dir).start();
                Standby standby = Engines.plain(other, 0).directory(dir).standBy()) {
            await(() -> standby.status().isWarm());
            long thread = Thread.getAllStackTraces().keySet().stream()
                    .filter(one -> one.getName().equals("millrace-standby"))
                    .findAny()
                    .orElseThrow()
                    .getId();
            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            RowWriter writer = active.writer(source);
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 4; round++) {
                long before = threads.getThreadAllocatedBytes(thread);
                for (int row = 0; row < rows; row++) {
                    Ticks.fill(writer, ++millis, "key", row).append();
                }
                writer.flush();
                await(() -> standby.status().entriesBehind() == 0);
                least = Math.min(least, threads.getThreadAllocatedBytes(thread) - before);
            }
            // Its looks at the directory take a few kilobytes each. One object a row would take 16 bytes.
            assertThat((double) least / rows).isLessThan(2);
        }
    }

    @Test
    void itDoesNotBeginAnewWhereTheDirectoryHasBeenMovedAway() throws IOException {
        dir = dir.resolve("run");
        Run active = new Run(1).start();
        Run next = new Run(1).standBy();
        active.feed(10).engine.close();
        Files.move(dir, dir.resolveSibling("yesterday"));

        assertThatThrownBy(next::takeOver).hasMessageContaining("moved or removed");
        assertThat(next.calls).isEmpty();
    }
}
