package io.millrace.connectors.internal.sink;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;

/**
 * What a checkpoint keeps of an output topic, besides its count of results.
 *
 * <pre>
 *  0  magic "MRKO"        4  version           (little-endian)
 *  8  from version 2: the time in milliseconds
 * </pre>
 *
 * @param sinceMillis a time that no record of a later result is stamped before, or {@link #UNKNOWN}
 */
public record TopicPosition(long sinceMillis) {
    public static final long UNKNOWN = 0;

    /** Where a run stands before its first checkpoint. */
    public static final TopicPosition BEGINNING = new TopicPosition(UNKNOWN);

    private static final int MAGIC = 0x4F4B_524D;
    private static final int VERSION = 2;
    private static final int BYTES = 16;

    /** Empty if the position is not a topic's. */
    public static Optional<TopicPosition> read(byte[] stored) {
        ByteBuffer bytes = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
        if (bytes.remaining() < Long.BYTES || bytes.getInt() != MAGIC) {
            return Optional.empty();
        }
        return Optional.of(new TopicPosition(bytes.getInt() == VERSION ? bytes.getLong() : UNKNOWN));
    }

    public byte[] bytes() {
        return ByteBuffer.allocate(BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(MAGIC)
                .putInt(VERSION)
                .putLong(sinceMillis)
                .array();
    }
}
