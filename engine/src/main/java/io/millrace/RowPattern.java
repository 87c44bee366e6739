package io.millrace;

import static java.util.Objects.requireNonNull;

import io.millrace.extension.MatchMapper;
import io.millrace.extension.MatchedRows;
import io.millrace.extension.RowCondition;
import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.operator.pattern.MatchRules;
import io.millrace.internal.operator.pattern.PatternOperation;
import io.millrace.internal.operator.pattern.PatternStep;
import io.millrace.internal.operator.pattern.SkipRule;
import io.millrace.internal.operator.pattern.StepAggregate;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Column;
import io.millrace.row.Schema;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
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
    private static final int MAX_KEPT_ROWS = 100;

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
        return new RowPattern(List.of(), MatchRules.DEFAULTS).next(step, condition);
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
        longer.add(new PatternStep(
                name,
                requireNonNull(condition, "condition"),
                relaxed,
                relaxed,
                false,
                1,
                1,
                PatternStep.Appetite.USUAL));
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

    /**
     * Has a repeated step leave no row that meets its condition to a later step, even once it has its most rows, as Flink's greedy
     * quantifiers do. By default both ways are followed.
     */
    public RowPattern greedy() {
        return withLast(last().with(PatternStep.Appetite.GREEDY));
    }

    /** Has a step take as few rows as it can, where a match's rows can be shared out in several ways. By default it takes as many. */
    public RowPattern reluctant() {
        return withLast(last().with(PatternStep.Appetite.RELUCTANT));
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
        return new RowPattern(steps, rules.within(Nanos.positive("time limit of a pattern", limit)));
    }

    /** In place of {@link #within}, keeps each attempt until a row or the end of the input ends it. On an endless input, state may then grow for ever. */
    public RowPattern withoutTimeLimit() {
        return new RowPattern(steps, rules.within(MatchRules.NO_TIME_LIMIT));
    }

    /**
     * Lets every attempt run to its own end, so that matches may share rows. By default a match ends all of its key's attempts, and the
     * search goes on after its last row. If one row then completes several attempts, the one that began first wins.
     */
    public RowPattern overlapping() {
        return new RowPattern(steps, rules.afterMatch(true, null));
    }

    /**
     * Gives a key's matches in the order of their first rows, as SQL does, and says where the search goes on after each. It replaces
     * {@link #overlapping}. A match waits until all earlier attempts have ended. So if a step before the last takes a varying number
     * of rows, the watermark of the results stays behind by the time limit. The last step may vary too, unless it is greedy, and then takes as few rows as it may.
     *
     * @throws IllegalArgumentException if no step so far has the name that is given
     */
    public RowPattern afterMatch(AfterMatch skip) {
        SkipRule rule = new SkipRule(skip.target, skip.step == null ? -1 : indexOf(skip.step));
        return new RowPattern(steps, rules.afterMatch(false, rule));
    }

    /** Keeps so many of each step's first rows and of its last, from 1 to 100, for the offsets of {@link MatchedRows}. The default is 1. */
    public RowPattern keeping(int rows) {
        if (rows < 1 || rows > MAX_KEPT_ROWS) {
            throw new IllegalArgumentException("A pattern keeps from 1 to " + MAX_KEPT_ROWS
                    + " rows at each end of a step, so it cannot read the offset " + (rows - 1) + ".");
        }
        return new RowPattern(steps, rules.keeping(rows));
    }

    /**
     * Keeps an aggregate of the rows of some steps, or of all if none is named, which {@link MatchedRows#aggregate} reads by its
     * name. One whose state grows, such as a distinct count or a quantile, is refused when the pattern is used.
     *
     * @throws IllegalArgumentException if another aggregate has its name, or no step so far has a name that is given
     */
    public RowPattern aggregate(Aggregate aggregate, String... ofSteps) {
        String name = aggregate.spec().name();
        if (rules.aggregates().stream().anyMatch(other -> other.spec().name().equals(name))) {
            throw new IllegalArgumentException("Two aggregates are named '" + name + "'. Give one another name.");
        }
        long counted = Arrays.stream(ofSteps)
                .mapToLong(step -> 1L << indexOf(step))
                .reduce((a, b) -> a | b)
                .orElse(-1);
        return new RowPattern(steps, rules.plus(new StepAggregate(aggregate.spec(), counted)));
    }

    /** The column that {@link MatchedRows#aggregate} gives for an aggregate of rows with this schema. */
    public static Column columnOf(Aggregate aggregate, Schema rows) {
        return StepAggregate.resultOf(new StepAggregate(aggregate.spec(), -1).bind(new RowLayout(rows)))
                .columns()
                .get(0);
    }

    private int indexOf(String step) {
        List<String> names = steps.stream().map(PatternStep::name).toList();
        if (!names.contains(step)) {
            throw new IllegalArgumentException("The pattern has no step '" + step + "'. Its steps are " + names + ".");
        }
        return names.indexOf(step);
    }

    /**
     * Sets the most partial matches that one key may have, in place of 10,000, or of 100,000 with {@link #afterMatch}. None is ever dropped: a row that would leave
     * more stops the engine with an error that names the key. The job can then resume with a higher cap.
     */
    public RowPattern maxPartialMatches(int most) {
        if (most < 1) {
            throw new IllegalArgumentException("maxPartialMatches must be at least 1, and is " + most + ".");
        }
        return new RowPattern(steps, rules.capped(most));
    }

    /** Has a function make each match's result, in a schema of your own. */
    public RowPattern select(Schema schema, MatchMapper mapper) {
        MatchRules.Selection selection =
                new MatchRules.Selection(requireNonNull(schema, "schema"), requireNonNull(mapper, "mapper"));
        return new RowPattern(steps, rules.selecting(selection));
    }

    KeyedOperation bind(KeyedInput input) {
        if (rules.withinNanos() == 0) {
            throw new IllegalArgumentException(
                    "A pattern needs a time limit, or its partial matches would be kept for ever. Give one with within().");
        }
        for (int i = steps.size() - 1; ; i--) {
            if (i < 0) {
                throw new IllegalArgumentException(
                        "This pattern could match no rows at all. Give it a step that is not optional.");
            }
            PatternStep step = steps.get(i);
            if (step.varies() && (step.greedy() || rules.skip() == null)) {
                throw new IllegalArgumentException("A match is given as soon as it is complete, so its last step, '"
                        + step.name()
                        + "', cannot be optional or take a varying number of rows. Give it a fixed number,"
                        + " or add a step for the row that ends it.");
            }
            if (!step.optional()) {
                return new PatternOperation(input, steps, rules);
            }
        }
    }
}
