package io.millrace.internal.journal.repair;

import static io.millrace.internal.journal.TestJournal.ONE_FILE;
import static io.millrace.internal.journal.TestJournal.SMALL_FILES;
import static io.millrace.internal.journal.TestJournal.flip;
import static io.millrace.internal.journal.TestJournal.overwrite;
import static io.millrace.internal.journal.TestJournal.positionOf;
import static io.millrace.internal.journal.TestJournal.readAll;
import static io.millrace.internal.journal.TestJournal.truncate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.JournalDamageException;
import io.millrace.internal.journal.TestJournal;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.read.JournalFile;
import io.millrace.internal.journal.read.JournalSurvey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TornTailTest {
    @TempDir
    Path dir;

    @Test
    void soundJournalAndEmptyDirectoryAreLeftAlone() {
        assertThat(mend(dir, 0)).isEmpty();
        List<JournalFile> files = TestJournal.write(dir, SMALL_FILES, 60);
        assertThat(mend(dir, 0)).isEmpty();
        assertThat(mend(dir, 60)).isEmpty();
        assertThat(JournalSurvey.of(dir).files()).isEqualTo(files);
        assertThat(SetAsideFolder.folder(dir)).doesNotExist();
    }

    @Test
    void tornEntryIsSetAsideWithAllAfterItAndNoByteIsDestroyed() {
        List<JournalFile> files = TestJournal.write(dir, SMALL_FILES, 60);
        JournalFile torn = files.get(1);
        long sound = torn.firstSequence() + 2;
        flip(torn.path(), positionOf(torn, sound + 1) + 9, 1);
        byte[] before = TestJournal.read(torn.path(), 0, (int) torn.bytes());

        String warning = mend(dir, sound).orElseThrow();

        assertThat(warning).contains("after entry " + sound);
        for (JournalFile file : files.subList(1, files.size())) {
            assertThat(keptCopy(file)).exists();
            assertThat(warning).contains(keptCopy(file).toString());
        }
        assertThat(TestJournal.read(keptCopy(torn), 0, before.length)).isEqualTo(before);
        assertGoesOnAfter(dir, sound);
    }

    @Test
    void faultInDurableEntriesIsRefusedAndNothingChanges() {
        JournalFile file = TestJournal.write(dir, ONE_FILE, 20).get(0);
        assertThatThrownBy(() -> mend(dir, 21))
                .isInstanceOf(JournalDamageException.class)
                .hasMessageContainingAll("after entry 20", "once reached entry 21", "The journal is damaged");
        flip(file.path(), positionOf(file, 10) + 9, 1);
        assertThatThrownBy(() -> mend(dir, 10))
                .isInstanceOf(JournalDamageException.class)
                .hasMessageContainingAll(file.path().toString(), "after entry 9", "The journal is damaged");
        assertThat(SetAsideFolder.folder(dir)).doesNotExist();
    }

    @Test
    void entriesBeyondAHoleUnderAStaleHeaderNeverComeBack() {
        JournalFile file = TestJournal.write(dir, ONE_FILE, 20).get(0);
        overwrite(file.path(), QueueFormat.LAST_DOCUMENT_OFFSET, new byte[16]);
        long hole = positionOf(file, 10);
        overwrite(file.path(), hole, new byte[(int) (positionOf(file, 11) - hole)]);

        mend(dir, 9);

        // Entry 10 comes again with the same length, which would bridge the hole if it were written there.
        TestJournal.write(dir, ONE_FILE, 1);
        assertThat(readAll(dir)).isEqualTo(10);
    }

    @Test
    void fileLongEnoughToBeIndexedCanBeCutAndFollowed() {
        JournalFile file = TestJournal.write(dir, ONE_FILE, 70_000).get(0);
        flip(file.path(), positionOf(file, 100) + 9, 1);
        assertThat(mend(dir, 50)).isPresent();
        assertGoesOnAfter(dir, 99);
    }

    @Test
    void anyLossAmongUnforcedPagesAndFilesKeepsTheDurableEntries() throws IOException {
        Random random = new Random(3);
        for (int round = 0; round < 40; round++) {
            Path journal = dir.resolve("round" + round);
            List<JournalFile> files = TestJournal.write(journal, SMALL_FILES, 70);
            long durable = round % 4 == 0 ? 0 : random.nextInt(70);
            for (JournalFile file : files) {
                if (file.lastSequence() > durable) {
                    loseSome(file, file.firstSequence() > durable ? 0 : positionOf(file, durable + 1), random);
                }
            }
            mend(journal, durable);
            long last = JournalCursor.exists(journal) ? readAll(journal) : 0;
            assertThat(last).as("round %d", round).isGreaterThanOrEqualTo(durable);
            assertGoesOnAfter(journal, last);
        }
    }

    private static void loseSome(JournalFile file, long forcedBytes, Random random) throws IOException {
        long from = random.nextBoolean() ? forcedBytes : random.nextLong(forcedBytes, file.bytes());
        switch (random.nextInt(5)) {
            case 0 -> truncate(file.path(), from);
            case 1 -> overwrite(file.path(), from, new byte[512]);
            case 2 -> {
                overwrite(file.path(), from, new byte[512]);
                overwrite(file.path(), QueueFormat.LAST_DOCUMENT_OFFSET, new byte[16]);
            }
            case 3 -> {
                // Without its first file, a journal looks pruned; but its name is forced before the engine starts.
                if (forcedBytes == 0 && file.firstSequence() > 1) {
                    Files.delete(file.path());
                }
            }
            default -> {}
        }
    }

    private Path keptCopy(JournalFile file) {
        return SetAsideFolder.folder(dir).resolve(file.path().getFileName() + ".1");
    }

    private static void assertGoesOnAfter(Path journal, long last) {
        TestJournal.write(journal, SMALL_FILES, 30);
        assertThat(JournalSurvey.of(journal).damage()).isEmpty();
        assertThat(readAll(journal)).isEqualTo(last + 30);
    }

    private static Optional<String> mend(Path journal, long durableSequence) {
        try (DirectoryLock lock = DirectoryLock.acquire(journal)) {
            return TornTail.setAside(lock, journal, Disk.REAL, durableSequence);
        }
    }
}
