package io.millrace;

import static java.util.Objects.requireNonNull;

import io.millrace.extension.RowFilter;
import io.millrace.internal.aggregate.AggregateSpec;
import io.millrace.internal.aggregate.fold.Formula;
import io.millrace.internal.aggregate.function.BuiltIn;
import io.millrace.internal.aggregate.function.BuiltInFormula;
import io.millrace.internal.aggregate.function.OfDistinctValues;

/** One column of a window's or a rolling frame's results, from {@link Aggregates}. It is immutable: each method returns a changed copy. */
public final class Aggregate {
    private final AggregateSpec spec;

    Aggregate(AggregateSpec spec) {
        this.spec = spec;
    }

    /** The same aggregate, with this name for its column. */
    public Aggregate as(String name) {
        return new Aggregate(spec.withName(requireNonNull(name, "name")));
    }

    /**
     * The same aggregate, of only the rows that pass a filter, as well as any given before. Other aggregates still see
     * the rest, and a window in which no row passes is still emitted. Aggregates that are given the same filter object
     * ask it once a row. The column keeps its name, so use {@link #as} next to the same aggregate of all rows.
     */
    public Aggregate where(RowFilter filter) {
        return new Aggregate(spec.where(requireNonNull(filter, "filter")));
    }

    /**
     * The same aggregate, of each different value once; or of each different pair, if it has two columns. Filters apply
     * first. Each window keeps all its different values, as for {@link Aggregates#countDistinct}, and the column keeps
     * its name. An aggregate that picks one row's value, such as the greatest or the last, stays as it is.
     *
     * @throws IllegalArgumentException for a count of rows, a time-weighted average or a custom aggregate
     */
    public Aggregate distinct() {
        return new Aggregate(spec.withFormula(spec.formula().distinct()));
    }

    /**
     * The same average or VWAP, rounded half-even to 0 to 38 decimals rather than 12. A float64 result is not rounded.
     *
     * @throws IllegalArgumentException if this is another aggregate
     */
    public Aggregate decimals(int decimals) {
        return with(quotient().withDecimals(decimals));
    }

    /**
     * The same average or VWAP as a float64: the double nearest to the exact quotient, which keeps 15 digits however small it is.
     *
     * @throws IllegalArgumentException if this is another aggregate
     */
    public Aggregate toDouble() {
        return with(quotient().unrounded());
    }

    /**
     * The same sum of products, as a {@link io.millrace.row.ColumnType#DECFLOAT} if its two columns have 36 decimals or more together. A
     * decimal of that scale could only hold values below 100.
     *
     * @throws IllegalArgumentException if this is another aggregate
     */
    public Aggregate floating() {
        if (!(plain() instanceof BuiltInFormula formula) || formula.function() != BuiltIn.SUM_PRODUCT) {
            throw new IllegalArgumentException("Only a sum of products can float, and not " + this + ".");
        }
        return with(formula.unrounded());
    }

    /** Its formula, apart from being distinct. */
    private Formula plain() {
        return spec.formula() instanceof OfDistinctValues distinct ? distinct.inner() : spec.formula();
    }

    private Aggregate with(Formula plain) {
        return new Aggregate(spec.withFormula(spec.formula() instanceof OfDistinctValues ? plain.distinct() : plain));
    }

    private BuiltInFormula quotient() {
        if (!(plain() instanceof BuiltInFormula formula) || !formula.function().isQuotient()) {
            throw new IllegalArgumentException(
                    "Only an average or a VWAP is rounded, so " + this + " takes no decimals. Leave them out.");
        }
        return formula;
    }

    /** The same aggregate, which errors call by these words in place of its column's name. They are no part of saved state. */
    public Aggregate label(String words) {
        return new Aggregate(spec.withLabel(requireNonNull(words, "words")));
    }

    AggregateSpec spec() {
        return spec;
    }

    @Override
    public String toString() {
        return spec.toString();
    }
}
