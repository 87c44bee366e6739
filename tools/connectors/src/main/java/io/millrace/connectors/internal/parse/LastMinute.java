package io.millrace.connectors.internal.parse;

import static io.millrace.connectors.internal.parse.AsciiDigits.word;

import io.millrace.connectors.internal.records.Records;

/**
 * Reads an ISO time quickly if it differs from an earlier one only in its seconds, as most in a file of ticks do. Such a time is
 * {@code yyyy-MM-ddTHH:mm}, then {@code :ss} with up to nine decimals, and then an offset of up to eight bytes or nothing.
 */
final class LastMinute {
    private static final int MINUTE_BYTES = 2 * Long.BYTES;
    private static final int SECOND_BYTES = MINUTE_BYTES + ":ss".length();
    private static final int MOST_DECIMALS = 9;

    private long head;
    private long tail;

    /** The offset's bytes, at the top of a word. While no minute is known, no time is as long as this. */
    private int offsetBytes = Records.MAX_RECORD_BYTES;

    private long offsetMask;
    private long offset;
    private long startNanos;

    /** Whether a time that has been scanned as ISO has the form that this reads. */
    static boolean suits(byte[] bytes, int from, int to) {
        return to - from >= SECOND_BYTES
                && bytes[from + 4] == '-'
                && bytes[from + 13] == ':'
                && bytes[from + MINUTE_BYTES] == ':';
    }

    /** Takes a time that it {@link #suits}, and the start of its minute. */
    void set(byte[] bytes, int from, int to, long minuteStartNanos) {
        int end = from + SECOND_BYTES;
        end = end < to && (bytes[end] == '.' || bytes[end] == ',') ? AsciiDigits.skip(bytes, end + 1, to) : end;
        if (to - end <= Long.BYTES) {
            head = word(bytes, from);
            tail = word(bytes, from + Long.BYTES);
            offsetBytes = to - end;
            offsetMask = offsetBytes == 0 ? 0 : -1L << (Byte.SIZE * (Long.BYTES - offsetBytes));
            offset = word(bytes, to - Long.BYTES) & offsetMask;
            startNanos = minuteStartNanos;
        }
    }

    /** The time, or {@link TimeParser#UNREADABLE} if it is not plainly one of this minute. */
    long read(byte[] bytes, int from, int to) {
        int point = from + SECOND_BYTES;
        int end = to - offsetBytes;
        if (end < point
                || ((word(bytes, from) ^ head)
                                | (word(bytes, from + Long.BYTES) ^ tail)
                                | ((word(bytes, to - Long.BYTES) & offsetMask) ^ offset))
                        != 0) {
            return TimeParser.UNREADABLE;
        }
        int tens = bytes[point - 2] - '0';
        int ones = bytes[point - 1] - '0';
        long nanos = end == point ? 0 : nanos(bytes, point, end);
        return bytes[point - 3] != ':' || (tens | (5 - tens) | ones | (9 - ones) | nanos) < 0
                ? TimeParser.UNREADABLE
                : startNanos + (10 * tens + ones) * 1_000_000_000L + nanos;
    }

    /** The nanoseconds of a point and its decimals, or a negative number. */
    private static long nanos(byte[] bytes, int point, int end) {
        int decimals = end - point - 1;
        if (decimals < 1 || decimals > MOST_DECIMALS || bytes[point] != '.') {
            return -1;
        }
        if (decimals < MOST_DECIMALS) {
            return AsciiDigits.eight(AsciiDigits.wordEndingAt(bytes, point + 1, end))
                    * AsciiDigits.powerOfTen(MOST_DECIMALS - decimals);
        }
        long first = AsciiDigits.eight(word(bytes, point + 1));
        return AsciiDigits.isDigit(bytes[end - 1]) ? 10 * first + (bytes[end - 1] - '0') : -1;
    }
}
