package io.millrace.connectors.internal.file;

import java.nio.ByteBuffer;

/**
 * How far a file had been written at a checkpoint. The manifest checksums it.
 *
 * <pre>
 *  0  a {@link PositionHeader}
 *  8  length of the file
 * 16  CRC32C of the start and the end of that length
 * 20  the encoder's state, to the end
 * </pre>
 */
record FilePosition(long lengthBytes, int checksum, ByteBuffer encoderState) {
    byte[] encode(PositionHeader header) {
        return header.allocate(Long.BYTES + Integer.BYTES + encoderState.remaining())
                .putLong(lengthBytes)
                .putInt(checksum)
                .put(encoderState.duplicate())
                .array();
    }

    /** Reads what follows the header. */
    static FilePosition decode(ByteBuffer bytes) {
        return new FilePosition(bytes.getLong(), bytes.getInt(), bytes.slice());
    }
}
