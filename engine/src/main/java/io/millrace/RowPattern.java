package io.millrace;

import static java.util.Objects.requireNonNull;

import io.millrace.extension.MatchMapper;
import io.millrace.extension.RowCondition;
import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.operator.pattern.MatchRules;
import io.millrace.internal.operator.pattern.PatternOperation;
import io.millrace.internal.operator.pattern.PatternStep;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A sequence of named steps that {@link KeyedFlow#match} looks for in each key's rows, by time and then arrival.
 * Immutable. The methods for repetition apply to the step named last.
 *
 * <pre>{@code
 * RowPattern.begin("start", (row, earlier) -> true)
 *         .next("rise", (row, earlier) -> row.get(price) > earlier.previous().get(price)).times(3)
 *         .next("fall", (row, earlier) -> row.get(price) < earlier.previous().get(price))
 *         .within(Duration.ofMinutes(1));
 * }</pre>
 *
 * <p>Each row that the pattern can begin with starts an <em>attempt</em>, which ends in its first match, in a row that
 * breaks it, or in a timeout. Where a row suits several steps, each way is followed as a <em>partial match</em> of its
 * own. Of those that one row completes, the attempt gives the one that stayed in an earlier step where they parted.
 *
 * <p>Unless {@link #select} says otherwise, a match has the key's columns, the times {@code match_start} and {@code
 * match_end} of its first and last rows, and for each step the count {@code <step>_rows} and its last row's other columns
 * as {@code <step>_<column>}. Timeouts always have those columns.
 */
public final class RowPattern {
    private static final int DEFAULT_MAX_PARTIAL_MATCHES = 10_000;

    private final List<PatternStep> steps;
    private final MatchRules rules;

    private RowPattern(List<PatternStep> steps, MatchRules rules) {
        this.steps = List.copyOf(steps);
        this.rules = rules;
    }

    /**
     * Starts a pattern with a step of one row. If that is repeated, its rows are consecutive.
     *
     * @param step the step's name, which conditions and the result's columns refer to it by
     */
    public static RowPattern begin(String step, RowCondition condition) {
        return new RowPattern(List.of(), new MatchRules(0, false, DEFAULT_MAX_PARTIAL_MATCHES, null))
                .next(step, condition);
    }

    /**
     * Adds a step whose row must be the key's very next. If it is repeated, its rows are consecutive.
     *
     * @throws IllegalArgumentException if another step has the name, or the pattern already has 64 steps
     */
    public RowPattern next(String step, RowCondition condition) {
        return then(step, condition, false);
    }

    /**
     * Adds a step that waits for its row, skipping rows that the partial match cannot take. A repeated step may skip before each of its
     * rows.
     */
    public RowPattern followedBy(String step, RowCondition condition) {
        return then(step, condition, true);
    }

    private RowPattern then(String name, RowCondition condition, boolean relaxed) {
        Plan.checkName(name);
        if (steps.stream().anyMatch(step -> step.name().equals(name))) {
            throw new IllegalArgumentException("Two steps are named '" + name + "'. Give one another name.");
        }
        if (steps.size() == PatternStep.MAX_STEPS) {
            throw new IllegalArgumentException("A pattern can have at most " + PatternStep.MAX_STEPS
                    + " steps. Join those that are alike with times().");
        }
        List<PatternStep> longer = new ArrayList<>(steps);
        longer.add(new PatternStep(name, requireNonNull(condition, "condition"), relaxed, relaxed, false, 1, 1));
        return new RowPattern(longer, rules);
    }

    /** Has the step take exactly so many rows. */
    public RowPattern times(int rows) {
        return times(rows, rows);
    }

    /**
     * Has the step take from {@code min} to {@code max} rows. A {@code min} of 0 makes it {@link #optional}.
     *
     * @throws IllegalArgumentException if {@code min} is negative, or {@code max} is below 1 or below {@code min}
     */
    public RowPattern times(int min, int max) {
        if (min < 0 || max < Math.max(min, 1)) {
            throw new IllegalArgumentException("The step '" + last().name() + "' cannot take from " + min + " to " + max
                    + " rows. Give a least of 0 or more, and a most that is at least 1 and not below it.");
        }
        PatternStep repeated = last().repeated(Math.max(min, 1), max);
        return withLast(min == 0 ? repeated.madeOptional() : repeated);
    }

    /** Has the step take any number of rows from one on; with {@link #optional}, from none on. */
    public RowPattern oneOrMore() {
        return withLast(last().repeated(1, PatternStep.UNBOUNDED));
    }

    /** Lets a match leave the step out altogether. */
    public RowPattern optional() {
        return withLast(last().madeOptional());
    }

    /** Allows no other row between the rows of a repeated step, however the first of them follows. */
    public RowPattern consecutive() {
        return withLast(last().withGaps(false));
    }

    /** Allows other rows between the rows of a repeated step, however the first of them follows. */
    public RowPattern allowingGaps() {
        return withLast(last().withGaps(true));
    }

    private PatternStep last() {
        return steps.get(steps.size() - 1);
    }

    private RowPattern withLast(PatternStep step) {
        List<PatternStep> changed = new ArrayList<>(steps);
        changed.set(steps.size() - 1, step);
        return new RowPattern(changed, rules);
    }

    /**
     * Sets the time limit, which every pattern needs: a match's last row is less than this after its first. An attempt
     * that is still open then, or when the input ends, goes to the {@linkplain KeyedResults#side side output} {@code
     * timeouts}.
     */
    public RowPattern within(Duration limit) {
        long nanos = Nanos.positive("time limit of a pattern", limit);
        return new RowPattern(
                steps, new MatchRules(nanos, rules.overlapping(), rules.maxPartials(), rules.selection()));
    }

    /**
     * Lets every attempt run to its own end, so that matches may share rows. By default a match ends all of its key's attempts, and the
     * search goes on after its last row. If one row then completes several attempts, the one that began first wins.
     */
    public RowPattern overlapping() {
        return new RowPattern(steps, new MatchRules(rules.withinNanos(), true, rules.maxPartials(), rules.selection()));
    }

    /**
     * Sets the most partial matches that one key may have, in place of 10,000. None is ever dropped: a row that would leave
     * more stops the engine with an error that names the key. The job can then resume with a higher cap.
     */
    public RowPattern maxPartialMatches(int most) {
        if (most < 1) {
            throw new IllegalArgumentException("maxPartialMatches must be at least 1, and is " + most + ".");
        }
        return new RowPattern(steps, new MatchRules(rules.withinNanos(), rules.overlapping(), most, rules.selection()));
    }

    /** Has a function make each match's result, in a schema of your own. */
    public RowPattern select(Schema schema, MatchMapper mapper) {
        MatchRules.Selection selection =
                new MatchRules.Selection(requireNonNull(schema, "schema"), requireNonNull(mapper, "mapper"));
        return new RowPattern(
                steps, new MatchRules(rules.withinNanos(), rules.overlapping(), rules.maxPartials(), selection));
    }

    KeyedOperation bind(KeyedInput input) {
        if (rules.withinNanos() == 0) {
            throw new IllegalArgumentException(
                    "A pattern needs a time limit, or its partial matches would be kept for ever. Give one with within().");
        }
        if (last().optional() || last().min() != last().max()) {
            throw new IllegalArgumentException("A match is given as soon as it is complete, so its last step, '"
                    + last().name() + "', cannot be optional or take a varying number of rows. Give it a fixed number,"
                    + " or add a step for the row that ends it.");
        }
        return new PatternOperation(input, steps, rules);
    }
}
