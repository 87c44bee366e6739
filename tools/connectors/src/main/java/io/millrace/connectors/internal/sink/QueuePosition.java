package io.millrace.connectors.internal.sink;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;

/**
 * The document of a Chronicle queue after which the results since a checkpoint lie. The manifest checksums it.
 *
 * <pre>
 * 0  magic "MRCQ"    4  version (little-endian)    8  the document's index    16  its CRC32C
 * </pre>
 *
 * @param index negative if the queue had no document
 */
public record QueuePosition(long index, int checksum) {
    public static final QueuePosition BEGINNING = new QueuePosition(-1, 0);

    private static final int MAGIC = 0x5143_524D;
    private static final int VERSION = 1;
    private static final int BYTES = 20;

    /** Empty if the position is not a queue's. */
    public static Optional<QueuePosition> read(byte[] stored) {
        ByteBuffer bytes = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
        return stored.length == BYTES && bytes.getInt() == MAGIC && bytes.getInt() == VERSION
                ? Optional.of(new QueuePosition(bytes.getLong(), bytes.getInt()))
                : Optional.empty();
    }

    public byte[] bytes() {
        return ByteBuffer.allocate(BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(MAGIC)
                .putInt(VERSION)
                .putLong(index)
                .putInt(checksum)
                .array();
    }
}
