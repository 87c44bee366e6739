package io.millrace;

import io.millrace.extension.RowFilter;
import io.millrace.internal.plan.TradingHoursFilter;
import io.millrace.internal.time.DayHours;
import io.millrace.internal.time.Schedule;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * When a market is open, for {@link Window#calendar} and {@link Windows#tradingDays}. It is immutable: each setting returns a
 * changed copy. Its days and dates are those on which a trading day <em>closes</em>.
 *
 * <pre>{@code
 * TradingCalendar newYork = TradingCalendar.in(ZoneId.of("America/New_York"))
 *         .hours("09:30-16:00")
 *         .closed(LocalDate.of(2024, 11, 28))
 *         .special(LocalDate.of(2024, 11, 29), "09:30-13:00");
 * }</pre>
 *
 * <p>Hours are wall-clock times. One that a clock change skips means the moment of the change, and one that it repeats means the
 * earlier.
 */
public final class TradingCalendar {
    private final Schedule schedule;

    private TradingCalendar(Schedule schedule) {
        this.schedule = schedule;
    }

    /** A market that is open all day from Monday to Friday, in a zone's local time. */
    public static TradingCalendar in(ZoneId zone) {
        return new TradingCalendar(Schedule.always(zone.normalized()))
                .days(EnumSet.range(DayOfWeek.MONDAY, DayOfWeek.FRIDAY).toArray(DayOfWeek[]::new));
    }

    /**
     * Sets the days of the week on which a trading day closes.
     *
     * @throws IllegalArgumentException if there is none
     */
    public TradingCalendar days(DayOfWeek... days) {
        return new TradingCalendar(new Schedule(
                zone(), new TreeSet<>(List.of(days)), schedule.hours(), schedule.closed(), schedule.special()));
    }

    /**
     * Sets the usual hours, in order: {@code "09:30-16:00"}, or {@code "09:00-11:30", "12:30-15:30"} with a lunch break. Times
     * may have seconds, and a close may be {@code 24:00}. A range whose end is not after its start, such as {@code
     * "17:00-16:00"}, opens on the day before, and so do those that are listed before it.
     *
     * @throws IllegalArgumentException if there is none, or they are malformed, overlap or span more than 24 hours
     */
    public TradingCalendar hours(String... hours) {
        return new TradingCalendar(new Schedule(
                zone(), schedule.days(), DayHours.parse(List.of(hours)), schedule.closed(), schedule.special()));
    }

    /**
     * Adds holidays. An overnight market then does not open on the evening before.
     *
     * @throws IllegalArgumentException if one has special hours
     */
    public TradingCalendar closed(LocalDate... dates) {
        SortedSet<LocalDate> closed = new TreeSet<>(schedule.closed());
        closed.addAll(List.of(dates));
        return new TradingCalendar(new Schedule(zone(), schedule.days(), schedule.hours(), closed, schedule.special()));
    }

    /**
     * Adds a date with {@link #hours} of its own, which may be on any day of the week.
     *
     * @throws IllegalArgumentException if the hours are wrong, or the date is closed or has other special hours
     */
    public TradingCalendar special(LocalDate date, String... hours) {
        SortedMap<LocalDate, DayHours> special = new TreeMap<>(schedule.special());
        DayHours parsed = DayHours.parse(List.of(hours));
        if (!special.computeIfAbsent(date, absent -> parsed).equals(parsed)) {
            throw new IllegalArgumentException(
                    "The calendar has special hours for " + date + " twice. Remove one of them.");
        }
        return new TradingCalendar(new Schedule(zone(), schedule.days(), schedule.hours(), schedule.closed(), special));
    }

    /**
     * A filter that keeps the rows whose event time is from an open up to, and without, the next close. Put it before steps that
     * take no calendar, such as volume bars and rolling columns.
     *
     * @throws IllegalArgumentException if the calendar's trading days overlap
     */
    public RowFilter duringHours() {
        return new TradingHoursFilter(schedule());
    }

    /** The zone of the hours. */
    public ZoneId zone() {
        return schedule.zone();
    }

    /** The days of the week, from Monday. */
    public SortedSet<DayOfWeek> openDays() {
        return schedule.days();
    }

    /** The usual hours, as {@link #hours} takes them. */
    public List<String> usualHours() {
        return schedule.hours().ranges();
    }

    /** The holidays. */
    public SortedSet<LocalDate> closedDates() {
        return schedule.closed();
    }

    /** The dates with hours of their own. */
    public SortedMap<LocalDate, List<String>> specialHours() {
        SortedMap<LocalDate, List<String>> special = new TreeMap<>();
        schedule.special().forEach((date, hours) -> special.put(date, hours.ranges()));
        return Collections.unmodifiableSortedMap(special);
    }

    Schedule schedule() {
        return schedule.checked();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TradingCalendar calendar && schedule.equals(calendar.schedule);
    }

    @Override
    public int hashCode() {
        return schedule.hashCode();
    }

    @Override
    public String toString() {
        return openDays() + " " + usualHours() + " in " + zone() + ", closed " + closedDates() + ", special "
                + specialHours();
    }
}
