package io.millrace.internal.journal.format;

import io.millrace.internal.journal.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * Chronicle's metadata file, a table of small values beside the queue's files. It holds no entry, and may be absent or half-written. Our
 * readers take one thing from it: proof that a file once existed. Chronicle's tailers keep it mapped to learn of new files, so a sound one
 * is changed in place and never replaced.
 */
public final class QueueMetadata {
    /** The value that holds the id of the process which is appending. */
    public static final String WRITE_LOCK_KEY = "chronicle.write.lock";

    public static final long UNLOCKED = Long.MIN_VALUE;

    private static final String FILE_NAME = "metadata.cq4t";
    private static final String HIGHEST_FILE_KEY = "listing.highestCycle";
    private static final String LOWEST_FILE_KEY = "listing.lowestCycle";

    /** How the table spells the journal's roll cycle. A tailer that finds no table may make one with another. */
    private static final String ROLL_FORMAT = "yyyyMMdd-HHmm'V'";

    private static final int SEARCHED_BYTES = 4096;

    /** The number of the newest file lies within this many bytes of the start. */
    private static final int LISTING_BYTES = 512;

    private static final byte INT64_CODE = (byte) 0xA7;
    private static final int METADATA_FLAG = 0x4000_0000;

    private QueueMetadata() {}

    public static Path path(Path journalDir) {
        return journalDir.resolve(FILE_NAME);
    }

    /** The number of the newest file whose header Chronicle finished, or -1 if the table does not say. */
    public static int highestFile(Path journalDir) throws IOException {
        return highestFile(read(journalDir, LISTING_BYTES));
    }

    /** Makes the table name no file after this one, so that those can be deleted. It deletes a table that a writer could not go on with. */
    public static void endAt(Path journalDir, Disk disk, int lastFile) throws IOException {
        ByteBuffer table = read(journalDir, SEARCHED_BYTES);
        if (lastFile < 0 || !isSound(table)) {
            disk.delete(path(journalDir));
        } else if (highestFile(table) > lastFile) {
            put(journalDir, valueOffset(table, HIGHEST_FILE_KEY), lastFile);
            disk.forceFile(path(journalDir));
        }
    }

    /** Notes that the files before this one are to go. A read-only tailer would otherwise wait for the oldest for ever. */
    public static void beginAt(Path journalDir, int firstFile) throws IOException {
        int offset = valueOffset(read(journalDir, SEARCHED_BYTES), LOWEST_FILE_KEY);
        if (offset >= 0) {
            put(journalDir, offset, firstFile);
        }
    }

    private static void put(Path journalDir, int offset, long value) throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(path(journalDir).toFile(), "rw")) {
            out.seek(offset);
            out.write(ByteBuffer.allocate(Long.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putLong(value)
                    .array());
        }
    }

    private static ByteBuffer read(Path journalDir, int bytes) throws IOException {
        try (InputStream in = Files.newInputStream(path(journalDir))) {
            byte[] start = new byte[bytes];
            return ByteBuffer.wrap(start, 0, in.readNBytes(start, 0, start.length))
                    .order(ByteOrder.LITTLE_ENDIAN);
        } catch (NoSuchFileException e) {
            return ByteBuffer.allocate(0);
        }
    }

    /** Whether it is a journal's, and all its documents are whole. Each ends in an integer, apart from the first. */
    private static boolean isSound(ByteBuffer table) {
        if (table.limit() < SEARCHED_BYTES || highestFile(table) < 0 || indexOf(table, ROLL_FORMAT) < 0) {
            return false;
        }
        int length = table.getInt(0) ^ METADATA_FLAG;
        for (int start = 0; length != 0; length = table.getInt(start)) {
            if (length <= Long.BYTES || length > SEARCHED_BYTES) {
                return false;
            }
            int end = start + QueueFormat.framedBytes(length);
            if (end >= SEARCHED_BYTES) {
                return start > 0;
            }
            if (start > 0 && table.get(end - Long.BYTES - 1) != INT64_CODE) {
                return false;
            }
            start = end;
        }
        return true;
    }

    private static int highestFile(ByteBuffer table) {
        int offset = valueOffset(table, HIGHEST_FILE_KEY);
        long number = offset < 0 ? -1 : table.getLong(offset);
        return number >= 0 && number <= FileNames.MAX_NUMBER ? (int) number : -1;
    }

    /** Negative if the table lacks that value. */
    private static int valueOffset(ByteBuffer table, String key) {
        int keyOffset = indexOf(table, key);
        // A type code follows the key, padded so that the value after it is aligned.
        int valueOffset = (keyOffset + key.length() + Long.BYTES) & -Long.BYTES;
        // The key's document counts only once its length word, before the key's own two-byte prefix, is there.
        int lengthOffset = keyOffset - 2 - QueueFormat.LENGTH_BYTES;
        boolean isWhole = lengthOffset >= 0
                && valueOffset + Long.BYTES <= table.limit()
                && table.get(valueOffset - 1) == INT64_CODE
                && table.getInt(lengthOffset) > 0;
        return isWhole ? valueOffset : -1;
    }

    private static int indexOf(ByteBuffer table, String text) {
        return new String(table.array(), table.arrayOffset(), table.limit(), StandardCharsets.ISO_8859_1).indexOf(text);
    }
}
