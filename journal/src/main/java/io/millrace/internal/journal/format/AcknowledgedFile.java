package io.millrace.internal.journal.format;

import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.JournalException;
import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/**
 * The file that records the last entry which a journal in sync mode has forced to disk and reported as safe. It is written after
 * each force and is not itself forced, so after a loss of power it may say too little, but never too much. One thread at a time
 * writes it.
 *
 * <pre>
 * | magic "MRAK" | version | sequence (8) | CRC32C of all before |          (big-endian)
 * </pre>
 */
public final class AcknowledgedFile implements Closeable {
    private static final int MAGIC = 0x4D52_414B;
    private static final int VERSION = 1;
    private static final int SEQUENCE_OFFSET = 8;
    private static final int CHECKSUM_OFFSET = 16;
    private static final int BYTES = 20;

    /** A channel would be closed by an interrupt of the thread that publishes. */
    private final RandomAccessFile file;

    private final ByteBuffer content = ByteBuffer.allocate(BYTES).putInt(MAGIC).putInt(VERSION);
    private final CRC32C crc = new CRC32C();

    public AcknowledgedFile(Path journalDir) throws IOException {
        file = new RandomAccessFile(path(journalDir).toFile(), "rw");
    }

    static Path path(Path journalDir) {
        return journalDir.resolve("acknowledged");
    }

    /** Whether the journal's newest entries were written in sync mode. */
    public static boolean exists(Path journalDir) {
        return Files.exists(path(journalDir));
    }

    /** The last entry that is known to have been acknowledged, or 0. */
    public static long read(Path journalDir) {
        try {
            byte[] bytes = Files.readAllBytes(path(journalDir));
            ByteBuffer stored = ByteBuffer.wrap(bytes);
            boolean sound = stored.limit() == BYTES
                    && stored.getInt(0) == MAGIC
                    && stored.getInt(CHECKSUM_OFFSET) == checksum(bytes, new CRC32C());
            return sound ? stored.getLong(SEQUENCE_OFFSET) : 0;
        } catch (NoSuchFileException e) {
            return 0;
        } catch (IOException e) {
            throw JournalException.cannot("read how much was acknowledged of the journal", journalDir, e);
        }
    }

    /** Called before entries are dropped on purpose, or added without sync. */
    public static void forget(Path journalDir, Disk disk) throws IOException {
        if (exists(journalDir)) {
            disk.delete(path(journalDir));
            disk.forceDirectory(journalDir);
        }
    }

    public void write(long sequence) throws IOException {
        content.putLong(SEQUENCE_OFFSET, sequence).putInt(CHECKSUM_OFFSET, checksum(content.array(), crc));
        file.seek(0);
        file.write(content.array());
    }

    private static int checksum(byte[] bytes, CRC32C crc) {
        crc.reset();
        crc.update(bytes, 0, CHECKSUM_OFFSET);
        return (int) crc.getValue();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
