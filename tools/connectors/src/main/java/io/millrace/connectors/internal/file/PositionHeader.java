package io.millrace.connectors.internal.file;

import io.millrace.connectors.output.OutputMismatchException;
import io.millrace.diagnostic.Message;
import io.millrace.extension.SinkPosition;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;

/** What each kind of position starts with: its magic and its version, little-endian like the numbers that follow. */
enum PositionHeader {
    /** "MROP": a {@link FilePosition} in text, or in a program's own format. */
    PLAIN(0x504F_524D),
    /** "MROB": a {@link FilePosition} in compressed text or Parquet. */
    BLOCKS(0x424F_524D),
    /** "MROF": see {@link PartsSink#checkpoint}. */
    PARTS(0x464F_524D),
    /** "MROD": see {@link DailySink#checkpoint}. */
    DAYS(0x444F_524D);

    private static final int VERSION = 1;
    private static final int BYTES = 8;

    private final int magic;

    PositionHeader(int magic) {
        this.magic = magic;
    }

    /** A position with room for this many more bytes. */
    ByteBuffer allocate(int bodyBytes) {
        return ByteBuffer.allocate(BYTES + bodyBytes)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(magic)
                .putInt(VERSION);
    }

    /** What follows the header, in the position of an output that has had results. */
    ByteBuffer read(SinkPosition checkpointed, Path output) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(checkpointed.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        if (!bytes.hasRemaining()) {
            String words =
                    "{} would lack the rows so far ({}), which did not go to a file. Resume without it; a replay writes them all.";
            throw new OutputMismatchException(Message.of(words, output, checkpointed.results()), null);
        }
        if (bytes.remaining() < BYTES || bytes.getInt() != magic) {
            String words =
                    "The results so far went to another kind of sink than {}: plain, compressed and daily files, parts, topics and queues all differ. Resume with the output that the run had.";
            throw new OutputMismatchException(Message.of(words, output), null);
        }
        int version = bytes.getInt();
        if (version > VERSION) {
            throw new IOException("The checkpoint's file positions have version " + version
                    + ", and this Millrace reads up to version " + VERSION + ". Use a newer one.");
        }
        return bytes;
    }
}
