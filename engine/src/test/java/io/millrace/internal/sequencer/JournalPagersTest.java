package io.millrace.internal.sequencer;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.read.JournalCursor;
import io.millrace.internal.journal.write.BulkPaging;
import io.millrace.internal.journal.write.JournalSettings;
import io.millrace.internal.journal.write.JournalWriter;
import io.millrace.internal.state.memory.Memory;
import io.millrace.internal.state.memory.MemoryBudget;
import io.millrace.internal.state.memory.NativeBuffer;
import io.millrace.internal.system.Kernel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;

/** Whatever the kernel makes of the requests, they must change no byte. */
class JournalPagersTest {
    private static final int ENTRY_BYTES = 50_000;
    private static final int ENTRIES = 1000;

    /** A directory on tmpfs, where the machine has one with room. */
    static final class InMemory implements TempDirFactory {
        @Override
        public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext extension)
                throws IOException {
            Path shared = Path.of("/dev/shm");
            return Files.isWritable(shared) && Files.getFileStore(shared).getUsableSpace() > 256 << 20
                    ? Files.createTempDirectory(shared, "millrace-test-")
                    : Files.createTempDirectory("millrace-test-");
        }
    }

    @Test
    void aJournalOnDiskStaysSound(@TempDir Path directory) {
        writeWithAHelperAndRead(directory);
    }

    @Test
    void aJournalOnTmpfsStaysSound(@TempDir(factory = InMemory.class) Path directory) {
        writeWithAHelperAndRead(directory);
    }

    @Test
    void memoryThatIsNoFileIsRefusedAndLeftAsItIs() {
        int bytes = 2 * BulkPaging.STRETCH_BYTES;
        try (NativeBuffer other = new NativeBuffer(MemoryBudget.unlimited().account("other"), bytes)) {
            long page = (other.address() + 4095) & -4096;
            Memory.putLong(page, 7);
            assertThat(Kernel.collapseShared(page, BulkPaging.STRETCH_BYTES)).isFalse();
            assertThat(Memory.getLong(page)).isEqualTo(7);
        }
    }

    /** Only Linux lists its mappings, and only there does it matter. */
    private static void assertIsMappedJournal(long address) {
        if (OS.LINUX.isCurrentOs()) {
            assertThat(Assertions.linesOf(Path.of("/proc/self/maps")))
                    .filteredOn(line -> {
                        String[] range = line.split("[- ]", 3);
                        return Long.parseUnsignedLong(range[0], 16) <= address
                                && address < Long.parseUnsignedLong(range[1], 16);
                    })
                    .singleElement()
                    .asString()
                    .contains(" rw-s ")
                    .endsWith(".cq4");
        }
    }

    /** Linux has a word for each page, whose sign says that it is present. On x86-64 a page has 4 KiB. */
    private static void assertOutOfPageTablesIfOnDisk(Path directory, long address) {
        Path pages = Path.of("/proc/self/pagemap");
        if (Files.isReadable(pages) && "amd64".equals(System.getProperty("os.arch"))) {
            try (FileChannel words = FileChannel.open(pages)) {
                ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
                assertThat(words.read(word, address / 4096 * Long.BYTES)).isEqualTo(Long.BYTES);
                if (!Files.getFileStore(directory).type().equals("tmpfs")) {
                    assertThat(word.getLong(0)).isNotNegative();
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** The journal has two files, and the first has two mappings. */
    private static void writeWithAHelperAndRead(Path directory) {
        Path journalDir = directory.resolve("journal");
        BulkPaging.Pager real = JournalPagers.forDirectory(directory);
        Queue<Long> asked = new ConcurrentLinkedQueue<>();
        List<Long> left = new ArrayList<>();
        BulkPaging paging = new BulkPaging(new BulkPaging.Pager() {
            @Override
            public boolean enlarge(long address) {
                real.enlarge(address);
                return asked.add(address);
            }

            @Override
            public void leave(long address) {
                assertIsMappedJournal(address);
                assertIsMappedJournal(address + BulkPaging.STRETCH_BYTES - 1);
                real.leave(address);
                assertOutOfPageTablesIfOnDisk(directory, address);
                left.add(address);
            }
        });
        AtomicBoolean writing = new AtomicBoolean(true);
        CompletableFuture<Void> helper = CompletableFuture.runAsync(() -> {
            while (writing.get()) {
                paging.help();
            }
        });
        try (DirectoryLock lock = DirectoryLock.acquire(directory);
                JournalWriter writer = JournalWriter.open(
                        lock, journalDir, new JournalSettings(44 << 20, 0), Disk.REAL, () -> new byte[0]);
                NativeBuffer payload = new NativeBuffer(MemoryBudget.unlimited().account("payload"), ENTRY_BYTES)) {
            writer.pageWith(paging);
            for (long entry = 1; entry <= ENTRIES; entry++) {
                for (int at = 0; at < ENTRY_BYTES; at += 1000) {
                    Memory.putLong(payload.address() + at, entry);
                }
                writer.append(0, payload.address(), ENTRY_BYTES);
            }
        } finally {
            writing.set(false);
            helper.join();
        }
        assertThat(asked).hasSizeBetween(18, 28).allMatch(address -> address % 4096 == 0);
        assertThat(left).hasSizeBetween(15, 22).allMatch(address -> address % 4096 == 0);
        try (JournalCursor cursor = JournalCursor.open(journalDir)) {
            for (long entry = 1; entry <= ENTRIES; entry++) {
                assertThat(cursor.next()).isTrue();
                assertThat(Memory.getLong(cursor.payloadAddress())).isEqualTo(entry);
            }
        }
    }
}
