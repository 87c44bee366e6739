package io.millrace;

import io.millrace.extension.AggregateFunction;
import io.millrace.internal.aggregate.AggregateSpec;
import io.millrace.internal.aggregate.function.BuiltIn;
import java.util.List;

/**
 * The aggregates of a window. Each names its column after itself and its inputs, as in {@code sum_size} or {@code
 * vwap_price_size}, unless {@link Aggregate#as} names it.
 *
 * <p>As in SQL, nulls are skipped, and an aggregate of no values is null, other than a count. Integers and decimals are
 * <em>exact</em>: no step on the way wraps or rounds, and a result that does not fit its column stops the engine with
 * an error. Arithmetic with a float64 input follows IEEE 754, and gives a float64.
 */
public final class Aggregates {
    private Aggregates() {}

    /** The number of rows, as an int64. */
    public static Aggregate count() {
        return of(BuiltIn.COUNT);
    }

    /** The number of rows in which a column is not null, as an int64. */
    public static Aggregate count(String column) {
        return of(BuiltIn.COUNT, column);
    }

    /**
     * The exact number of different values in a column of any type, as an int64. 0.0 and -0.0 are one value, and so are
     * all NaNs. Each window keeps all its different values, within the engine's memory budget.
     */
    public static Aggregate countDistinct(String column) {
        return new Aggregate(AggregateSpec.countDistinct(column));
    }

    /** Likewise the number of different combinations of several columns' values, in the rows that have them all. */
    public static Aggregate countDistinct(List<String> columns) {
        if (columns.isEmpty()) {
            throw new IllegalArgumentException("Name at least one column whose distinct values to count.");
        }
        return new Aggregate(AggregateSpec.countDistinct(columns));
    }

    /** The sum: an int64 of int64 values, and a {@code decimal(38,s)} of {@code decimal(p,s)} values. */
    public static Aggregate sum(String column) {
        return of(BuiltIn.SUM, column);
    }

    /**
     * The sum of {@code a * b} over the rows that have both, such as turnover. Of exact numbers it is a decimal of 38
     * digits, with the decimals of both columns together. If those are over 38, it is a {@link
     * io.millrace.row.ColumnType#DECFLOAT}. For wide columns, see {@link Aggregate#floating}.
     */
    public static Aggregate sumProduct(String a, String b) {
        return of(BuiltIn.SUM_PRODUCT, a, b);
    }

    /** The least value of a column of any type. Text goes by its bytes, and NaN is above every other double. */
    public static Aggregate min(String column) {
        return of(BuiltIn.MIN, column);
    }

    /** The greatest value of a column of any type. Text goes by its bytes, and NaN is above every other double. */
    public static Aggregate max(String column) {
        return of(BuiltIn.MAX, column);
    }

    /** The earliest value of a column of any type, by event time; of equal times, the first to arrive. */
    public static Aggregate first(String column) {
        return of(BuiltIn.FIRST, column);
    }

    /** The latest value of a column of any type, by event time; of equal times, the last to arrive. */
    public static Aggregate last(String column) {
        return of(BuiltIn.LAST, column);
    }

    /** The mean. Of exact numbers it is a decimal of 38 digits, rounded once: see {@link Aggregate#decimals}. */
    public static Aggregate average(String column) {
        return of(BuiltIn.AVERAGE, column);
    }

    /**
     * The mean price weighted by size, over the rows that have both, or null if their sizes come to 0. Of exact numbers
     * it is a decimal of 38 digits, rounded once: see {@link Aggregate#decimals}.
     */
    public static Aggregate vwap(String price, String size) {
        return of(BuiltIn.VWAP, price, size);
    }

    /**
     * The mean over time, such as a TWAP: each value holds until the next by event time, and the last until the window's end. The
     * time before the window's first value does not count. A rolling frame ends at its row, and a global window at its last value.
     * If no time has passed by then, the result is the last value. Of exact numbers it is a decimal of 38 digits, rounded once:
     * see {@link Aggregate#decimals}.
     *
     * <p>Since rows may come out of order, a window keeps each row's time and value until it is freed. Rolling columns and count,
     * volume and turnover windows do not.
     */
    public static Aggregate timeWeightedAverage(String column) {
        return of(BuiltIn.TIME_WEIGHTED_AVERAGE, column);
    }

