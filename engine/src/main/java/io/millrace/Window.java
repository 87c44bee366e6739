package io.millrace;

import io.millrace.internal.plan.UpdateRules;
import io.millrace.internal.plan.WindowRules;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.time.Nanos;
import io.millrace.internal.time.Schedule;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.UnaryOperator;

/** A way to group rows in time, from {@link Windows}. Immutable. */
public final class Window {
    private static final String OFFSET_OR_ZONE = "Only tumbling and sliding windows have an offset or a zone, not %s.";

    private final WindowRules rules;

    Window(WindowSpec spec) {
        this(spec, false);
    }

    private Window(WindowSpec spec, boolean onProcessingTime) {
        this.rules = new WindowRules(spec, onProcessingTime, UpdateRules.NONE, false);
    }

    /**
     * Shifts tumbling or sliding windows by a span, which may be negative: hours offset by 30 minutes begin at half past.
     *
     * @throws IllegalArgumentException for any other kind of window
     */
    public Window offset(Duration offset) {
        long nanos = offset.isZero()
                ? 0
                : Nanos.positive("size of an offset", offset.abs()) * (offset.isNegative() ? -1 : 1);
        return aligned(
                OFFSET_OR_ZONE, old -> new WindowSpec.Alignment(nanos, old.zone(), old.calendar(), old.closedRight()));
    }

    /**
     * Aligns tumbling or sliding windows to a zone's local time. At a clock change a day has 23 or 25 hours, while
     * windows of an hour or less keep their true length. Unless the zone is a fixed offset, the size and slide must
     * divide an hour; a tumbling window's size may also divide a day in whole hours, or be whole days.
     *
     * @throws IllegalArgumentException for any other kind of window, or a size that the zone does not allow
     */
    public Window zone(ZoneId zone) {
        return aligned(
                OFFSET_OR_ZONE,
                old -> new WindowSpec.Alignment(
                        old.offsetNanos(), zone.normalized(), old.calendar(), old.closedRight()));
    }

    /**
     * Makes tumbling windows follow a market's hours. Windows of a length start anew at each open and are cut at each close,
     * also around a lunch break. Weeks and months run from their first open to their last close. Rows outside the hours count
     * as filtered, and {@link WindowedFlow#fill} gives no windows there.
     *
     * @throws IllegalArgumentException for any other kind of window, a length of over a day, an offset, another zone, or a
     *     calendar whose trading days overlap
     */
    public Window calendar(TradingCalendar calendar) {
        Schedule schedule = calendar.schedule();
        return aligned(
                "Only tumbling windows follow a calendar, not %s. Filter the rows by its hours instead.",
                old -> new WindowSpec.Alignment(
                        old.offsetNanos(),
                        old.zone().equals(ZoneOffset.UTC) ? schedule.zone() : old.zone(),
                        schedule,
                        old.closedRight()));
    }

    /**
     * Makes tumbling or sliding windows include their end and exclude their start, so that a row at 09:31:00 is in the minute
     * from 09:30. Such a window closes once the watermark has passed its end, which is also its result's event time. With a
     * calendar the instant of a close then counts, and that of an open still does, in the window that it starts.
     *
     * @throws IllegalArgumentException for any other kind of window
     */
    public Window closedRight() {
        return aligned(
                "Only tumbling and sliding windows can be closed on the right, not %s.",
                old -> new WindowSpec.Alignment(old.offsetNanos(), old.zone(), old.calendar(), true));
    }

    /**
     * Groups rows by the journal clock when they reach the window, which also closes it. No row is then late.
     *
     * @throws IllegalArgumentException for a global window, or one that closes by a count, volume or turnover
     */
    public Window onProcessingTime() {
        return new Window(rules.spec(), true);
    }

    private Window aligned(String refusal, UnaryOperator<WindowSpec.Alignment> change) {
        WindowSpec spec = rules.spec();
        if (spec instanceof WindowSpec.Tumbling old) {
            spec = new WindowSpec.Tumbling(old.size(), old.unit(), change.apply(old.alignment()));
        } else if (spec instanceof WindowSpec.Sliding old) {
            spec = new WindowSpec.Sliding(old.sizeNanos(), old.slideNanos(), change.apply(old.alignment()));
        } else if (spec instanceof WindowSpec.Cumulative old) {
            spec = new WindowSpec.Cumulative(old.sizeNanos(), old.stepNanos(), change.apply(old.alignment()));
        } else {
            throw new IllegalArgumentException(
                    refusal.replace("%s", spec.identity().describe()));
        }
        return new Window(spec, rules.onProcessingTime());
    }

    WindowRules rules() {
        return rules;
    }
}
