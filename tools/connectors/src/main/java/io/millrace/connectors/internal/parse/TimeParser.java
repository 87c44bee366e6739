package io.millrace.connectors.internal.parse;

import static io.millrace.connectors.internal.parse.TimeParts.ABSENT;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.spelling.DateOrder;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Message;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the times of one column as nanoseconds since the epoch. A time of day takes its day from a cell of dates or
 * from a fixed date, and a time with no offset takes it from a zone. One thread uses it.
 */
public final class TimeParser {
    /** What the parsing methods return for text that is no time. {@link #cause} then says why. */
    public static final long UNREADABLE = Long.MIN_VALUE;

    private static final long SECOND_NANOS = 1_000_000_000;
    private static final int DAY_SECONDS = 86_400;
    private static final long MAX_SECONDS = Long.MAX_VALUE / SECOND_NANOS - 1;
    private static final int COMPACT_CLOCK_DIGITS = 6;
    private static final int COMPACT_MINUTE_DIGITS = 12;
    private static final Message EMPTY = Message.of("is empty");
    private static final String OUT_OF_RANGE = "lies outside the years 1678 to 2261, which a timestamp can hold";

    private final TimeParts moment = new TimeParts();
    private final IsoScanner iso = new IsoScanner(moment);
    private final LastMinute lastMinute = new LastMinute();
    private final DateScanner dates = new DateScanner();
    private final LooseScanner loose = new LooseScanner(moment, dates);
    private final LocalZone zone;
    private final long fixedDay;
    private final @Nullable PatternScanner pattern;
    private final @Nullable EpochUnit givenUnit;
    private @Nullable EpochUnit foundUnit;
    private boolean usedDateCell;

    // Where the cell of dates lies beside the time in hand, or -1.
    private int dateFrom;
    private int dateTo;

    private Message cause = Message.EMPTY;

    /**
     * Makes one.
     *
     * @param format a unit's symbol or a pattern; or null for ISO times, their relatives, and epoch numbers in a plausible unit
     * @param date the day of times of day that come with no cell of dates
     * @throws IllegalArgumentException if the format is neither a unit nor a pattern
     */
    public TimeParser(@Nullable String format, @Nullable LocalDate date, ZoneId zone) {
        this.zone = new LocalZone(zone);
        fixedDay = date == null ? ABSENT : date.toEpochDay();
        givenUnit = format == null ? null : EpochUnit.named(format).orElse(null);
        pattern = format == null || givenUnit != null ? null : new PatternScanner(format, moment);
    }

    /** The unit in which a text is a plausible epoch time, or null. */
    public static @Nullable EpochUnit plausibleUnit(byte[] bytes, int from, int to) {
        return EpochUnit.plausibleFor(AsciiDigits.value(bytes, from, AsciiDigits.skip(bytes, from, to)));
    }

    /**
     * Takes epoch numbers in this unit alone, since one with digits missing could pass for another unit's. Until it is
     * told, the first number settles the unit.
     */
    public void expect(EpochUnit unit) {
        foundUnit = unit;
    }

    /** Lets the next number settle the unit again. */
    public void forgetUnit() {
        foundUnit = null;
    }

    /** Takes dates such as {@code 01/02/2024} in this order alone. Until it is told, the first that shows one settles it. */
    public void expect(DateOrder order) {
        dates.expect(order);
    }

    /** Takes over what another parser of the same column has learnt from its times. */
    public void learnFrom(TimeParser other) {
        foundUnit = other.foundUnit;
        dates.expect(other.dates.order());
    }

    /** A number below 32 that stands for the unit and the order of dates that it has learnt. It is 0 for neither. */
    @SuppressWarnings("EnumOrdinal") // The number is only compared, within one run.
    public int learnt() {
        DateOrder order = dates.order();
        return (foundUnit == null ? 0 : 4 * (foundUnit.ordinal() + 1)) + (order == null ? 0 : order.ordinal() + 1);
    }

    /** The time that a whole number stands for, if it is plausible in a unit that is known; or else {@link #UNREADABLE}, with no cause. */
    public long ofEpoch(long count) {
        EpochUnit unit = givenUnit == null ? foundUnit : givenUnit;
        return pattern == null && unit != null && unit.isPlausible(count) ? unit.toNanos(count, 0) : UNREADABLE;
    }

    /** The readings of the last date whose spelling left its order open, since {@link #forgetDate}. */
    public DateReadings dateReadings() {
        return dates.readings;
    }

    /** Empties {@link #dateReadings}. */
    public void forgetDate() {
        dates.readings.clear();
    }

    /** Why the last unreadable text was so, to follow that text in a sentence. */
    public Message cause() {
        return cause;
    }

    /** Whether any time has taken its day from a cell of dates. */
    public boolean usedDateCell() {
        return usedDateCell;
    }

    /** Reads a time that has no cell of dates beside it. */
    public long parse(byte[] bytes, int from, int to) {
        return parse(bytes, from, to, -1, -1);
    }

