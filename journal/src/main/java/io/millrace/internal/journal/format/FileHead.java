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
public final class FileHead {
    static final int VERSION = 1;
    public static final int VERSION_OFFSET = 8;

    private static final int MAGIC = 'M' | 'R' << 8 | 'J' << 16 | 'L' << 24;
    private static final int CHECKSUM_OFFSET = 0;
    private static final int MAGIC_OFFSET = 4;
    private static final int ID_HIGH_OFFSET = 12;
    private static final int ID_LOW_OFFSET = 20;
    private static final int FIRST_SEQUENCE_OFFSET = 28;
    private static final int BEGIN_CLOCK_OFFSET = 36;
    private static final int PREVIOUS_CLOCK_OFFSET = 44;
    private static final int PREAMBLE_OFFSET = 52;

    private final ByteBuffer bytes;

    private FileHead(byte[] bytes) {
        this.bytes = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    public static FileHead of(
            UUID journalId, long firstSequence, long beginClockNanos, long previousClockNanos, byte[] preamble) {
        FileHead head = new FileHead(new byte[PREAMBLE_OFFSET + preamble.length]);
        head.bytes
                .putInt(MAGIC_OFFSET, MAGIC)
                .putInt(VERSION_OFFSET, VERSION)
                .putLong(ID_HIGH_OFFSET, journalId.getMostSignificantBits())
                .putLong(ID_LOW_OFFSET, journalId.getLeastSignificantBits())
                .putLong(FIRST_SEQUENCE_OFFSET, firstSequence)
                .putLong(BEGIN_CLOCK_OFFSET, beginClockNanos)
                .putLong(PREVIOUS_CLOCK_OFFSET, previousClockNanos)
                .put(PREAMBLE_OFFSET, preamble)
                .putInt(CHECKSUM_OFFSET, head.checksum());
        return head;
    }

    public static boolean isPossibleLength(int headBytes) {
        return headBytes >= PREAMBLE_OFFSET && headBytes <= PREAMBLE_OFFSET + EntryFormat.MAX_PAYLOAD_BYTES;
    }

    /** Checks and wraps bytes of a {@linkplain #isPossibleLength possible length}. */
    public static FileHead read(byte[] bytes, Path file, long lastSoundSequence) {
        FileHead head = new FileHead(bytes);
        if (head.bytes.getInt(MAGIC_OFFSET) != MAGIC) {
            throw new JournalDamageException(
                    file, lastSoundSequence, "the file's head is not that of a Millrace journal");
        }
        if (head.bytes.getInt(CHECKSUM_OFFSET) != head.checksum()) {
            throw new JournalDamageException(file, lastSoundSequence, "the file's head fails its checksum");
        }
        int version = head.bytes.getInt(VERSION_OFFSET);
        if (version != VERSION) {
            throw new JournalException(file + " has journal format version " + version
                    + ", but this Millrace reads only up to version " + VERSION + ". Use a newer Millrace.");
        }
        return head;
    }

    public UUID journalId() {
        return new UUID(bytes.getLong(ID_HIGH_OFFSET), bytes.getLong(ID_LOW_OFFSET));
    }

    public long firstSequence() {
        return bytes.getLong(FIRST_SEQUENCE_OFFSET);
    }

    public long beginClockNanos() {
        return bytes.getLong(BEGIN_CLOCK_OFFSET);
    }

    public long previousClockNanos() {
        return bytes.getLong(PREVIOUS_CLOCK_OFFSET);
    }

    public byte[] preamble() {
        return Arrays.copyOfRange(bytes.array(), PREAMBLE_OFFSET, length());
    }

    public byte[] toBytes() {
        return bytes.array().clone();
    }

    public int length() {
        return bytes.capacity();
    }

    private int checksum() {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.slice(MAGIC_OFFSET, length() - MAGIC_OFFSET));
        return (int) checksum.getValue();
    }
}
