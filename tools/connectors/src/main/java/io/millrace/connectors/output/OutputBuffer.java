package io.millrace.connectors.output;

import java.io.OutputStream;
import java.util.Arrays;

/** Where an {@link OutputEncoder} puts its bytes. It grows as needed and is then reused, so writing to it allocates nothing. It takes no lock, and never fails. */
public final class OutputBuffer extends OutputStream {
    private byte[] bytes = new byte[0];
    private int length;

    /** Makes an empty one. A sink makes its own; this is for testing an encoder. */
    public OutputBuffer() {}

    /** The array whose first {@link #length} bytes have been written. It is good until the next write. */
    public byte[] array() {
        return bytes;
    }

    /** How many bytes it holds. */
    public int length() {
        return length;
    }

    /** Empties it. The sink does this, between the calls of its encoder. */
    public void clear() {
        length = 0;
    }

    /** Frees the memory that its bytes do not need. */
    public void trim() {
        bytes = Arrays.copyOf(bytes, length);
    }

    @Override
    public void write(int oneByte) {
        reserve(1);
        bytes[length++] = (byte) oneByte;
    }

    @Override
    public void write(byte[] source) {
        write(source, 0, source.length);
    }

    @Override
    public void write(byte[] source, int offset, int count) {
        reserve(count);
        System.arraycopy(source, offset, bytes, length, count);
        length += count;
    }

    private void reserve(int count) {
        if (count > bytes.length - length) {
            bytes = Arrays.copyOf(bytes, Math.max(2 * bytes.length, length + count));
        }
    }
}
