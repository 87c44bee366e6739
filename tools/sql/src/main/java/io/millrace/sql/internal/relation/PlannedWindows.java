package io.millrace.sql.internal.relation;

import io.millrace.Window;
import io.millrace.Windows;
import io.millrace.sql.internal.parse.WindowCall;
import io.millrace.sql.internal.parse.WindowCall.Bounds;
import io.millrace.sql.internal.parse.WindowCall.Fixed;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The windows that a call makes in its query's zone, and what a plan may assume of their bounds. */
public record PlannedWindows(WindowCall call, ZoneId zone) {
    /** Clocks change by multiples of this, so windows that divide it keep their length in every zone. */
    private static final Duration CLOCK_CHANGE = Duration.ofMinutes(30);

    /** The engine's window, given the columns that hold the call's factors. */
    public Window window(List<String> factors) {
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
        Fixed fixed = (Fixed) bounds;
        return Windows.sliding(fixed.size(), fixed.slide())
                .offset(fixed.offset())
                .zone(zone);
    }

    /** Whether all keys have the same windows, so that either bound names one. */
    public boolean isShared() {
        return call.bounds().areShared();
    }

    /** Whether they are count, volume or turnover bars. */
    public boolean closesByThreshold() {
        return call.bounds() instanceof WindowCall.Threshold;
    }

    /** How far a window's end lies after the event time of its result. An unfinished bar is given later, when the input ends. */
    Optional<Duration> endAfterEventTime() {
        return closesByThreshold() ? Optional.empty() : Optional.of(Duration.ofNanos(1));
    }

    /** The length of every window, if they have one. */
    Optional<Duration> constantSize() {
        return call.bounds() instanceof Fixed fixed
                        && (zone.getRules().isFixedOffset() || divides(fixed.size(), CLOCK_CHANGE))
                ? Optional.of(fixed.size())
                : Optional.empty();
    }

    /** Whether both make the same windows of the same times. */
    public boolean sameWindows(PlannedWindows other) {
        return !closesByThreshold()
                && call.bounds().equals(other.call.bounds())
                && call.closedRight() == other.call.closedRight()
                && zone.equals(other.zone);
    }

    /** Whether each of some shorter windows lies wholly in those of these windows that have its start. */
    public boolean isMadeOf(PlannedWindows parts) {
        return call.bounds() instanceof Fixed whole
                && parts.call.bounds() instanceof Fixed part
                && part.size().equals(part.slide())
                && Stream.of(whole.size(), whole.slide(), whole.offset().minus(part.offset()))
                        .allMatch(span -> divides(part.size(), span));
    }

    private static boolean divides(Duration part, Duration whole) {
        return whole.toNanos() % part.toNanos() == 0;
    }
}
