package io.millrace.internal.journal.write;

import static io.millrace.internal.journal.TestJournal.SMALL_FILES;
import static io.millrace.internal.journal.TestJournal.clock;
import static io.millrace.internal.journal.TestJournal.readAll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.TestJournal;
import io.millrace.internal.journal.format.FileNames;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.read.JournalFile;
import io.millrace.internal.journal.read.JournalSurvey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalPrunerTest {
    private static final long NO_AGE = Long.MIN_VALUE;
    private static final long NO_SIZE = Long.MAX_VALUE;
    private static final long NONE_NEEDED = Long.MAX_VALUE;

    @TempDir
    Path dir;

    @Test
    void fileThatHoldsANeededEntryStays() {
        List<JournalFile> files = TestJournal.write(dir, SMALL_FILES, 100);
        assertThat(prune(files.get(1).lastSequence(), Long.MAX_VALUE, 0)).isEqualTo(files.subList(0, 1));
        assertThat(prune(files.get(2).firstSequence(), Long.MAX_VALUE, 0)).isEqualTo(files.subList(1, 2));
        assertThat(readAll(dir)).isEqualTo(100);
    }

    @Test
    void fileGoesOnlyOnceItIsWhollyBeyondALimit() {
        List<JournalFile> files = TestJournal.write(dir, SMALL_FILES, 100);
        assertThat(prune(NONE_NEEDED, NO_AGE, NO_SIZE)).isEmpty();
        long lastClock = clock(files.get(0).lastSequence());
        assertThat(prune(NONE_NEEDED, lastClock, NO_SIZE)).isEmpty();
        assertThat(prune(NONE_NEEDED, lastClock + 1, NO_SIZE)).isEqualTo(files.subList(0, 1));
        long newerBytes = files.stream().skip(2).mapToLong(JournalFile::bytes).sum();
        assertThat(prune(NONE_NEEDED, NO_AGE, newerBytes + 1)).isEmpty();
        assertThat(prune(NONE_NEEDED, NO_AGE, newerBytes)).isEqualTo(files.subList(1, 2));
    }

    @Test
    void prunerThatIsUsedAgainCountsWhatTheNewestFileHasGainedSince() {
        JournalPruner pruner = new JournalPruner(dir, Disk.REAL);
        long keepBytes = 2 * SMALL_FILES;
        try (TestJournal journal = new TestJournal(dir, SMALL_FILES)) {
            for (int i = 0; i < 100; i++) {
                journal.append(1);
                long before = bytesFrom(0);
                pruner.surplus(NONE_NEEDED, NO_AGE, keepBytes).delete();

                assertThat(bytesFrom(0)).isGreaterThanOrEqualTo(Math.min(before, keepBytes));
                assertThat(bytesFrom(1)).isLessThan(keepBytes);
            }
        }
        assertThat(FileNames.path(dir, 0)).doesNotExist();
    }

    @Test
    void newestFileWithAHeadStaysAndTheNumbersGoOn() throws IOException {
        List<JournalFile> files = TestJournal.write(dir, SMALL_FILES, 100);
        Files.createFile(FileNames.path(dir, files.size()));
        assertThat(prune(NONE_NEEDED, Long.MAX_VALUE, 0)).isEqualTo(files.subList(0, files.size() - 1));
        TestJournal.write(dir, SMALL_FILES, 5);
        assertThat(readAll(dir)).isEqualTo(105);
    }

    @Test
    void damagedOldFileDoesNotStopPruning() {
        List<JournalFile> files = TestJournal.write(dir, SMALL_FILES, 100);
        TestJournal.truncate(files.get(1).path(), 10);
        prune(files.get(3).firstSequence(), NO_AGE, 0);
        assertThat(JournalSurvey.of(dir).files()).isEqualTo(files.subList(3, files.size()));
    }

    @Test
    void overtakenReaderFinishesItsFileAndIsToldWhileTheWriterGoesOn() {
        try (TestJournal journal = new TestJournal(dir, SMALL_FILES)) {
            journal.append(100);
            long endOfFirst = JournalSurvey.of(dir).files().get(0).lastSequence();
            try (JournalCursor cursor = JournalCursor.open(dir)) {
                for (int i = 0; i < 10; i++) {
                    assertThat(prune(NONE_NEEDED, NO_AGE, 0)).isNotEmpty();
                    journal.append(50);
                    journal.writer.force();
                }
                assertThatThrownBy(() -> TestJournal.readOn(cursor)).hasMessageContaining("was pruned");
                assertThat(cursor.sequence()).isEqualTo(endOfFirst);
            }
        }
        assertThat(readAll(dir)).isEqualTo(600);
    }

    private long bytesFrom(int file) {
        return JournalSurvey.of(dir).files().stream()
                .skip(file)
                .mapToLong(JournalFile::bytes)
                .sum();
    }

    private List<JournalFile> prune(long neededSequence, long keepSinceClockNanos, long keepBytes) {
        return JournalPruner.prune(dir, Disk.REAL, neededSequence, keepSinceClockNanos, keepBytes);
    }
}
