package io.millrace.internal.journal.format;

import io.millrace.internal.journal.MemoryWatcher;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.UnsafeApi;
import org.agrona.checksum.Crc32c;

/**
 * The binary layout of one journal entry, which is the body of a {@link QueueFormat Chronicle document}. Its version is that of its
 * file's {@link FileHead}.
 *
 * <pre>
 * 0    int32   CRC32C of all that follows
 * 4    int64   sequence: 1 for a journal's first entry, and then contiguous across files
 * 12   int64   journal clock in nanoseconds, which never goes back
 * 20   bytes   payload, up to the end of the document
 * </pre>
 */
public final class EntryFormat {
    public static final int HEADER_BYTES = 20;
    public static final int MAX_PAYLOAD_BYTES = 4 << 20;

    private static final int CHECKSUM_OFFSET = 0;
    private static final int SEQUENCE_OFFSET = 4;
    private static final int CLOCK_OFFSET = 12;

    private EntryFormat() {}

    /** Writes an entry at the start of a native buffer. */
    public static void write(
            MutableDirectBuffer room, long sequence, long clockNanos, long payloadAddress, int payloadBytes) {
        room.boundsCheck(HEADER_BYTES, payloadBytes);
        MemoryWatcher.CURRENT.reading(payloadAddress, payloadBytes);
        room.putLong(SEQUENCE_OFFSET, sequence);
        room.putLong(CLOCK_OFFSET, clockNanos);
        UnsafeApi.copyMemory(payloadAddress, room.addressOffset() + HEADER_BYTES, payloadBytes);
        room.putInt(CHECKSUM_OFFSET, checksum(room, 0, HEADER_BYTES + payloadBytes));
    }

    public static boolean isPossibleLength(int entryBytes) {
        return entryBytes >= HEADER_BYTES && entryBytes <= HEADER_BYTES + MAX_PAYLOAD_BYTES;
    }

    public static boolean isSound(DirectBuffer file, int start, int entryBytes) {
        return file.getInt(start + CHECKSUM_OFFSET) == checksum(file, start, entryBytes);
    }

    public static long sequence(DirectBuffer file, int start) {
        return file.getLong(start + SEQUENCE_OFFSET);
    }

    public static long clockNanos(DirectBuffer file, int start) {
        return file.getLong(start + CLOCK_OFFSET);
    }

    /** The address is valid until the file's mapping moves. */
    public static long payloadAddress(DirectBuffer file, int start) {
        return file.addressOffset() + start + HEADER_BYTES;
    }

    private static int checksum(DirectBuffer buffer, int start, int entryBytes) {
        buffer.boundsCheck(start, entryBytes);
        return Crc32c.INSTANCE.compute(buffer.addressOffset() + start, SEQUENCE_OFFSET, entryBytes - SEQUENCE_OFFSET);
    }
}
