package io.millrace.internal.operator.pattern;

import io.millrace.extension.MatchMapper;
import io.millrace.row.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a pattern as a whole.
 *
 * @param withinNanos the time limit, which is 0 until it has been given
 * @param maxPartials the most partial matches of one key
 * @param selection what makes a match's result, or null for its {@link MatchSummary}
 */
public record MatchRules(
        long withinNanos,
        boolean overlapping,
        int maxPartials,
        @Nullable Selection selection) {
    public record Selection(Schema schema, MatchMapper mapper) {}
}
