package io.millrace.internal.time;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * When a market is open, as data. Its days and dates are those on which a trading day closes.
 *
 * @param special the dates that have hours of their own, whichever day of the week they are
 */
public record Schedule(
        ZoneId zone,
        SortedSet<DayOfWeek> days,
        DayHours hours,
        SortedSet<LocalDate> closed,
        SortedMap<LocalDate, DayHours> special) {
    public Schedule {
        days = Collections.unmodifiableSortedSet(new TreeSet<>(days));
        closed = Collections.unmodifiableSortedSet(new TreeSet<>(closed));
        special = Collections.unmodifiableSortedMap(new TreeMap<>(special));
        if (days.isEmpty()) {
            throw new IllegalArgumentException("A calendar needs at least one day of the week.");
        }
        for (LocalDate date : special.keySet()) {
            if (closed.contains(date)) {
                throw new IllegalArgumentException(
                        "The calendar has " + date + " both as closed and with special hours. Remove one of them.");
            }
        }
    }

    /** A market that never shuts. */
    public static Schedule always(ZoneId zone) {
        return new Schedule(
                zone, new TreeSet<>(List.of(DayOfWeek.values())), DayHours.WHOLE_DAY, new TreeSet<>(), new TreeMap<>());
    }

    /**
     * Returns itself, unless a special day overlaps a day beside it. That is not checked on construction, since a calendar
     * that is still being built may yet close the other day.
     */
    public Schedule checked() {
        for (LocalDate date : special.keySet()) {
            refuseOverlap(date.minusDays(1), date);
            refuseOverlap(date, date.plusDays(1));
        }
        return this;
    }

    private void refuseOverlap(LocalDate date, LocalDate next) {
        DayHours first = hoursOn(date);
        DayHours second = hoursOn(next);
        if (first != null && second != null && first.overlaps(second)) {
            throw new IllegalArgumentException("The trading day of " + next + ", with hours " + second.ranges()
                    + ", would open before that of " + date + ", with hours " + first.ranges()
                    + ", has closed. Give one of them other special hours.");
        }
    }

    private @Nullable DayHours hoursOn(LocalDate date) {
        return special.getOrDefault(date, days.contains(date.getDayOfWeek()) && !closed.contains(date) ? hours : null);
    }
}
