package io.millrace.internal.plan;

import io.millrace.internal.time.ClosedRightGrid;
import io.millrace.internal.time.DateUnit;
import io.millrace.internal.time.Grid;
import io.millrace.internal.time.Grids;
import io.millrace.internal.time.Nanos;
import io.millrace.internal.time.Schedule;
import io.millrace.row.Decimal;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How rows are grouped in time. An impossible one cannot be made. */
public sealed interface WindowSpec {
    /** The name of the column of results that holds a window's start. */
    String START = "window_start";

    /** The name of the column of results that holds a window's end. */
    String END = "window_end";

    Identity identity();

    /** Whether all keys have the same windows, so that their results can be ranked. */
    default boolean isShared() {
        return !(this instanceof Session || this instanceof Threshold);
    }

    /** The grid whose {@code shown} bounds results have, if the windows are closed on the right. */
    default @Nullable ClosedRightGrid closedRight() {
        return null;
    }

    /**
     * Where tumbling or sliding windows lie: at an offset from the epoch in a zone's local time, or else in a calendar's hours.
     *
     * @param closedRight whether a window has the instant of its end, and not that of its start
     */
    record Alignment(
            long offsetNanos, ZoneId zone, @Nullable Schedule calendar, boolean closedRight) {
        public static final Alignment EPOCH = new Alignment(0, ZoneOffset.UTC, null, false);

        public Alignment {
            if (calendar != null && offsetNanos != 0) {
                throw new IllegalArgumentException(
                        "Windows that follow a calendar start at each open, so they take no offset. Leave it out.");
            }
            if (calendar != null && !zone.equals(calendar.zone())) {
                throw new IllegalArgumentException("The windows have the zone " + zone + ", and their calendar has "
                        + calendar.zone() + ". Leave out the windows' zone.");
            }
        }

        Identity addTo(Identity windows) {
            return windows.withSpan("offset", offsetNanos, 0)
                    .with("zone", zone.equals(ZoneOffset.UTC) ? null : zone.getId())
                    .with("calendar", calendar == null ? null : identity(calendar))
                    .with("closed_right", closedRight);
        }

        private static Identity identity(Schedule calendar) {
            List<String> special = new ArrayList<>();
            calendar.special().forEach((date, hours) -> special.add(date + " " + String.join(" ", hours.ranges())));
            return Identity.of("calendar")
                    .with(
                            "days",
                            calendar.days().stream()
                                    .map(day -> day.name().substring(0, 3).toLowerCase(Locale.ROOT))
                                    .toList())
                    .with("hours", calendar.hours().ranges())
                    .with(
                            "closed",
                            calendar.closed().stream().map(LocalDate::toString).toList())
                    .with("special", List.copyOf(special));
        }
    }

    /**
     * Windows that follow one another.
     *
     * @param size how many units each has, or with no unit how many nanoseconds
     */
    record Tumbling(long size, @Nullable DateUnit unit, Alignment alignment) implements WindowSpec {
        public Tumbling {
            closedLeft(size, unit, alignment);
        }

        /** A new grid, for one thread. */
        public Grid grid() {
            Grid grid = closedLeft(size, unit, alignment);
            return alignment.closedRight() ? new ClosedRightGrid(grid) : grid;
        }

        private static Grid closedLeft(long size, @Nullable DateUnit unit, Alignment alignment) {
            Schedule calendar = alignment.calendar();
            if (unit != null) {
                return Grids.dates(
                        size,
                        unit,
                        calendar == null ? Schedule.always(alignment.zone()) : calendar,
                        alignment.offsetNanos());
            }
            return calendar == null
                    ? Grids.tumbling(size, alignment.offsetNanos(), alignment.zone())
                    : Grids.intraday(size, calendar);
        }

        /** Whether there are times at which its grid is not open. */
        public boolean hasCalendar() {
            return alignment.calendar() != null;
        }

        @Override
        public @Nullable ClosedRightGrid closedRight() {
            return alignment.closedRight() ? new ClosedRightGrid(closedLeft(size, unit, alignment)) : null;
        }

        @Override
        public Identity identity() {
            return alignment.addTo(
                    unit == null
                            ? Identity.of("tumbling").withSpan("size", size)
                            : Identity.of("dates")
                                    .with("count", size)
                                    .with(
                                            "unit",
                                            unit.name().toLowerCase(Locale.ROOT).replace('_', ' ')));
        }
    }

