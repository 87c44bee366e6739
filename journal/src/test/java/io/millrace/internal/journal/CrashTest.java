package io.millrace.internal.journal;

import static io.millrace.internal.journal.TestJournal.ONE_FILE;
import static io.millrace.internal.journal.TestJournal.overwrite;
import static io.millrace.internal.journal.TestJournal.readAll;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.journal.format.FileHead;
import io.millrace.internal.journal.format.FileNames;
import io.millrace.internal.journal.format.QueueFormat;
import io.millrace.internal.journal.format.QueueMetadata;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.read.JournalFile;
import io.millrace.internal.journal.read.JournalSurvey;
import io.millrace.internal.journal.write.QueueAppender;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real kills at seeded moments, and by construction each state that a kill can leave in too short a window to hit. */
class CrashTest {
    private static final int KILLS = Integer.getInteger("millrace.journalKills", 2);

    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(longs = {1, 1 << 20})
    void killedWriterLosesNothingThatItAppended(long rollBytes) throws Exception {
        Random random = new Random(rollBytes);
        for (int kill = 0; kill < KILLS; kill++) {
            Process child = ChildJvm.start("writeUntilKilled", dir, rollBytes);
            long acknowledged = 0;
            try (BufferedReader output = child.inputReader()) {
                for (int lines = 1 + random.nextInt(8); lines > 0; lines--) {
                    acknowledged = Long.parseLong(output.readLine());
                }
                assertThat(JournalSurvey.of(dir).damage()).isEmpty();
                LockSupport.parkNanos(random.nextInt(20_000_000));
            } finally {
                child.destroyForcibly().waitFor();
            }
            long kept = readAll(dir);
            assertThat(kept).isGreaterThanOrEqualTo(acknowledged);
            assertGoesOnFrom(kept);
        }
    }

    @Test
    void writeLockLeftInTheNameOfALiveProcessDoesNotStopTheNextWriter() {
        TestJournal.write(dir, ONE_FILE, 3);
        try (SingleChronicleQueue queue = SingleChronicleQueueBuilder.binary(dir)
                .blockSize(QueueFormat.BLOCK_BYTES)
                .build()) {
            queue.tableStorePut("chronicle.write.lock", ProcessHandle.current().pid());
            assertThat(queue.tableStoreGet("chronicle.write.lock"))
                    .isEqualTo(ProcessHandle.current().pid());
        }
        assertGoesOnFrom(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void fileBegunButNotFinishedIsNoDamage(int entriesBefore, @TempDir Path modelDir) throws IOException {
        Path model = TestJournal.write(modelDir, ONE_FILE, 0).get(0).path();
        byte[] headNotPublished = TestJournal.read(model, 0, QueueFormat.HEAD_POSITION + 40);
        words(headNotPublished).putLong(QueueFormat.LAST_DOCUMENT_OFFSET, 0).putInt(QueueFormat.HEAD_POSITION, 0);
        byte[] headerHalfWritten = Arrays.copyOf(Arrays.copyOf(headNotPublished, 100), 8192);
        words(headerHalfWritten).putInt(0, QueueFormat.BEING_WRITTEN);

        for (byte[] content : new byte[][] {{}, new byte[8192], headerHalfWritten, headNotPublished}) {
            dir = Files.createTempDirectory(modelDir, "journal");
            int number = entriesBefore == 0
                    ? 0
                    : TestJournal.write(dir, ONE_FILE, entriesBefore).size();
            Files.write(FileNames.path(dir, number), content);
            assertThat(JournalCursor.exists(dir)).isEqualTo(entriesBefore > 0);
            if (entriesBefore > 0) {
                assertThat(readAll(dir)).isEqualTo(entriesBefore);
            }
            assertGoesOnFrom(entriesBefore);
        }
    }

    @Test
    void entryCopiedButNotPublishedIsNoEntry() {
        JournalFile file = TestJournal.write(dir, ONE_FILE, 3).get(0);
        overwrite(file.path(), file.bytes() + QueueFormat.LENGTH_BYTES, TestJournal.randomBytes(1, 9000));
        assertThat(readAll(dir)).isEqualTo(3);
        assertGoesOnFrom(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 8})
    void entryPublishedButNotYetInChroniclesHeaderIsKept(int headerBytesUpdated) {
        Path file = FileNames.path(dir, 0);
        try (TestJournal journal = new TestJournal(dir, ONE_FILE)) {
            journal.append(2);
            int staleOffset = QueueFormat.LAST_DOCUMENT_OFFSET + headerBytesUpdated;
            byte[] stale = TestJournal.read(file, staleOffset, 16 - headerBytesUpdated);
            journal.append(1);
            overwrite(file, staleOffset, stale);
        }
        assertGoesOnFrom(3);
    }

    @Test
    void fileWithAHeadButNoEntryYetKeepsTheLastClock() {
        TestJournal.write(dir, ONE_FILE, 3);
        try (QueueAppender queue = new QueueAppender(dir, 1)) {
            queue.beginFile(1, new FileHead(JournalSurvey.of(dir).journalId().orElseThrow(), 4, 999, 30, new byte[0]));
        }
        assertGoesOnFrom(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, 182})
    void halfWrittenMetadataIsReplaced(int length) {
        TestJournal.write(dir, ONE_FILE, 3);
        TestJournal.truncate(QueueMetadata.path(dir), length);
        overwrite(QueueMetadata.path(dir), 0, new byte[] {0, 0, 0, (byte) 0x80});
        assertThat(readAll(dir)).isEqualTo(3);
        assertGoesOnFrom(3);
    }

    private void assertGoesOnFrom(long lastSequence) {
        try (TestJournal journal = new TestJournal(dir, ONE_FILE)) {
            assertThat(journal.writer.lastSequence()).isEqualTo(lastSequence);
            assertThat(journal.writer.lastClockNanos())
                    .isEqualTo(lastSequence == 0 ? Long.MIN_VALUE : TestJournal.clock(lastSequence));
            journal.append(2);
        }
        assertThat(readAll(dir)).isEqualTo(lastSequence + 2);
        assertThat(JournalSurvey.of(dir).damage()).isEmpty();
    }

    private static ByteBuffer words(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
