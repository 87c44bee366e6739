package io.millrace.internal.backup;

import io.millrace.error.MillraceException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/**
 * The frame around a backup's own small files.
 *
 * <pre>
 * | magic | version | body | CRC32C of all before | (big-endian)
 * </pre>
 */
record Envelope(int magic, int version) {
    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    interface Body {
        void write(DataOutputStream out) throws IOException;
    }

    byte[] seal(Body body) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CRC32C crc = new CRC32C();
        DataOutputStream out = new DataOutputStream(new CheckedOutputStream(bytes, crc));
        out.writeInt(magic);
        out.writeInt(version);
        body.write(out);
        out.writeInt((int) crc.getValue());
        return bytes.toByteArray();
    }

    /** The body, or empty if the bytes are damaged. It refuses those of a newer version. */
    Optional<DataInputStream> open(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        int end = bytes.length - Integer.BYTES;
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, Math.max(0, end));
        if (end < HEADER_BYTES || in.getInt() != magic || in.getInt(end) != (int) crc.getValue()) {
            return Optional.empty();
        }
        int found = in.getInt();
        if (found > version) {
            throw new MillraceException("it is of version " + found + ", and this Millrace reads up to version "
                    + version + ". Use a newer Millrace");
        }
        return Optional.of(new DataInputStream(new ByteArrayInputStream(bytes, HEADER_BYTES, end - HEADER_BYTES)));
    }

    static void writeId(DataOutputStream out, UUID id) throws IOException {
        out.writeLong(id.getMostSignificantBits());
        out.writeLong(id.getLeastSignificantBits());
    }

    static UUID readId(DataInputStream in) throws IOException {
        return new UUID(in.readLong(), in.readLong());
    }
}
