package io.millrace.connectors.internal.window;

import io.millrace.connectors.internal.records.Fingerprint;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.function.Function;
import java.util.zip.CRC32C;

/**
 * The part of an input that holds the record being cut. Cells are parsed where they lie, and a rejected row can be shown
 * as it was. What leaves the window goes into the input's checksum.
 */
public class RecordWindow implements Closeable {
    private static final int FIRST_BYTES = 64 * 1024;

    private InputStream in;
    private final CRC32C checksum;
    private final Fingerprint fingerprint = new Fingerprint();
    private byte[] bytes = {};
    private boolean ended;

    // Offsets in the input, in the order in which they lie.
    private long first;
    private long summed;
    private long released;
    private long filled;

    // The record in hand, and where the one before it ended.
    protected long recordLine;
    long recordEnd;
    long previousEnd;
    private long recordStart;

    /** @param checksum of the input before {@code start}, the offset at which the stream stands */
    public RecordWindow(InputStream in, long start, CRC32C checksum) {
        this.in = in;
        this.checksum = checksum;
        first = start;
        summed = start;
        released = start;
        filled = start;
        recordEnd = start;
        fingerprint.set(start, (int) checksum.getValue());
    }

    /** Waits for at least one more byte, and returns false if there is none. An ended terminal is not read again. */
    public boolean fill() throws IOException {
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
        // The fingerprint stops at the last record, so it is taken before more goes into the checksum.
        fingerprintTo(recordEnd);
        sumTo(released);
        System.arraycopy(bytes, index(released), bytes, 0, kept);
        if (kept >= bytes.length / 2) {
            bytes = Arrays.copyOf(bytes, Math.max(FIRST_BYTES, 2 * bytes.length));
        }
        first = released;
    }

    /** Reads on through another stream, which is made from the present one. */
    public <T extends InputStream> T divert(Function<InputStream, T> through) {
        T other = through.apply(in);
        in = other;
        return other;
    }

    /** Shows the start of an array as a whole input, in which an offset is an index. Its fingerprint then means nothing. */
    public void show(byte[] text, int size) {
        bytes = text;
        filled = size;
        ended = true;
    }

    /** Drops all before an offset, and makes that the end of the record in hand. The input must go on after it. */
    public void skipTo(long end, long line) throws IOException {
        while (filled <= end) {
            release(filled);
            if (!fill()) {
                throw new IllegalStateException("The input ends before offset " + end + ".");
            }
        }
        release(end);
        beginRecord(end, line);
        endRecord(end);
    }

    /** The array that holds the window. It may be another after a read. */
    public byte[] bytes() {
        return bytes;
    }

    /** The place in {@link #bytes} of an offset in the input. */
    public int index(long offset) {
        return (int) (offset - first);
    }

    /** The byte at an offset in the input. */
    public byte at(long offset) {
        return bytes[index(offset)];
    }

    /** The offset just after all that has been read. */
    public long filled() {
        return filled;
    }

    /** Lets the next read drop what lies before an offset. */
    public void release(long offset) {
        released = offset;
    }

    /** Whether a read has met the end. */
    public boolean hasEnded() {
        return ended;
    }

    /** The offset in the input of a place in {@link #bytes}. */
    protected long offset(int index) {
        return first + index;
    }

    public void beginRecord(long offset, long line) {
        recordStart = offset;
        recordLine = line;
    }

    public void endRecord(long offset) {
        previousEnd = recordEnd;
        recordEnd = offset;
    }

    /** Where the record in hand starts in {@link #bytes}. */
    public int recordStart() {
        return index(recordStart);
    }

    /** The offset at which the record in hand ends. */
    public long recordEnd() {
        return recordEnd;
    }

    public int recordLength() {
        return (int) (recordEnd - recordStart);
    }

    /** The fingerprint up to the end of a record, which must not lie before one that has been asked for. */
    Fingerprint fingerprintTo(long end) {
        if (fingerprint.lengthBytes() != end) {
            sumTo(end);
            fingerprint.set(end, (int) checksum.getValue());
        }
        return fingerprint;
    }

    private void sumTo(long offset) {
        checksum.update(bytes, index(summed), (int) (offset - summed));
        summed = offset;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
