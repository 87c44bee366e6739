package io.millrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.ManifestFormat;
import io.millrace.internal.state.snapshot.SnapshotFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Harms a killed run. It has two checkpoints and six journal files, and its newest checkpoint is late in the fourth. */
@ExtendWith(NoLeaks.class)
class DamageTest {
    private static final int PAGE_BYTES = 4096;
    private static final int OLDER_ROWS = 900;
    private static final int NEWER_ROWS = 1400;
    private static final int HISTORY = 1;
    private static final int CHECKPOINTED = 3;
    private static final int TAIL = 4;
    private static final int NEWEST = 5;

    private static DirectoryImage killed;
    private static List<String> undisturbed;

    @TempDir
    Path dir;

    private List<Path> journal;
    private Checkpoint older;
    private Checkpoint newer;
    private FeedRun run;

    enum Harm {
        FLIPPED_BYTE,
        ZEROED_PAGE,
        TRUNCATED,
        MISSING;

        /** In the middle of a file. */
        Path to(Path file) throws IOException {
            byte[] bytes = Files.readAllBytes(file);
            int middle = bytes.length / 2;
            int page = middle & -PAGE_BYTES;
            switch (this) {
                case FLIPPED_BYTE -> bytes[middle] ^= 0x10;
                case ZEROED_PAGE -> Arrays.fill(bytes, page, Math.min(bytes.length, page + PAGE_BYTES), (byte) 0);
                case TRUNCATED -> bytes = Arrays.copyOf(bytes, middle);
                case MISSING -> {
                    Files.delete(file);
                    return file;
                }
            }
            return Files.write(file, bytes);
        }
    }

    @BeforeAll
    static void record(@TempDir Path recorded) throws IOException {
        undisturbed = FeedRun.undisturbed();
        FeedRun first = new FeedRun(List.of());
        try (Engine engine = first.builder().directory(recorded).start()) {
            first.feed(engine, OLDER_ROWS);
            engine.checkpoint();
            first.feed(engine, NEWER_ROWS);
            engine.savepoint("kept");
            first.feed(engine, FeedRun.ROWS);
            killed = DirectoryImage.of(recorded);
        }
    }

    @BeforeEach
    void restore() throws IOException {
        killed.restore(dir);
        List<JournalSummary.File> files = JournalSummary.of(dir).files();
        journal = files.stream().map(JournalSummary.File::path).toList();
        older = Checkpoints.list(dir).get(0);
        newer = Checkpoints.list(dir).get(1);
        run = new FeedRun(undisturbed);
        assertThat(files).hasSize(NEWEST + 1);
        JournalSummary.File holder = files.get(CHECKPOINTED);
        assertThat(newer.sequence()).isBetween(holder.lastSequence() - 18, holder.lastSequence() - 1);
    }

