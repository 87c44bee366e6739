package io.millrace.connectors.internal.json;

import io.millrace.connectors.internal.records.Fingerprint;
import io.millrace.connectors.internal.records.Records;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** Reads JSON byte by byte. It keeps the record in hand, and a checksum of all before it. */
final class JsonWindow {
    private static final int FIRST_BYTES = 64 * 1024;
    private static final int NO_RECORD = -1;

    private final InputStream in;
    private final CRC32C checksum = new CRC32C();
    private final Fingerprint fingerprint = new Fingerprint();
    private byte[] bytes = new byte[FIRST_BYTES];
    private int position;
    private int filled;
    private boolean ended;
    private long line = 1;
    private boolean afterReturn;

    private int recordStart = NO_RECORD;
    private long recordLine;

    // Offsets in the input.
    private long first;
    private long summed;
    private long recordEnd;
    private long previousEnd;

    JsonWindow(InputStream in) {
        this.in = in;
    }

    /** The next byte, or -1 at the end. */
    int peek() throws IOException {
        return position < filled || fill() ? Byte.toUnsignedInt(bytes[position]) : -1;
    }

    /** A byte that lies some way past the next, or -1 if the input ends before it. */
    int peek(int ahead) throws IOException {
        while (position + ahead >= filled) {
            if (!fill()) {
                return -1;
            }
        }
        return Byte.toUnsignedInt(bytes[position + ahead]);
    }

    /** Moves past the byte that {@link #peek} gave. */
    void skip() {
        byte passed = bytes[position++];
        if (passed == '\r' || (passed == '\n' && !afterReturn)) {
            line++;
        }
        afterReturn = passed == '\r';
    }

    private boolean fill() throws IOException {
        if (ended) {
            return false;
        }
        requireWithinLimit();
        if (filled == bytes.length) {
            int dropped = recordStart == NO_RECORD ? position : recordStart;
            fingerprint();
            sumTo(first + dropped);
            System.arraycopy(bytes, dropped, bytes, 0, filled - dropped);
            first += dropped;
            position -= dropped;
            filled -= dropped;
            recordStart = recordStart == NO_RECORD ? NO_RECORD : 0;
            if (filled > bytes.length / 2) {
                bytes = Arrays.copyOf(bytes, 2 * bytes.length);
            }
        }
        int count = in.read(bytes, filled, bytes.length - filled);
        ended = count < 0;
        filled += Math.max(count, 0);
        return !ended;
    }

    private void requireWithinLimit() throws IOException {
        if (recordStart != NO_RECORD && position - recordStart > Records.MAX_RECORD_BYTES) {
            throw new IOException("the record that starts on line " + recordLine + " is longer than the limit of "
                    + (Records.MAX_RECORD_BYTES >> 20) + " MiB. Look there for a bracket that is never closed");
        }
    }

    /** Whether {@link #peek} has met the end. */
    boolean hasEnded() {
        return ended;
    }

    void beginRecord() {
        recordStart = position;
        recordLine = line;
    }

    void endRecord() throws IOException {
        requireWithinLimit();
        previousEnd = recordEnd;
        recordEnd = first + position;
    }

    /** Lets go of the record in hand. */
    void release() {
        recordStart = NO_RECORD;
    }

    byte[] bytes() {
        return bytes;
    }

    int recordStart() {
        return recordStart;
    }

    int recordLength() {
        return position - recordStart;
    }

    long recordLine() {
        return recordLine;
    }

    long line() {
        return line;
    }

    Fingerprint fingerprint() {
        if (fingerprint.lengthBytes() != recordEnd) {
            sumTo(recordEnd);
            fingerprint.set(recordEnd, (int) checksum.getValue());
        }
        return fingerprint;
    }

    private void sumTo(long offset) {
        checksum.update(bytes, (int) (summed - first), (int) (offset - summed));
        summed = offset;
    }

    void giveBack() {
        recordEnd = previousEnd;
    }

    void close() throws IOException {
        in.close();
    }
}
