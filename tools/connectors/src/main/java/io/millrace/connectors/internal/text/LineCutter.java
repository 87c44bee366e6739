package io.millrace.connectors.internal.text;

import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TextFormat;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits single lines into cells, with a reader that was made for a stream. The reader sees one line and then the end of
 * input, so an open quote cannot swallow the next line, which may be another sender's.
 */
public final class LineCutter {
    private final TextFormat format;
    private final boolean isJson;
    private final OneLine stream = new OneLine();
    private Records reader;
    private @Nullable String fault;

    public LineCutter(LineFormat lines) {
        format = lines.shape();
        isJson = lines.isJson();
        reader = format.lines(stream);
    }

    /** Moves to the first record of a line without its line break, and returns false if it has none. */
    public boolean cut(byte[] bytes, int from, int length) {
        if (stream.spent) {
            reader = format.lines(stream);
            stream.shownBytes = 0;
        }
        stream.show(bytes, from, length);
        return advance();
    }

    /** Moves to the next record on the same line, which only JSON can have, and returns false if there is none. */
    public boolean cutAgain() {
        return isJson && !stream.spent && reader.fingerprint().lengthBytes() < stream.textEnd && advance();
    }

    private boolean advance() {
        try {
            boolean found = reader.next();
            fault = found ? reader.fault() : null;
            return found;
        } catch (IOException unfinished) {
            stream.spent = true;
            fault = isJson
                    ? "is JSON that is nested too deep, or has several arrays that could be the rows"
                    : "has a quote that is not closed on its line";
            return true;
        }
    }

    /** Why the last line could not be cut, or null if it could. */
    @Nullable
    public String fault() {
        return fault;
    }

    /** The cells of the last line, if it has no fault. */
    public Records cells() {
        return reader;
    }

    private static final class OneLine extends InputStream {
        /** Whether the reader has met the end, and so is of no more use. */
        boolean spent;

        /** How much the reader has been shown, and where in that the last line's text ends. */
        long shownBytes;

        long textEnd;

        private byte[] bytes = {};
        private int at;
        private int end;

        void show(byte[] array, int from, int length) {
            bytes = array;
            at = from;
            end = from + length;
            spent = false;
            int text = end;
            while (text > at && (bytes[text - 1] == ' ' || bytes[text - 1] == ',')) {
                text--;
            }
            textEnd = shownBytes + text - at;
            shownBytes += length + 1;
        }

        @Override
        public int read() {
            if (at > end) {
                spent = true;
                return -1;
            }
            return at++ == end ? '\n' : Byte.toUnsignedInt(bytes[at - 1]);
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            if (at > end) {
                return read();
            }
            int count = Math.min(length, end - at);
            System.arraycopy(bytes, at, into, offset, count);
            at += count;
            if (count < length) {
                into[offset + count++] = (byte) read();
            }
            return count;
        }
    }
}