    @Test
    void soundRunNeedsNoRepair() {
        assertThat(JournalCare.repair(dir)).isEmpty();
        assertThat(resume()).isEqualTo(FeedRun.ROWS);
        assertThat(run.warnings).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void harmToAnyJournalFileIsNamedByAllThatReadIt(Harm harm) throws IOException {
        for (Path file : journal.subList(HISTORY, journal.size())) {
            killed.restore(dir);
            String name = harm.to(file).toString();
            assertThat(JournalSummary.of(dir).damage())
                    .singleElement()
                    .asString()
                    .contains(name);
            assertThatThrownBy(this::readAll)
                    .isInstanceOf(MillraceException.class)
                    .hasMessageContaining(name);
            assertThatThrownBy(() -> run.builder().replay(dir))
                    .isInstanceOf(MillraceException.class)
                    .hasMessageContaining(name);
            assertThat(run.output).isEqualTo(undisturbed.subList(0, run.output.size()));
        }
    }

    @ParameterizedTest
    @EnumSource
    void harmToHistoryCostsNoInput(Harm harm) throws IOException {
        harm.to(journal.get(HISTORY));
        assertThat(repair()).contains("Lost history", "No input is lost", keptCopy(journal.get(0)));
        assertThat(JournalSummary.of(dir).files().get(0).path()).isEqualTo(journal.get(HISTORY + 1));
        assertThat(Checkpoints.list(dir)).contains(older, newer);
        assertThat(resume()).isEqualTo(FeedRun.ROWS);
    }

    @ParameterizedTest
    @EnumSource(names = {"FLIPPED_BYTE", "ZEROED_PAGE"})
    void harmJustBeforeTheCheckpointStopsRecoveryAndCostsNoInput(Harm harm) throws IOException {
        assertRecoveryRefuses(harm.to(journal.get(CHECKPOINTED)));
        assertThat(repair()).contains("entries up to " + newer.sequence(), "No input is lost", keptCopy(older.path()));
        assertThat(resume()).isEqualTo(FeedRun.ROWS);
    }

    @ParameterizedTest
    @EnumSource(names = {"TRUNCATED", "MISSING"})
    void harmAcrossTheCheckpointStopsRecoveryAndEndsTheJournal(Harm harm) throws IOException {
        assertRecoveryRefuses(harm.to(journal.get(CHECKPOINTED)));
        assertThat(repair()).contains("Lost input", " to 401 (clock 1970-01-01T00:00:02Z)", keptCopy(newer.path()));
        assertThat(JournalSummary.of(dir).files().get(0).firstSequence()).isEqualTo(1);
        assertThat(resume()).isStrictlyBetween((long) OLDER_ROWS, (long) NEWER_ROWS);
    }

    @ParameterizedTest
    @EnumSource
    void recoveryWarnsOfHarmAfterTheCheckpointAndGoesOnBeforeIt(Harm harm) throws IOException {
        String name = harm.to(journal.get(TAIL)).toString();
        assertThat(resume()).isStrictlyBetween((long) NEWER_ROWS, (long) FeedRun.ROWS);
        assertThat(run.warnings).singleElement().asString().contains(name, keptCopy(journal.get(NEWEST)));
    }

    @ParameterizedTest
    @EnumSource
    void repairEndsTheJournalAtHarmAfterTheCheckpoint(Harm harm) throws IOException {
        String name = harm.to(journal.get(NEWEST)).toString();
        assertThat(repair()).contains(name, "Lost input", "Lane.position()");
        assertThat(Checkpoints.list(dir)).contains(older, newer);
        assertThat(resume()).isStrictlyBetween((long) NEWER_ROWS, (long) FeedRun.ROWS);
        assertThat(run.warnings).isEmpty();
    }

    @Test
    void journalThatEndsCleanlyBeforeACheckpointIsFound() throws IOException {
        for (Path file : journal.subList(CHECKPOINTED, journal.size())) {
            Files.delete(file);
        }
        Files.delete(dir.resolve("journal/metadata.cq4t"));
        assertThat(JournalSummary.of(dir).damage())
                .singleElement()
                .asString()
                .contains("once reached entry " + newer.sequence());
        assertRecoveryRefuses(journal.get(CHECKPOINTED - 1));
        assertThat(repair()).contains("Lost input");
        assertThat(resume()).isLessThan(NEWER_ROWS);
    }

    @Test
    void missingOldestFileThatACheckpointNeedsIsFound() throws IOException {
        JournalCare.prune(dir, 0);
        Files.delete(JournalSummary.of(dir).files().get(0).path());
        assertThat(JournalSummary.of(dir).damage())
                .singleElement()
                .asString()
                .contains(older.path().toString());
        assertThat(repair()).contains(keptCopy(older.path()), "No input is lost");
        assertThat(resume()).isEqualTo(FeedRun.ROWS);
    }

    @Test
    void prunedJournalThatReachesNoCheckpointGoesOnFromTheNewest() throws IOException {
        for (Path file : journal.subList(0, TAIL)) {
            Files.delete(file);
        }
        assertThat(repair()).contains("Lost input: entries " + (newer.sequence() + 1) + " to 401");
        assertThat(resume()).isEqualTo(NEWER_ROWS);
    }

    @Test
    void journalThatIsWhollyMissingGoesOnFromTheNewestCheckpoint() throws IOException {
        Files.move(dir.resolve("journal"), dir.resolve("elsewhere"));
        assertRecoveryRefuses(dir.resolve("journal"));
        assertThat(repair()).contains("Lost input");
        assertThat(resume()).isEqualTo(NEWER_ROWS);
    }

    @ParameterizedTest
    @EnumSource
    void harmedSnapshotIsNamedAndTheOlderCheckpointServes(Harm harm) throws IOException {
        assertOlderCheckpointServes(harm.to(ownSnapshot(newer)));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "MISSING")
    void harmedManifestIsNamedAndTheOlderCheckpointServes(Harm harm) throws IOException {
        assertOlderCheckpointServes(harm.to(newer.path()));
    }

    private void assertOlderCheckpointServes(Path harmed) {
        assertThat(Checkpoints.verify(dir)).singleElement().asString().contains(harmed.toString());
        FeedRun replay = new FeedRun(List.of());
        replay.builder().replay(dir, ReplayRange.all().from(Instant.ofEpochMilli(1500)));
        assertThat(replay.warnings).singleElement().asString().contains(harmed.toString());
        assertThat(replay.output).isEqualTo(undisturbed.subList(300, 450));

        // With the journal's beginning gone, only the older checkpoint can give the right output.
        assertThat(JournalCare.prune(dir, 0).firstSequence()).isGreaterThan(1);
        assertThat(resume()).isEqualTo(FeedRun.ROWS);
        assertThat(run.warnings).singleElement().asString().contains(harmed.toString());
    }

    @Test
    void checkpointWithoutItsManifestIsOneThatWasNeverCompleted() throws IOException {
        Files.delete(newer.path());
        assertThat(Checkpoints.list(dir)).contains(older).doesNotContain(newer);
        assertThat(resume()).isEqualTo(FeedRun.ROWS);
    }

    @ParameterizedTest
    @EnumSource
    void withNoSoundCheckpointRecoveryWarnsAndRunsTheWholeJournal(Harm harm) throws IOException {
        String newerName = harm.to(ownSnapshot(newer)).toString();
        String olderName = Harm.FLIPPED_BYTE.to(older.path()).toString();
        assertThat(JournalCare.prune(dir, 0)).isEqualTo(new JournalCare.PrunedFiles(0, 0, 1));
        assertThat(resume()).isEqualTo(FeedRun.ROWS);
        assertThat(String.join("\n", run.warnings)).contains(newerName, olderName);
    }

    @ParameterizedTest
    @EnumSource
    void repairSetsAsideHarmedCheckpointsAndSavepoints(Harm harm) throws IOException {
        Path snapshot = harm.to(ownSnapshot(newer));
        Path manifest = harm.to(dir.resolve("savepoints/kept/savepoint.manifest"));
        assertThat(Checkpoints.verify(dir)).hasSize(2);
        assertThat(repair())
                .contains(snapshot.toString(), manifest.toString(), keptCopy(newer.path()), "No input is lost");
        assertThat(dir.resolve("set-aside/kept.1/state.snapshot")).exists();
        assertThat(Checkpoints.list(dir)).containsExactly(older);
        assertThat(resume()).isEqualTo(FeedRun.ROWS);
        assertThat(run.warnings).isEmpty();
    }

    @Test
    void damagedOriginStaysWhileTheJournalBeginsFromIt(@TempDir Path other) throws IOException {
        FeedRun begun = new FeedRun(List.of());
        try (Engine engine = begun.builder()
                .directory(other)
                .savepoint(dir.resolve("savepoints/kept"))
                .start()) {
            begun.feed(engine, FeedRun.ROWS - 5);
            engine.checkpoint();
            begun.feed(engine, FeedRun.ROWS);
        }
        String name =
                Harm.FLIPPED_BYTE.to(other.resolve("origin/state.snapshot")).toString();
        assertThat(String.join("\n", JournalCare.repair(other))).contains(name, "until you restore");
        assertThatThrownBy(() -> run.builder().replay(other)).hasMessageContaining(name);

        JournalCare.prune(other, 0);
        assertThat(String.join("\n", JournalCare.repair(other))).contains(name, "origin.1");
        assertThat(Checkpoints.verify(other)).isEmpty();
    }

    @Test
    void prunedJournalWithNoSoundCheckpointIsRefusedAndLeftAsItIs() throws IOException {
        JournalCare.prune(dir, 0);
        Harm.TRUNCATED.to(older.path());
        Harm.TRUNCATED.to(newer.path());
        assertThatThrownBy(this::resume).hasMessageContaining("no sound checkpoint");
        assertThatThrownBy(() -> JournalCare.repair(dir))
                .isInstanceOf(MillraceException.class)
                .hasMessageContaining("nothing was changed");
        assertThat(newer.path()).exists();
    }

    @Test
    void repairRefusesADirectoryThatIsInUseOrHoldsNoRun() {
        try (Engine engine = run.builder().directory(dir).start()) {
            assertThatThrownBy(() -> JournalCare.repair(dir)).hasMessageContaining("in use");
            assertThat(engine.failure()).isEmpty();
        }
        assertThatThrownBy(() -> JournalCare.repair(dir.resolve("none"))).hasMessageContaining("no journal");
        assertThat(dir.resolve("none")).doesNotExist();
    }

    private void assertRecoveryRefuses(Path harmed) {
        assertThatThrownBy(this::resume)
                .isInstanceOf(MillraceException.class)
                .hasMessageContainingAll(harmed.toString(), "JournalCare.repair");
    }

    private String repair() {
        String report = String.join("\n", JournalCare.repair(dir));
        assertSound();
        assertThat(JournalCare.repair(dir)).isEmpty();
        return report;
    }

    /** Returns the row from which the feed went on. */
    private long resume() {
        long from = run.finishIn(dir);
        assertThat(run.output).isEqualTo(undisturbed);
        assertSound();
        return from;
    }

    private void assertSound() {
        assertThat(JournalSummary.of(dir).damage()).isEmpty();
        assertThat(Checkpoints.verify(dir)).isEmpty();
    }

    private List<Long> readAll() {
        List<Long> sequences = new ArrayList<>();
        try (JournalReader reader = JournalReader.open(dir)) {
            while (reader.next()) {
                sequences.add(reader.sequence());
            }
        }
        return sequences;
    }

    /** The largest of the snapshots that were written for a checkpoint. */
    private static Path ownSnapshot(Checkpoint checkpoint) {
        String prefix = checkpoint.path().toString().replace(".manifest", "-");
        Stream<SnapshotFile> own = ManifestFormat.read(checkpoint.path()).files().stream()
                .filter(file -> file.path().toString().startsWith(prefix));
        return own.max((a, b) -> Long.compare(a.bytes(), b.bytes()))
                .orElseThrow()
                .path();
    }

    private static String keptCopy(Path file) {
        Path kept = file.resolveSibling("set-aside").resolve(file.getFileName() + ".1");
        assertThat(kept).exists();
        return kept.toString();
    }
}
