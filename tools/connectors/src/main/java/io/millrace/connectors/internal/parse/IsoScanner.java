package io.millrace.connectors.internal.parse;

import static io.millrace.connectors.internal.parse.AsciiDigits.isDigit;
import static io.millrace.connectors.internal.parse.TimeParts.ABSENT;

/**
 * Reads ISO 8601 dates and times, extended or compact, into a {@link TimeParts}. One thread uses it.
 *
 * <pre>
 * moment = date | date ("T" | " ") clock [offset] | extended-clock [offset]
 * date   = yyyy-MM-dd | yyyyMMdd (compact only before a clock)
 * clock  = H[H]:mm[:ss[.f]] | HHmmss[.f]
 * offset = [" "] ("Z" | "UTC" | sign HH[[:]mm[:ss]])
 * </pre>
 */
final class IsoScanner {
    private final TimeParts moment;

    IsoScanner(TimeParts moment) {
        this.moment = moment;
    }

    /** Reads a date, a time of day or both, and returns false if the bytes are none of them. */
    boolean scan(byte[] bytes, int from, int to) {
        if (to - from >= 4 && (bytes[from + 1] == ':' || bytes[from + 2] == ':')) {
            moment.day = ABSENT;
            return scanAfterMinute(bytes, scanMinute(bytes, from, to), to);
        }
        boolean extended = to - from > 4 && bytes[from + 4] == '-';
        int dateEnd = from + (extended ? 10 : 8);
        moment.day = dateEnd <= to ? day(bytes, from, dateEnd) : ABSENT;
        if (moment.day == ABSENT) {
            return false;
        }
        if (dateEnd == to) {
            moment.secondOfDay = 0;
            moment.nano = 0;
            moment.offsetSeconds = ABSENT;
            return extended;
        }
        if (bytes[dateEnd] != 'T' && bytes[dateEnd] != 't' && bytes[dateEnd] != ' ') {
            return false;
        }
        int minuteEnd = scanMinute(bytes, dateEnd + 1, to);
        if (minuteEnd < 0) {
            return scanCompactClock(bytes, dateEnd + 1, to);
        }

        return scanAfterMinute(bytes, minuteEnd, to);
    }

    /** Reads {@code HHmmss} and what may follow it, and leaves the moment's day as it is. */
    boolean scanCompactClock(byte[] bytes, int from, int to) {
        int hour = two(bytes, from, to, 24);
        int minute = two(bytes, from + 2, to, 60);
        moment.secondOfDay = hour * 3600 + minute * 60;
        return hour >= 0 && minute >= 0 && scanFromSecond(bytes, from + 4, to);
    }

    /** The days since the epoch of {@code yyyy-MM-dd} or {@code yyyyMMdd}, or {@link TimeParts#ABSENT}. */
    static long day(byte[] bytes, int from, int to) {
        boolean extended = to - from == 10 && bytes[from + 4] == '-' && bytes[from + 7] == '-';
        if (!extended && to - from != 8) {
            return ABSENT;
        }
        long year = AsciiDigits.value(bytes, from, from + 4);
        int month = two(bytes, from + (extended ? 5 : 4), to, 13);
        int day = two(bytes, to - 2, to, 32);
        return DateScanner.day(year, month, day);
    }

    /** Returns where the minute ends, or -1. */
    private int scanMinute(byte[] bytes, int from, int to) {
        int colon = AsciiDigits.skip(bytes, from, to);
        if (colon == from || colon > from + 2 || colon == to || bytes[colon] != ':') {
            return -1;
        }
        int hour = (int) AsciiDigits.value(bytes, from, colon);
        int minute = two(bytes, colon + 1, to, 60);
        moment.secondOfDay = hour * 3600 + minute * 60;
        return hour < 24 && minute >= 0 ? colon + 3 : -1;
    }

    private boolean scanAfterMinute(byte[] bytes, int from, int to) {
        if (from < 0) {
            return false;
        }
        if (from < to && bytes[from] == ':') {
            return scanFromSecond(bytes, from + 1, to);
        }
        moment.nano = 0;
        return scanOffset(bytes, from, to);
    }

    private boolean scanFromSecond(byte[] bytes, int from, int to) {
        int second = two(bytes, from, to, 60);
        if (second < 0) {
            return false;
        }
        moment.secondOfDay += second;
        int at = from + 2;
        long nano = 0;
        if (at < to && (bytes[at] == '.' || bytes[at] == ',')) {
            int first = at + 1;
            int last = Math.min(to, first + 9);
            for (at = first; at < last && isDigit(bytes[at]); at++) {
                nano = nano * 10 + (bytes[at] - '0');
            }
            if (at == first) {
                return false;
            }
            nano *= AsciiDigits.powerOfTen(first + 9 - at);
            while (at < to && bytes[at] == '0') {
                at++;
            }
        }
        moment.nano = (int) nano;
        return scanOffset(bytes, at, to);
    }

    private boolean scanOffset(byte[] bytes, int from, int to) {
        if (from == to) {
            moment.offsetSeconds = ABSENT;
            return true;
        }
        int at = bytes[from] == ' ' && from + 1 < to ? from + 1 : from;
        int mark = bytes[at++];
        moment.offsetSeconds = 0;
        if (mark == 'Z' || mark == 'z') {
            return at == to;
        }
        if (mark == 'U') {
            return at + 2 == to && bytes[at] == 'T' && bytes[at + 1] == 'C';
        }
        int hours = two(bytes, at, to, 24);
        int minutes = 0;
        int seconds = 0;
        at += 2;
        if (at < to) {
            at += bytes[at] == ':' ? 1 : 0;
            minutes = two(bytes, at, to, 60);
            at += 2;
        }
        if (at < to && bytes[at] == ':') {
            seconds = two(bytes, at + 1, to, 60);
            at += 3;
        }
        int total = hours * 3600 + minutes * 60 + seconds;
        moment.offsetSeconds = mark == '-' ? -total : total;
        return (mark == '+' || mark == '-')
                && at == to
                && (hours | minutes | seconds) >= 0
                && total <= TimeParts.MAX_OFFSET_SECONDS;
    }

    /** The value of two digits, if it is below a limit, and otherwise -1. */
    private static int two(byte[] bytes, int at, int to, int limit) {
        if (at + 2 > to || !isDigit(bytes[at]) || !isDigit(bytes[at + 1])) {
            return -1;
        }
        int value = (bytes[at] - '0') * 10 + (bytes[at + 1] - '0');
        return value < limit ? value : -1;
    }
}
