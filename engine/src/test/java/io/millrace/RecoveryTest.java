package io.millrace;

import static io.millrace.Ticks.fill;
import static io.millrace.Ticks.sums;
import static io.millrace.Ticks.tumbling;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.error.MemoryBudgetException;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.internal.runtime.WatchedDisk;
import io.millrace.row.Row;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(NoLeaks.class)
class RecoveryTest {
    @TempDir
    Path root;

    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final List<String> stored = new ArrayList<>();
    private final AtomicLong clock = new AtomicLong();
    private Pipeline pipeline;
    private Source source;

    /** Keeps its results as a database would, and so can say how many it has. */
    private final Sink<Row> counting = new Sink<>() {
        @Override
        public long open(SinkPosition checkpointed) {
            return stored.size();
        }

        @Override
        public void accept(Row row) {
            stored.add(Ticks.format(row));
        }
    };

    private EngineBuilder job(long windowMillis, Sink<Row> sink) {
        pipeline = Pipeline.create();
        source = Ticks.source(pipeline, "p", 0);
        sums(source, tumbling(windowMillis)).to("out", sink);
        return Engine.builder(pipeline).clock(clock::get).warnings(warnings::add);
    }

    private EngineBuilder jobIn(String dir, Sink<Row> sink) {
        return job(10, sink).directory(root.resolve(dir)).checkpointEvery(Duration.ZERO);
    }

    /** Publishes rows such as {@code 1,a,1}, each at the journal clock of its time in seconds. */
    private void publish(Engine engine, String... rows) {
        for (String row : rows) {
            String[] parts = row.split(",", -1);
            clock.set(Long.parseLong(parts[0]) * 1_000_000_000);
            fill(
                            engine.lane(source).writer(into -> into.putLong(clock.get())),
                            Long.parseLong(parts[0]),
                            parts[1],
                            Long.parseLong(parts[2]))
                    .publish();
        }
        engine.drain();
    }

