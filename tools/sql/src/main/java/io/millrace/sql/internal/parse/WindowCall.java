package io.millrace.sql.internal.parse;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * A call of a window function such as TUMBLE, without its table.
 *
 * @param function the function's name
 * @param partition the columns of its PARTITION BY
 * @param epochBounds the bounds if a week is only a span of seven days
 * @param closedRight whether a window has the rows at its end, in place of those at its start
 * @param fill whether empty windows have results too
 */
public record WindowCall(
        String function,
        SqlIdentifier time,
        List<SqlIdentifier> partition,
        Bounds bounds,
        Bounds epochBounds,
        boolean closedRight,
        boolean fill,
        SqlParserPos place) {
    public static final String EXAMPLE = "TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' MINUTE))";

    /** Where windows start and end. */
    public sealed interface Bounds {
        /** How far they are shifted from where they would lie. */
        default Duration offset() {
            return Duration.ZERO;
        }

        /** Whether all keys have the same windows. */
        default boolean areShared() {
            return !(this instanceof Gap || this instanceof Threshold);
        }
    }

    /** Windows of one size. They tumble if that is also the slide, which is the time from one start to the next. */
    public record Fixed(Duration size, Duration slide, Duration offset) implements Bounds {}

    /** Windows that grow by a step until they have a size, and then begin anew. */
    public record Cumulative(Duration size, Duration step, Duration offset) implements Bounds {}

    public record Weeks(int count, Duration offset) implements Bounds {}

    public record Months(int count, Duration offset) implements Bounds {}

    public record TradingDay() implements Bounds {}

    /** Sessions. */
    public record Gap(Duration length) implements Bounds {}

    /** Bars that close once the sum of the product of some columns reaches an amount. With no columns, rows are counted. */
    public record Threshold(List<SqlIdentifier> factors, BigDecimal amount) implements Bounds {}

    /** A call that has nothing but its bounds, as those in GROUP BY. */
    public static WindowCall of(String function, SqlIdentifier time, Bounds bounds, SqlParserPos place) {
        return new WindowCall(function, time, List.of(), bounds, bounds, false, false, place);
    }

    /** The same call with weeks that are counted from the epoch. */
    public WindowCall withEpochWeeks() {
        return new WindowCall(function, time, partition, epochBounds, epochBounds, closedRight, fill, place);
    }

    /** The columns whose values decide where bars close. */
    public List<SqlIdentifier> factors() {
        return bounds instanceof Threshold threshold ? threshold.factors() : List.of();
    }
}
