package io.millrace;

import static java.util.Objects.requireNonNull;

import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.operator.rolling.RollingColumn;
import io.millrace.internal.operator.rolling.RollingFrame;
import io.millrace.internal.operator.rolling.RollingOperation;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.time.Nanos;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A column that {@link KeyedFlow#rolling} adds to each row, computed from the rows of its key in the order of time and
 * then arrival. Immutable.
 *
 * <p>An aggregate's column has the aggregate's name unless {@link #as} gives another. If any column is {@link
 * #overTime} or {@link #overAllTime}, a row leaves once the watermark has passed its time, and otherwise once the
 * watermark has reached it. The history of {@link #overTime} frees itself; that of the others stays until {@link
 * KeyedFlow#ttl} or the end of the input frees it.
 *
 * <pre>{@code
 * trades.keyBy("symbol").rolling(Rolling.lag("price", 1), Rolling.overRows(20, average("price")).as("sma"));
 * }</pre>
 */
public final class Rolling {
    private final RollingColumn column;
    private final String name;

    private Rolling(RollingColumn column, String name) {
        this.column = column;
        this.name = name;
    }

    /**
     * An aggregate of the key's last rows, this one included; of fewer until there have been so many.
     *
     * @param rows how many rows the aggregate covers, at least 1
     */
    public static Rolling overRows(int rows, Aggregate aggregate) {
        if (rows < 1) {
            throw new IllegalArgumentException(
                    "overRows counts the row itself, so it needs at least 1 row, not " + rows + ".");
        }
        return over(new RollingFrame.Rows(rows), aggregate);
    }

    /**
     * An aggregate of the key's rows from {@code t - span} to {@code t}, both included. As in SQL, that includes later
     * rows of the same time. The span may be zero.
     */
    public static Rolling overTime(Duration span, Aggregate aggregate) {
        return over(new RollingFrame.Time(Nanos.notNegative("span of overTime", span)), aggregate);
    }

    /** An aggregate of all the key's rows up to this one. It keeps one running state, and no rows. */
    public static Rolling overAllRows(Aggregate aggregate) {
        return over(new RollingFrame.All(false), aggregate);
    }

    /** Like {@link #overAllRows}, but with later rows of the same time. */
    public static Rolling overAllTime(Aggregate aggregate) {
        return over(new RollingFrame.All(true), aggregate);
    }

    private static Rolling over(RollingFrame frame, Aggregate aggregate) {
        return new Rolling(
                new RollingColumn.Framed(frame, aggregate.spec()),
                aggregate.spec().name());
    }

    /**
     * A column of any type as it was so many of the key's rows ago, or null if there is no such row. It is named as in
     * {@code lag_price} for one row, and {@code lag2_price} for two.
     *
     * @param rows how far to look back, at least 1
     */
    public static Rolling lag(String column, int rows) {
        if (rows < 1) {
            throw new IllegalArgumentException("lag looks back by at least 1 row, not " + rows + ".");
        }
        return new Rolling(
                new RollingColumn.Lag(requireNonNull(column, "column"), rows),
                "lag" + (rows == 1 ? "" : rows) + "_" + column);
    }

    /**
     * The exponential moving average of a column of numbers, as a float64 named as in {@code ema_price}. It begins at
     * the first value, and each later one makes it {@code alpha * value + (1 - alpha) * average}. A null leaves it as it
     * is.
     *
     * @param alpha above 0 and at most 1; {@code 2.0 / (n + 1)} gives the usual average of n periods
     */
    public static Rolling ema(String column, double alpha) {
        if (!(alpha > 0 && alpha <= 1)) {
            throw new IllegalArgumentException("The alpha of ema must be above 0 and at most 1, and is " + alpha
                    + ". For an average of n periods, give 2.0 / (n + 1).");
        }
        return new Rolling(new RollingColumn.Ema(requireNonNull(column, "column"), alpha), "ema_" + column);
    }

    /** The row's rank by event time, from 1, as an int64 named {@code rank}. Rows of one time share it, as in 1, 2, 2, 4. */
    public static Rolling rank() {
        return new Rolling(new RollingColumn.Rank(false), "rank");
    }

    /** Like {@link #rank}, with no gaps, and named {@code dense_rank}. */
    public static Rolling denseRank() {
        return new Rolling(new RollingColumn.Rank(true), "dense_rank");
    }

    /** The same column, with this name. */
    public Rolling as(String name) {
        return new Rolling(column, requireNonNull(name, "name"));
    }

    static KeyedOperation bind(KeyedInput input, List<Rolling> columns) {
        if (columns.isEmpty()) {
            throw new IllegalArgumentException("rolling needs at least one column, such as Rolling.lag(\"price\", 1).");
        }
        Map<String, RollingColumn> named = new LinkedHashMap<>();
        for (Rolling each : columns) {
            if (input.schema().has(each.name) || named.put(each.name, each.column) != null) {
                throw new IllegalArgumentException("rolling would give two columns named '" + each.name
                        + "'. Give the new one another name with as().");
            }
        }
        return new RollingOperation(input, named);
    }
}
