package io.millrace.connectors.internal.json;

import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.window.RecordWindow;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32C;

/** Moves through a window byte by byte, and counts the lines. */
final class JsonWindow extends RecordWindow {
    // The places in the array of the next byte, and of the end of what has been read.
    private int position;
    private int limit;

    private long line = 1;
    private boolean afterReturn;
    private boolean hasRecord;

    JsonWindow(InputStream in) {
        super(in, 0, new CRC32C());
    }

    /** The next byte, or -1 at the end. */
    int peek() throws IOException {
        return position < limit || readMore() ? Byte.toUnsignedInt(bytes()[position]) : -1;
    }

    /** A byte that lies some way past the next, or -1 if the input ends before it. */
    int peek(int ahead) throws IOException {
        while (position + ahead >= limit) {
            if (!readMore()) {
                return -1;
            }
        }
        return Byte.toUnsignedInt(bytes()[position + ahead]);
    }

    /** Moves past the byte that {@link #peek} gave. */
    void skip() {
        byte passed = bytes()[position++];
        if (passed == '\r' || (passed == '\n' && !afterReturn)) {
            line++;
        }
        afterReturn = passed == '\r';
    }

    private boolean readMore() throws IOException {
        requireWithinLimit();
        release(offset(hasRecord ? recordStart() : position));
        long next = offset(position);
        boolean more = fill();
        position = index(next);
        limit = index(filled());
        return more;
    }

    private void requireWithinLimit() throws IOException {
        if (hasRecord && position - recordStart() > Records.MAX_RECORD_BYTES) {
            throw new IOException("the record that starts on line " + recordLine + " is longer than the limit of "
                    + (Records.MAX_RECORD_BYTES >> 20) + " MiB. Look there for a bracket that is never closed");
        }
    }

    /** Starts a record at the next byte. */
    void beginRecord() {
        beginRecord(offset(position), line);
        hasRecord = true;
    }

    /** Ends the record before the next byte. */
    void endRecord() throws IOException {
        requireWithinLimit();
        endRecord(offset(position));
    }

    /** Lets go of the record in hand. */
    void dropRecord() {
        hasRecord = false;
    }

    long line() {
        return line;
    }

    /** Goes on from an offset in the window, which lies on a line of this number. */
    void goOnFrom(long offset, long atLine) {
        position = index(offset);
        limit = index(filled());
        line = atLine;
        afterReturn = false;
        hasRecord = false;
    }
}