    /** Reads a time. If it is only a time of day, its date lies from {@code dateFrom} to {@code dateTo}. */
    public long parse(byte[] bytes, int from, int to, int dateFrom, int dateTo) {
        long time = lastMinute.read(bytes, from, to);
        return time == UNREADABLE ? parseAny(bytes, from, to, dateFrom, dateTo) : time;
    }

    private long parseAny(byte[] bytes, int from, int to, int dateFrom, int dateTo) {
        this.dateFrom = dateFrom;
        this.dateTo = dateTo;
        if (from == to) {
            return fail(EMPTY);
        }
        if (pattern != null) {
            return byPattern(pattern, bytes, from, to);
        }
        if (givenUnit != null) {
            return inGivenUnit(givenUnit, bytes, from, to);
        }
        if (foundUnit != null) {
            long count = AsciiDigits.value(bytes, from, to);
            if (foundUnit.isPlausible(count)) {
                return foundUnit.toNanos(count, 0);
            }
        }
        if (!iso.scan(bytes, from, to)) {
            return asNumber(bytes, from, to);
        }
        long time = resolve(bytes);
        if (time != UNREADABLE && LastMinute.suits(bytes, from, to)) {
            keepMinute(bytes, from, to, time);
        }
        return time;
    }

    /** Keeps the minute of the time just read, unless the clocks change within it or it lies at an end of the range. */
    private void keepMinute(byte[] bytes, int from, int to, long time) {
        int second = moment.secondOfDay % 60;
        long start = moment.day * DAY_SECONDS + moment.secondOfDay - second;
        boolean isEven = moment.offsetSeconds != ABSENT
                || (zone.offsetAt(start) == zone.offsetAt(start + second)
                        && zone.offsetAt(start) == zone.offsetAt(start + 59));
        if (isEven && Math.abs(start) < MAX_SECONDS - DAY_SECONDS) {
            lastMinute.set(bytes, from, to, time - second * SECOND_NANOS - moment.nano);
        }
    }

    private long asNumber(byte[] bytes, int from, int to) {
        int point = AsciiDigits.skip(bytes, from, to);
        if (dateFrom >= 0 && point - from == COMPACT_CLOCK_DIGITS && iso.scanCompactClock(bytes, from, to)) {
            moment.day = ABSENT;
            return resolve(bytes);
        }
        if (!isNumber(bytes, from, point, to)) {
            return asRelative(bytes, from, to);
        }
        long count = AsciiDigits.value(bytes, from, point);
        if (foundUnit == null) {
            foundUnit = EpochUnit.plausibleFor(count);
        }
        if (foundUnit != null && foundUnit.isPlausible(count)) {
            return nanos(foundUnit, count, bytes, point, to);
        }
        if (foundUnit == null
                && point - from >= COMPACT_MINUTE_DIGITS
                && loose.scan(bytes, from, to)
                && EpochUnit.SECONDS.isPlausible(moment.day * DAY_SECONDS)) {
            return resolve(bytes);
        }
        return failOrTellLoss(
                text(bytes, from, to),
                Message.of(
                        "is no date from 1990 to 2100 {}. Give {}, ms, us, ns or a pattern, and {} for times of day",
                        foundUnit == null ? "in any unit" : "in " + foundUnit.symbol() + ", the unit of the other rows",
                        ReadOption.TIME_FORMAT.to("s"),
                        ReadOption.DATE));
    }

    private long asRelative(byte[] bytes, int from, int to) {
        forgetDate();
        if (loose.scan(bytes, from, to)) {
            ZoneWord word = loose.word();
            long nanos = resolve(bytes);
            return word == null || nanos == UNREADABLE || word.isInForceAt(nanos)
                    ? nanos
                    : fail(
                            "is in {}, which was not in force on that day. Give {}, and a {} pattern with '{}' in quotes",
                            word,
                            ReadOption.INPUT_ZONE,
                            ReadOption.TIME_FORMAT,
                            word);
        }
        Message orderFault = orderFault();
        return orderFault != null
                ? fail(orderFault)
                : asShownNumber(
                        text(bytes, from, to),
                        Message.of(
                                "is no valid time or epoch number in a usual spelling. If it is a time, give its pattern with {}",
                                ReadOption.TIME_FORMAT));
    }

    /** Why the date just scanned has no day, if its order is to blame. */
    private @Nullable Message orderFault() {
        DateOrder order = dates.order();
        if (order == null) {
            return dates.readings.differ()
                    ? Message.of("has a date that could be read in more than one way. Give {}", ReadOption.DATE_ORDER)
                    : null;
        }
        return dates.readings.exist() && !dates.readings.allow(order)
                ? Message.of(
                        "has no date in the order {}, which this input is read in. {} chooses another",
                        order,
                        ReadOption.DATE_ORDER)
                : null;
    }

