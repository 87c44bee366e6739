package io.millrace.internal.journal;

import static io.millrace.internal.journal.TestJournal.ONE_FILE;
import static io.millrace.internal.journal.TestJournal.SMALL_FILES;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.journal.read.JournalFile;
import io.millrace.internal.journal.repair.ProvisionalFiles;
import io.millrace.internal.journal.write.JournalPruner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.wire.DocumentContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Chronicle's own tailer, which stays open while writers come and go. */
class StockTailerTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTailerReadsOnAcrossRestarts(boolean readOnly) {
        TestJournal.write(dir, SMALL_FILES, 3);
        try (ChronicleQueue queue = open(readOnly);
                ExcerptTailer tailer = queue.createTailer()) {
            assertThat(entries(tailer)).containsExactly(1L, 2L, 3L);
            for (long last = 3; last < 100; last += 40) {
                TestJournal.write(dir, SMALL_FILES, 0);
                assertThat(entries(tailer)).isEmpty();
                TestJournal.write(dir, SMALL_FILES, 40);
                assertThat(entries(tailer))
                        .isEqualTo(LongStream.rangeClosed(last + 1, last + 40)
                                .boxed()
                                .toList());
            }
        }
    }

    @Test
    void aTailerReadsOnAfterAProvisionalEndIsTakenBack() {
        TestJournal.write(dir, ONE_FILE, 3);
        TestJournal.write(dir, ONE_FILE, 2);
        try (ChronicleQueue queue = open(true);
                ExcerptTailer tailer = queue.createTailer()) {
            assertThat(entries(tailer)).containsExactly(1L, 2L, 3L, 4L, 5L);
            try (DirectoryLock lock = DirectoryLock.acquire(dir)) {
                ProvisionalFiles.find(dir, preamble -> Arrays.equals(preamble, TestJournal.preamble(3)))
                        .orElseThrow()
                        .drop(lock, Disk.REAL, preamble -> new byte[0]);
            }
            TestJournal.write(dir, ONE_FILE, 3);
            assertThat(entries(tailer)).containsExactly(4L, 5L, 6L);
        }
        assertThat(TestJournal.readAll(dir)).isEqualTo(6);
        try (ChronicleQueue queue = open(true);
                ExcerptTailer tailer = queue.createTailer()) {
            assertThat(entries(tailer)).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
        }
    }

    @Test
    void aNewTailerBeginsAtTheOldestFileThatPruningHasLeft() {
        List<JournalFile> files = TestJournal.write(dir, SMALL_FILES, 60);
        JournalPruner.prune(dir, Disk.REAL, files.get(2).firstSequence(), Long.MAX_VALUE, 0);
        try (ChronicleQueue queue = open(true);
                ExcerptTailer tailer = queue.createTailer()) {
            assertThat(entries(tailer)).startsWith(files.get(2).firstSequence()).endsWith(60L);
        }
    }

    @Test
    void aTableThatATailerMadeFirstDoesNotChangeTheJournalsFiles() {
        open(false).close();
        TestJournal.write(dir, SMALL_FILES, 30);
        assertThat(TestJournal.readAll(dir)).isEqualTo(30);
    }

    private ChronicleQueue open(boolean readOnly) {
        return ChronicleQueue.singleBuilder(dir).readOnly(readOnly).build();
    }

    /** The numbers of the entries that it can read now. The first document of each file is its head. */
    private static List<Long> entries(ExcerptTailer tailer) {
        List<Long> numbers = new ArrayList<>();
        while (true) {
            try (DocumentContext document = tailer.readingDocument()) {
                if (!document.isPresent()) {
                    return numbers;
                }
                Bytes<?> bytes = document.wire().bytes();
                if (tailer.queue().rollCycle().toSequenceNumber(document.index()) > 0) {
                    numbers.add(bytes.readSkip(Integer.BYTES).readLong());
                }
            }
        }
    }
}
