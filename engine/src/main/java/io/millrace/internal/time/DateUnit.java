package io.millrace.internal.time;

/** A run of dates whose length in time varies. Each is numbered, from the first that begins in 1970. */
public enum DateUnit {
    TRADING_DAY,
    WEEK,
    MONTH;

    private static final int FIRST_MONDAY = 4;

    // The Gregorian calendar repeats after 400 years.
    private static final int CYCLE_DAYS = 146_097;
    private static final int CYCLE_MONTHS = 4800;

    /** The days from March of the year 0 to the epoch. */
    private static final int DAYS_BEFORE_EPOCH = 719_468;

    /** The number of the one that holds a day since the epoch. */
    long numberOf(long day) {
        return switch (this) {
            case TRADING_DAY -> day;
            case WEEK -> Math.floorDiv(day - FIRST_MONDAY, 7);
            case MONTH -> {
                long month = Math.floorDiv(day * CYCLE_MONTHS, CYCLE_DAYS) + 1;
                while (firstDay(month) > day) {
                    month--;
                }
                yield month;
            }
        };
    }

    /** The day since the epoch on which one begins. It uses no {@code LocalDate}, which would allocate. */
    long firstDay(long number) {
        return switch (this) {
            case TRADING_DAY -> number;
            case WEEK -> number * 7 + FIRST_MONDAY;
            case MONTH -> {
                // In years that begin in March the leap day comes last, and each five months have 153 days.
                long months = number + 1970 * 12 - 2;
                long year = months / 12;
                long leapDays = year / 4 - year / 100 + year / 400;
                yield 365 * year + leapDays + (153 * (months % 12) + 2) / 5 - DAYS_BEFORE_EPOCH;
            }
        };
    }
}
