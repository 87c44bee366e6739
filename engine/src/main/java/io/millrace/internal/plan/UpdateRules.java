package io.millrace.internal.plan;

import io.millrace.internal.time.Nanos;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which a row of a flow may be given more than once.
 *
 * @param latenessNanos how far behind the watermark a row may still be added, replaced or withdrawn
 * @param early when a window's results are given before its end, if they are
 * @param id the columns by which a row replaces an earlier one of any time. Without them, it replaces that of its own key and time.
 * @param areChanges whether a row that is replaced is itself given again, so that a filter can judge each row alone
 */
public record UpdateRules(long latenessNanos, @Nullable Early early, List<String> id, boolean areChanges) {
    public static final UpdateRules NONE = new UpdateRules(0, null);

    /** Those of the rows that are made for a window from a flow that can update. */
    public static final UpdateRules CHANGES = new UpdateRules(0, null, List.of(), true);

    public UpdateRules(long latenessNanos, @Nullable Early early) {
        this(latenessNanos, early, List.of(), false);
    }

    /** Those of an operator whose rows replace each other by id, until the watermark is a positive span past them. */
    public static UpdateRules byId(List<String> id, long withinNanos) {
        return new UpdateRules(withinNanos, null, List.copyOf(id), false);
    }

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
