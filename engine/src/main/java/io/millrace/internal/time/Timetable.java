package io.millrace.internal.time;

import java.time.LocalDate;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** A {@link Schedule} in arrays, which gives any day's opens and closes as times. It is immutable, and allocates nothing. */
public final class Timetable {
    private static final long DAY_NANOS = TimeUnit.DAYS.toNanos(1);
    private static final long LAST_DAY = Nanos.END / DAY_NANOS;
    private static final long[] SHUT = {};

    private final long offsetNanos;
    private final Era[] eras;

    /** The wall-clock time at which each era ends. */
    private final long[] eraEnds;

    /** By day since the epoch, modulo 7. */
    private final long[][] weekly = new long[7][];

    // The closed and special days in order, and the hours of each.
    private final long[] exceptions;
    private final long[][] exceptionHours;

    /** All hours are shifted by an offset on the wall clock. */
    public Timetable(Schedule schedule, long offsetNanos) {
        this.offsetNanos = offsetNanos;
        eras = Era.allOf(schedule.zone()).toArray(Era[]::new);
        eraEnds = Arrays.stream(eras)
                .mapToLong(era -> Nanos.plus(era.until(), era.zoneNanos()))
                .toArray();
        Arrays.setAll(
                weekly,
                day -> schedule.days().contains(LocalDate.ofEpochDay(day).getDayOfWeek())
                        ? schedule.hours().boundsInNanos()
                        : SHUT);
        SortedMap<LocalDate, long[]> byDate = new TreeMap<>();
        schedule.closed().forEach(date -> byDate.put(date, SHUT));
        schedule.special().forEach((date, hours) -> byDate.put(date, hours.boundsInNanos()));
        exceptions = byDate.keySet().stream().mapToLong(LocalDate::toEpochDay).toArray();
        exceptionHours = byDate.values().toArray(long[][]::new);
    }

    /** A day, counted from the epoch, before which every trading day has closed by a time. */
    long firstDayToSearch(long time) {
        // No zone is a whole day behind UTC.
        return Math.floorDiv(Nanos.plus(time, -offsetNanos), DAY_NANOS) - 1;
    }

    /** A day's opens and closes in turn, as wall-clock times from its midnight. The caller must not change them. */
    long[] hours(long day) {
        int found = Arrays.binarySearch(exceptions, day);
        return found >= 0 ? exceptionHours[found] : weekly[Math.floorMod(day, 7)];
    }

    /** When the wall clock first shows one of a day's {@link #hours}, or jumps past it. */
    long time(long day, long sinceMidnight) {
        if (Math.abs(day) > LAST_DAY) {
            return day < 0 ? Nanos.BEGINNING : Nanos.END;
        }
        long wall = Nanos.plus(day * DAY_NANOS, sinceMidnight + offsetNanos);
        int found = Arrays.binarySearch(eraEnds, wall);
        Era era = eras[Math.min(eras.length - 1, found >= 0 ? found + 1 : ~found)];
        return Math.max(era.from(), Nanos.plus(wall, -era.zoneNanos()));
    }
}
