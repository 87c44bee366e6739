package io.millrace.connectors.internal.csv;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * The part of an input that holds the record being cut. Cells are parsed where they lie, and a rejected row can be shown
 * as it was. What leaves the window goes into the input's checksum.
 */
final class CsvWindow implements Closeable {
    private static final int FIRST_BYTES = 64 * 1024;

    private final InputStream in;
    private final CRC32C checksum;
    private byte[] bytes = new byte[FIRST_BYTES];
    private boolean ended;

    // Offsets in the input, in the order in which they lie.
    private long first;
    private long summed;
    private long released;
    private long filled;

    /** @param checksum of the input before {@code start}, the offset at which the stream stands */
    CsvWindow(InputStream in, long start, CRC32C checksum) {
        this.in = in;
        this.checksum = checksum;
        first = start;
        summed = start;
        released = start;
        filled = start;
    }

    /** Waits for at least one more byte, and returns false if there is none. An ended terminal is not read again. */
    boolean fill() throws IOException {
        int count = 0;
        while (count == 0 && !ended) {
            if (index(filled) == bytes.length) {
                makeRoom();
            }
            count = in.read(bytes, index(filled), bytes.length - index(filled));
            ended = count < 0;
        }
        filled += Math.max(count, 0);
        return !ended;
    }

    private void makeRoom() {
        int kept = (int) (filled - released);
        checksumTo(released);
        System.arraycopy(bytes, index(released), bytes, 0, kept);
        if (kept > bytes.length / 2) {
            bytes = Arrays.copyOf(bytes, 2 * bytes.length);
        }
        first = released;
    }

    /** The array that holds the window. It may be another after a read. */
    byte[] bytes() {
        return bytes;
    }

    /** The place in {@link #bytes} of an offset in the input. */
    int index(long offset) {
        return (int) (offset - first);
    }

    /** The byte at an offset in the input. */
    byte at(long offset) {
        return bytes[index(offset)];
    }

    /** The offset just after all that has been read. */
    long filled() {
        return filled;
    }

    /** Lets the next read drop what lies before an offset. */
    void release(long offset) {
        released = offset;
    }

    /** The checksum of the input up to an offset, which must not lie before one asked for or released before a read. */
    int checksumTo(long offset) {
        checksum.update(bytes, index(summed), (int) (offset - summed));
        summed = offset;
        return (int) checksum.getValue();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