    record Sliding(long sizeNanos, long slideNanos, Alignment alignment) implements WindowSpec {
        private static final long MAX_SLIDES = 100_000;

        public Sliding {
            String what =
                    "Windows of " + Nanos.formatSpan(sizeNanos) + " cannot slide by " + Nanos.formatSpan(slideNanos);
            if (slideNanos > sizeNanos) {
                throw new IllegalArgumentException(
                        what + ", since rows between them would be in none. Use a slide of at most the size.");
            }
            if (sizeNanos / slideNanos > MAX_SLIDES) {
                throw new IllegalArgumentException(what + ": each row would be in " + sizeNanos / slideNanos
                        + " windows, and the limit is " + MAX_SLIDES + ". Use a longer slide.");
            }
            if (alignment.calendar() != null) {
                throw new IllegalArgumentException(
                        "Sliding windows cannot follow a calendar, since they would span its closes."
                                + " Use tumbling windows, and a rolling column over their results.");
            }
            Grids.slidingPhase(sizeNanos, slideNanos, alignment.offsetNanos(), alignment.zone());
        }

        /** The first instant that windows hold, modulo the slide. */
        public long phaseNanos() {
            return (shownPhaseNanos() + (alignment.closedRight() ? 1 : 0)) % slideNanos;
        }

        private long shownPhaseNanos() {
            return Grids.slidingPhase(sizeNanos, slideNanos, alignment.offsetNanos(), alignment.zone());
        }

        @Override
        public @Nullable ClosedRightGrid closedRight() {
            return alignment.closedRight()
                    ? new ClosedRightGrid(Grids.tumbling(slideNanos, shownPhaseNanos(), ZoneOffset.UTC))
                    : null;
        }

        @Override
        public Identity identity() {
            return alignment.addTo(
                    Identity.of("sliding").withSpan("size", sizeNanos).withSpan("slide", slideNanos));
        }
    }

    /** Windows that share the start of their period, and end at each step of it. */
    record Cumulative(long sizeNanos, long stepNanos, Alignment alignment) implements WindowSpec {
        private static final long MAX_STEPS = 100_000;

        public Cumulative {
            if (sizeNanos % stepNanos != 0 || sizeNanos / stepNanos > MAX_STEPS) {
                throw new IllegalArgumentException(
                        "Windows cannot grow by " + Nanos.formatSpan(stepNanos) + " to " + Nanos.formatSpan(sizeNanos)
                                + ". The size must be a whole number of steps, from 1 to " + MAX_STEPS + ".");
            }
            Tumbling.closedLeft(sizeNanos, null, alignment);
            Tumbling.closedLeft(stepNanos, null, alignment);
        }

        public Tumbling periods() {
            return new Tumbling(sizeNanos, null, alignment);
        }

        public Tumbling steps() {
            return new Tumbling(stepNanos, null, alignment);
        }

        @Override
        public @Nullable ClosedRightGrid closedRight() {
            return periods().closedRight();
        }

        @Override
        public Identity identity() {
            return alignment.addTo(
                    Identity.of("cumulative").withSpan("size", sizeNanos).withSpan("step", stepNanos));
        }
    }

    record Session(long gapNanos) implements WindowSpec {
        @Override
        public Identity identity() {
            return Identity.of("session").withSpan("gap", gapNanos);
        }
    }

    /** Windows that close once the sum of the product of some columns reaches a threshold. With none, rows are counted. */
    record Threshold(List<String> factors, BigDecimal threshold) implements WindowSpec {
        public Threshold {
            if (threshold.signum() <= 0) {
                throw new IllegalArgumentException("A window's threshold must be above 0, and is " + threshold + ".");
            }
            try {
                threshold = new Decimal().set(threshold.stripTrailingZeros()).toBigDecimal();
            } catch (ArithmeticException e) {
                throw new IllegalArgumentException(
                        "A window's threshold can have 38 digits, and is " + threshold + ".", e);
            }
        }

        @Override
        public Identity identity() {
            return Identity.of("threshold")
                    .with("threshold", threshold.toPlainString())
                    .with("factors", factors);
        }
    }

    /** One window for all time. With a time to live, a key's closes once the key has had no row for that long. */
    record Global(@Nullable Expiry ttl) implements WindowSpec {
        @Override
        public Identity identity() {
            return Identity.of("global").with("ttl", Expiry.identity(ttl));
        }
    }
}
