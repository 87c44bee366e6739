package io.millrace.internal.aggregate;

import static java.util.Objects.requireNonNull;

import io.millrace.extension.AggregateFunction;
import io.millrace.extension.RowFilter;
import io.millrace.internal.aggregate.fold.Formula;
import io.millrace.internal.aggregate.function.BuiltIn;
import io.millrace.internal.aggregate.function.BuiltInFormula;
import io.millrace.internal.aggregate.function.CustomFormula;
import io.millrace.internal.aggregate.function.DistinctFormula;
import io.millrace.internal.aggregate.function.QuantileFormula;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The definition of an aggregate, before it is bound to a schema: what it computes, the name of its result column, and the filters
 * that a row must all pass to count.
 *
 * @param label what errors call it, if not by its name
 */
public record AggregateSpec(
        Formula formula,
        String name,
        List<RowFilter> filters,
        @Nullable String label) {
    public AggregateSpec {
        filters = List.copyOf(filters);
    }

    public AggregateSpec(Formula formula, String name) {
        this(formula, name, List.of(), null);
    }

    /** A built-in aggregate, with the default name and decimals. */
    public static AggregateSpec of(BuiltIn function, String... columns) {
        BuiltInFormula formula = new BuiltInFormula(function, List.of(columns), BuiltInFormula.DEFAULT_DECIMALS);
        return new AggregateSpec(formula, formula.defaultName());
    }

    /** A user's aggregate, with its own name. */
    public static AggregateSpec of(AggregateFunction function) {
        return new AggregateSpec(new CustomFormula(function), requireNonNull(function.name(), "the function's name"));
    }

    public static AggregateSpec countDistinct(String column) {
        return countDistinct(List.of(column));
    }

    public static AggregateSpec countDistinct(List<String> columns) {
        return new AggregateSpec(
                new DistinctFormula(List.copyOf(columns)), "count_distinct_" + String.join("_", columns));
    }

    public static AggregateSpec quantile(String column, double q) {
        QuantileFormula formula = QuantileFormula.of(requireNonNull(column, "column"), q);
        return new AggregateSpec(formula, formula.defaultName());
    }

    public AggregateSpec withFormula(Formula newFormula) {
        return new AggregateSpec(newFormula, name, filters, label);
    }

    public AggregateSpec withName(String newName) {
        return new AggregateSpec(formula, newName, filters, label);
    }

    public AggregateSpec withLabel(String newLabel) {
        return new AggregateSpec(formula, name, filters, newLabel);
    }

    /** The same, with one more filter. */
    public AggregateSpec where(RowFilter filter) {
        List<RowFilter> more =
                Stream.concat(filters.stream(), Stream.of(filter)).toList();
        return new AggregateSpec(formula, name, more, label);
    }

    @Override
    public String toString() {
        return formula + (filters.isEmpty() ? "" : " where filter") + " as " + name;
    }
}
