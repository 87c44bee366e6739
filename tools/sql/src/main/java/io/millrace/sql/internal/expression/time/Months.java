package io.millrace.sql.internal.expression.time;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The calendar over the range of timestamps, without the objects of {@code java.time}. A month is counted from January
 * of the year 0, a day from 1970, and a local time in nanoseconds from 1970 on the wall clock.
 */
public final class Months {
    private static final int FIRST = 1676 * 12;
    private static final int END = 2264 * 12;
    private static final long[] FIRST_DAYS = IntStream.rangeClosed(FIRST, END)
            .mapToLong(month -> LocalDate.of(month / 12, month % 12 + 1, 1).toEpochDay())
            .toArray();

    private Months() {}

    public static long dayOf(long local) {
        return Math.floorDiv(local, DatePart.DAY.nanos);
    }

    public static long timeOf(long local) {
        return Math.floorMod(local, DatePart.DAY.nanos);
    }

    public static long midnight(long day) {
        return CheckedTime.multiply(day, DatePart.DAY.nanos);
    }

    /** The days since Monday. */
    public static int weekday(long day) {
        return Math.floorMod(day + 3, 7);
    }

    public static int monthOf(long day) {
        int found = Arrays.binarySearch(FIRST_DAYS, day);
        return FIRST + (found >= 0 ? found : -found - 2);
    }

    public static long firstDay(long month) {
        if (month < FIRST || month > END) {
            throw new ArithmeticException("A timestamp cannot lie in the year " + Math.floorDiv(month, 12)
                    + ". Keep times within the years 1678 to 2261.");
        }
        return FIRST_DAYS[(int) month - FIRST];
    }

    static int length(long month) {
        long first = firstDay(month);
        return (int) (firstDay(month + 1) - first);
    }

    /** The days since the first of January. */
    public static long intoYear(long day) {
        int month = monthOf(day);
        return day - firstDay(month - month % 12);
    }

    /** The same day and time so many months on, or that month's last day if it is shorter. */
    public static long add(long local, long months) {
        long day = dayOf(local);
        int month = monthOf(day);
        long target = CheckedTime.add(month, months);
        long dayThere = firstDay(target) + Math.min(day - firstDay(month), length(target) - 1L);
        return CheckedTime.add(midnight(dayThere), timeOf(local));
    }

    /** The whole months from one local time to another, as {@code java.time} counts them. */
    public static long between(long from, long to) {
        long first = dayOf(from);
        long last = dayOf(to);
        // The last day counts only once the first's time of day is reached.
        int unreached = Long.compare(timeOf(to), timeOf(from));
        last += unreached * (last - first) < 0 ? unreached : 0;
        long months = (long) monthOf(last) - monthOf(first);
        int rest = Long.compare(last - firstDay(monthOf(last)), first - firstDay(monthOf(first)));
        return rest * months < 0 ? months + rest : months;
    }
}
