package io.millrace;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.error.JobChangedException;
import io.millrace.error.MillraceException;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.runtime.WatchedDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Upgrades a killed job, and fails or loses power at each file operation of that. */
@ExtendWith(NoLeaks.class)
class UpgradeFaultTest {
    private static final int CHECKPOINT_ROW = 300;
    private static final int KILL_ROW = 400;
    private static final int ROWS = 600;

    @TempDir
    Path root;

    /** The new job keeps the sessions, adds a window after them on the same workers, changes a filter, and drops a total. */
    private static final class Job {
        final Pipeline pipeline = Pipeline.create();
        final Source source = Ticks.source(pipeline, "p", 20);
        final List<String> outputs = new ArrayList<>();
        final Path dir;
        final Disk disk;
        final boolean isNew;
        int written;

        Job(Path dir, Disk disk, boolean isNew) {
            this.dir = dir;
            this.disk = disk;
            this.isNew = isNew;
            if (!isNew) {
                to("totals", Ticks.sums(source, Windows.global()));
            }
            WindowResults sessions =
                    Ticks.sums(source.filter(row -> row.get(Ticks.VALUE) % 5 > 0), Windows.session(ofMillis(9)));
            to("sessions", sessions);
            if (isNew) {
                to("bursts", Ticks.sums(sessions, Ticks.tumbling(140)));
            }
            Flow large = source.filter(row -> row.get(Ticks.VALUE) > (isNew ? 50 : 20))
                    .fingerprint(isNew ? "> 50" : "> 20");
            to(
                    isNew ? "larger" : "large",
                    large.keyBy("key").named("large").window(Ticks.tumbling(70)).aggregate(Aggregates.count()));
        }

        private void to(String name, Flow flow) {
            outputs.add(name);
            flow.to(name, new LineFile(dir.resolve(name + ".txt"), disk));
        }

        EngineBuilder builder(StateBackend state, int workers) {
            EngineBuilder builder = Engines.plain(pipeline, workers)
                    .directory(dir)
                    .disk(disk)
                    .state(state)
                    .memoryBytes(64 << 20);
            return isNew ? builder.upgrade() : builder;
        }

        void feed(Engine engine, int upTo) {
            Lane lane = engine.lane(source);
            written = lane.position().map(ByteBuffer::getInt).orElse(0);
            RowWriter writer = lane.writer(into -> into.putInt(written));
            while (written < upTo) {
                Random random = new Random(31L * written++ * written);
                Ticks.fill(writer, written - random.nextInt(15), "k" + random.nextInt(9), random.nextInt(100))
                        .append();
                if (written % 50 == 0) {
                    writer.flush();
                }
            }
            engine.drain();
        }

        List<String> finish(StateBackend state, int workers) throws IOException {
            try (Engine engine = builder(state, workers).start()) {
                feed(engine, ROWS);
                engine.finish();
            }
            List<String> texts = new ArrayList<>();
            for (String output : outputs) {
                texts.add(Files.readString(dir.resolve(output + ".txt")));
            }
            return texts;
        }
    }

    private Job job(Path dir, boolean isNew) {
        return new Job(dir, WatchedDisk.UNFORCED, isNew);
    }

    private List<String> fromTheStart(boolean isNew) throws IOException {
        List<String> outputs = job(root.resolve("whole-" + isNew), isNew).finish(StateBackend.MEMORY, 1);
        assertThat(outputs).noneMatch(String::isEmpty);
        return outputs;
    }

    private DirectoryImage killedOldJob(StateBackend state) throws IOException {
        Job old = job(root.resolve("old"), false);
        try (Engine engine = old.builder(state, 2).start()) {
            old.feed(engine, CHECKPOINT_ROW / 2);
        }
        try (Engine engine = old.builder(state, 1).start()) {
            old.feed(engine, CHECKPOINT_ROW);
            engine.checkpoint();
            old.feed(engine, KILL_ROW);
            return DirectoryImage.of(old.dir);
        }
    }

    /** RocksDB starts slowly, so only some of its operations fail. */
    @ParameterizedTest
    @CsvSource({"MEMORY, 1", "ROCKSDB, 9"})
    void aFailureLeavesTheOldJobOrTheNewAndTheUpgradeCanBeRunAgain(StateBackend state, int step) throws IOException {
        List<String> oldOutputs = fromTheStart(false);
        List<String> newOutputs = fromTheStart(true);
        DirectoryImage killed = killedOldJob(state);
        Set<Long> upgradesLeft = new HashSet<>();
        for (int nth = 0; ; nth += step) {
            Path dir = root.resolve("run" + nth);
            killed.restore(dir);
            AtomicInteger left = new AtomicInteger(nth);
            Disk failing = new WatchedDisk() {
                @Override
                protected void before(String operation, Path path) throws IOException {
                    // As after a kill, nothing is tidied up either.
                    if (left.getAndDecrement() <= 0) {
                        throw new IOException("the test failed " + operation);
                    }
                }
            };
            try (Engine engine =
                    new Job(dir, failing, true).builder(state, nth % 3).start()) {
                left.set(Integer.MAX_VALUE);
                break;
            } catch (MillraceException e) {
                assertThat(e).hasMessageContaining("the test failed");
            }
            long upgrades = Checkpoints.list(dir).stream()
                    .mapToLong(Checkpoint::upgrades)
                    .max()
                    .orElseThrow();
            upgradesLeft.add(upgrades);
            if (upgrades == 1) {
                assertThatThrownBy(job(dir, false).builder(state, 0)::start).isInstanceOf(JobChangedException.class);
            } else if (nth % 4 == 0) {
                assertThat(job(dir, false).finish(state, 1))
                        .as("operation %d", nth)
                        .isEqualTo(oldOutputs);
            }
            assertThat(job(dir, true).finish(state, nth % 4))
                    .as("operation %d", nth)
                    .isEqualTo(newOutputs);
            assertThat(Checkpoints.verify(dir)).isEmpty();
            assertThat(Checkpoints.list(dir)).allMatch(checkpoint -> checkpoint.upgrades() == 1);
        }
        assertThat(upgradesLeft).containsExactlyInAnyOrder(0L, 1L);
    }

    @Test
    void aLossOfPowerLeavesTheOldJobOrTheNew() throws IOException {
        List<String> newOutputs = fromTheStart(true);
        Path dir = root.resolve("live");
        killedOldJob(StateBackend.MEMORY).restore(dir);
        List<Path> losses = new ArrayList<>();
        AtomicBoolean isUpgrading = new AtomicBoolean();
        Random random = new Random(1);
        Disk disk = new VolatileDisk(dir) {
            @Override
            protected synchronized void before(String operation, Path path) throws IOException {
                if (isUpgrading.get() && operation.startsWith("force")) {
                    losses.add(root.resolve("loss" + losses.size()));
                    losePower(losses.get(losses.size() - 1), losses.size() % 2 == 0 ? null : random);
                }
            }
        };
        try (Stream<Path> paths = Files.walk(dir)) {
            for (Path path : paths.toList()) {
                if (Files.isDirectory(path)) {
                    disk.forceDirectory(path);
                } else {
                    disk.forceFile(path);
                }
            }
        }
        isUpgrading.set(true);
        new Job(dir, disk, true).builder(StateBackend.MEMORY, 1).start().close();

        assertThat(losses).hasSizeGreaterThan(10);
        for (Path loss : losses) {
            assertThat(job(loss, true).finish(StateBackend.MEMORY, 0))
                    .as("%s", loss)
                    .isEqualTo(newOutputs);
        }
    }
}
