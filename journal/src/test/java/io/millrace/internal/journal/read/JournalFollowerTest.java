package io.millrace.internal.journal.read;

import static io.millrace.internal.journal.TestJournal.ONE_FILE;
import static io.millrace.internal.journal.TestJournal.SMALL_FILES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.JournalDamageException;
import io.millrace.internal.journal.TestJournal;
import io.millrace.internal.journal.format.QueueMetadata;
import io.millrace.internal.journal.repair.ProvisionalFiles;
import io.millrace.internal.journal.repair.TornTail;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class JournalFollowerTest {
    @TempDir
    Path dir;

    private final Set<String> provisional = new HashSet<>();
    private long durable;

    @Test
    void readsEachEntryOnceWhileWritersComeAndGo() {
        TestJournal.write(dir, SMALL_FILES, 0);
        CompletableFuture<Void> writers = CompletableFuture.runAsync(() -> {
            for (int start = 0; start < 8; start++) {
                TestJournal.write(dir, SMALL_FILES, start % 4 == 1 ? 0 : 50);
            }
        });
        try (JournalCursor cursor = JournalCursor.open(dir)) {
            JournalFollower follower = follower(cursor);
            readTo(300, follower, cursor);
            writers.join();
            assertThat(follower.nextNow()).isFalse();
        }
    }

    @Test
    void waitsAtATornTailAndGoesOnOnceThatIsSetAside() {
        JournalFile torn = TestJournal.write(dir, SMALL_FILES, 60).get(1);
        long sound = torn.firstSequence() + 2;
        TestJournal.flip(torn.path(), TestJournal.positionOf(torn, sound + 1) + 9, 1);
        durable = sound;
        try (JournalCursor cursor = JournalCursor.open(dir)) {
            JournalFollower follower = follower(cursor);
            readTo(sound, follower, cursor);
            assertThat(follower.next()).isFalse();
            assertThat(follower.tornTail()).isPresent();

            setTornTailAside();
            TestJournal.write(dir, SMALL_FILES, 40);
            durable = sound + 40;
            readTo(sound + 40, follower, cursor);
            assertThat(follower.tornTail()).isEmpty();
        }
    }

    @Test
    void damageToDurableEntriesIsThrown() {
        JournalFile file = TestJournal.write(dir, ONE_FILE, 10).get(0);
        TestJournal.flip(file.path(), TestJournal.positionOf(file, 7) + 9, 1);
        durable = 7;
        try (JournalCursor cursor = JournalCursor.open(dir)) {
            assertThatThrownBy(() -> readTo(10, follower(cursor), cursor)).isInstanceOf(JournalDamageException.class);
            assertThat(cursor.sequence()).isEqualTo(6);
        }
    }

    @Test
    void stopsIfAnEntryThatItHasReadIsReplaced() {
        JournalFile file = TestJournal.write(dir, ONE_FILE, 10).get(0);
        try (JournalCursor cursor = JournalCursor.open(dir)) {
            JournalFollower follower = follower(cursor);
            readTo(10, follower, cursor);
            TestJournal.flip(file.path(), TestJournal.positionOf(file, 10) + 30, 1);
            setTornTailAside();
            appendOthers(3);
            assertThatThrownBy(follower::nextNow).hasMessageContaining("no longer has entry 10");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void neverReadsAProvisionalEndWhoseNumbersAreUsedAgain(boolean seeksThere) {
        TestJournal.write(dir, ONE_FILE, 10);
        appendOthers(3);
        provisional.add("after 10");
        try (JournalCursor cursor = JournalCursor.open(dir)) {
            cursor.seek(seeksThere ? 11 : 1);
            JournalFollower follower = follower(cursor);
            readTo(10, follower, cursor);
            assertThat(follower.nextNow()).isFalse();
            assertThat(follower.next()).isFalse();
            assertThat(follower.isAtProvisionalEnd()).isTrue();

            try (DirectoryLock lock = DirectoryLock.acquire(dir)) {
                ProvisionalFiles.find(dir, this::isProvisional)
                        .orElseThrow()
                        .drop(lock, Disk.REAL, preamble -> preamble);
            }
            provisional.clear();
            TestJournal.write(dir, ONE_FILE, 5);
            readTo(15, follower, cursor);
        }
    }

    @Test
    void finishesAPrunedFileAndStopsIfTheNextIsPrunedToo() throws IOException {
        List<JournalFile> files = TestJournal.write(dir, SMALL_FILES, 120);
        try (JournalCursor cursor = JournalCursor.open(dir)) {
            JournalFollower follower = follower(cursor);
            Files.delete(files.get(0).path());
            readTo(files.get(1).lastSequence(), follower, cursor);
            Files.delete(files.get(1).path());
            Files.delete(files.get(2).path());
            assertThatThrownBy(() -> readTo(120, follower, cursor))
                    .hasMessageContaining("was pruned before it could be read");
        }
    }

    @Test
    void stopsIfTheJournalIsReplacedByAnother() throws IOException {
        Path first = TestJournal.write(dir, ONE_FILE, 5).get(0).path();
        try (JournalCursor cursor = JournalCursor.open(dir)) {
            JournalFollower follower = follower(cursor);
            readTo(5, follower, cursor);
            Files.delete(first);
            Files.delete(QueueMetadata.path(dir));
            TestJournal.write(dir, ONE_FILE, 9);
            assertThatThrownBy(follower::nextNow).hasMessageContaining("deleted or replaced");
        }
    }

    private JournalFollower follower(JournalCursor cursor) {
        return new JournalFollower(cursor, this::isProvisional, () -> durable);
    }

    private boolean isProvisional(byte[] preamble) {
        return provisional.contains(new String(preamble, StandardCharsets.UTF_8));
    }

    private void appendOthers(int entries) {
        try (TestJournal journal = new TestJournal(dir, ONE_FILE)) {
            for (int i = 0; i < entries; i++) {
                journal.append(new byte[] {1, 2, 3});
            }
        }
    }

    private void setTornTailAside() {
        try (DirectoryLock lock = DirectoryLock.acquire(dir)) {
            assertThat(TornTail.setAside(lock, dir, Disk.REAL, 0)).isPresent();
        }
    }

    private static void readTo(long last, JournalFollower follower, JournalCursor cursor) {
        for (long sequence = cursor.sequence() + 1; sequence <= last; sequence++) {
            while (!follower.next()) {
                assertThat(Thread.currentThread().isInterrupted()).isFalse();
                follower.pause();
            }
            assertThat(cursor.sequence()).isEqualTo(sequence);
            assertThat(TestJournal.payloadAt(cursor)).isEqualTo(TestJournal.payload(sequence));
        }
    }
}
