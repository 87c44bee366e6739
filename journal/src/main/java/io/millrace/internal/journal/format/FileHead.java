package io.millrace.internal.journal.format;

import io.millrace.internal.journal.JournalDamageException;
import io.millrace.internal.journal.JournalException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.UUID;
import java.util.zip.CRC32C;

/**
 * The header that starts each journal file, as an unnumbered {@link QueueFormat document}, so that the file can be read without
 * those before it.
 *
 * <pre>
 * 0    int32   CRC32C of all that follows
 * 4    bytes   magic, "MRJL"
 * 8    int32   format version; every version keeps these first three fields
 * 12   int64   journal id, high half: random, and the same in all files of one journal
 * 20   int64   journal id, low half
 * 28   int64   sequence of the file's first entry
 * 36   int64   clock when the file was begun: its first entry's, or Long.MIN_VALUE in a journal's first file
 * 44   int64   clock of the last entry before this file, or Long.MIN_VALUE
 * 52   bytes   the owner's preamble, up to the end of the document
 * </pre>
 */
@SuppressWarnings("ArrayRecordComponent") // Heads are never compared, and nothing changes a preamble.
public record FileHead(
        UUID journalId, long firstSequence, long beginClockNanos, long previousClockNanos, byte[] preamble) {
    private static final int VERSION = 1;
    private static final int MAGIC = 'M' | 'R' << 8 | 'J' << 16 | 'L' << 24;
    private static final int MAGIC_OFFSET = 4;
    private static final int PREAMBLE_OFFSET = 52;

    public static boolean isPossibleLength(int headBytes) {
        return headBytes >= PREAMBLE_OFFSET && headBytes <= PREAMBLE_OFFSET + EntryFormat.MAX_PAYLOAD_BYTES;
    }

    /** Checks and decodes bytes of a {@linkplain #isPossibleLength possible length}. */
    public static FileHead read(byte[] bytes, Path file, long lastSoundSequence) {
        ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        int checksum = in.getInt();
        if (in.getInt() != MAGIC) {
            throw new JournalDamageException(
                    file, lastSoundSequence, "the file's head is not that of a Millrace journal");
        }
        if (checksum != checksum(bytes)) {
            throw new JournalDamageException(file, lastSoundSequence, "the file's head fails its checksum");
        }
        int version = in.getInt();
        if (version != VERSION) {
            throw new JournalException(file + " has journal format version " + version
                    + ", but this Millrace reads only up to version " + VERSION + ". Use a newer Millrace.");
        }
        UUID journalId = new UUID(in.getLong(), in.getLong());
        byte[] preamble = Arrays.copyOfRange(bytes, PREAMBLE_OFFSET, bytes.length);
        return new FileHead(journalId, in.getLong(), in.getLong(), in.getLong(), preamble);
    }

    public byte[] toBytes() {
        ByteBuffer out = ByteBuffer.allocate(length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .position(MAGIC_OFFSET)
                .putInt(MAGIC)
                .putInt(VERSION)
                .putLong(journalId.getMostSignificantBits())
                .putLong(journalId.getLeastSignificantBits())
                .putLong(firstSequence)
                .putLong(beginClockNanos)
                .putLong(previousClockNanos)
                .put(preamble);
        return out.putInt(0, checksum(out.array())).array();
    }

    public int length() {
        return PREAMBLE_OFFSET + preamble.length;
    }

    private static int checksum(byte[] bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, MAGIC_OFFSET, bytes.length - MAGIC_OFFSET);
        return (int) checksum.getValue();
    }
}