    /** What a kill leaves: all that was written, and no last checkpoint. */
    private Path copy(Path from, String to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            // Opening the lock's file would drop the lock.
            for (Path file : files.filter(file -> !file.endsWith("lock")).toList()) {
                Files.copy(file, root.resolve(to).resolve(from.relativize(file)).normalize());
            }
        }
        return root.resolve(to);
    }

    private Path killedAfterACheckpoint(Sink<Row> sink) throws IOException {
        try (Engine engine = jobIn("live", sink).start()) {
            publish(engine, "1,a,1");
            engine.checkpoint();
            publish(engine, "11,a,2");
            engine.checkpoint();
            publish(engine, "21,a,4");
            return copy(root.resolve("live"), "killed");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aRestartLosesAndDoublesNothingFromWhicheverCheckpointIsSound(int damaged) throws IOException {
        List<Checkpoint> checkpoints = Checkpoints.list(killedAfterACheckpoint(counting));
        assertThat(checkpoints).extracting(Checkpoint::sequence).containsExactly(2L, 3L);
        for (int i = 0; i < damaged; i++) {
            Files.writeString(checkpoints.get(1 - i).path(), "damaged");
        }
        try (Engine engine = jobIn("killed", counting).workers(damaged).start()) {
            assertThat(engine.lane(source).position().map(ByteBuffer::getLong)).contains(21_000_000_000L);
            publish(engine, "22,a,8");
            engine.finish();
            assertThat(engine.stats().rows()).isEqualTo(4);
        }
        assertThat(stored).containsExactly("0,10,a,1", "10,20,a,2", "20,30,a,12");
        assertThat(warnings).hasSize(damaged).allMatch(warning -> warning.contains(".manifest"));
        assertThat(Checkpoints.verify(root.resolve("killed"))).isEmpty();
    }

    @Test
    void aPlainCallbackSeesAgainOnlyWhatFollowedTheLastCheckpoint() throws IOException {
        killedAfterACheckpoint(row -> {});
        jobIn("live", row -> stored.add("after a stop " + Ticks.format(row)))
                .start()
                .close();
        jobIn("killed", row -> stored.add("after a kill " + Ticks.format(row)))
                .start()
                .close();
        assertThat(stored).containsExactly("after a kill 10,20,a,2");
    }

    @Test
    void aSinkBehindTheCheckpointOrAheadOfTheJournalIsAnError() throws IOException {
        killedAfterACheckpoint(row -> {});
        assertThatThrownBy(jobIn("killed", counting)::start).hasMessageContainingAll("sink 'out'", "holds 0", "had 1");
        stored.addAll(List.of("1", "2", "3"));
        assertThatThrownBy(jobIn("killed", counting)::start).hasMessageContainingAll("holds 3", "gives only 2");
    }

    @Test
    void rescalingMisplacesNoState() {
        try (Engine engine = jobIn("run", counting).workers(1).start()) {
            publish(engine, "1,a,1", "2,b,2", "12,c,4", "13,a,8");
        }
        try (Engine engine = jobIn("run", counting).workers(3).start()) {
            publish(engine, "3,b,16", "14,c,32");
            engine.finish();
            assertThat(engine.stats().late()).isEqualTo(1);
        }
        assertThat(stored).containsExactly("0,10,a,1", "0,10,b,2", "10,20,c,36", "10,20,a,8");
        try (Engine engine = jobIn("run", counting).start()) {
            assertThat(engine.isFinished()).isTrue();
            assertThat(engine.checkpoint().finished()).isTrue();
        }
    }

    @Test
    void aChangedJobIsRefusedWithTheDifferenceButMendedCodeIsNot() {
        try (Engine engine = jobIn("run", counting).start()) {
            publish(engine, "1,a,1");
        }
        assertThatThrownBy(job(20, counting).directory(root.resolve("run"))::start)
                .hasMessageContainingAll(
                        "operator 'window'", "windows of 10ms", "windows of 20ms", "over the old journal");

        pipeline = Pipeline.create();
        source = Ticks.source(pipeline, "p", 0);
        sums(source.filter(row -> row.get(Ticks.VALUE) > 0), tumbling(10)).to("out", counting);
        try (Engine engine =
                Engine.builder(pipeline).directory(root.resolve("run")).start()) {
            publish(engine, "2,a,-5", "3,a,2");
            engine.finish();
        }
        assertThat(stored).containsExactly("0,10,a,3");
    }

    @Test
    void aJobThatReachedItsBudgetResumesWithALargerOne() {
        assertThatThrownBy(() -> {
                    try (Engine engine =
                            jobIn("run", counting).memoryBytes(100_000).start()) {
                        RowWriter writer = engine.writer(source);
                        IntStream.range(0, 5000)
                                .forEach(key -> fill(writer, 1, "k" + key, 1).append());
                    }
                })
                .isInstanceOf(MemoryBudgetException.class);
        long journaled = JournalSummary.of(root.resolve("run")).lanes().get(0).rows();
        jobIn("run", counting).start().close();
        assertThatThrownBy(jobIn("run", counting).memoryBytes(100_000)::start)
                .isInstanceOf(MemoryBudgetException.class);
        jobIn("run", counting).start().finish();
        assertThat(stored).hasSize((int) journaled).hasSizeGreaterThan(500);
    }

    @Test
    void aSavepointBeginsANewDirectoryWhoseJournalReplaysTheSame() throws IOException {
        Checkpoint saved;
        try (Engine engine = jobIn("old", row -> {}).workers(2).start()) {
            publish(engine, "1,a,1", "11,a,2", "12,b,4");
            saved = engine.savepoint("before-upgrade");
            assertThatThrownBy(() -> engine.savepoint("before-upgrade")).hasMessageContaining("exists already");
            assertThatThrownBy(() -> engine.savepoint("../up")).isInstanceOf(IllegalArgumentException.class);
            publish(engine, "13,a,100");
        }
        Path moved = Files.move(saved.path(), root.resolve("elsewhere"));
        assertThat(Checkpoints.read(moved).parts())
                .extracting(Checkpoint.Part::slots)
                .containsExactly(0L, 2L, 0L);
        assertThat(Checkpoints.read(moved).lanes().get(0).watermarkNanos()).isEqualTo(12 * Ticks.MILLI);
        assertThatThrownBy(job(20, counting).directory(root.resolve("other")).savepoint(moved)::start)
                .hasMessageContainingAll("savepoint", "windows of 20ms");

        try (Engine engine = jobIn("new", counting).savepoint(moved).workers(3).start()) {
            assertThat(engine.lane(source).position().map(ByteBuffer::getLong)).contains(12_000_000_000L);
            publish(engine, "5,a,64", "14,a,8");
            engine.finish();
        }
        assertThat(stored).containsExactly("10,20,a,10", "10,20,b,4");
        List<String> replayed = new ArrayList<>();
        job(10, row -> replayed.add(Ticks.format(row))).replay(root.resolve("new"));
        assertThat(replayed).isEqualTo(stored);

        Files.move(root.resolve("new/origin"), root.resolve("lost"));
        assertThat(Checkpoints.verify(root.resolve("new")))
                .singleElement()
                .asString()
                .contains("origin", "missing");
        assertThatThrownBy(() -> job(10, row -> {}).replay(root.resolve("new"))).hasMessageContaining("origin");
    }

    private List<String> replay(long windowMillis, ReplayRange range) {
        List<String> lines = new ArrayList<>();
        job(windowMillis, row -> lines.add(Ticks.format(row))).replay(root.resolve("run"), range);
        return lines;
    }

    @Test
    void aReplayOfARangeSeeksToTheCheckpointBeforeIt() throws IOException {
        try (Engine engine = jobIn("run", row -> {}).journalFileBytes(1).start()) {
            publish(engine, "1,a,1", "11,a,2", "12,a,4");
            engine.checkpoint();
            publish(engine, "21,a,8", "22,a,16", "31,a,32", "41,a,64");
        }
        Files.writeString(JournalSummary.of(root.resolve("run")).files().get(1).path(), "not read");
        ReplayRange range = ReplayRange.all().from(Instant.ofEpochSecond(22)).to(Instant.ofEpochSecond(41));
        assertThat(replay(10, range)).containsExactly("20,30,a,24");
        assertThat(warnings).isEmpty();

        assertThat(replay(5, range.speed(1e4))).containsExactly("20,25,a,16");
        assertThat(warnings).singleElement().asString().contains("first windows are partial");
    }

    @Test
    void checkpointsComeByTheIntervalAndTheirFilesStayFew() throws IOException {
        Path dir = root.resolve("run");
        try (Engine engine = jobIn("run", row -> {})
                .disk(WatchedDisk.UNFORCED)
                .batchRows(256)
                .checkpointEvery(Duration.ofMillis(1))
                .start()) {
            RowWriter writer = engine.writer(source);
            IntStream.range(0, 20_000)
                    .forEach(key -> fill(writer, 1, "k" + key, 1).append());
            long whole = 0;
            for (int round = 0; round < 100; round++) {
                fill(writer, 1, "k" + round, 1).publish();
                long sequence = 2L + 20_000 / 256 + round;
                while (Checkpoints.list(dir).stream().noneMatch(checkpoint -> checkpoint.sequence() >= sequence)) {
                    Thread.onSpinWait();
                }
                whole = round == 0 ? engine.checkpoint().bytes() : whole;
            }
            assertThat(engine.checkpoint().writtenBytes()).isLessThan(whole / 100);
            assertThat(engine.checkpoint().bytes()).isLessThan(2 * whole);
        }
        try (Stream<Path> files = Files.list(dir.resolve("checkpoints"))) {
            assertThat(files.count()).isLessThan(50);
        }
    }

    @Test
    void retentionDoesNotPruneOnTheStrengthOfADamagedSnapshot() throws IOException {
        try (Engine engine =
                jobIn("run", counting).journalFileBytes(1).retainBytes(0).start()) {
            RowWriter writer = engine.writer(source);
            IntStream.range(0, 2000)
                    .forEach(key -> fill(writer, 1, "k" + key, 1).append());
            writer.flush();
            Checkpoint base = engine.checkpoint();
            Path snapshot = base.path()
                    .resolveSibling(base.path().getFileName().toString().replace(".manifest", "-0.snapshot"));
            byte[] bytes = Files.readAllBytes(snapshot);
            bytes[bytes.length / 2] ^= 1;
            Files.write(snapshot, bytes);
            publish(engine, "2,a,1");
        }
        assertThat(warnings).singleElement().asString().contains("saved anew");
        jobIn("run", counting).start().finish();
        assertThat(stored).hasSize(2001);
    }

    @Test
    void aSinkThatStopsItsEngineFromForceFailsRatherThanHangs() {
        AtomicReference<Engine> own = new AtomicReference<>();
        Sink<Row> sink = new Sink<>() {
            @Override
            public void accept(Row row) {}

            @Override
            public void force() {
                Optional.ofNullable(own.get()).ifPresent(Engine::close);
            }
        };
        try (Engine engine = jobIn("run", sink).start()) {
            own.set(engine);
            publish(engine, "1,a,1");
            assertThatThrownBy(engine::checkpoint).hasMessageContaining("its own engine");
        }
        assertThat(Checkpoints.list(root.resolve("run"))).hasSize(1);
    }
}
