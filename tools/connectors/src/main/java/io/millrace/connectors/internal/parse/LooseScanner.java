package io.millrace.connectors.internal.parse;

import static io.millrace.connectors.internal.parse.TimeParts.ABSENT;

import org.jspecify.annotations.Nullable;

/**
 * Reads times that are close to ISO 8601 into {@link TimeParts}, with no allocation. One thread uses it.
 *
 * <pre>
 * moment = date | date ("T" | "D" | "-" | "_" | [","] " ") clock [zone] | ["0D"] parted-clock [zone]
 * clock  = (H[H]:mm[:ss[.f]] | H[H].mm.ss[.f]) [AM | PM] | HHmm[ss[[.]f]]
 * zone   = "Z" | word | ["UTC" | "GMT"] offset [name]
 * </pre>
 *
 * {@link DateScanner} has the dates, and {@link ZoneWord} the words.
 */
final class LooseScanner {
    private static final int NANO_DIGITS = 9;

    private final ByteCursor in = new ByteCursor();
    private final TimeParts moment;
    private final DateScanner dates;
    private @Nullable ZoneWord word;

    LooseScanner(TimeParts moment, DateScanner dates) {
        this.moment = moment;
        this.dates = dates;
    }

    /** The word that gave the last moment its offset, if one did. */
    @Nullable
    ZoneWord word() {
        return word;
    }

    /** Reads a date, a time of day or both, and returns false if the bytes are none of them. */
    boolean scan(byte[] bytes, int from, int to) {
        word = null;
        in.reset(bytes, from, to);
        if (!in.take('0') || !in.take('D')) {
            in.at = from;
        }
        moment.day = ABSENT;
        // Dots are left to dates here, since 10.11.12 could be either.
        if (in.digits() <= 2 && takePartedClock(':', true)) {
            return takeZone();
        }
        in.at = from;
        moment.day = dates.scan(in);
        if (moment.day == ABSENT) {
            return false;
        }
        if (in.atEnd()) {
            moment.secondOfDay = 0;
            moment.nano = 0;
            moment.offsetSeconds = ABSENT;
            return AsciiDigits.skip(bytes, from, to) < to;
        }
        boolean iso = in.takeAny("Tt");
        if (!iso && !in.takeAny("D-_") && !(dates.wasNamed() && in.take(':'))) {
            in.take(',');
            if (!in.takeSpaces() && in.at != from + 8) {
                return false;
            }
        }
        return takeClock(!iso) && takeZone();
    }

    /** The day of a cell that holds a date, perhaps with the midnight that a spreadsheet adds; or else ABSENT. */
    long day(byte[] bytes, int from, int to) {
        in.reset(bytes, from, to);
        long day = dates.scan(in);
        if (in.takeAny("T ") && in.take('0')) {
            while (in.peek() == '0' || in.peek() == ':' || in.peek() == '.') {
                in.at++;
            }
        }
        return in.atEnd() ? day : ABSENT;
    }

    private boolean takeClock(boolean colonBeforeMillis) {
        int digits = in.digits();
        if (digits <= 2) {
            boolean dotted = in.at + digits < in.to && in.bytes[in.at + digits] == '.';
            return takePartedClock(dotted ? '.' : ':', colonBeforeMillis);
        }
        if (digits != 4 && (digits < 6 || digits % 3 != 0)) {
            return false;
        }
        moment.nano = 0;
        return setClock(in.number(2), in.number(2), digits == 4 ? 0 : in.number(2))
                && (digits == 4 || (digits == 6 && !in.takeAny(".,")) || takeFraction());
    }

    private boolean takePartedClock(int separator, boolean colonBeforeMillis) {
        int digits = in.digits();
        int hour = in.number(digits);
        if (digits == 0 || !in.take(separator) || in.digits() != 2) {
            return false;
        }
        int minute = in.number(2);
        int second = 0;
        moment.nano = 0;
        if (in.take(separator)) {
            if (in.digits() != 2) {
                return false;
            }
            second = in.number(2);
            // After a colon, 5 could be five thousandths or five tenths.
            boolean colon = colonBeforeMillis && in.take(':');
            if ((colon && in.digits() != 3) || ((colon || in.takeAny(".,")) && !takeFraction())) {
                return false;
            }
        } else if (separator == '.') {
            return false;
        }
        return setClock(takeHalfOfDay(hour), minute, second);
    }

    /** The hour of the day, or -1. */
    private int takeHalfOfDay(int hour) {
        int start = in.at;
        in.takeSpaces();
        boolean afternoon = takeHalf("pm", "p");
        if (!afternoon && !takeHalf("am", "a")) {
            in.at = start;
            return hour;
        }
        return hour < 1 || hour > 12 ? -1 : hour % 12 + (afternoon ? 12 : 0);
    }

    private boolean takeHalf(String whole, String initial) {
        int start = in.at;
        if (in.takeWord(whole) || (in.takeWord(initial) && in.take('.') && in.takeWord("m") && in.take('.'))) {
            return true;
        }
        in.at = start;
        return false;
    }

    private boolean setClock(int hour, int minute, int second) {
        moment.secondOfDay = hour * 3600 + minute * 60 + second;
        return hour >= 0 && hour < 24 && minute < 60 && second < 60;
    }

    private boolean takeFraction() {
        int digits = in.digits();
        moment.nano = (int) AsciiDigits.fraction(in.bytes, in.at, in.at + digits, NANO_DIGITS);
        in.at += digits;
        return digits > 0 && moment.nano >= 0;
    }

    private boolean takeZone() {
        moment.offsetSeconds = ABSENT;
        in.takeSpaces();
        if (in.atEnd()) {
            return true;
        }
        boolean universal = in.takeWord("utc") || in.takeWord("gmt");
        if (universal ? in.atEnd() : in.takeWord("z")) {
            moment.offsetSeconds = 0;
            return endsWithName();
        }
        if (!universal && in.letters() > 0) {
            word = ZoneWord.take(in);
            moment.offsetSeconds = word == null ? ABSENT : word.offsetSeconds;
            return word != null && in.atEnd();
        }
        return takeOffset(universal) && endsWithName();
    }

    private boolean takeOffset(boolean hourMayBeShort) {
        boolean west = in.takeAny("-\u2212");
        if (!west && !in.take('+')) {
            return false;
        }
        int digits = in.digits();
        if (digits != 2 && digits != 4 && !(digits == 1 && hourMayBeShort)) {
            return false;
        }
        int hours = in.number(Math.min(digits, 2));
        int minutes = 0;
        if (digits == 4 || in.take(':')) {
            minutes = in.digits() == 2 ? in.number(2) : 60;
        }
        int seconds = hours * 3600 + minutes * 60;
        moment.offsetSeconds = west ? -seconds : seconds;
        return minutes < 60 && seconds <= TimeParts.MAX_OFFSET_SECONDS;
    }

    /** After an offset, a zone's name adds nothing: Java's {@code [Asia/Tokyo]}, or Go's {@code JST}. */
    private boolean endsWithName() {
        if (in.take('[')) {
            return in.letters() > 0 && in.bytes[in.to - 1] == ']';
        }
        return in.atEnd() || (in.takeSpaces() && in.letters() >= 3 && in.at + in.letters() == in.to);
    }
}
