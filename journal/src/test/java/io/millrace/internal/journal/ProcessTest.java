package io.millrace.internal.journal;

import static io.millrace.internal.journal.TestJournal.SMALL_FILES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.internal.journal.read.EntryReader;
import io.millrace.internal.journal.write.JournalSettings;
import io.millrace.internal.journal.write.JournalWriter;
import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the journal behaves towards other processes, and towards the rest of its own. */
class ProcessTest {
    @TempDir
    Path dir;

    @Test
    void secondHolderInThisProcessIsRefusedWithoutFreeingTheLockForOthers() throws Exception {
        Path held = dir.resolve("new/run");
        try (DirectoryLock lock = DirectoryLock.acquire(held)) {
            Path alias = Files.createSymbolicLink(dir.resolve("alias"), held);
            assertThatThrownBy(() -> DirectoryLock.acquire(alias))
                    .isInstanceOf(JournalException.class)
                    .hasMessageContaining("another engine in this process");
            assertThat(run("lock", held)).singleElement().asString().contains(held + " is in use by another process");
        }
        assertThat(run("lock", held)).containsExactly("locked " + held);
    }

    @Test
    void closingALockTwiceDoesNotFreeItsNextHolders() {
        DirectoryLock first = DirectoryLock.acquire(dir);
        first.close();
        try (DirectoryLock second = DirectoryLock.acquire(dir)) {
            first.close();
            assertThatThrownBy(() -> DirectoryLock.acquire(dir)).hasMessageContaining("in use");
        }
    }

    @Test
    void lockAdmitsOneWriterAtATimeAndOnlyUnderItsDirectory() {
        Path journalDir = dir.resolve("run/journal");
        try (DirectoryLock lock = DirectoryLock.acquire(dir.resolve("run"))) {
            JournalWriter first = open(lock, journalDir);
            assertThatThrownBy(() -> open(lock, journalDir)).hasMessageContaining("another writer");
            assertThatThrownBy(() -> open(lock, dir)).hasMessageContaining("does not cover");
            first.close();
            assertThatThrownBy(() -> first.append(0, 0, 0)).hasMessageContaining("closed");
            open(lock, journalDir).close();
        }
    }

    @Test
    void chronicleSaysNothingReportsNothingAndKeepsNoThreadThatHoldsTheProcess() throws Exception {
        assertThat(run("writeAndListThreads", dir)).containsExactly("thread main", "analytics off true");
        assertThatThrownBy(() -> Class.forName("net.openhft.chronicle.analytics.Analytics"))
                .isInstanceOf(ClassNotFoundException.class);
    }

    @Test
    void lockingAndReadingLoadNoClassOfChronicle() throws Exception {
        TestJournal.write(dir, SMALL_FILES, 50);
        assertThat(run("lockAndRead", dir, "-Xlog:class+load"))
                .contains("read 50")
                .anyMatch(line -> line.contains(EntryReader.class.getName()))
                .noneMatch(line -> line.contains("net.openhft"));
    }

    private static JournalWriter open(DirectoryLock lock, Path journalDir) {
        return JournalWriter.open(lock, journalDir, new JournalSettings(SMALL_FILES, 0), Disk.REAL, () -> new byte[0]);
    }

    private static List<String> run(String task, Path dir, String... jvmOptions) throws Exception {
        Process child = ChildJvm.start(task, dir, SMALL_FILES, jvmOptions);
        try (BufferedReader output = child.inputReader()) {
            List<String> lines = output.lines().toList();
            assertThat(child.waitFor()).as(String.join("\n", lines)).isZero();
            return lines;
        } finally {
            child.destroyForcibly();
        }
    }
}
