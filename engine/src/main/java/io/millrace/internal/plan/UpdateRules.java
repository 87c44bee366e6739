package io.millrace.internal.plan;

import io.millrace.internal.time.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which a window's result may be given more than once.
 *
 * @param latenessNanos how long after its end a window still takes rows
 * @param early when results are given before the end, if they are
 */
public record UpdateRules(long latenessNanos, @Nullable Early early) {
    public static final UpdateRules NONE = new UpdateRules(0, null);

    /** After so many rows of a key and window, or else at this interval of the journal clock. The other is 0. */
    public record Early(long rows, long intervalNanos) {}

    public boolean any() {
        return latenessNanos > 0 || early != null;
    }

    public boolean earlyByClock() {
        return early != null && early.intervalNanos() > 0;
    }

    /** Those of a union with another flow. */
    UpdateRules or(UpdateRules other) {
        return new UpdateRules(Math.max(latenessNanos, other.latenessNanos), early != null ? early : other.early);
    }

    /** How long what is kept for a window lasts, in words. */
    String life() {
        return latenessNanos == 0
                ? "until the window closes"
                : "until " + Nanos.formatSpan(latenessNanos) + " after the window's end";
    }
}
