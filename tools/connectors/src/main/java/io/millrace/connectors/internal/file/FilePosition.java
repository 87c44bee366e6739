package io.millrace.connectors.internal.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * How far a file had been written at a checkpoint. The manifest checksums it.
 *
 * <pre>
 *  0  magic "MROP"        4  version           (little-endian)
 *  8  length of the file
 * 16  CRC32C of the start and the end of that length
 * 20  the encoder's state, to the end
 * </pre>
 */
record FilePosition(long lengthBytes, int checksum, ByteBuffer encoderState) {
    private static final int MAGIC = 0x504F_524D;
    private static final int VERSION = 1;

    private static final int STATE_OFFSET = 20;

    byte[] encode() {
        return ByteBuffer.allocate(STATE_OFFSET + encoderState.remaining())
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(MAGIC)
                .putInt(VERSION)
                .putLong(lengthBytes)
                .putInt(checksum)
                .put(encoderState.duplicate())
                .array();
    }

    static FilePosition decode(byte[] stored) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN);
        if (stored.length < STATE_OFFSET || bytes.getInt() != MAGIC) {
            throw new IOException("The checkpoint is of another kind of sink than a file. Resume with that sink.");
        }
        int version = bytes.getInt();
        if (version > VERSION) {
            throw new IOException("The checkpoint's file positions have version " + version
                    + ", and this Millrace reads up to version " + VERSION + ". Use a newer one.");
        }
        return new FilePosition(bytes.getLong(), bytes.getInt(), bytes.slice());
    }
}
