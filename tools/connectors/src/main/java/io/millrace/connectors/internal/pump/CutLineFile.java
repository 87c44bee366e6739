package io.millrace.connectors.internal.pump;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.extension.Reject;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * Keeps, in a run's directory, the line in which a pipe broke off. It cannot be journaled yet: it counts as a row if the job
 * ends here, is dropped if it is sent again whole, and is a reject otherwise.
 *
 * <pre>
 * | magic "MRLL" | version | the lane's records before it (8) | their checksum | its line (8) | its text, in UTF-8 | CRC32C of all before |
 * </pre>
 */
final class CutLineFile {
    private static final int MAGIC = 0x4D52_4C4C;
    private static final int VERSION = 1;
    private static final int RECORDS_OFFSET = 8;
    private static final int CHECKSUM_OFFSET = 16;
    private static final int LINE_OFFSET = 20;
    private static final int TEXT_OFFSET = 28;

    private final Path file;
    private final String input;

    CutLineFile(Path runDirectory, String source, String lane, String input) {
        this.file = runDirectory.resolve("last-lines").resolve(URLEncoder.encode(source + " " + lane, UTF_8));
        this.input = input;
    }

    /** The line that followed this position of the lane, if one was cut short there. */
    Optional<Reject> after(InputPosition journaled) throws IOException {
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        ByteBuffer stored = ByteBuffer.wrap(Files.readAllBytes(file));
        int end = stored.limit() - Integer.BYTES;
        boolean follows = end >= TEXT_OFFSET
                && stored.getInt(0) == MAGIC
                && stored.getInt(end) == checksum(stored, end)
                && stored.getLong(RECORDS_OFFSET) == journaled.records
                && (journaled.records == 0 || stored.getInt(CHECKSUM_OFFSET) == journaled.last.checksum());
        return follows
                ? Optional.of(new Reject(
                        input,
                        stored.getLong(LINE_OFFSET),
                        "",
                        "has no line break, and may be cut short: the input broke off in it",
                        new String(stored.array(), TEXT_OFFSET, end - TEXT_OFFSET, UTF_8)))
                : Optional.empty();
    }

    void store(InputPosition journaled, long line, String text) throws IOException {
        byte[] utf8 = text.getBytes(UTF_8);
        ByteBuffer bytes = ByteBuffer.allocate(TEXT_OFFSET + utf8.length + Integer.BYTES);
        bytes.putInt(MAGIC)
                .putInt(VERSION)
                .putLong(journaled.records)
                .putInt(journaled.last.checksum())
                .putLong(line)
                .put(utf8);
        bytes.putInt(checksum(bytes, bytes.position()));
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.write(
                file,
                bytes.array(),
                StandardOpenOption.CREATE,
                StandardOpenOption.TRUNCATE_EXISTING,
                StandardOpenOption.SYNC);
    }

    void forget() throws IOException {
        Files.deleteIfExists(file);
    }

    private static int checksum(ByteBuffer bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.slice(0, length));
        return (int) crc.getValue();
    }
}
