package io.millrace.connectors.internal.parse;

import static io.millrace.connectors.internal.parse.TimeParts.ABSENT;

import io.millrace.connectors.spelling.DateOrder;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.Year;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a date in any of its usual spellings, with no allocation. One thread uses it.
 *
 * <pre>
 * date = [weekday] (yyyyMMdd | yyyy s M s d | yyyy s name s d | d [s] name [s] year | name d [","] yyyy | n s n s year)
 * s    = "-" | "/" | "."   (the same each time; beside a name also a space)
 * year = yyyy | yy         (1970 to 2069)
 * </pre>
 *
 * The last form needs a {@link DateOrder}. Until one is given, the first date that has only one reading settles it.
 */
final class DateScanner {
    private static final int DAYS_FROM_YEAR_0_TO_EPOCH = 719_468;
    private static final int FIRST_SHORT_YEAR = 70;
    private static final DateOrder[] ORDERS = DateOrder.values();
    private static final String[] MONTHS = names(Stream.of(Month.values()));

    /** From the epoch's weekday on. */
    private static final String[] WEEKDAYS = names(IntStream.range(0, 7).mapToObj(DayOfWeek.THURSDAY::plus));

    final DateReadings readings = new DateReadings();
    private @Nullable DateOrder order;
    private boolean named;

    private static String[] names(Stream<? extends Enum<?>> values) {
        return values.map(value -> value.name().toLowerCase(Locale.ROOT)).toArray(String[]::new);
    }

    void expect(@Nullable DateOrder settled) {
        order = settled;
    }

    @Nullable
    DateOrder order() {
        return order;
    }

    /** Whether the last date had its month by name. */
    boolean wasNamed() {
        return named;
    }

    /** The days since the epoch, or {@link TimeParts#ABSENT} if there is no such date. */
    static long day(long year, int month, int day) {
        if (year < 1
                || month < 1
                || month > 12
                || day < 1
                || day > Month.of(month).length(Year.isLeap(year))) {
            return ABSENT;
        }
        // Years that start in March have their leap day last.
        long years = month > 2 ? year : year - 1;
        int dayOfYear = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
        return years * 365 + years / 4 - years / 100 + years / 400 + dayOfYear - DAYS_FROM_YEAR_0_TO_EPOCH;
    }

    /** Takes a date, and returns its days since the epoch or {@link TimeParts#ABSENT}. */
    long scan(ByteCursor in) {
        named = false;
        int weekday = takeName(in, WEEKDAYS);
        if (weekday > 0) {
            in.take(',');
            in.takeSpaces();
        }
        long day = in.letters() > 0 ? fromName(in) : fromNumber(in);
        return weekday == 0 || Math.floorMod(day, 7) == weekday - 1 ? day : ABSENT;
    }

    private long fromName(ByteCursor in) {
        named = true;
        int month = takeName(in, MONTHS);
        in.take('.');
        boolean parted = in.takeSpaces() || in.takeAny("-/");
        int day = small(in);
        parted &= in.takeAny(",-/") || ByteCursor.isSpace(in.peek());
        in.takeSpaces();
        return parted && in.digits() == 4 ? day(in.number(4), month, day) : ABSENT;
    }

    private long fromNumber(ByteCursor in) {
        int digits = in.digits();
        if (digits >= 8) {
            return day(in.number(4), in.number(2), in.number(2));
        }
        if (digits != 1 && digits != 2 && digits != 4) {
            return ABSENT;
        }
        int first = in.number(digits);
        int separator = in.peek();
        boolean parted = in.takeAny("-/. ");
        named = in.letters() > 0;
        int second = named ? takeName(in, MONTHS) : small(in);
        if ((parted && !in.take(separator)) || (!named && (!parted || separator == ' '))) {
            return ABSENT;
        }
        if (digits == 4) {
            return day(first, second, small(in));
        }
        int lastDigits = in.digits();
        if (lastDigits != 2 && lastDigits != 4) {
            return ABSENT;
        }
        int last = in.number(lastDigits);
        int year = lastDigits == 4 ? last : fullYear(last);
        long yearFirst = digits == 2 && lastDigits == 2 ? day(fullYear(first), second, last) : ABSENT;
        if (named) {
            return order == DateOrder.YMD && lastDigits == 2 ? yearFirst : day(year, second, first);
        }
        readings.set(day(year, second, first), day(year, first, second), yearFirst);
        return choose();
    }

    private long choose() {
        if (order != null) {
            return readings.day(order);
        }
        if (readings.differ()) {
            return ABSENT;
        }
        long day = ABSENT;
        for (DateOrder candidate : ORDERS) {
            if (readings.allow(candidate)) {
                order = day == ABSENT ? candidate : null;
                day = readings.day(candidate);
            }
        }
        return day;
    }

    private static int fullYear(int twoDigits) {
        return twoDigits + (twoDigits >= FIRST_SHORT_YEAR ? 1900 : 2000);
    }

    /** A number of one or two digits, or else 0. */
    private static int small(ByteCursor in) {
        int digits = in.digits();
        return digits == 1 || digits == 2 ? in.number(digits) : 0;
    }

    /** The number from 1 of the name that comes next, whole or cut to three letters or more, or else 0. */
    private static int takeName(ByteCursor in, String[] names) {
        for (int i = 0; i < names.length && in.letters() > 0; i++) {
            if (in.takeStartOf(names[i], 3)) {
                return i + 1;
            }
        }
        return 0;
    }
}
