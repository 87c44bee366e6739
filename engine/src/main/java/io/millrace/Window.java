package io.millrace;

import io.millrace.internal.plan.UpdateRules;
import io.millrace.internal.plan.WindowRules;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.time.Nanos;
import java.time.Duration;
import java.time.ZoneId;
import java.util.function.UnaryOperator;

/** A way to group rows in time, from {@link Windows}. Immutable. */
public final class Window {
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
        return aligned(old -> new WindowSpec.Alignment(nanos, old.zone()));
    }

    /**
     * Aligns tumbling or sliding windows to a zone's local time. At a clock change a day has 23 or 25 hours, while
     * windows of an hour or less keep their true length. Unless the zone is a fixed offset, the size and slide must
     * divide an hour; a tumbling window's size may also divide a day in whole hours, or be whole days.
     *
     * @throws IllegalArgumentException for any other kind of window, or a size that the zone does not allow
     */
    public Window zone(ZoneId zone) {
        return aligned(old -> new WindowSpec.Alignment(old.offsetNanos(), zone.normalized()));
    }

    /**
     * Groups rows by the journal clock when they reach the window, which also closes it. No row is then late.
     *
     * @throws IllegalArgumentException for a global window, or one that closes by a count, volume or turnover
     */
    public Window onProcessingTime() {
        return new Window(rules.spec(), true);
    }

    private Window aligned(UnaryOperator<WindowSpec.Alignment> change) {
        WindowSpec spec = rules.spec();
        if (spec instanceof WindowSpec.Tumbling old) {
            spec = new WindowSpec.Tumbling(old.sizeNanos(), change.apply(old.alignment()));
        } else if (spec instanceof WindowSpec.Sliding old) {
            spec = new WindowSpec.Sliding(old.sizeNanos(), old.slideNanos(), change.apply(old.alignment()));
        } else {
            throw new IllegalArgumentException("Only tumbling and sliding windows have an offset or a zone, not "
                    + spec.identity().describe() + ".");
        }
        return new Window(spec, rules.onProcessingTime());
    }

    WindowRules rules() {
        return rules;
    }
}
