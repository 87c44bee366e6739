package io.millrace.internal.journal.repair;

import static io.millrace.internal.journal.TestJournal.SMALL_FILES;
import static io.millrace.internal.journal.TestJournal.clock;
import static io.millrace.internal.journal.TestJournal.flip;
import static io.millrace.internal.journal.TestJournal.overwrite;
import static io.millrace.internal.journal.TestJournal.positionOf;
import static io.millrace.internal.journal.TestJournal.readAll;
import static io.millrace.internal.journal.TestJournal.truncate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.TestJournal;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.read.JournalFile;
import io.millrace.internal.journal.read.JournalSurvey;
import io.millrace.internal.journal.repair.JournalRepair.Outcome;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalRepairTest {
    private static final int ENTRIES = 100;

    @TempDir
    Path root;

    private Path dir;
    private List<JournalFile> files;
    private UUID journalId;

    @BeforeEach
    void writeJournal() throws IOException {
        dir = Files.createTempDirectory(root, "journal");
        files = TestJournal.write(dir, SMALL_FILES, ENTRIES);
        journalId = JournalSurvey.of(dir).journalId().orElseThrow();
    }

    @Test
    void soundJournalIsLeftAlone() {
        assertThat(repair(Disk.REAL, 100, 50)).isEqualTo(new Outcome(1, 100, false, List.of()));
        assertThat(repair(Disk.REAL)).isEqualTo(new Outcome(1, 100, false, List.of()));
        assertThat(SetAsideFolder.folder(dir)).doesNotExist();
    }

    @Test
    void footingOfAnotherJournalIsRefused() {
        journalId = new UUID(1, 2);
        assertThatThrownBy(() -> repair(Disk.REAL, 50)).hasMessageContaining("another journal");
        assertThat(SetAsideFolder.folder(dir)).doesNotExist();
    }

    @Test
    void damageInAFileBeforeTheFootingCostsOnlyHistory() throws IOException {
        Files.delete(files.get(1).path());
        Outcome outcome = repair(Disk.REAL, 90);
        assertLeaves(outcome, files.get(2).firstSequence(), ENTRIES);
        assertThat(outcome.lostInput()).isFalse();
        assertThat(outcome.report()).last().asString().startsWith("Lost history");
    }

    @Test
    void entriesAfterTheFootingAreSavedFromItsDamagedFile() {
        long footing = files.get(2).firstSequence() + 5;
        damage(footing - 2);
        Outcome outcome = repair(Disk.REAL, footing);
        assertLeaves(outcome, footing + 1, ENTRIES);
        assertThat(outcome.lostInput()).isFalse();
    }

    @Test
    void entriesAfterTheFootingAreSavedFromAFileThatLostItsHead() {
        overwrite(files.get(2).path(), 0, new byte[1024]);
        long footing = files.get(2).firstSequence() + 5;
        assertLeaves(repair(Disk.REAL, footing), footing + 1, ENTRIES);
    }

    @Test
    void lostEndOfTheFileThatEntriesAreSavedFromIsReported() {
        damage(ENTRIES - 4);
        truncate(fileOf(ENTRIES).path(), positionOf(fileOf(ENTRIES), ENTRIES));
        Outcome outcome = repair(Disk.REAL, ENTRIES - 3);
        assertLeaves(outcome, ENTRIES - 2, ENTRIES - 1);
        assertThat(outcome.report()).last().asString().startsWith("Lost input: any entries after 99");
    }

    @Test
    void damageAfterTheFootingEndsTheJournalAndTheLossIsNamed() {
        damage(60);
        Outcome outcome = repair(Disk.REAL, 50);
        assertLeaves(outcome, 1, 59);
        assertThat(outcome.report())
                .last()
                .isEqualTo("Lost input: entries 60 to 100 (clock 1970-01-01T00:00:00.000001Z), and any after them that"
                        + " left no trace. The journal ends at entry 59 (clock 1970-01-01T00:00:00.000000590Z).");
    }

    @Test
    void damageAcrossTheFootingFallsBackToTheOneBefore() {
        damage(10);
        truncate(fileOf(99).path(), positionOf(fileOf(99), 99) + 5);
        assertLeaves(repair(Disk.REAL, 100, 50), files.get(1).firstSequence(), 98);
    }

    @Test
    void journalThatReachesNoFootingAndLacksItsBeginningGoesOnFromTheNewest() throws IOException {
        Files.delete(files.get(0).path());
        Files.delete(fileOf(50).path());
        assertThatThrownBy(() -> repair(Disk.REAL)).hasMessageContaining("nothing was changed");
        assertThat(SetAsideFolder.folder(dir)).doesNotExist();

        Outcome outcome = repair(Disk.REAL, 50);
        assertLeaves(outcome, 51, 50);
        assertThat(outcome.report()).last().asString().startsWith("Lost input: entries 51 to 100");
    }

    @Test
    void entriesThatWereGivenUpBeyondASealAreNotSaved() throws IOException {
        JournalFile file = fileOf(ENTRIES);
        long hole = file.lastSequence() - 2;
        overwrite(file.path(), QueueFormat.LAST_DOCUMENT_OFFSET, new byte[16]);
        overwrite(file.path(), positionOf(file, hole), new byte[8]);
        List<JournalFile> later = TestJournal.write(dir, SMALL_FILES, 1);
        Files.delete(later.get(later.size() - 1).path());
        assertLeaves(repair(Disk.REAL, hole + 1), 1, hole - 1);
    }

    @Test
    void repairThatStopsAtAnyFileCallIsFinishedByTheNext() throws IOException {
        long footing = files.get(1).firstSequence() + 5;
        int calls = 0;
        for (boolean stopped = true; stopped; calls++) {
            writeJournal();
            damage(footing - 2);
            damage(60);
            try {
                repair(stoppingAfter(calls), footing);
                stopped = false;
            } catch (JournalException e) {
                assertThat(e).hasRootCauseMessage("stopped");
            }
            assertLeaves(repair(Disk.REAL, footing), footing + 1, 59);
            for (JournalFile file : List.of(files.get(0), files.get(1), fileOf(60), fileOf(ENTRIES))) {
                assertThat(SetAsideFolder.folder(dir).resolve(file.path().getFileName() + ".1"))
                        .exists();
            }
        }
        assertThat(calls).isGreaterThan(20);
    }

    private static Disk stoppingAfter(int calls) {
        int[] left = {calls};
        return (Disk) Proxy.newProxyInstance(
                Disk.class.getClassLoader(), new Class<?>[] {Disk.class}, (proxy, method, arguments) -> {
                    if (left[0]-- <= 0) {
                        throw new IOException("stopped");
                    }
                    return method.invoke(Disk.REAL, arguments);
                });
    }

    private JournalFile fileOf(long sequence) {
        return files.stream()
                .filter(file -> file.lastSequence() >= sequence)
                .findFirst()
                .orElseThrow();
    }

    private void damage(long sequence) {
        flip(fileOf(sequence).path(), positionOf(fileOf(sequence), sequence) + 9, 1);
    }

    private void assertLeaves(Outcome outcome, long first, long last) {
        assertThat(outcome.firstSequence()).isEqualTo(first);
        assertThat(outcome.lastSequence()).isEqualTo(last);
        assertThat(JournalSurvey.of(dir).damage()).isEmpty();
        assertThat(TestJournal.write(dir, SMALL_FILES, 5).get(0).firstSequence())
                .isEqualTo(first);
        assertThat(readAll(dir)).isEqualTo(last + 5);
    }

    private Outcome repair(Disk disk, long... footings) {
        try (DirectoryLock lock = DirectoryLock.acquire(dir)) {
            return JournalRepair.run(
                    lock,
                    dir,
                    disk,
                    Arrays.stream(footings)
                            .mapToObj(at -> new RecoveryPoint(journalId, at, clock(at), () -> TestJournal.preamble(at)))
                            .toList());
        }
    }
}
