package io.millrace.internal.journal.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * Reads Chronicle's metadata file, a table of small values beside the queue's files. It holds no entry and each writer makes it
 * afresh, so it may be absent or half-written. Readers take one thing from it: proof that a file once existed.
 */
public final class QueueMetadata {
    /** The value that holds the id of the process which is appending. */
    public static final String WRITE_LOCK_KEY = "chronicle.write.lock";

    public static final long UNLOCKED = Long.MIN_VALUE;

    private static final String FILE_NAME = "metadata.cq4t";
    private static final String HIGHEST_FILE_KEY = "listing.highestCycle";
    private static final int SEARCHED_BYTES = 512;
    private static final byte INT64_CODE = (byte) 0xA7;

    private QueueMetadata() {}

    public static Path path(Path journalDir) {
        return journalDir.resolve(FILE_NAME);
    }

    /** The number of the newest file whose header Chronicle finished, or -1 if the table does not say. */
    public static int highestFile(Path journalDir) throws IOException {
        byte[] table = new byte[SEARCHED_BYTES];
        int bytes;
        try (InputStream in = Files.newInputStream(path(journalDir))) {
            bytes = in.readNBytes(table, 0, table.length);
        } catch (NoSuchFileException e) {
            return -1;
        }
        int keyOffset = new String(table, StandardCharsets.ISO_8859_1).indexOf(HIGHEST_FILE_KEY);
        // A type code follows the key, padded so that the value after it is aligned.
        int valueOffset = (keyOffset + HIGHEST_FILE_KEY.length() + Long.BYTES) & -Long.BYTES;
        if (keyOffset < 0 || valueOffset + Long.BYTES > bytes || table[valueOffset - 1] != INT64_CODE) {
            return -1;
        }
        ByteBuffer values = ByteBuffer.wrap(table).order(ByteOrder.LITTLE_ENDIAN);
        // The key's document counts only once its length word, before the key's own two-byte prefix, is there.
        int lengthOffset = keyOffset - 2 - QueueFormat.LENGTH_BYTES;
        long number = values.getLong(valueOffset);
        boolean whole = lengthOffset >= 0 && values.getInt(lengthOffset) > 0;
        return whole && number >= 0 && number <= FileNames.MAX_NUMBER ? (int) number : -1;
    }
}
