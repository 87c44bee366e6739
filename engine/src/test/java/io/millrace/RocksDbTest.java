package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.ManifestFormat;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.runtime.WatchedDisk;
import io.millrace.internal.state.snapshot.SnapshotFile;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(NoLeaks.class)
class RocksDbTest {
    private static final List<String> UNDISTURBED = FeedRun.undisturbed();

    @TempDir
    Path dir;

    private final FeedRun run = new FeedRun(List.of());

    private static EngineBuilder onRocksDb(FeedRun run) {
        return run.builder().state(StateBackend.ROCKSDB).cacheSlots(8).disk(WatchedDisk.UNFORCED);
    }

    /** Checkpoints at rows 700 and 1000, and stops at the second. */
    private void runHalfWay() {
        try (Engine engine = onRocksDb(run).directory(dir).workers(2).start()) {
            run.feed(engine, 700);
            engine.checkpoint();
            run.feed(engine, 1000);
        }
    }

    private FeedRun finish(int workers) {
        FeedRun next = new FeedRun(run.output);
        try (Engine engine = onRocksDb(next).directory(dir).workers(workers).start()) {
            assertThat(next.feed(engine, FeedRun.ROWS)).isEqualTo(1000);
            engine.finish();
        }
        assertThat(next.output).isEqualTo(UNDISTURBED);
        return next;
    }

