package io.millrace.connectors.internal.tcp;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cuts what one connection sends into lines. It holds at most one longest line, however much is sent. */
final class Sender {
    /** How much is read of one sender before the others have their turns. */
    private static final int TURN_BYTES = 16 * 1024;

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final String CUT_OFF = "has no line break, so it may have been cut off when its sender disconnected."
            + " End each line with one, the last too";
    private static final String TOO_LONG =
            "is longer than the limit of " + LinePort.MAX_LINE_BYTES / 1024 + " KiB. End each row with a line break";

    final Peer peer;

    private final ReadableByteChannel channel;
    private final byte[] bytes = new byte[LinePort.MAX_LINE_BYTES + 1];
    private final ByteBuffer buffer = ByteBuffer.wrap(bytes);
    private final SenderLine line;

    // Places in the array, in the order in which they lie.
    private int start;
    private int scanned;
    private int filled;

    private long number = 1;
    private boolean afterReturn;
    private boolean inOverlongLine;
    private boolean ended;

    Sender(ReadableByteChannel channel, Peer peer) {
        this.channel = channel;
        this.peer = peer;
        line = new SenderLine(peer);
    }

    /** Reads one turn's bytes, once {@link #next} has given all it had. Returns false if the connection has ended. */
    boolean read() {
        System.arraycopy(bytes, start, bytes, 0, filled - start);
        filled -= start;
        scanned -= start;
        start = 0;
        try {
            ended = channel.read(buffer.limit(Math.min(bytes.length, filled + TURN_BYTES))
                            .position(filled))
                    < 0;
            filled = buffer.position();
        } catch (IOException reset) {
            // One sender's broken connection is its end, and no failure of the port.
            ended = true;
        }
        return !ended;
    }

    /** The next line of those that have been read, or null if there is none. */
    @Nullable
    SenderLine next() {
        for (int end = nextBreak(); end < filled; end = nextBreak()) {
            boolean secondHalfOfBreak = afterReturn && end == start && bytes[end] == '\n' && !inOverlongLine;
            SenderLine whole = inOverlongLine ? null : take(end, null);
            number += secondHalfOfBreak ? 0 : 1;
            afterReturn = bytes[end] == '\r';
            inOverlongLine = false;
            start = end + 1;
            scanned = start;
            if (whole != null) {
                return whole;
            }
        }
        SenderLine broken = null;
        if (inOverlongLine || ended || filled - start > LinePort.MAX_LINE_BYTES) {
            broken = inOverlongLine ? null : take(filled, ended ? CUT_OFF : TOO_LONG);
            inOverlongLine = true;
            start = filled;
        }
        return broken;
    }

    private int nextBreak() {
        int at = scanned;
        while (at < filled && bytes[at] != '\n' && bytes[at] != '\r') {
            at++;
        }
        scanned = at;
        return at;
    }

    /** The line from the start up to here, or null if it is blank. An overlong one may have text further on. */
    private @Nullable SenderLine take(int end, @Nullable String fault) {
        int mark = BYTE_ORDER_MARK.length;
        boolean marked = end - start >= mark
                && bytes[start] == BYTE_ORDER_MARK[0]
                && Arrays.equals(bytes, start, start + mark, BYTE_ORDER_MARK, 0, mark);
        int from = marked ? start + mark : start;
        int text = from;
        while (text < end && (bytes[text] == ' ' || bytes[text] == '\t')) {
            text++;
        }
        return text == end && end - start <= LinePort.MAX_LINE_BYTES ? null : line.set(bytes, from, end, number, fault);
    }
}
