package io.millrace.connectors.internal.kafka.read;

import io.millrace.connectors.input.InputException;
import io.millrace.diagnostic.Setting;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/**
 * How far a lane has read its partition, as it is journaled with each batch. The journal checksums it. A lane has no
 * position until it has moved, so until then the other lanes carry its span.
 *
 * <pre>
 *  0  magic "MRKP"        4  version           (little-endian)
 *  8  the topic's id
 * 24  partitions         26  carried spans
 * 28  the lane's span: its next offset and its end, 48 bits each
 * 40  for each carried span: its partition in 16 bits, and the span
 *     then, from version 2: the leader epoch in 32 bits, or -1, and a byte that is 1 once the lane has had a row
 * </pre>
 *
 * @param leaderEpoch that of the last offset read, by which the broker can tell whether it still has the same log up to there
 */
record KafkaPosition(
        UUID topicId,
        int partitions,
        Span own,
        Map<Integer, Span> carried,
        Optional<Integer> leaderEpoch,
        boolean hasHadRow) {
    /** The most partitions that fit in a position. */
    static final int MAX_PARTITIONS = 256;

    /** The end of a partition that is read for ever. */
    static final long NO_END = (1L << 48) - 1;

    private static final int MAGIC = 0x504B_524D;
    private static final int VERSION = 2;
    private static final int NO_EPOCH = -1;

    /** The offsets that are still to be read, from {@code next} to before {@code end}. */
    record Span(long next, long end) {}

    static KafkaPosition read(ByteBuffer stored) {
        ByteBuffer bytes = stored.slice().order(ByteOrder.LITTLE_ENDIAN);
        if (bytes.remaining() < Long.BYTES || bytes.getInt() != MAGIC) {
            throw new InputException(
                    "The journal was not written from Kafka, so a topic cannot resume it. Use another {}.",
                    Setting.DIR);
        }
        int version = bytes.getInt();
        if (version > VERSION) {
            throw new InputException(
                    "The journal's Kafka positions have version {}, and this Millrace reads up to version {}. Use a newer one.",
                    version,
                    VERSION);
        }
        UUID topicId = new UUID(bytes.getLong(), bytes.getLong());
        int partitions = bytes.getShort();
        int count = bytes.getShort();
        Span own = getSpan(bytes);
        Map<Integer, Span> carried = new TreeMap<>();
        for (int i = 0; i < count; i++) {
            carried.put((int) bytes.getShort(), getSpan(bytes));
        }
        if (version == 1) {
            return new KafkaPosition(topicId, partitions, own, carried, Optional.empty(), true);
        }
        Optional<Integer> epoch = Optional.of(bytes.getInt()).filter(found -> found != NO_EPOCH);
        return new KafkaPosition(topicId, partitions, own, carried, epoch, bytes.get() == 1);
    }

    void write(ByteBuffer into) {
        ByteBuffer bytes = into.slice().order(ByteOrder.LITTLE_ENDIAN);
        bytes.putInt(MAGIC).putInt(VERSION);
        bytes.putLong(topicId.getMostSignificantBits()).putLong(topicId.getLeastSignificantBits());
        bytes.putShort((short) partitions).putShort((short) carried.size());
        putSpan(bytes, own);
        carried.forEach((partition, span) -> putSpan(bytes.putShort(partition.shortValue()), span));
        bytes.putInt(leaderEpoch.orElse(NO_EPOCH)).put((byte) (hasHadRow ? 1 : 0));
        into.position(into.position() + bytes.position());
    }

    private static Span getSpan(ByteBuffer bytes) {
        return new Span(getOffset(bytes), getOffset(bytes));
    }

    private static long getOffset(ByteBuffer bytes) {
        return Integer.toUnsignedLong(bytes.getInt()) | Short.toUnsignedLong(bytes.getShort()) << Integer.SIZE;
    }

    private static void putSpan(ByteBuffer bytes, Span span) {
        bytes.putInt((int) span.next()).putShort((short) (span.next() >>> Integer.SIZE));
        bytes.putInt((int) span.end()).putShort((short) (span.end() >>> Integer.SIZE));
    }
}
