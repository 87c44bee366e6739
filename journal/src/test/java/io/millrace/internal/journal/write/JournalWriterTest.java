package io.millrace.internal.journal.write;

import static io.millrace.internal.journal.TestJournal.ONE_FILE;
import static io.millrace.internal.journal.TestJournal.SMALL_FILES;
import static io.millrace.internal.journal.TestJournal.clock;
import static io.millrace.internal.journal.TestJournal.readAll;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.JournalException;
import io.millrace.internal.journal.RecordingDisk;
import io.millrace.internal.journal.TestJournal;
import io.millrace.internal.journal.format.EntryFormat;
import io.millrace.internal.journal.format.FileHead;
import io.millrace.internal.journal.format.FileNames;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.read.JournalFile;
import io.millrace.internal.journal.read.JournalSurvey;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalWriterTest {
    private final UnsafeBuffer row = new UnsafeBuffer(ByteBuffer.allocateDirect(64));

    @TempDir
    Path dir;

    @Test
    void newJournalHasAPreambleAndNoEntries() {
        try (TestJournal journal = new TestJournal(dir, ONE_FILE);
                JournalCursor cursor = JournalCursor.open(dir)) {
            assertThat(journal.writer.lastSequence()).isZero();
            assertThat(journal.writer.lastClockNanos()).isEqualTo(Long.MIN_VALUE);
            assertThat(journal.writer.force()).isZero();
            assertThat(cursor.preamble()).isEqualTo(TestJournal.preamble(0));
            assertThat(cursor.journalId()).isEqualTo(journal.writer.journalId());
            assertThat(cursor.firstSequence()).isOne();
            assertThat(cursor.next()).isFalse();
        }
    }

    @Test
    void filesRollBySizeAndEachPreambleDescribesTheStateBeforeItsFirstEntry() {
        List<JournalFile> files = TestJournal.write(dir, SMALL_FILES, 200);

        assertThat(readAll(dir)).isEqualTo(200);
        assertThat(files).hasSizeGreaterThan(8);
        assertThat(files.subList(0, files.size() - 1))
                .allSatisfy(file -> assertThat(file.bytes()).isBetween(SMALL_FILES - 324, SMALL_FILES));
        try (JournalCursor cursor = JournalCursor.open(dir)) {
            for (JournalFile file : files) {
                cursor.seek(file.firstSequence());
                assertThat(cursor.preamble()).isEqualTo(TestJournal.preamble(file.firstSequence() - 1));
                assertThat(file.firstClockNanos()).isEqualTo(clock(file.firstSequence()));
                assertThat(file.lastClockNanos()).isEqualTo(clock(file.lastSequence()));
            }
        }
    }

    @Test
    void reopeningGoesOnFromTheLastSequenceClockAndSize() {
        long written = 0;
        for (int entries : new int[] {0, 0, 50, 0, 1, 30}) {
            try (TestJournal journal = new TestJournal(dir, SMALL_FILES)) {
                assertThat(journal.writer.lastSequence()).isEqualTo(written);
                assertThat(journal.writer.lastClockNanos()).isEqualTo(written == 0 ? Long.MIN_VALUE : clock(written));
                journal.append(entries);
                written += entries;
                assertThat(journal.writer.bytes())
                        .isEqualTo(JournalSurvey.of(dir).files().stream()
                                .mapToLong(JournalFile::bytes)
                                .sum());
            }
            assertThat(readAll(dir)).isEqualTo(written);
        }
    }

    @Test
    void largestEntriesStayContiguousAcrossChronicleBlocksWhileACursorFollows() {
        try (TestJournal journal = new TestJournal(dir, ONE_FILE);
                JournalCursor cursor = JournalCursor.open(dir)) {
            for (int i = 0; i < 18; i++) {
                byte[] payload = TestJournal.randomBytes(i, JournalWriter.MAX_PAYLOAD_BYTES - i % 3);
                journal.append(payload);
                assertThat(cursor.next()).isTrue();
                assertThat(ByteBuffer.wrap(TestJournal.payloadAt(cursor)).mismatch(ByteBuffer.wrap(payload)))
                        .isEqualTo(-1);
            }
            assertThat(journal.writer.bytes()).isGreaterThan(2L * QueueFormat.BLOCK_BYTES);
        }
    }

    @Test
    void preparingTheNextEntryChangesNoByteOfTheFile() throws IOException {
        try (TestJournal journal = new TestJournal(dir, ONE_FILE)) {
            journal.writer.append(1, row.addressOffset(), 8);
            Path file = FileNames.path(dir, 0);
            byte[] before = Files.readAllBytes(file);

            journal.writer.prepareNext();
            journal.writer.prepareNext();

            assertThat(Arrays.mismatch(Files.readAllBytes(file), before)).isEqualTo(-1);
            assertThat(journal.writer.append(2, row.addressOffset(), 8)).isEqualTo(2);
            assertThat(JournalSurvey.of(dir).files().get(0).lastSequence()).isEqualTo(2);
        }
    }

    @Test
    void refusedEntriesJournalNothing() {
        try (TestJournal journal = new TestJournal(dir, SMALL_FILES)) {
            journal.append(3);
            assertThatThrownBy(() -> journal.writer.append(clock(3) - 1, row.addressOffset(), 8))
                    .isInstanceOf(JournalException.class)
                    .hasMessageContaining("cannot go back from 30 to 29");
            for (int length : new int[] {-1, JournalWriter.MAX_PAYLOAD_BYTES + 1}) {
                assertThatThrownBy(() -> journal.writer.append(clock(4), row.addressOffset(), length))
                        .hasMessageContaining(length + " bytes does not fit");
            }
            journal.append(3);
        }
        assertThat(readAll(dir)).isEqualTo(6);
    }

    @Test
    void preambleThatThrowsJournalsNothing() {
        AtomicBoolean broken = new AtomicBoolean();
        try (DirectoryLock lock = DirectoryLock.acquire(dir);
                JournalWriter writer = JournalWriter.open(lock, dir, new JournalSettings(1, 0), Disk.REAL, () -> {
                    if (broken.get()) {
                        throw new ArithmeticException();
                    }
                    return new byte[JournalWriter.MAX_PAYLOAD_BYTES];
                })) {
            writer.append(5, row.addressOffset(), 8);
            broken.set(true);
            assertThatThrownBy(() -> writer.append(5, row.addressOffset(), 8)).isInstanceOf(ArithmeticException.class);
            broken.set(false);
            assertThat(writer.append(5, row.addressOffset(), 8)).isEqualTo(2);
        }
        assertThat(JournalSurvey.of(dir).damage()).isEmpty();
        assertThat(JournalSurvey.of(dir).files())
                .extracting(JournalFile::entries)
                .containsExactly(1L, 1L);
    }

    @Test
    void exceptionWhileAnEntryIsBeingBuiltCommitsNothing() {
        TestJournal.write(dir, ONE_FILE, 2);
        FileHead head = new FileHead(JournalSurvey.of(dir).journalId().orElseThrow(), 3, 30, 20, new byte[0]);
        try (QueueAppender queue = new QueueAppender(dir, 1)) {
            queue.beginFile(1, head);
            assertThatThrownBy(() -> queue.append(3, 30, row.addressOffset(), -1))
                    .isInstanceOf(RuntimeException.class);
        }
        assertThat(readAll(dir)).isEqualTo(2);
    }

    @Test
    void fullDiskStopsAppendsBeforeTheReserveAndTheyResumeWhole() {
        RecordingDisk disk = new RecordingDisk();
        long reserveBytes = 1 << 20;
        long capacityBytes = 2 << 20;
        disk.usableBytes = capacityBytes;
        long written;
        try (TestJournal journal = new TestJournal(dir, new JournalSettings(ONE_FILE, reserveBytes), disk)) {
            assertThatThrownBy(() -> {
                        while (disk.usableBytes > 0) {
                            journal.append(1);
                            disk.usableBytes = capacityBytes - journal.writer.bytes();
                        }
                    })
                    .isInstanceOf(JournalException.class)
                    .hasMessageContainingAll(dir.toString(), "nearly full", "Free some space");
            assertThat(disk.usableBytes).isBetween(reserveBytes, reserveBytes * 3 / 2);
            written = journal.writer.lastSequence();
            assertThat(readAll(dir)).isEqualTo(written);

            disk.usableBytes = capacityBytes;
            journal.append(5);
        }
        assertThat(readAll(dir)).isEqualTo(written + 5);
    }

    @Test
    void diskFilledByOthersIsNoticedWithinASecondOfTheJournalClockAndOnOpening() {
        RecordingDisk disk = new RecordingDisk();
        try (TestJournal journal = new TestJournal(dir, JournalSettings.defaults(), disk)) {
            journal.append(1);
            disk.usableBytes = 0;
            assertThatThrownBy(() -> journal.writer.append(2_000_000_000, row.addressOffset(), 8))
                    .hasMessageContaining("nearly full");
        }
        assertThatThrownBy(() -> new TestJournal(dir, JournalSettings.defaults(), disk))
                .hasMessageContaining("nearly full");
        assertThat(readAll(dir)).isOne();
    }

    @Test
    void realDiskHonoursTheReserve() {
        assertThatThrownBy(() -> new TestJournal(dir, new JournalSettings(ONE_FILE, Long.MAX_VALUE), Disk.REAL))
                .hasMessageContaining("nearly full");
    }

    @Test
    void smallJournalTakesLittleRealSpace() throws IOException {
        try (TestJournal journal = new TestJournal(dir, ONE_FILE)) {
            journal.append(20);
            journal.writer.force();
        }
        try (BufferedReader du =
                new ProcessBuilder("du", "-sk", dir.toString()).start().inputReader()) {
            assertThat(Long.parseLong(du.readLine().replaceAll("\\s.*", "")) << 10)
                    .isLessThan(QueueFormat.BLOCK_BYTES / 8);
        }
    }

    @Test
    void forceCoversInheritedAndRolledFilesAndTheirNamesOnce() {
        TestJournal.write(dir, SMALL_FILES, 30);
        RecordingDisk disk = new RecordingDisk();
        try (TestJournal journal = new TestJournal(dir, new JournalSettings(SMALL_FILES, 0), disk)) {
            journal.append(40);
            assertThat(journal.writer.force()).isEqualTo(70);
            List<Path> before = paths();
            assertThat(disk.forced).startsWith(before.toArray(Path[]::new)).endsWith(dir, dir.getParent());

            disk.forced.clear();
            assertThat(journal.writer.force()).isEqualTo(70);
            assertThat(disk.forced).isEmpty();

            journal.append(40);
            assertThat(journal.writer.force()).isEqualTo(110);
            List<Path> expected = new ArrayList<>(paths().subList(before.size() - 1, paths().size()));
            expected.add(dir);
            assertThat(disk.forced).isEqualTo(expected);
        }
    }

    @Test
    void failedForceIsNeverFollowedByOneThatSucceeds() {
        RecordingDisk disk = new RecordingDisk();
        try (TestJournal journal = new TestJournal(dir, JournalSettings.defaults(), disk)) {
            journal.append(1);
            disk.failForces = true;
            assertThatThrownBy(journal.writer::force).hasMessageContaining("Input/output error");
            disk.failForces = false;
            assertThatThrownBy(journal.writer::force).hasMessageContaining("Input/output error");
        }
    }

    @Test
    void threadsTakeTurnsToAppendWhileAnotherForces() {
        try (TestJournal journal = new TestJournal(dir, 16 * SMALL_FILES)) {
            Runnable appending = () -> {
                for (int i = 0; i < 1000; i++) {
                    synchronized (journal) {
                        journal.append(1);
                    }
                }
            };
            CompletableFuture<Void> appended = CompletableFuture.allOf(
                    CompletableFuture.runAsync(appending, task -> new Thread(task).start()),
                    CompletableFuture.runAsync(appending, task -> new Thread(task).start()));
            do {
                long before = journal.writer.lastSequence();
                assertThat(journal.writer.force()).isGreaterThanOrEqualTo(before);
            } while (!appended.isDone());
            appended.join();
        }
        assertThat(readAll(dir)).isEqualTo(2000);
    }

    @Test
    void interruptedThreadCanStillJournalAndStaysInterrupted() {
        Thread.currentThread().interrupt();
        try (TestJournal journal = new TestJournal(dir, SMALL_FILES)) {
            journal.append(60);
            assertThat(journal.writer.force()).isEqualTo(60);
            assertThat(readAll(dir)).isEqualTo(60);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void oldFilesCanBePrunedWhileTheWriterRuns() throws IOException {
        try (TestJournal journal = new TestJournal(dir, SMALL_FILES)) {
            journal.append(100);
            List<Path> files = paths();
            for (Path file : files.subList(0, files.size() - 1)) {
                Files.delete(file);
            }
            journal.append(100);
            assertThat(journal.writer.force()).isEqualTo(200);
        }
        assertThat(TestJournal.write(dir, SMALL_FILES, 10).get(0).firstSequence())
                .isGreaterThan(1);
        assertThat(JournalSurvey.of(dir).damage()).isEmpty();
        assertThat(readAll(dir)).isEqualTo(210);
    }

    @Test
    void millionsOfEntriesCrossChronicleIndexesWithoutAllocating() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int entries = QueueFormat.INDEX_COUNT * QueueFormat.INDEX_SPACING + 1000;
        try (TestJournal journal = new TestJournal(dir, ONE_FILE);
                JournalCursor cursor = JournalCursor.open(dir)) {
            long allocatedBefore = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < entries; i++) {
                journal.writer.append(i, row.addressOffset(), i & 7);
            }
            long read = 0;
            while (cursor.next()) {
                read++;
            }
            // No object is smaller than 16 bytes, so this leaves room only for warming up and mapping.
            assertThat(threads.getCurrentThreadAllocatedBytes() - allocatedBefore)
                    .isLessThan(entries / 2);
            assertThat(read).isEqualTo(entries);
        }
        assertThat(TestJournal.write(dir, ONE_FILE, 1).get(1).firstSequence()).isEqualTo(entries + 1);
    }

    @Test
    void noFileCanHoldMoreEntriesThanChronicleCanIndex() {
        long mostEntries = JournalSettings.MAX_ROLL_BYTES / QueueFormat.framedBytes(EntryFormat.HEADER_BYTES);
        assertThat(mostEntries)
                .isLessThan((long) QueueFormat.INDEX_COUNT * QueueFormat.INDEX_COUNT * QueueFormat.INDEX_SPACING);
        assertThatThrownBy(() -> new JournalSettings(JournalSettings.MAX_ROLL_BYTES + 1, 0))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void logicalClockReachesTheLastFileNameAndThenStopsCleanly() throws IOException {
        Path only = TestJournal.write(dir, ONE_FILE, 1).get(0).path();
        Files.move(only, FileNames.path(dir, FileNames.MAX_NUMBER - 1));
        try (TestJournal journal = new TestJournal(dir, 1)) {
            journal.append(1);
            assertThatThrownBy(() -> journal.append(1)).hasMessageContaining("run out of file names");
        }
        assertThat(readAll(dir)).isEqualTo(2);
    }

    private List<Path> paths() {
        return JournalSurvey.of(dir).files().stream().map(JournalFile::path).toList();
    }
}