    private List<Path> filesOfCheckpoint(int newest) {
        RunDirectory directory = new RunDirectory(dir);
        return ManifestFormat.read(directory.manifest(directory.checkpointIds().get(newest))).files().stream()
                .map(SnapshotFile::path)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void aRunResumesOnOtherWorkersAndKeepsOnlyTheFilesOfTwoCheckpoints(int workers) throws IOException {
        runHalfWay();
        Checkpoint newest = Checkpoints.list(dir).get(1);
        assertThat(newest.state()).isEqualTo(StateBackend.ROCKSDB);
        assertThat(newest.parts().stream().mapToLong(Checkpoint.Part::slots).sum())
                .isEqualTo(150);
        assertThat(newest.writtenBytes()).isLessThan(newest.bytes());

        assertThat(finish(workers).warnings).isEmpty();
        assertThat(Checkpoints.verify(dir)).isEmpty();
        try (Stream<Path> files = Files.list(dir.resolve("checkpoints"))) {
            assertThat(files.filter(file -> !file.toString().endsWith(".manifest")))
                    .hasSameElementsAs(Stream.concat(filesOfCheckpoint(0).stream(), filesOfCheckpoint(1).stream())
                            .toList());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {".sst", "MANIFEST", "CURRENT"})
    void aDamagedFileIsNamedAndTheOlderCheckpointTaken(String kind) throws IOException {
        runHalfWay();
        Path damaged = filesOfCheckpoint(0).stream()
                .filter(file -> file.getFileName().toString().contains(kind)
                        && !filesOfCheckpoint(1).contains(file))
                .findFirst()
                .orElseThrow();
        byte[] bytes = Files.readAllBytes(damaged);
        bytes[bytes.length / 2] ^= 1;
        Files.write(damaged, bytes);

        assertThat(Checkpoints.verify(dir)).singleElement().asString().contains(damaged.toString());
        assertThat(finish(1).warnings).singleElement().asString().contains("passes over", damaged.toString());
        assertThat(Checkpoints.verify(dir)).isEmpty();
    }

    @Test
    void checkpointsTakenWhileWorkersEvictHoldNothingThatCameAfterThem() {
        int checkpoints = 0;
        try (Engine engine =
                onRocksDb(run).directory(dir).workers(3).batchRows(1).start()) {
            CompletableFuture<?> feed = CompletableFuture.runAsync(() -> run.feed(engine, FeedRun.ROWS));
            do {
                engine.savepoint("s" + checkpoints++);
            } while (!feed.isDone() && checkpoints < 8);
            feed.join();
        }
        for (int i = 0; i < checkpoints; i++) {
            Path savepoint = dir.resolve("savepoints/s" + i);
            FeedRun next = new FeedRun(List.of());
            try (Engine engine = onRocksDb(next)
                    .directory(dir.resolve("next" + i))
                    .savepoint(savepoint)
                    .start()) {
                next.feed(engine, FeedRun.ROWS);
                engine.finish();
            }
            int given = Checkpoints.read(savepoint).results().get("out").intValue();
            assertThat(next.output).isEqualTo(UNDISTURBED.subList(given, UNDISTURBED.size()));
        }
    }

    @Test
    void aCheckpointThatFailsLeavesNoWorkerWaiting() {
        AtomicBoolean full = new AtomicBoolean();
        Disk disk = new WatchedDisk() {
            @Override
            public long usableBytes(Path directory) throws IOException {
                return full.get() && directory.endsWith("checkpoints") ? 0 : super.usableBytes(directory);
            }
        };
        try (Engine engine = onRocksDb(run).disk(disk).directory(dir).workers(2).start()) {
            run.feed(engine, 1000);
            full.set(true);
            assertThatThrownBy(engine::checkpoint).hasMessageContaining("the disk is nearly full");
        }
        finish(1);
    }

    @Test
    void aPrunedRunResumes() {
        try (Engine engine = onRocksDb(run).directory(dir).retainBytes(0).start()) {
            for (int rows = 200; rows <= 1000; rows += 200) {
                run.feed(engine, rows);
                engine.checkpoint();
            }
        }
        try (JournalReader journal = JournalReader.open(dir)) {
            assertThat(journal.next()).isTrue();
            assertThat(journal.sequence()).isGreaterThan(1);
        }
        assertThat(finish(2).warnings).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(StateBackend.class)
    void aReplayOnEitherBackendLeavesTheDirectoryAsItWas(StateBackend state) throws IOException {
        runHalfWay();
        finish(1);
        Map<String, byte[]> before = DirectoryImage.of(dir).files();

        FeedRun whole = new FeedRun(List.of());
        whole.builder().state(state).replay(dir);
        FeedRun part = new FeedRun(List.of());
        part.builder().state(state).replay(dir, ReplayRange.all().from(Instant.ofEpochMilli(1100)));

        assertThat(whole.output).isEqualTo(UNDISTURBED);
        assertThat(part.output).isEqualTo(UNDISTURBED.subList(150, UNDISTURBED.size()));
        assertThat(part.warnings).isEmpty();
        assertThat(DirectoryImage.of(dir).files()).containsExactlyEntriesOf(before);
        assertThat(new File(System.getProperty("java.io.tmpdir")).list())
                .noneMatch(name -> name.startsWith(
                        "millrace-rocksdb-" + ProcessHandle.current().pid() + "-"));
    }

    @Test
    void aDirectoryGoesOnOnlyWithItsOwnBackend() {
        runHalfWay();
        assertThatThrownBy(() -> run.builder().directory(dir).start())
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining("StateBackend.ROCKSDB");
    }

    @Test
    void nothingIsAllocatedForARowThatMissesTheCache() {
        int rows = 40_000;
        String[] keys = IntStream.range(0, 10_000).mapToObj(i -> "k" + i).toArray(String[]::new);
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "p", 0);
        Ticks.sums(source, Ticks.tumbling(2L * keys.length)).to("out", row -> {});
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Engine engine = Engine.builder(pipeline)
                .state(StateBackend.ROCKSDB)
                .cacheSlots(4096)
                .workers(0)
                .start()) {
            RowWriter writer = engine.writer(source);
            long least = Long.MAX_VALUE;
            for (long round = 0; round < 3; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < rows; i++) {
                    Ticks.fill(writer, round * rows + i, keys[i % keys.length], 1)
                            .append();
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat((double) least / rows).isLessThan(1);
        }
    }

    @Test
    void withoutTheJarMemoryWorksAndRocksDbSaysWhatIsMissing() throws Exception {
        List<URL> urls = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.isEmpty() && !entry.contains("rocksdbjni")) {
                urls.add(Path.of(entry).toUri().toURL());
            }
        }
        try (URLClassLoader loader =
                new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Runnable both = (Runnable) loader.loadClass(WithoutTheJar.class.getName())
                    .getConstructor()
                    .newInstance();
            both.run();
        }
    }

    public static final class WithoutTheJar implements Runnable {
        @Override
        public void run() {
            assertThat(FeedRun.undisturbed()).hasSize(600);
            assertThatThrownBy(() -> new FeedRun(List.of())
                            .builder()
                            .state(StateBackend.ROCKSDB)
                            .start())
                    .isInstanceOf(MillraceException.class)
                    .hasMessageStartingWith("State on RocksDB needs the library org.rocksdb:rocksdbjni");
        }
    }
}
