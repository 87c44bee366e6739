package io.millrace.connectors.internal.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One line of one sender, without its line break. A flyweight: it is good until the next line is asked for. */
final class SenderLine {
    /** Of a line that is not whole, this much is kept to show. */
    private static final int SHOWN_BYTES = 1024;

    private final Peer peer;
    private byte[] bytes = {};
    private int from;
    private int to;
    private long number;
    private @Nullable String fault;

    SenderLine(Peer peer) {
        this.peer = peer;
    }

    SenderLine set(byte[] array, int start, int end, long lineNumber, @Nullable String lineFault) {
        bytes = array;
        from = start;
        to = lineFault == null ? end : Math.min(end, start + SHOWN_BYTES);
        number = lineNumber;
        fault = lineFault;
        return this;
    }

    /** A line that stays good. */
    SenderLine copy() {
        return new SenderLine(peer).set(Arrays.copyOfRange(bytes, from, to), 0, length(), number, fault);
    }

    Peer peer() {
        return peer;
    }

    byte[] bytes() {
        return bytes;
    }

    /** Where the line starts in {@link #bytes}. */
    int from() {
        return from;
    }

    int length() {
        return to - from;
    }

    /** Its place among the lines of its connection, from 1. */
    long number() {
        return number;
    }

    /** Why it is no whole line, in words that follow "the row"; or null if it is one. */
    @Nullable
    String fault() {
        return fault;
    }

    /** Allocates. */
    String text() {
        return new String(bytes, from, length(), UTF_8);
    }
}
