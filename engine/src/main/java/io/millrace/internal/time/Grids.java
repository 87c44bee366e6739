package io.millrace.internal.time;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Decides which windows can align to a zone's local time, and how. */
public final class Grids {
    private static final long HOUR_NANOS = TimeUnit.HOURS.toNanos(1);
    private static final long DAY_NANOS = TimeUnit.DAYS.toNanos(1);
    /** Further back, nearly every zone has had an offset of odd minutes, which would rule out all sliding windows. */
    private static final long MODERN_TIMES = Nanos.of(Instant.parse("1990-01-01T00:00:00Z"));

    private Grids() {}

    /**
     * Windows that align to the epoch plus an offset, both in the zone's local time.
     *
     * <p>A size that divides an hour is a true length, so a repeated hour has its windows twice. Only a clock change
     * that is no multiple of the size, such as half an hour under hourly windows, cuts the windows next to it short.
     * Above an hour the bounds are wall-clock times: a skipped one moves forward by the length of the gap, and a
     * repeated one takes the earlier.
     *
     * @throws IllegalArgumentException if local alignment has no clear meaning for this size
     */
    public static Grid tumbling(long sizeNanos, long offsetNanos, ZoneId zone) {
        List<Era> eras = Era.allOf(zone);
        if (eras.size() == 1) {
            return EvenGrid.of(sizeNanos, offsetNanos, eras.get(0).zoneNanos());
        }
        if (HOUR_NANOS % sizeNanos == 0) {
            return ZonedGrid.ofTrueLength(sizeNanos, offsetNanos, eras);
        }
        if (sizeNanos % DAY_NANOS == 0 || (sizeNanos % HOUR_NANOS == 0 && DAY_NANOS % sizeNanos == 0)) {
            return ZonedGrid.ofWallClock(sizeNanos, offsetNanos, eras);
        }
        throw new IllegalArgumentException("Windows of " + Nanos.formatSpan(sizeNanos) + " cannot align to the zone "
                + zone + ", whose clocks change. Give a size that divides an hour, divides a day in whole hours or is"
                + " whole days, or give a fixed offset such as +01:00 as the zone.");
    }

    /**
     * Where sliding windows start, modulo their slide: a value from 0 up to the slide.
     *
     * @throws IllegalArgumentException if no one value aligns the windows to the zone's local time
     */
    public static long slidingPhase(long sizeNanos, long slideNanos, long offsetNanos, ZoneId zone) {
        List<Era> eras = Era.allOf(zone);
        String refusal = "Windows of " + Nanos.formatSpan(sizeNanos) + " that slide by " + Nanos.formatSpan(slideNanos)
                + " cannot align to the zone " + zone;
        if (eras.size() > 1 && (HOUR_NANOS % sizeNanos != 0 || HOUR_NANOS % slideNanos != 0)) {
            throw new IllegalArgumentException(refusal + ", whose clocks change. Give a size and a slide that both"
                    + " divide an hour, or give a fixed offset such as +01:00 as the zone.");
        }
        long[] phases = eras.stream()
                .filter(era -> era.until() > MODERN_TIMES)
                .mapToLong(era ->
                        EvenGrid.of(slideNanos, offsetNanos, era.zoneNanos()).phaseNanos())
                .distinct()
                .toArray();
        if (phases.length > 1) {
            throw new IllegalArgumentException(refusal + ", whose clocks have changed by other than a multiple of the"
                    + " slide. Give a shorter slide, or give a fixed offset such as +01:00 as the zone.");
        }
        return phases[0];
    }

    /** Windows of at most a day that start at each open of a market. */
    public static Grid intraday(long sizeNanos, Schedule calendar) {
        if (sizeNanos > DAY_NANOS) {
            throw new IllegalArgumentException("Windows of " + Nanos.formatSpan(sizeNanos)
                    + " cannot follow a calendar, which cuts them at each close. Use trading days, weeks or months.");
        }
        return new IntradayGrid(sizeNanos, new Timetable(calendar, 0));
    }

    /** Windows of a number of trading days, weeks or months. */
    public static Grid dates(long count, DateUnit unit, Schedule calendar, long offsetNanos) {
        if (Math.abs(offsetNanos) > 366 * DAY_NANOS) {
            throw new IllegalArgumentException("The offset of weeks or months can be up to 366 days, and is "
                    + Nanos.formatSpan(offsetNanos) + ".");
        }
        return new DateGrid(count, unit, new Timetable(calendar, offsetNanos));
    }
}
