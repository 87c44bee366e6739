package io.millrace.parquet.internal.read;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;

/** Spells the values that Millrace has no type for as a CSV file would. Each method appends one, and returns its slice of {@link #bytes}. */
final class Spellings {
    private static final int LAST_PLAIN_YEAR = 9999;

    private byte[] bytes = Bytes.NONE;
    private int end;
    private long lastDay;
    private long lastDate;

    byte[] bytes() {
        return bytes;
    }

    void clear() {
        end = 0;
        lastDate = 0;
    }

    long date(long epochDay) {
        if (lastDate == 0 || epochDay != lastDay) {
            LocalDate date = LocalDate.ofEpochDay(epochDay);
            lastDay = epochDay;
            int start = end;
            if (date.getYear() < 0 || date.getYear() > LAST_PLAIN_YEAR) {
                text(date.toString());
            } else {
                digits(date.getYear(), 4)
                        .mark('-')
                        .digits(date.getMonthValue(), 2)
                        .mark('-')
                        .digits(date.getDayOfMonth(), 2);
            }
            lastDate = Bytes.slice(start, end);
        }
        return lastDate;
    }

    /** With no zeros at the end of its fraction. */
    long timeOfDay(long count, long unitNanos) {
        long nanos = Timestamps.nanos(count, unitNanos);
        long seconds = nanos / Timestamps.SECOND_NANOS;
        if (nanos < 0 || seconds > 24 * 3600) {
            return text("invalid time " + count);
        }
        int start = end;
        digits(seconds / 3600, 2)
                .mark(':')
                .digits(seconds / 60 % 60, 2)
                .mark(':')
                .digits(seconds % 60, 2);
        if (nanos % Timestamps.SECOND_NANOS != 0) {
            mark('.').digits(nanos % Timestamps.SECOND_NANOS, 9);
            while (bytes[end - 1] == '0') {
                end--;
            }
        }
        return Bytes.slice(start, end);
    }

    long uuid(byte[] stored, int from) {
        int start = end;
        for (int i = 0; i < 16; i++) {
            if (i == 4 || i == 6 || i == 8 || i == 10) {
                mark('-');
            }
            mark(Character.forDigit(stored[from + i] >> 4 & 15, 16))
                    .mark(Character.forDigit(stored[from + i] & 15, 16));
        }
        return Bytes.slice(start, end);
    }

    long decimal(BigInteger digits, int scale) {
        return text(new BigDecimal(digits, scale).toPlainString());
    }

    private long text(String ascii) {
        int start = end;
        for (int i = 0; i < ascii.length(); i++) {
            mark(ascii.charAt(i));
        }
        return Bytes.slice(start, end);
    }

    private Spellings mark(char ascii) {
        bytes = Bytes.withRoom(bytes, end + 1);
        bytes[end++] = (byte) ascii;
        return this;
    }

    private Spellings digits(long number, int count) {
        bytes = Bytes.withRoom(bytes, end + count);
        int rest = (int) number;
        for (int at = end + count - 1; at >= end; at--, rest /= 10) {
            bytes[at] = (byte) ('0' + rest % 10);
        }
        end += count;
        return this;
    }
}
