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
 * @param form how a row that no longer counts is taken back
 */
public record UpdateRules(long latenessNanos, @Nullable Early early, List<String> id, Form form) {
    public static final UpdateRules NONE = new UpdateRules(0, null);

    /** Those of the rows that are made for a window from a flow that can update. */
    public static final UpdateRules CHANGES = new UpdateRules(0, null, List.of(), Form.CHANGES);

    /** How a flow takes a row back. */
    public enum Form {
        /** A later version takes its place, or a retraction of its key removes it. */
        VERSIONS,
        /** It is given again as a retraction. Rows have no key, and several may be equal. */
        WHOLE_ROWS,
        /** It is given again as a change, which only operators read. */
        CHANGES
    }

    public UpdateRules(long latenessNanos, @Nullable Early early) {
        this(latenessNanos, early, List.of(), Form.VERSIONS);
    }

    /** Those of an operator whose rows replace each other by id, until the watermark is a positive span past them. */
    public static UpdateRules byId(List<String> id, long withinNanos) {
        return new UpdateRules(withinNanos, null, List.copyOf(id), Form.VERSIONS);
    }

    /** Those of an operator that retracts whole rows, until the watermark is more than a span past them. */
    public static UpdateRules ofWholeRows(long withinNanos) {
        return new UpdateRules(withinNanos, null, List.of(), Form.WHOLE_ROWS);
    }

    /** After so many rows of a key and window, or else at this interval of the journal clock. The other is 0. */
    public record Early(long rows, long intervalNanos) {}

    public boolean any() {
        return latenessNanos > 0 || early != null || form == Form.WHOLE_ROWS;
    }

    /** Whether a row that no longer counts is itself given again, so that a filter can judge each row alone. */
    public boolean repeatsRows() {
        return form != Form.VERSIONS;
    }

    public boolean earlyByClock() {
        return early != null && early.intervalNanos() > 0;
    }

    /** Those of a union with another flow. */
    UpdateRules or(UpdateRules other) {
        if (form == Form.WHOLE_ROWS || other.form == Form.WHOLE_ROWS) {
            if (any() && other.any() && form != other.form) {
                throw new IllegalArgumentException(
                        "A union cannot mix a join's retractions of whole rows with results that replace each other by key,"
                                + " since no consumer could tell them apart. Send the two to outputs of their own.");
            }
            return ofWholeRows(Math.max(latenessNanos, other.latenessNanos));
        }

        return new UpdateRules(Math.max(latenessNanos, other.latenessNanos), early != null ? early : other.early);
    }

    /** How long what is kept for a window lasts, in words. */
    String life() {
        return latenessNanos == 0
                ? "until the window closes"
                : "until " + Nanos.formatSpan(latenessNanos) + " after the window's end";
    }
}
