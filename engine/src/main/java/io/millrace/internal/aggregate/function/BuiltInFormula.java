package io.millrace.internal.aggregate.function;

import io.millrace.internal.aggregate.fold.BoundFormula;
import io.millrace.internal.aggregate.fold.Formula;
import io.millrace.internal.aggregate.fold.StatePlan;
import io.millrace.internal.plan.Identity;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import java.util.List;
import java.util.stream.Collectors;

/** A built-in function of named columns, and the decimals that it is rounded to if it is an exact quotient. */
public record BuiltInFormula(BuiltIn function, List<String> columns, int decimals) implements Formula {
    public static final int DEFAULT_DECIMALS = 12;

    /** In place of decimals: the result is the double nearest to the exact quotient, or a sum of products whose point may float. */
    static final int UNROUNDED = -1;

    public BuiltInFormula {
        columns = List.copyOf(columns);
    }

    public BuiltInFormula withDecimals(int newDecimals) {
        if (newDecimals < 0 || newDecimals > ColumnType.MAX_DIGITS) {
            throw new IllegalArgumentException(
                    "Cannot round to " + newDecimals + " decimals. Give 0 to " + ColumnType.MAX_DIGITS + ".");
        }
        return new BuiltInFormula(function, columns, newDecimals);
    }

    public BuiltInFormula unrounded() {
        return new BuiltInFormula(function, columns, UNROUNDED);
    }

    public String defaultName() {
        return function + columns.stream().map(column -> "_" + column).collect(Collectors.joining());
    }

    @Override
    public BoundFormula bind(StatePlan plan) {
        Schema input = plan.input().schema();
        List<Identity> arguments =
                columns.stream().map(input::column).map(Identity::of).toList();
        Identity identity =
                Identity.of("built_in").with("name", function.toString()).with("arguments", arguments);
        BuiltInBinder binder = new BuiltInBinder(plan, columns, identity);
        return switch (function) {
            case COUNT -> binder.count();
            case SUM -> binder.sum();
            case SUM_PRODUCT -> binder.sumProduct(/* mayFloat= */ decimals == UNROUNDED);
            case MIN, MAX -> binder.minOrMax(function == BuiltIn.MAX);
            case FIRST, LAST -> binder.firstOrLast(function == BuiltIn.LAST);
            case AVERAGE -> binder.average(decimals);
            case VWAP -> binder.vwap(decimals);
            case TIME_WEIGHTED_AVERAGE -> binder.timeWeightedAverage(decimals);
            case VARIANCE, STANDARD_DEVIATION, POPULATION_VARIANCE, POPULATION_STANDARD_DEVIATION ->
                binder.variance(function);
            case COVARIANCE, POPULATION_COVARIANCE, CORRELATION, SLOPE -> binder.coMoment(function);
            case ARG_MIN, ARG_MAX -> binder.argMinOrMax(function == BuiltIn.ARG_MAX);
        };
    }

    @Override
    public boolean isZeroWhenEmpty() {
        return function == BuiltIn.COUNT || function == BuiltIn.SUM || function == BuiltIn.SUM_PRODUCT;
    }

    @Override
    public String toString() {
        return function + "(" + String.join(", ", columns) + ")";
    }

    @Override
    public Formula distinct() {
        if (columns.isEmpty()) {
            throw new IllegalArgumentException(
                    "A count of rows has no values to be distinct. Name the column to count.");
        }
        return switch (function) {
            case COUNT -> new DistinctFormula(columns);
            case MIN, MAX, FIRST, LAST, ARG_MIN, ARG_MAX -> this;
            case TIME_WEIGHTED_AVERAGE ->
                throw new IllegalArgumentException(
                        "A time-weighted average cannot be distinct, since a value counts for all the time that it holds. Take the plain average of the distinct values.");
            default -> new OfDistinctValues(this, columns);
        };
    }
}
