package io.millrace.sql.internal.relation;

import io.millrace.TradingCalendar;
import io.millrace.Window;
import io.millrace.Windows;
import io.millrace.sql.internal.parse.WindowCall;
import io.millrace.sql.internal.parse.WindowCall.Bounds;
import io.millrace.sql.internal.parse.WindowCall.Fixed;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The windows that a call makes in its query's zone and calendar, and what a plan may assume of their bounds. */
public record PlannedWindows(
        WindowCall call, ZoneId zone, @Nullable TradingCalendar calendar, boolean onProcessingTime) {
    /** Clocks change by multiples of this, so windows that divide it keep their length in every zone. */
    private static final Duration CLOCK_CHANGE = Duration.ofMinutes(30);

    public static PlannedWindows of(WindowCall call, Planning planning) {
        return new PlannedWindows(
                planning.settings().all().hasEpochWeeks() ? call.withEpochWeeks() : call,
                planning.zone(),
                planning.settings().calendar(),
                false);
    }

    /** The same windows, for rows whose time is in a field. That may hold the journal clock. */
    public PlannedWindows over(Relation rows, int field) {
        return new PlannedWindows(call, zone, calendar, rows.clockFields().contains(field));
    }

    /** The rows that the windows are made of. Sessions and bars have no bounds that could follow a calendar, and only keep to its hours. */
    public Relation inputOf(Relation table) {
        return calendar == null || isShared() ? table : table.in(table.flow().filter(calendar.duringHours()));
    }

    /** The engine's window, given the columns that hold the call's factors. */
    public Window window(List<String> factors) {
        return onProcessingTime ? shape(factors).onProcessingTime() : shape(factors);
    }

    private Window shape(List<String> factors) {
        Bounds bounds = call.bounds();
        if (bounds instanceof WindowCall.Gap gap) {
            return Windows.session(gap.length());
        }
        if (bounds instanceof WindowCall.Threshold threshold) {
            return switch (factors.size()) {
                case 0 -> Windows.count(threshold.amount().longValueExact());
                case 1 -> Windows.volume(factors.get(0), threshold.amount());
                default -> Windows.turnover(factors.get(0), factors.get(1), threshold.amount());
            };
        }
        Window window = bounds instanceof WindowCall.TradingDay ? tradingDays() : aligned(bounds);
        return call.closedRight() ? window.closedRight() : window;
    }

    private Window tradingDays() {
        if (calendar == null) {
            throw new IllegalArgumentException(
                    "TRADING_DAY goes by a trading calendar, and this query has none. Give it the setting calendar, or use TUMBLE with INTERVAL '1' DAY.");
        }
        return Windows.tradingDays(calendar);
    }

    private Window aligned(Bounds bounds) {
        Window window;
        if (bounds instanceof Fixed fixed) {
            window = Windows.sliding(fixed.size(), fixed.slide());
        } else if (bounds instanceof WindowCall.Cumulative growing) {
            window = Windows.cumulative(growing.size(), growing.step());
        } else {
            window = bounds instanceof WindowCall.Weeks weeks
                    ? Windows.weeks(weeks.count())
                    : Windows.months(((WindowCall.Months) bounds).count());
        }
        return (calendar == null ? window.zone(zone) : window.calendar(calendar)).offset(bounds.offset());
    }

    /** Whether all keys have the same windows, so that either bound names one. */
    public boolean isShared() {
        return call.bounds().areShared();
    }

    /** Whether no two windows of a key have one start. Where they may, only the end names a window. */
    public boolean startsDiffer() {
        return !(call.bounds() instanceof WindowCall.Cumulative);
    }

    /** Whether they are count, volume or turnover bars. */
    public boolean closesByThreshold() {
        return call.bounds() instanceof WindowCall.Threshold;
    }

    /** How far a window's end lies after the event time of its result. An unfinished bar is given later, when the input ends. */
    Optional<Duration> endAfterEventTime() {
        return closesByThreshold() ? Optional.empty() : Optional.of(Duration.ofNanos(call.closedRight() ? 0 : 1));
    }

    /** The length of every window, if they have one. A calendar cuts windows short at each close. */
    Optional<Duration> constantSize() {
        return call.bounds() instanceof Fixed fixed
                        && calendar == null
                        && (zone.getRules().isFixedOffset() || divides(fixed.size(), CLOCK_CHANGE))
                ? Optional.of(fixed.size())
                : Optional.empty();
    }

    /** Whether both make the same windows of the same times. */
    public boolean sameWindows(PlannedWindows other) {
        return !closesByThreshold()
                && call.bounds().equals(other.call.bounds())
                && call.closedRight() == other.call.closedRight()
                && onProcessingTime == other.onProcessingTime
                && sameClock(other);
    }

    /** Whether the other's windows lie where they would in this zone and calendar. */
    private boolean sameClock(PlannedWindows other) {
        boolean isWithinHours =
                other.call.bounds() instanceof Fixed fixed && divides(fixed.slide(), Duration.ofHours(1));
        return Objects.equals(calendar, other.calendar)
                && (calendar != null || zone.equals(other.zone) || isWithinHours);
    }

    /** Whether each of some shorter windows lies wholly in those of these windows that have its start. */
    public boolean isMadeOf(PlannedWindows parts) {
        if (!isShared() || onProcessingTime || call.closedRight() || parts.call.closedRight() || !sameClock(parts)) {
            return false;
        }
        Bounds whole = call.bounds();
        Duration shift = whole.offset().minus(parts.call.bounds().offset());
        if (parts.call.bounds() instanceof WindowCall.TradingDay) {
            return !(whole instanceof Fixed || whole instanceof WindowCall.Cumulative);
        }
        if (parts.call.bounds() instanceof WindowCall.Months part) {
            return whole instanceof WindowCall.Months months && months.count() % part.count() == 0 && shift.isZero();
        }
        if (!(parts.call.bounds() instanceof Fixed part) || !part.size().equals(part.slide())) {
            return false;
        }
        if (whole instanceof WindowCall.Cumulative growing) {
            return divides(part.size(), growing.step()) && divides(part.size(), shift);
        }
        if (whole instanceof Fixed fixed) {
            return Stream.of(fixed.size(), fixed.slide(), shift).allMatch(span -> divides(part.size(), span));
        }
        // The others are whole days. With a calendar no part spans a close.
        return calendar != null || (divides(part.size(), Duration.ofDays(1)) && divides(part.size(), shift));
    }

    private static boolean divides(Duration part, Duration whole) {
        return whole.toNanos() % part.toNanos() == 0;
    }
}
