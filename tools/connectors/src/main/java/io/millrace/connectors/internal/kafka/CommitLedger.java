package io.millrace.connectors.internal.kafka;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A file in the run's directory that records how many results the run has committed to one topic. It holds the id by which the brokers know the run, so the directory can be moved. Its counts are used once the brokers have let their own expire. It is rewritten in place, within one sector.
 *
 * <pre>
 *  0  magic "MRKL"        4  version           (little-endian)
 *  8  the run's id
 * 24  results known to be committed
 * 32  results that may be committed
 * 40  the topic's id, or zeros until it is known; version 1 lacks it
 * 56  CRC32C of all before
 * </pre>
 */
final class CommitLedger implements Closeable {
    private static final int MAGIC = 0x4C4B_524D;
    private static final int VERSION = 2;

    private static final int MAGIC_OFFSET = 0;
    private static final int VERSION_OFFSET = 4;
    private static final int ID_OFFSET = 8;
    private static final int COMMITTED_OFFSET = 24;
    private static final int OFFERED_OFFSET = 32;
    private static final int TOPIC_OFFSET = 40;
    private static final int BYTES = 60;
    private static final int BYTES_OF_VERSION_1 = 44;
    private static final UUID NO_TOPIC = new UUID(0, 0);

    private final FileChannel file;
    private final ByteBuffer bytes;

    private CommitLedger(FileChannel file, ByteBuffer bytes) {
        this.file = file;
        this.bytes = bytes;
    }

    /** Where a run's directory has the ledger of a topic. */
    static Path path(Path runDirectory, KafkaTopic topic) {
        return runDirectory.resolve("kafka").resolve(topic.name() + ".out");
    }

    /** Opens a ledger, or makes one with a new id. */
    static CommitLedger open(Path path) throws IOException {
        if (!Files.exists(path)) {
            replace(path.toAbsolutePath(), putId(blank(), ID_OFFSET, UUID.randomUUID()));
        }
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.LITTLE_ENDIAN);
        boolean isOne = bytes.limit() >= ID_OFFSET && bytes.getInt(MAGIC_OFFSET) == MAGIC;
        if (isOne && bytes.getInt(VERSION_OFFSET) > VERSION) {
            throw new IOException(path + " has version " + bytes.getInt(VERSION_OFFSET)
                    + ", and this Millrace reads up to version " + VERSION + ". Use a newer one");
        }
        int length = isOne && bytes.getInt(VERSION_OFFSET) == 1 ? BYTES_OF_VERSION_1 : BYTES;
        if (!isOne || bytes.limit() != length || bytes.getInt(length - Integer.BYTES) != checksum(bytes)) {
            throw new IOException(path + " is damaged. Restore it, or replay the run into a new topic");
        }
        if (length < BYTES) {
            bytes = blank().put(ID_OFFSET, bytes, ID_OFFSET, TOPIC_OFFSET - ID_OFFSET);
            replace(path.toAbsolutePath(), bytes);
        }
        return new CommitLedger(FileChannel.open(path, StandardOpenOption.WRITE), bytes);
    }

    private static ByteBuffer blank() {
        return ByteBuffer.allocate(BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(MAGIC_OFFSET, MAGIC)
                .putInt(VERSION_OFFSET, VERSION);
    }

    private static void replace(Path path, ByteBuffer bytes) throws IOException {
        Path folder = Files.createDirectories(Objects.requireNonNull(path.getParent()));
        Path draft = Files.write(
                folder.resolve(UUID.randomUUID() + ".new"), seal(bytes).array());
        force(draft);
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        force(folder);
        force(Objects.requireNonNull(folder.getParent()));
    }

    private static ByteBuffer seal(ByteBuffer bytes) {
        return bytes.putInt(BYTES - Integer.BYTES, checksum(bytes));
    }

    private static ByteBuffer putId(ByteBuffer bytes, int offset, UUID id) {
        return bytes.putLong(offset, id.getMostSignificantBits())
                .putLong(offset + Long.BYTES, id.getLeastSignificantBits());
    }

    private static void force(Path fileOrDirectory) throws IOException {
        try (FileChannel channel = FileChannel.open(fileOrDirectory)) {
            channel.force(true);
        }
    }

    private static int checksum(ByteBuffer bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes.slice(0, bytes.capacity() - Integer.BYTES));
        return (int) checksum.getValue();
    }

    UUID id() {
        return idAt(ID_OFFSET);
    }

    /** The id of the topic that the counts are of, if it is known. */
    @Nullable
    UUID topicId() {
        UUID id = idAt(TOPIC_OFFSET);
        return id.equals(NO_TOPIC) ? null : id;
    }

    private UUID idAt(int offset) {
        return new UUID(bytes.getLong(offset), bytes.getLong(offset + Long.BYTES));
    }

    long committed() {
        return bytes.getLong(COMMITTED_OFFSET);
    }

    long offered() {
        return bytes.getLong(OFFERED_OFFSET);
    }

    /** Notes, durably, the topic and the count that a run goes on from. */
    void restart(UUID topicId, long results) throws IOException {
        putId(bytes, TOPIC_OFFSET, topicId);
        settle(results);
        file.force(false);
    }

    /** Notes, durably, that a commit of this count is about to be asked for. */
    void offer(long results) throws IOException {
        bytes.putLong(OFFERED_OFFSET, results);
        write();
        file.force(false);
    }

    /** Notes the count that the brokers have confirmed. Should power loss take the note, the count is merely in doubt. */
    void settle(long results) throws IOException {
        bytes.putLong(COMMITTED_OFFSET, results).putLong(OFFERED_OFFSET, results);
        write();
    }

    private void write() throws IOException {
        seal(bytes).clear();
        while (bytes.hasRemaining()) {
            file.write(bytes, bytes.position());
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
