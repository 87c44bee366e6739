package io.millrace.internal.aggregate;

import io.millrace.internal.aggregate.fold.Accumulator;
import io.millrace.internal.aggregate.fold.AggregateOutput;
import io.millrace.internal.aggregate.fold.BoundFormula;
import io.millrace.internal.aggregate.fold.Fold;
import io.millrace.internal.aggregate.fold.ResultColumn;
import io.millrace.internal.aggregate.fold.RowOrder;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.aggregate.fold.Workspace;
import io.millrace.internal.aggregate.function.BuiltIn;
import io.millrace.internal.aggregate.function.BuiltInFormula;
import io.millrace.internal.aggregate.function.FirstOrLast;
import io.millrace.internal.aggregate.function.MinOrMax;
import io.millrace.internal.plan.Identity;
import io.millrace.internal.row.RowLayout;
import io.millrace.internal.state.memory.Blobs;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.IntToLongFunction;

/** The aggregates of one operator, bound to its input. It does not change once made, so any thread may use it. */
public final class AggregateSet {
    /** With more sums than this, a row's terms take so much room that few rows could be cached. */
    private static final int MOST_SUMS = 8;

    private final StatePlan plan;
    private final List<AggregateSpec> specs;
    private final Map<String, BoundFormula> results = new LinkedHashMap<>();

    private AggregateSet(RowLayout input, List<AggregateSpec> specs, RowOrder order) {
        this.plan = new StatePlan(input, order);
        this.specs = List.copyOf(specs);
        specs.forEach(this::bind);
    }

    /**
     * Binds aggregates to the rows that they will read.
     *
     * @throws IllegalArgumentException if a column is missing or of the wrong type, or two results have one name
     */
    public static AggregateSet of(RowLayout input, List<AggregateSpec> specs) {
        return new AggregateSet(input, specs, RowOrder.ANY);
    }

    /** The same aggregates, for an operator that keeps to an order. Their state may be smaller. */
    public AggregateSet given(RowOrder order) {
        return new AggregateSet(plan.input(), specs, order);
    }

    /** Whether any aggregate relies on the order that it was {@link #given}. */
    public boolean reliesOnOrder() {
        return specs.stream()
                .anyMatch(spec -> spec.formula() instanceof BuiltInFormula formula
                        && formula.function() == BuiltIn.TIME_WEIGHTED_AVERAGE);
    }

    private void bind(AggregateSpec spec) {
        BoundFormula bound;
        try {
            bound = plan.bind(spec.formula(), spec.filters());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Cannot compute " + spec.formula() + ". " + e.getMessage(), e);
        }
        if (results.put(spec.name(), bound) != null) {
            throw new IllegalArgumentException(
                    "Two aggregates are named '" + spec.name() + "'. Give one another name.");
        }
    }

    /** The names of the results, in order. */
    public List<String> names() {
        return List.copyOf(results.keySet());
    }

    /** Gives the name and type of each result, in order. */
    public void forEachResult(BiConsumer<String, ColumnType> action) {
        results.forEach((name, bound) -> action.accept(name, bound.type()));
    }

    /**
     * What an empty window takes over from the one before: for each first, last, least or greatest value of a column,
     * the last value of that column, under the same name and filters. It may have no results.
     */
    public AggregateSet carried() {
        List<AggregateSpec> carried = new ArrayList<>();
        for (AggregateSpec spec : specs) {
            if (spec.formula() instanceof BuiltInFormula formula
                    && formula.function().isCarried()) {
                carried.add(spec.withFormula(new BuiltInFormula(BuiltIn.LAST, formula.columns(), formula.decimals())));
            }
        }
        return of(plan.input(), carried);
    }

    /** The names of the results that are 0 in an empty window: counts and sums. */
    public List<String> zeroWhenEmpty() {
        return specs.stream()
                .filter(spec -> spec.formula().isZeroWhenEmpty())
                .map(AggregateSpec::name)
                .toList();
    }

    /** Whether all are exact counts and totals, without filters. */
    public boolean hasOnlyTotals() {
        return plan.hasOnlyTotals();
    }

    /**
     * Whether rows may be added to separate states, which are then merged in the rows' order, with no change to any result. Such
     * state has no blobs.
     */
    public boolean mergesInParts() {
        return plan.folds().stream()
                .allMatch(fold -> fold.soleTotal() != null || fold instanceof FirstOrLast || fold instanceof MinOrMax);
    }

    /** Whether it does not matter which states are merged first. Sums of floats round, and custom aggregates may. */
    public boolean ignoresGrouping() {
        return plan.folds().stream().allMatch(Fold::ignoresGrouping);
    }

    /** Whether all that it needs of rows without nulls is their count and some sums, which {@link WordTotals} serves. */
    public boolean hasTerms() {
        return hasOnlyTotals() && sumCount() <= MOST_SUMS;
    }

    /** How many sums those are. */
    public int sumCount() {
        return (int) plan.folds().stream().filter(Fold.Sum.class::isInstance).count();
    }

    /** The length of the state, in whole words. */
    public int stateBytes() {
        return plan.stateBytes();
    }

    /** Where in the state the handles of blobs lie. */
    public List<Integer> blobOffsets() {
        return plan.blobOffsets();
    }

    /** The functions, their inputs, their results and their places in the state. */
    public Identity identity() {
        List<Identity> each = new ArrayList<>();
        results.forEach(
                (name, bound) -> each.add(bound.identity().with("name", name).with("type", bound.type())));
        return Identity.of("aggregates").with("each", each).with("state_bytes", stateBytes());
    }

    /**
     * Makes the accumulator of one worker, which writes batches that have a column for {@linkplain #forEachResult each result}.
     *
     * @param memory gives it the address of this many bytes, for its own use
     */
    public Accumulator instantiate(Schema result, Blobs blobs, IntToLongFunction memory) {
        long scratch = memory.applyAsLong(plan.scratchBytes());
        return Fusion.fuse(plan.folds(), outputs(result), stateBytes(), new Workspace(plan, blobs, scratch));
    }

    /**
     * Likewise for a set that {@linkplain #hasTerms has terms}, and batches of this many rows.
     *
     * @param scratch room for one state
     */
    public WordTotals inWords(Schema result, Accumulator accumulator, int capacity, long scratch) {
        return new WordTotals(plan, outputs(result), accumulator, capacity, scratch);
    }

    private List<AggregateOutput> outputs(Schema result) {
        return specs.stream().map(spec -> output(result, spec)).toList();
    }

    private AggregateOutput output(Schema result, AggregateSpec spec) {
        BoundFormula bound = Objects.requireNonNull(results.get(spec.name()));
        Column column = result.column(spec.name());
        if (!column.type().equals(bound.type())) {
            throw new IllegalArgumentException("The result column " + column + " must be " + bound.type() + ".");
        }
        String label = Objects.requireNonNullElse(spec.label(), spec.name());
        return bound.output().apply(new ResultColumn(label, bound.type(), column.index()));
    }
}