    /** The sample variance, as a float64; null for fewer than two values. */
    public static Aggregate variance(String column) {
        return of(BuiltIn.VARIANCE, column);
    }

    /** The sample standard deviation, as a float64; null for fewer than two values. */
    public static Aggregate standardDeviation(String column) {
        return of(BuiltIn.STANDARD_DEVIATION, column);
    }

    /** The population variance, as a float64. */
    public static Aggregate populationVariance(String column) {
        return of(BuiltIn.POPULATION_VARIANCE, column);
    }

    /** The population standard deviation, as a float64. */
    public static Aggregate populationStandardDeviation(String column) {
        return of(BuiltIn.POPULATION_STANDARD_DEVIATION, column);
    }

    /** The sample covariance of the rows that have both values, computed in doubles; null for fewer than two. */
    public static Aggregate covariance(String y, String x) {
        return of(BuiltIn.COVARIANCE, y, x);
    }

    /** The population covariance of the rows that have both values, computed in doubles. */
    public static Aggregate populationCovariance(String y, String x) {
        return of(BuiltIn.POPULATION_COVARIANCE, y, x);
    }

    /** Pearson's correlation of the rows that have both values, computed in doubles; null if either is the same in all of them. */
    public static Aggregate correlation(String y, String x) {
        return of(BuiltIn.CORRELATION, y, x);
    }

    /** The slope of the least-squares line of {@code y} on {@code x}, such as a stock's beta, computed in doubles; null if {@code x} does not vary. */
    public static Aggregate slope(String y, String x) {
        return of(BuiltIn.SLOPE, y, x);
    }

    /** A column's value in the row where {@code by} is least, of the rows that have both. Of equal rows it takes the {@link #first}. */
    public static Aggregate argMin(String column, String by) {
        return of(BuiltIn.ARG_MIN, column, by);
    }

    /** A column's value in the row where {@code by} is greatest, of the rows that have both. Of equal rows it takes the {@link #first}. */
    public static Aggregate argMax(String column, String by) {
        return of(BuiltIn.ARG_MAX, column, by);
    }

    /**
     * A quantile of a column of numbers, by nearest rank: of n values in ascending order, number {@code ceil(q * n)},
     * and at least the first. It has the column's type, and a name such as {@code p99_price} or {@code p99_9_price}.
     * NaN is above every other double, and -0.0 counts as 0.0.
     *
     * <p>It is <em>exact</em> while a window has at most 5,000 different values. Beyond that its state stops growing,
     * and close values are counted together. The result is then one of the window's values, never above the exact
     * answer x, and below it by at most {@code |x| * ln(R) / 1200}, where R is the ratio of the greatest finite
     * magnitude to the least other than zero; by twice that if there are values of both signs. For prices within 1% of
     * each other that is less than 0.1 basis points. An answer of zero, an infinity or NaN is always exact, and no
     * result depends on the order of the rows. All quantiles of one column share their state.
     *
     * @param q from 0 to 1, of which nine decimals count
     * @throws IllegalArgumentException if q is outside that range
     */
    public static Aggregate quantile(String column, double q) {
        return new Aggregate(AggregateSpec.quantile(column, q));
    }

    /** The {@link #quantile} 0.5: the middle value, or the lower of the two in the middle. */
    public static Aggregate median(String column) {
        return quantile(column, 0.5).as("median_" + column);
    }

    /** An aggregate of your own, in a column named by {@link AggregateFunction#name}. */
    public static Aggregate custom(AggregateFunction function) {
        return new Aggregate(AggregateSpec.of(function));
    }

    private static Aggregate of(BuiltIn function, String... columns) {
        return new Aggregate(AggregateSpec.of(function, columns));
    }
}
