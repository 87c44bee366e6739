package io.millrace.internal.operator.pattern;

import io.millrace.extension.MatchMapper;
import io.millrace.row.Schema;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a pattern as a whole.
 *
 * @param withinNanos the time limit, which is 0 until it has been given
 * @param skip where the search goes on after a match, or null if matches are given as they complete
 * @param maxPartials the most partial matches of one key, or 0 for the default
 * @param keptRows how many of each step's first rows are kept, and of its last
 * @param selection what makes a match's result, or null for its {@link MatchSummary}
 */
public record MatchRules(
        long withinNanos,
        boolean overlapping,
        @Nullable SkipRule skip,
        int maxPartials,
        int keptRows,
        List<StepAggregate> aggregates,
        @Nullable Selection selection) {
    public static final MatchRules DEFAULTS = new MatchRules(0, false, null, 0, 1, List.of(), null);
    public static final long NO_TIME_LIMIT = Long.MAX_VALUE;

    public record Selection(Schema schema, MatchMapper mapper) {}

    public MatchRules within(long nanos) {
        return new MatchRules(nanos, overlapping, skip, maxPartials, keptRows, aggregates, selection);
    }

    public MatchRules afterMatch(boolean overlap, @Nullable SkipRule rule) {
        return new MatchRules(withinNanos, overlap, rule, maxPartials, keptRows, aggregates, selection);
    }

    public MatchRules capped(int most) {
        return new MatchRules(withinNanos, overlapping, skip, most, keptRows, aggregates, selection);
    }

    public MatchRules keeping(int rows) {
        return new MatchRules(withinNanos, overlapping, skip, maxPartials, rows, aggregates, selection);
    }

    public MatchRules plus(StepAggregate aggregate) {
        return new MatchRules(
                withinNanos,
                overlapping,
                skip,
                maxPartials,
                keptRows,
                Stream.concat(aggregates.stream(), Stream.of(aggregate)).toList(),
                selection);
    }

    public MatchRules selecting(Selection other) {
        return new MatchRules(withinNanos, overlapping, skip, maxPartials, keptRows, aggregates, other);
    }
}