    private long asShownNumber(String text, Message otherwise) {
        String plain = SpreadsheetTimes.plain(text);
        return plain == null
                ? failOrTellLoss(text, otherwise)
                : parse(plain.getBytes(StandardCharsets.US_ASCII), 0, plain.length());
    }

    private long failOrTellLoss(String text, Message otherwise) {
        return fail(Objects.requireNonNullElse(SpreadsheetTimes.loss(text), otherwise));
    }

    private static String text(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, UTF_8);
    }

    private long inGivenUnit(EpochUnit unit, byte[] bytes, int from, int to) {
        boolean negative = bytes[from] == '-';
        int first = negative ? from + 1 : from;
        int point = AsciiDigits.skip(bytes, first, to);
        if (!isNumber(bytes, first, point, to)) {
            return asShownNumber(
                    text(bytes, from, to), Message.of("is no number, which {} calls for", ReadOption.TIME_FORMAT));
        }
        long count = AsciiDigits.value(bytes, first, point);
        long nanos = nanos(unit, count, bytes, point, to);
        boolean dayIsKnown = dateFrom >= 0 || fixedDay != ABSENT;
        if (nanos == UNREADABLE || (!negative && (!dayIsKnown || unit.isPlausible(count)))) {
            return nanos;
        }
        if (!dayIsKnown) {
            return -nanos;
        }
        if (negative || nanos >= DAY_SECONDS * SECOND_NANOS) {
            return fail(
                    "is neither a time of day nor a date from 1990 to 2100 in the unit of {}", ReadOption.TIME_FORMAT);
        }
        moment.day = ABSENT;
        moment.secondOfDay = (int) (nanos / SECOND_NANOS);
        moment.nano = (int) (nanos % SECOND_NANOS);
        moment.offsetSeconds = ABSENT;
        return resolve(bytes);
    }

    private static boolean isNumber(byte[] bytes, int from, int point, int to) {
        if (point == from || point == to) {
            return point > from;
        }
        // After three digits or fewer, a comma could stand for thousands.
        return (bytes[point] == '.' || (bytes[point] == ',' && point - from > 3))
                && AsciiDigits.skip(bytes, point + 1, to) == to;
    }

    private long nanos(EpochUnit unit, long count, byte[] bytes, int point, int to) {
        long fraction = point == to ? 0 : AsciiDigits.fraction(bytes, point + 1, to, unit.places());
        if (fraction < 0) {
            return fail("is finer than a nanosecond");
        }
        long nanos = count < 0 ? -1 : unit.toNanos(count, fraction);
        return nanos < 0 ? fail(OUT_OF_RANGE) : nanos;
    }

    private long byPattern(PatternScanner scanner, byte[] bytes, int from, int to) {
        String text = text(bytes, from, to);
        if (scanner.scan(text)) {
            return resolve(bytes);
        }
        if (scanner.hasDate() && dateFrom >= 0 && scanner.scan(text(bytes, dateFrom, dateTo) + " " + text)) {
            usedDateCell = true;
            return resolve(bytes);
        }
        return fail("is not one valid time in the pattern of {}", ReadOption.TIME_FORMAT);
    }

    private long resolve(byte[] bytes) {
        long day = moment.day;
        if (day == ABSENT) {
            usedDateCell |= dateFrom >= 0;
            day = dateFrom >= 0 ? dayOfCell(bytes) : fixedDay;
            if (day == ABSENT) {
                return fail(
                        dateFrom >= 0
                                ? Objects.requireNonNullElse(
                                        orderFault(),
                                        Message.of(
                                                "has no date like 2024-01-31 or 20240131 beside it. For other dates, give {} a pattern for the date, a space and the time",
                                                ReadOption.TIME_FORMAT))
                                : Message.of(
                                        "has no date. Give the day with {}, or its column with {}",
                                        ReadOption.DATE,
                                        ReadOption.TIME.to("DATE,TIME")));
            }
        }
        long seconds = day * DAY_SECONDS + moment.secondOfDay;
        int offset = moment.offsetSeconds;
        if (offset == ABSENT) {
            offset = zone.offsetAt(seconds);
            if (offset == LocalZone.SKIPPED || offset == LocalZone.REPEATED) {
                return fail(
                        "{} when the clocks changed. Give {} a fixed offset, or write offsets in the input",
                        offset == LocalZone.SKIPPED ? "was skipped" : "came twice",
                        ReadOption.INPUT_ZONE);
            }
        }
        seconds -= offset;
        return Math.abs(seconds) > MAX_SECONDS ? fail(OUT_OF_RANGE) : seconds * SECOND_NANOS + moment.nano;
    }

    private long dayOfCell(byte[] bytes) {
        long day = IsoScanner.day(bytes, dateFrom, dateTo);
        if (day != ABSENT) {
            return day;
        }
        forgetDate();
        return loose.day(bytes, dateFrom, dateTo);
    }

    private long fail(String template, Object... arguments) {
        return fail(Message.of(template, arguments));
    }

    private long fail(Message why) {
        cause = why;
        return UNREADABLE;
    }
}
