package io.millrace.connectors.internal.parse;

import static io.millrace.connectors.internal.parse.TimeParts.ABSENT;

import io.millrace.connectors.spelling.DateOrder;

/** The day that a date such as {@code 01/02/24} means in each order. Mutable. */
public final class DateReadings {
    private long dayFirst = ABSENT;
    private long monthFirst = ABSENT;
    private long yearFirst = ABSENT;

    DateReadings() {}

    void set(long dmy, long mdy, long ymd) {
        dayFirst = dmy;
        monthFirst = mdy;
        yearFirst = ymd;
    }

    void clear() {
        set(ABSENT, ABSENT, ABSENT);
    }

    long day(DateOrder order) {
        return order == DateOrder.DMY ? dayFirst : order == DateOrder.MDY ? monthFirst : yearFirst;
    }

    /** Whether there was such a date, valid in some order. */
    public boolean exist() {
        return dayFirst != ABSENT || monthFirst != ABSENT || yearFirst != ABSENT;
    }

    /** Whether the date is valid in an order. */
    public boolean allow(DateOrder order) {
        return day(order) != ABSENT;
    }

    /** Whether it could mean more than one day. */
    public boolean differ() {
        return differ(dayFirst, monthFirst) || differ(dayFirst, yearFirst) || differ(monthFirst, yearFirst);
    }

    private static boolean differ(long one, long other) {
        return one != other && one != ABSENT && other != ABSENT;
    }
}
