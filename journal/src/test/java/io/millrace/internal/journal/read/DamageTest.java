package io.millrace.internal.journal.read;

import static io.millrace.internal.journal.TestJournal.ONE_FILE;
import static io.millrace.internal.journal.TestJournal.SMALL_FILES;
import static io.millrace.internal.journal.TestJournal.flip;
import static io.millrace.internal.journal.TestJournal.overwrite;
import static io.millrace.internal.journal.TestJournal.positionOf;
import static io.millrace.internal.journal.TestJournal.readAll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.millrace.internal.journal.Damage;
import io.millrace.internal.journal.JournalDamageException;
import io.millrace.internal.journal.TestJournal;
import io.millrace.internal.journal.format.EntryFormat;
import io.millrace.internal.journal.format.FileNames;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.format.QueueMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamageTest {
    private static final int PAGE_BYTES = 4096;

    @TempDir
    Path dir;

    @Test
    void flippedBitInAnyByteOfAnEntryIsFoundAtThatEntry() {
        List<JournalFile> files = TestJournal.write(dir, 1500, 6);
        assertThat(files).hasSizeGreaterThan(1);
        Random random = new Random(1);
        for (JournalFile file : files) {
            for (long sequence = file.firstSequence(); sequence <= file.lastSequence(); sequence++) {
                long start = positionOf(file, sequence);
                int length = QueueFormat.LENGTH_BYTES + EntryFormat.HEADER_BYTES + TestJournal.payload(sequence).length;
                for (int i = 0; i < length; i++) {
                    assertFlipIsFound(file, start + i, random.nextInt(8), sequence - 1);
                }
                for (int bit = 0; bit < Integer.SIZE; bit++) {
                    assertFlipIsFound(file, start + bit / 8, bit % 8, sequence - 1);
                }
            }
        }
        assertThat(readAll(dir)).isEqualTo(6);
    }

    private void assertFlipIsFound(JournalFile file, long position, int bit, long lastSoundSequence) {
        flip(file.path(), position, 1 << bit);
        assertFound(file.path(), lastSoundSequence);
        flip(file.path(), position, 1 << bit);
    }

    @Test
    void flippedBitBeforeTheFirstEntryIsFoundOrHarmsNeitherReaderNorWriter() throws IOException {
        JournalFile file = TestJournal.write(dir, ONE_FILE, 3).get(0);
        byte[] sound = TestJournal.read(file.path(), 0, PAGE_BYTES);
        long headEnd = positionOf(file, 1) - 3;
        Random random = new Random(2);
        for (int position = 0; position < headEnd; position++) {
            flip(file.path(), position, 1 << random.nextInt(8));
            if (!JournalSurvey.of(dir).damage().isEmpty()) {
                assertThatThrownBy(() -> readAll(dir))
                        .hasMessageContaining(file.path().toString());
            } else {
                assertThat(position).isBetween(QueueFormat.LAST_DOCUMENT_OFFSET, QueueFormat.HEAD_POSITION - 1);
                assertThat(readAll(dir)).isEqualTo(3);
                // A writer is slow to open, and most of the indexes are unused slots that are all alike.
                if (sound[position] != 0 || position % 32 == 0) {
                    Path added = TestJournal.write(dir, ONE_FILE, 1).get(1).path();
                    assertThat(readAll(dir)).isEqualTo(4);
                    Files.delete(added);
                    Files.delete(QueueMetadata.path(dir));
                }
            }
            overwrite(file.path(), 0, sound);
        }
    }

    @Test
    void anyZeroedPageOfTheNewestFileIsFoundAndRefusesTheWriter() {
        JournalFile file = TestJournal.write(dir, ONE_FILE, 150).get(0);
        for (long page = 0; page < file.bytes(); page += PAGE_BYTES) {
            byte[] sound = TestJournal.read(file.path(), page, PAGE_BYTES);
            overwrite(file.path(), page, new byte[PAGE_BYTES]);
            assertFound(file.path(), lastWholeBefore(file, page));
            assertWriterRefuses(file.path());
            overwrite(file.path(), page, sound);
        }
    }

    @Test
    void zeroedLengthOrEndMarkInPlaceOfAnyEntryIsFound() {
        JournalFile file = TestJournal.write(dir, ONE_FILE, 10).get(0);
        for (byte top : new byte[] {0, (byte) 0x80, (byte) 0xC0}) {
            for (long sequence = 1; sequence <= 10; sequence++) {
                byte[] sound = TestJournal.read(file.path(), positionOf(file, sequence), 4);
                overwrite(file.path(), positionOf(file, sequence), new byte[] {0, 0, 0, top});
                assertFound(file.path(), sequence - 1);
                overwrite(file.path(), positionOf(file, sequence), sound);
            }
        }
    }

    @Test
    void zeroedFirstPageIsFoundWithoutMetadataToo() throws IOException {
        JournalFile file = TestJournal.write(dir, ONE_FILE, 150).get(0);
        Files.delete(QueueMetadata.path(dir));
        overwrite(file.path(), 0, new byte[PAGE_BYTES]);
        assertFound(file.path(), 0);
        assertWriterRefuses(file.path());
    }

    @Test
    void fileCutAnywhereInItsEntriesIsFoundAndRefusesTheWriter() {
        for (JournalFile file : TestJournal.write(dir, SMALL_FILES, 45)) {
            byte[] sound = TestJournal.read(file.path(), 0, (int) file.bytes() + 8);
            long last = positionOf(file, file.lastSequence());
            for (long length :
                    new long[] {0, 3, 100, QueueFormat.HEAD_POSITION + 20, last - 9, last, last + 2, last + 10}) {
                TestJournal.truncate(file.path(), length);
                assertFound(file.path(), lastWholeBefore(file, length));
                assertWriterRefuses(file.path());
                overwrite(file.path(), 0, sound);
            }
        }
    }

    @Test
    void fileCutOnlyInItsUnusedTailIsSound() {
        for (JournalFile file : TestJournal.write(dir, SMALL_FILES, 45)) {
            TestJournal.truncate(file.path(), file.bytes());
        }
        TestJournal.write(dir, SMALL_FILES, 5);
        assertThat(readAll(dir)).isEqualTo(50);
    }

    @Test
    void anyMissingFileButTheOldestIsFoundAndRefusesTheWriter() throws IOException {
        List<JournalFile> files = TestJournal.write(dir, SMALL_FILES, 80);
        for (JournalFile file : files.subList(1, files.size())) {
            Path aside = Files.move(file.path(), dir.resolve("aside"));
            assertThat(assertFound(file.path(), file.firstSequence() - 1).what())
                    .contains("missing");
            assertWriterRefuses(file.path());
            Files.move(aside, file.path());
        }
    }

    @Test
    void journalWithEveryFileMissingIsDamagedRatherThanNew() throws IOException {
        Path only = TestJournal.write(dir, ONE_FILE, 5).get(0).path();
        Files.delete(only);
        assertThat(JournalCursor.exists(dir)).isTrue();
        assertFound(only, 0);
        assertWriterRefuses(only);
    }

    @Test
    void fileFromAnotherJournalIsFoundThoughItsSequencesFit(@TempDir Path otherDir) throws IOException {
        JournalFile file = TestJournal.write(dir, SMALL_FILES, 60).get(1);
        Files.move(
                TestJournal.write(otherDir, SMALL_FILES, 60).get(1).path(),
                file.path(),
                StandardCopyOption.REPLACE_EXISTING);
        assertThat(assertFound(file.path(), file.firstSequence() - 1).what()).contains("belongs to journal");
        assertWriterRefuses(file.path());
    }

    @Test
    void olderFileThatLostItsLastEntriesWithTheirRecordIsFoundByTheNext() {
        Path first = FileNames.path(dir, 0);
        try (TestJournal journal = new TestJournal(dir, SMALL_FILES)) {
            journal.append(5);
            byte[] early = TestJournal.read(first, 0, 2 * PAGE_BYTES);
            journal.append(25);
            overwrite(first, 0, early);
        }
        assertFound(FileNames.path(dir, 1), 5);
        assertWriterRefuses(FileNames.path(dir, 1));
    }

    @Test
    void strayFileNameIsReported() throws IOException {
        TestJournal.write(dir, ONE_FILE, 1);
        Path stray = Files.createFile(dir.resolve("copy.cq4"));
        assertThatThrownBy(() -> readAll(dir)).hasMessageContainingAll(stray.toString(), "Move it out");
    }

    @Test
    void surveyGoesOnAfterDamageAndCountsARunOfMissingFilesOnce() throws IOException {
        List<JournalFile> files = TestJournal.write(dir, SMALL_FILES, 150);
        flip(files.get(0).path(), positionOf(files.get(0), 4) + 10, 1);
        Files.delete(files.get(2).path());
        Files.delete(files.get(3).path());

        JournalSurvey survey = JournalSurvey.of(dir);

        assertThat(survey.damage())
                .extracting(Damage::file)
                .containsExactly(files.get(0).path(), files.get(2).path());
        assertThat(survey.files().get(0).lastSequence()).isEqualTo(3);
        assertThat(survey.files().get(0).bytes()).isEqualTo(positionOf(files.get(0), 4));
        assertThat(survey.files().subList(2, survey.files().size())).isEqualTo(files.subList(4, files.size()));
    }

    @Test
    void cursorNeverMovesPastDamage() {
        JournalFile file = TestJournal.write(dir, ONE_FILE, 5).get(0);
        flip(file.path(), positionOf(file, 1) + 10, 1);
        try (JournalCursor cursor = JournalCursor.open(dir)) {
            assertThatThrownBy(cursor::next).isInstanceOf(JournalDamageException.class);
            assertThatThrownBy(cursor::next).isInstanceOf(JournalDamageException.class);
        }
    }

    private static long lastWholeBefore(JournalFile file, long position) {
        long sequence = file.firstSequence() - 1;
        while (sequence < file.lastSequence() && positionOf(file, sequence + 2) <= position) {
            sequence++;
        }
        return sequence;
    }

    private Damage assertFound(Path file, long lastSoundSequence) {
        JournalDamageException thrown = catchThrowableOfType(JournalDamageException.class, () -> readAll(dir));
        assertThat(thrown).hasMessageContaining(file.toString());
        assertThat(thrown.damage().file()).isEqualTo(file);
        assertThat(thrown.damage().lastSoundSequence()).isEqualTo(lastSoundSequence);
        assertThat(JournalSurvey.of(dir).damage()).containsExactly(thrown.damage());
        return thrown.damage();
    }

    private void assertWriterRefuses(Path file) {
        assertThatThrownBy(() -> new TestJournal(dir, SMALL_FILES))
                .isInstanceOf(JournalDamageException.class)
                .hasMessageContaining(file.toString());
    }
}
