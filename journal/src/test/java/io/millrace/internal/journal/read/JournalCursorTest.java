package io.millrace.internal.journal.read;

import static io.millrace.internal.journal.TestJournal.SMALL_FILES;
import static io.millrace.internal.journal.TestJournal.clock;
import static io.millrace.internal.journal.TestJournal.readOn;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.journal.JournalDamageException;
import io.millrace.internal.journal.TestJournal;
import io.millrace.internal.journal.format.FileHead;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.format.QueueMetadata;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.wire.DocumentContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalCursorTest {
    private static final int VERSION_OFFSET = 8;

    @TempDir
    Path dir;

    @Test
    void missingOrEmptyDirectoryIsNoJournalAndIsNotCreated() {
        for (Path place : List.of(dir, dir.resolve("absent"))) {
            assertThat(JournalCursor.exists(place)).isFalse();
            assertThatThrownBy(() -> JournalCursor.open(place)).hasMessageContaining("no journal in " + place);
            assertThatThrownBy(() -> JournalSurvey.of(place)).hasMessageContaining("no journal in " + place);
        }
        assertThat(dir).isEmptyDirectory();
    }

    @Test
    void seekReachesEveryEntryAndTheEndButNothingBeyond() {
        TestJournal.write(dir, SMALL_FILES, 80);
        try (JournalCursor cursor = JournalCursor.open(dir)) {
            for (long sequence = 81; sequence >= 1; sequence--) {
                cursor.seek(sequence);
                assertThat(cursor.sequence()).isEqualTo(sequence - 1);
                assertThat(readOn(cursor)).isEqualTo(80);
            }
            assertThatThrownBy(() -> cursor.seek(82)).hasMessageContaining("ends at entry 80");
            assertThatThrownBy(() -> cursor.seek(0)).hasMessageContaining("starts at entry 1");
        }
    }

    @Test
    void seekReadsNoOtherFilesEntries() {
        List<JournalFile> files = TestJournal.write(dir, SMALL_FILES, 100);
        TestJournal.flip(files.get(0).path(), TestJournal.positionOf(files.get(0), 2) + 8, 1);
        TestJournal.overwrite(files.get(2).path(), 0, new byte[4096]);
        try (JournalCursor cursor = JournalCursor.open(dir)) {
            cursor.seek(files.get(3).firstSequence() + 1);
            assertThat(readOn(cursor)).isEqualTo(100);
            cursor.seek(files.get(1).lastSequence());
            assertThat(cursor.next()).isTrue();
            assertThatThrownBy(() -> cursor.seek(files.get(2).lastSequence()))
                    .isInstanceOf(JournalDamageException.class);
        }
    }

    @Test
    void seekByClockStandsAtTheLastFileBegunByThen() {
        List<JournalFile> files = TestJournal.write(dir, SMALL_FILES, 100);
        try (JournalCursor cursor = JournalCursor.open(dir)) {
            for (int i = 1; i < files.size(); i++) {
                cursor.seekFileAt(clock(files.get(i).firstSequence()));
                assertThat(cursor.fileFirstSequence()).isEqualTo(files.get(i).firstSequence());
                assertThat(cursor.sequence()).isEqualTo(files.get(i).firstSequence() - 1);
                cursor.seekFileAt(clock(files.get(i).firstSequence()) - 1);
                assertThat(cursor.fileFirstSequence())
                        .isEqualTo(files.get(i - 1).firstSequence());
            }
        }
    }

    @Test
    void prunedJournalStartsLaterAndSaysSoToACursorLeftBehind() throws IOException {
        List<JournalFile> files = TestJournal.write(dir, SMALL_FILES, 100);
        try (JournalCursor cursor = JournalCursor.open(dir)) {
            Files.delete(files.get(0).path());
            Files.delete(files.get(1).path());
            assertThatThrownBy(() -> readOn(cursor))
                    .isNotInstanceOf(JournalDamageException.class)
                    .hasMessageContaining(files.get(1).path() + " was pruned");
            assertThat(cursor.firstSequence()).isEqualTo(files.get(2).firstSequence());
            assertThatThrownBy(() -> cursor.seek(1)).hasMessageContaining("starts at entry " + cursor.firstSequence());
            cursor.seekFileAt(0);
            assertThat(cursor.fileFirstSequence()).isEqualTo(files.get(2).firstSequence());
            assertThat(readOn(cursor)).isEqualTo(100);
        }
    }

    @Test
    void cursorAndSurveyBesideARollingWriterSeeNoDamage() {
        try (TestJournal journal = new TestJournal(dir, SMALL_FILES);
                JournalCursor cursor = JournalCursor.open(dir)) {
            CompletableFuture<Void> appended = CompletableFuture.runAsync(() -> journal.append(2000));
            for (int round = 0; !appended.isDone(); round++) {
                readOn(cursor);
                if (round % 64 == 0) {
                    assertThat(JournalSurvey.of(dir).damage()).isEmpty();
                }
            }
            appended.join();
            assertThat(readOn(cursor)).isEqualTo(2000);
        }
    }

    @Test
    void readingChangesNothingAndNeedsNoMetadataOrRightToWrite() throws IOException {
        for (JournalFile file : TestJournal.write(dir, SMALL_FILES, 50)) {
            Files.setPosixFilePermissions(file.path(), PosixFilePermissions.fromString("r--r--r--"));
        }
        Files.delete(QueueMetadata.path(dir));
        Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("r-xr-xr-x"));
        List<String> before = describeFiles();

        assertThat(TestJournal.readAll(dir)).isEqualTo(50);
        assertThat(JournalSurvey.of(dir).damage()).isEmpty();

        assertThat(describeFiles()).isEqualTo(before);
    }

    private List<String> describeFiles() throws IOException {
        try (Stream<Path> files = Files.walk(dir)) {
            return files.sorted()
                    .map(file -> file + " " + file.toFile().length() + " "
                            + file.toFile().lastModified())
                    .toList();
        }
    }

    @Test
    void chroniclesOwnTailerReadsTheSameDocuments() {
        TestJournal.write(dir, SMALL_FILES, 70);
        List<JournalFile> files = TestJournal.write(dir, SMALL_FILES, 30);
        List<byte[]> documents = new ArrayList<>();
        try (ChronicleQueue queue = ChronicleQueue.singleBuilder(dir)
                        .blockSize(QueueFormat.BLOCK_BYTES)
                        .readOnly(true)
                        .build();
                ExcerptTailer tailer = queue.createTailer()) {
            while (true) {
                try (DocumentContext document = tailer.readingDocument()) {
                    if (!document.isPresent()) {
                        break;
                    }
                    documents.add(document.wire().bytes().toByteArray());
                }
            }
        }

        try (JournalCursor cursor = JournalCursor.open(dir)) {
            for (JournalFile file : files) {
                assertThat(FileHead.read(documents.remove(0), file.path(), 0).firstSequence())
                        .isEqualTo(file.firstSequence());
                for (int i = 0; i < file.entries(); i++) {
                    byte[] entry = documents.remove(0);
                    assertThat(cursor.next()).isTrue();
                    ByteBuffer fields = ByteBuffer.wrap(entry).order(ByteOrder.LITTLE_ENDIAN);
                    assertThat(fields.getInt()).isEqualTo(checksum(entry));
                    assertThat(fields.getLong()).isEqualTo(cursor.sequence());
                    assertThat(fields.getLong()).isEqualTo(cursor.clockNanos());
                    assertThat(Arrays.copyOfRange(entry, fields.position(), entry.length))
                            .isEqualTo(TestJournal.payloadAt(cursor));
                }
            }
            assertThat(cursor.sequence()).isEqualTo(100);
        }
        assertThat(documents).isEmpty();
    }

    @Test
    void newerFormatIsRefusedByName() {
        JournalFile file = TestJournal.write(dir, SMALL_FILES, 0).get(0);
        int start = QueueFormat.HEAD_POSITION + QueueFormat.LENGTH_BYTES;
        byte[] head =
                TestJournal.read(file.path(), start, TestJournal.read(file.path(), QueueFormat.HEAD_POSITION, 1)[0]);
        ByteBuffer.wrap(head)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(VERSION_OFFSET, 2)
                .putInt(0, checksum(head));
        TestJournal.overwrite(file.path(), start, head);

        assertThatThrownBy(() -> JournalCursor.open(dir))
                .isNotInstanceOf(JournalDamageException.class)
                .hasMessageContainingAll(file.path().toString(), "version 2", "newer Millrace");
        assertThatThrownBy(() -> new TestJournal(dir, SMALL_FILES)).hasMessageContaining("version 2");
    }

    @Test
    void closedCursorThrowsRatherThanTouchItsMapping() {
        TestJournal.write(dir, SMALL_FILES, 1);
        JournalCursor cursor = JournalCursor.open(dir);
        cursor.close();
        cursor.close();
        assertThatThrownBy(cursor::next).isInstanceOf(IllegalStateException.class);
    }

    private static int checksum(byte[] document) {
        CRC32C checksum = new CRC32C();
        checksum.update(document, Integer.BYTES, document.length - Integer.BYTES);
        return (int) checksum.getValue();
    }
}
