package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.error.DamagedDataException;
import io.millrace.error.MillraceException;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.runtime.WatchedDisk;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups of an engine, in a store that fails on demand. */
class BackupTest {
    private static final List<String> UNDISTURBED = FeedRun.undisturbed();
    private static final MemoryStore.Hook DOWN = (call, name) -> {
        throw new IOException("it is down");
    };

    private final MemoryStore store = new MemoryStore(Map.of());
    private final FeedRun run = new FeedRun(List.of());
    private StateBackend backend = StateBackend.MEMORY;
    private Path dir;
    private int restores;

    @TempDir
    Path temporary;

    @BeforeEach
    void name() {
        dir = temporary.resolve("run");
    }

    @AfterEach
    void forget() {
        MemoryStore.forgetAll();
    }

    private EngineBuilder builder(FeedRun of, Path in) {
        return of.builder()
                .cpus()
                .disk(WatchedDisk.UNFORCED)
                .diskReserveBytes(0)
                .state(backend)
                .directory(in);
    }

    private EngineBuilder backedUp() {
        return builder(run, dir).backup(store.backup);
    }

    private void runUpTo(int rows) {
        try (Engine engine = backedUp().start()) {
            run.feed(engine, rows);
        }
    }

    private static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            assertThat(Thread.currentThread().isInterrupted()).isFalse();
            LockSupport.parkNanos(1_000_000);
        }
    }

    /** Takes a checkpoint, and waits until the backup has it or has failed. */
    private static void backUp(Engine engine) {
        long failures = engine.metrics().backup().orElseThrow().failures();
        long known = engine.metrics().backup().orElseThrow().uploadedBytes();
        Instant asked = Instant.now();
        engine.checkpoint();
        await(() -> {
            Instant now = Instant.now();
            Metrics.Backup backup = engine.metrics().backup().orElseThrow();
            return backup.failures() > failures
                    || (backup.uploadedBytes() > known
                            && now.minus(backup.age()).isAfter(asked));
        });
    }

    private Path restore(Backup backup) {
        Path restored = temporary.resolve("restored-" + restores++);
        assertThat(backup.restore(restored).damage()).isEmpty();
        assertThat(JournalSummary.of(restored).damage()).isEmpty();
        assertThat(Checkpoints.verify(restored)).isEmpty();
        return restored;
    }

    /** Runs a directory to the feed's end, checks its results, and returns the row from which it went on. */
    private long finish(Path restored) {
        FeedRun resumed = new FeedRun(UNDISTURBED);
        try (Engine engine = builder(resumed, restored).start()) {
            long from = resumed.feed(engine, FeedRun.ROWS);
            engine.finish();
            assertThat(resumed.output).isEqualTo(UNDISTURBED);
            return from;
        }
    }

    @ParameterizedTest
    @EnumSource
    void whateverTheStoreHoldsAtAnyMomentRestoresToTheRightResults(StateBackend state) {
        backend = state;
        Random random = new Random(19);
        List<Map<String, byte[]>> moments = new CopyOnWriteArrayList<>();
        store.before = (call, name) -> {
            if (random.nextInt(40) == 0) {
                if (call.equals("put")) {
                    store.objects.putIfAbsent(name, new byte[1]);
                }
                throw new IOException("it broke off");
            }
        };
        store.after = (call, name) -> {
            if (store.objects.entrySet().stream()
                    .anyMatch(one -> one.getKey().startsWith("points/") && one.getValue().length > 1)) {
                moments.add(Map.copyOf(store.objects));
            }
            if (random.nextInt(40) == 0) {
                throw new IOException("the answer was lost");
            }
        };
        for (int rows = 0; rows < 1800; ) {
            try (Engine engine = backedUp().retainBytes(0).start()) {
                for (int i = 0; i < 6; i++) {
                    run.feed(engine, rows += 100);
                    backUp(engine);
                }
            }
        }
        assertThat(run.warnings).anyMatch(warning -> warning.contains("Cannot back up"));
        for (int i = 1; i <= 5; i++) {
            Path restored = temporary.resolve("moment-" + i);
            new MemoryStore(moments.get(moments.size() * i / 6)).backup.restore(restored);
            finish(restored);
        }

        store.before = store.after = (call, name) -> {};
        runUpTo(1850);
        runUpTo(1900);
        assertThat(finish(restore(store.backup))).isEqualTo(1900);
        Set<String> needed = new HashSet<>();
        for (String point : store.names("points/")) {
            MemoryStore one = new MemoryStore(store.objects);
            one.objects.keySet().removeIf(name -> name.startsWith("points/") && !name.equals(point));
            one.before = (call, name) -> needed.add(name);
            restore(one.backup);
        }
        assertThat(store.names("points/")).hasSize(2);
        assertThat(needed).containsAll(store.objects.keySet());
        assertThat(store.names("pieces/journal_19700101-0000V")).as("pruned").isEmpty();
    }

    @Test
    void neitherTheJournalNorASharedSnapshotGoesUpTwiceEvenAcrossRestarts() {
        for (int rows = 0; rows < 500; ) {
            try (Engine engine = backedUp().start()) {
                for (int i = 0; i < 5; i++) {
                    run.feed(engine, rows += rows == 0 ? 150 : 10);
                    backUp(engine);
                }
            }
        }
        assertThat(store.puts).doesNotHaveDuplicates();
        assertThat(store.puts.stream()
                        .filter(name -> name.startsWith("pieces/journal"))
                        .mapToLong(name -> store.objects.get(name).length)
                        .sum())
                .isEqualTo(JournalSummary.of(dir).files().stream()
                        .mapToLong(file -> file.bytes())
                        .sum());

        int puts = store.puts.size();
        backedUp().start().close();
        assertThat(store.puts).hasSize(puts);
    }

    @Test
    void aSlowFeedLeavesFewPiecesOfItsJournal() {
        try (Engine engine = backedUp().journalFileBytes(1 << 20).start()) {
            for (int rows = 5; rows <= 300; rows += 5) {
                run.feed(engine, rows);
                backUp(engine);
            }
        }
        assertThat(store.names("pieces/journal")).hasSizeLessThan(35);
        assertThat(finish(restore(store.backup))).isEqualTo(300);
    }

    @Test
    void aPieceThatTheStoreHasLostGoesUpAgainAtTheNextStart() {
        runUpTo(600);
        store.objects.remove(store.names("pieces/journal").get(0));
        runUpTo(700);
        assertThat(finish(restore(store.backup))).isEqualTo(700);
    }

    @Test
    void anUploadOutlastsTheCheckpointAndTheJournalFilesThatItCopies() {
        runUpTo(100);
        try (Engine engine = builder(run, dir).start()) {
            run.feed(engine, 700);
        }
        Semaphore held = new Semaphore(0);
        List<Map<String, byte[]>> moments = new CopyOnWriteArrayList<>();
        store.before = (call, name) -> {
            if (call.equals("put")) {
                held.acquireUninterruptibly();
            }
        };
        store.after = (call, name) -> {
            if (call.equals("put") && name.startsWith("points/")) {
                moments.add(Map.copyOf(store.objects));
            }
        };
        try (Engine engine = backedUp().retainBytes(20_000).start()) {
            await(held::hasQueuedThreads);
            for (int rows = 1000; rows <= 1900; rows += 300) {
                run.feed(engine, rows);
                engine.checkpoint();
            }
            held.release(1 << 20);
        }
        assertThat(run.warnings).isEmpty();
        assertThat(finish(restore(new MemoryStore(moments.get(0)).backup))).isEqualTo(700);
    }

    @Test
    void aProvisionalEndIsRestoredAndSoIsWhatTakesItsPlace() {
        try (Engine engine = backedUp().start()) {
            run.feed(engine, 500);
            engine.beginProvisionalEnd();
            engine.finish();
        }
        Path ended = restore(store.backup);
        assertThat(Checkpoints.list(ended)).extracting(Checkpoint::provisional).containsExactly(false, true);
        assertThat(finish(ended)).isEqualTo(500);

        runUpTo(900);
        assertThat(finish(restore(store.backup))).isEqualTo(900);
    }

    @Test
    void itFollowsAJournalThatARepairHasCutBack() throws IOException {
        runUpTo(20);
        runUpTo(100);
        var last = JournalSummary.of(dir).files().get(1);
        try (FileChannel file = FileChannel.open(last.path(), StandardOpenOption.WRITE)) {
            file.truncate((last.bytes() + QueueFormat.HEAD_POSITION) / 2);
        }
        assertThat(JournalCare.repair(dir)).anyMatch(line -> line.contains("Lost input"));
        runUpTo(300);
        assertThat(finish(restore(store.backup))).isEqualTo(300);
    }

    @Test
    void theOriginAndTheFilesOfTheLayersAboveAreRestoredToo() throws IOException {
        Path savepoint;
        try (Engine engine = builder(run, temporary.resolve("earlier")).start()) {
            run.feed(engine, 100);
            savepoint = engine.savepoint("noon").path();
        }
        List<String> kept = List.of("job.properties", "kafka/bars.out", "last-lines/trades+%C3%A9");
        for (String name :
                Stream.concat(kept.stream(), Stream.of("job.lock", "bars.csv")).toList()) {
            Files.createDirectories(dir.resolve(name).getParent());
            Files.writeString(dir.resolve(name), name);
        }
        Backup folder = Backup.at(temporary.resolve("mount/desk").toString());
        FeedRun later = new FeedRun(List.of());
        try (Engine engine =
                builder(later, dir).savepoint(savepoint).backup(folder).start()) {
            later.feed(engine, FeedRun.ROWS);
            engine.finish();
        }
        Path restored = restore(folder);
        kept.forEach(name -> assertThat(restored.resolve(name)).hasContent(name));
        assertThat(restored).isDirectoryNotContaining("glob:**/{job.lock,bars.csv}");
        FeedRun replay = new FeedRun(List.of());
        replay.builder().replay(restored);
        assertThat(replay.output).isEqualTo(later.output).isNotEmpty();
    }

    @Test
    void anotherRunAndAStaleCopyAreRefusedAndChangeNothing() throws IOException {
        runUpTo(100);
        Path stale = temporary.resolve("stale");
        DirectoryImage.of(dir).restore(stale);
        Path drill = restore(store.backup);
        runUpTo(200);
        Map<String, byte[]> before = Map.copyOf(store.objects);
        for (Path other : List.of(temporary.resolve("other"), stale, drill)) {
            assertThatThrownBy(builder(new FeedRun(UNDISTURBED), other).backup(store.backup)::start)
                    .isInstanceOf(MillraceException.class)
                    .hasMessageContainingAll("another run", "Backup.restore");
        }
        assertThat(temporary.resolve("other")).doesNotExist();

        // One that began while the store was down finds out later.
        store.before = DOWN;
        FeedRun other = new FeedRun(List.of());
        try (Engine engine =
                builder(other, temporary.resolve("other")).backup(store.backup).start()) {
            store.before = (call, name) -> {};
            other.feed(engine, 50);
        }
        assertThat(other.warnings).anyMatch(warning -> warning.contains("another run"));
        assertThat(store.objects).isEqualTo(before);
    }

    @Test
    void aRestoredRunTakesItsBackupOverFromAnOriginalThatLivesOn() {
        runUpTo(100);
        try (Engine original = backedUp().start()) {
            await(() -> original.metrics().backup().orElseThrow().bytes() > 0);
            FeedRun heir = new FeedRun(UNDISTURBED);
            try (Engine engine =
                    builder(heir, restore(store.backup)).backup(store.backup).start()) {
                heir.feed(engine, 400);
            }
            run.feed(original, 900);
        }
        assertThat(run.warnings).anyMatch(warning -> warning.contains("another run"));
        assertThat(finish(restore(store.backup))).isEqualTo(400);
    }

    @Test
    void anOutageStopsNothingAndShowsAsAnAgeThatOutlivesARestart() {
        Semaphore hung = new Semaphore(0);
        Instant down;
        try (Engine engine = backedUp().start()) {
            run.feed(engine, 100);
            backUp(engine);
            store.before = DOWN;
            run.feed(engine, 200);
            backUp(engine);
            down = Instant.now();
            assertThat(engine.metrics().diagnostics())
                    .extracting(Diagnostic::kind)
                    .contains(Diagnostic.Kind.BACKUP_BEHIND);
            store.before = (call, name) -> hung.acquireUninterruptibly();
            run.feed(engine, 300);
        }
        assertThat(run.warnings).last().asString().contains("ends with its backup behind");
        store.before = DOWN;
        hung.release();

        try (Engine engine = backedUp().start()) {
            Duration since = Duration.between(down, Instant.now());
            assertThat(engine.metrics().backup().orElseThrow().age()).isGreaterThanOrEqualTo(since);
            store.before = (call, name) -> {};
            run.feed(engine, 400);
            engine.checkpoint();
            await(() -> engine.metrics().diagnostics().isEmpty()
                    && engine.metrics().backup().orElseThrow().bytes() > 0);
        }
        assertThat(finish(restore(store.backup))).isEqualTo(400);
    }

    @Test
    void aRestoreRefusesWhatIsNotEmptyAndCannotBeTakenForWholeUntilItIs() throws IOException {
        Path target = temporary.resolve("target");
        assertThatThrownBy(() -> store.backup.restore(target)).hasMessageContaining("there is no backup");
        assertThat(target).doesNotExist();
        runUpTo(600);
        assertThatThrownBy(() -> store.backup.restore(dir)).hasMessageContaining("is not empty");

        store.before = (call, name) -> {
            if (name.contains("0000V")) {
                assertThat(JournalReader.exists(target)).isFalse();
                assertThatThrownBy(() -> store.backup.restore(target)).hasMessageContaining("Cannot restore");
                throw new IOException("it is down");
            }
        };
        assertThatThrownBy(() -> store.backup.restore(target)).hasMessageContaining("it is down");
        assertThatThrownBy(builder(run, target)::start).hasMessageContaining("has not finished");

        store.before = (call, name) -> {};
        Files.writeString(
                Files.createDirectories(target.resolve("restoring/journal")).resolve("left.cq4"), "by a kill");
        store.backup.restore(target);
        assertThat(finish(target)).isEqualTo(600);
    }

    @Test
    void aRestorePassesOverADamagedPointAndRefusesDamageThatBothShare() {
        runUpTo(100);
        // An update in mid-run could put the last piece into both points.
        try (Engine engine = builder(run, dir).start()) {
            run.feed(engine, 200);
        }
        store.backup.update(dir, warning -> {});
        List<String> journal = store.names("pieces/journal");
        store.objects.get(journal.get(journal.size() - 1))[0] ^= 1;
        Path older = temporary.resolve("older");
        assertThat(store.backup.restore(older).damage())
                .singleElement()
                .asString()
                .contains("fails its checksum");
        assertThat(finish(older)).isEqualTo(100);

        store.objects.remove(journal.get(0));
        assertThatThrownBy(() -> restore(store.backup))
                .isInstanceOf(DamagedDataException.class)
                .hasMessageContaining(journal.get(0) + " is missing");
    }

    @Test
    void aRunThatWasRestoredPastADamagedPieceDoesNotBuildOnIt() {
        runUpTo(100);
        runUpTo(200);
        List<String> snapshots = store.names("pieces/checkpoints").stream()
                .filter(name -> name.contains(".snapshot"))
                .sorted()
                .toList();
        store.objects.get(snapshots.get(snapshots.size() - 1))[0] ^= 1;
        dir = temporary.resolve("older");
        assertThat(store.backup.restore(dir).damage()).hasSize(1);
        runUpTo(200);
        assertThat(finish(restore(store.backup))).isEqualTo(200);
    }

    @Test
    void aPointThatFailedHalfWayIsRemovedAndAStrangersObjectIsNot() {
        runUpTo(100);
        String draft = store.names("points").get(0) + ".partial";
        store.objects.put(draft, new byte[1]);
        store.objects.put("points/notes.partial", new byte[1]);
        runUpTo(200);
        assertThat(store.objects).doesNotContainKey(draft).containsKey("points/notes.partial");
    }

    @Test
    void aRestoreMovesOnWhenTheRunReplacesThePointThatItReads() {
        runUpTo(100);
        AtomicBoolean isFirst = new AtomicBoolean(true);
        store.before = (call, name) -> {
            if (call.equals("get") && name.contains("snapshot") && isFirst.getAndSet(false)) {
                IntStream.of(700, 1300, 1900).forEach(this::runUpTo);
            }
        };
        assertThat(finish(restore(store.backup))).isEqualTo(1900);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s3://id:SECRET@desk/a",
                "s3://id:SEC/RET@desk",
                "s3://desk/a?key=SECRET",
                "S3:/id:SECRET",
                "s3:SECRET",
                "s3://id:SECRET/a",
                "s3:///SECRET",
                ""
            })
    void anAddressThatMayHoldAKeyIsRefusedUnquoted(String address) {
        assertThatThrownBy(() -> Backup.at(address))
                .isInstanceOf(IllegalArgumentException.class)
                .hasNoCause()
                .hasMessageNotContaining("SEC");
    }

    @Test
    void aPlaceThatCannotServeIsRefusedAtTheStart() throws IOException {
        Map<String, String> refusals = Map.of(
                "s3://desk/bars",
                "io.millrace:s3",
                "hdfs://node/bars",
                "folder where that store is mounted",
                dir.resolve("copy").toString(),
                "would be lost with it",
                Files.createFile(temporary.resolve("file")).toString(),
                "it is a file");
        refusals.forEach(
                (address, words) -> assertThatThrownBy(builder(run, dir).backup(Backup.at(address))::start)
                        .hasMessageContaining(words));
        assertThatThrownBy(run.builder().backup(store.backup)::start).hasMessageContaining("needs a directory");
        assertThat(dir).doesNotExist();
    }
}
