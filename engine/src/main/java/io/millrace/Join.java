package io.millrace;

import io.millrace.extension.RowFilter;
import io.millrace.internal.operator.join.JoinOperation;
import io.millrace.internal.operator.join.JoinRule;
import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.time.Nanos;
import java.time.Duration;

/**
 * How {@link KeyedFlow#join} pairs the rows of one key. Immutable.
 *
 * <p>A result has the left row's time and columns, and then the right's columns other than its key. The two keys may
 * differ in their names and in the widths of text, and in nothing else. Each input is late against its own watermark.
 *
 * <p>Each setting returns a changed copy, and throws {@link IllegalArgumentException} if it is meant for another kind of join.
 *
 * <pre>{@code
 * trades.keyBy("symbol").join(quotes.keyBy("symbol"), Join.asOf().tolerance(ofSeconds(5)));
 * }</pre>
 */
public final class Join {
    private static final String DEFAULT_PREFIX = "right_";

    private final JoinRule pairing;
    private final String prefix;

    private Join(JoinRule pairing, String prefix) {
        this.pairing = pairing;
        this.prefix = prefix;
    }

    /**
     * Gives each left row once, together with the newest right row at or before its time, or with nulls if there is none. Of right rows
     * with equal times, the last to arrive is taken. Results leave in order of time and arrival, and are the same however the inputs
     * interleave. A {@linkplain KeyedFlow#ttl TTL} on the right flow lets its rows expire.
     */
    public static Join asOf() {
        return new Join(new JoinRule.AsOf(false, Long.MAX_VALUE), DEFAULT_PREFIX);
    }

    /**
     * An {@linkplain #asOf as-of} join with a changelog. Each right row replaces its key's row, which stays until it is
     * {@linkplain #deletedWhen deleted} or the right flow's TTL ends it.
     */
    public static Join table() {
        return new Join(new JoinRule.Table(null), DEFAULT_PREFIX);
    }

    /**
     * Gives every pair with {@code low <= right time - left time <= high}, once each input's watermark has reached its
     * row. Either bound may be negative. With both zero, it joins the results of equal windows.
     *
     * @throws IllegalArgumentException if {@code low} is above {@code high}
     */
    public static Join interval(Duration low, Duration high) {
        if (low.compareTo(high) > 0) {
            throw new IllegalArgumentException("An interval join from " + low + " to " + high
                    + " would pair nothing. Give the lower bound first.");
        }
        return new Join(new JoinRule.Interval(bound(low), bound(high), false, null), DEFAULT_PREFIX);
    }

    private static long bound(Duration span) {
        long nanos = span.isZero() ? 0 : Nanos.positive("size of an interval join's bound", span.abs());
        return span.isNegative() ? -nanos : nanos;
    }

    /** For an as-of join: passes over right rows of the left row's own time. */
    public Join strictlyBefore() {
        JoinRule.AsOf asOf = as(JoinRule.AsOf.class, "strictlyBefore", "asOf()");
        return new Join(new JoinRule.AsOf(true, asOf.toleranceNanos()), prefix);
    }

    /** For an as-of join: gives nulls in place of a right row that is more than this before the left row. */
    public Join tolerance(Duration oldest) {
        JoinRule.AsOf asOf = as(JoinRule.AsOf.class, "tolerance", "asOf()");
        return new Join(new JoinRule.AsOf(asOf.strict(), Nanos.notNegative("tolerance", oldest)), prefix);
    }

    /** For a table join: a right row in which this bool column is true deletes its key's row. */
    public Join deletedWhen(String column) {
        as(JoinRule.Table.class, "deletedWhen", "table()");
        return new Join(new JoinRule.Table(column), prefix);
    }

    /** For an interval join: also gives each left row that has no pair, with nulls, once none can come. */
    public Join leftOuter() {
        JoinRule.Interval interval = as(JoinRule.Interval.class, "leftOuter", "interval(low, high)");
        return new Join(
                new JoinRule.Interval(interval.lowNanos(), interval.highNanos(), true, interval.condition()), prefix);
    }

    /**
     * For an interval join: two rows are a pair only if their result passes this test, whose handles are of a schema equal
     * to the results'. Unlike with a filter after the join, a left row whose pairs all fail is given by {@link #leftOuter}.
     */
    public Join where(RowFilter condition) {
        JoinRule.Interval interval = as(JoinRule.Interval.class, "where", "interval(low, high)");
        if (interval.condition() != null) {
            throw new IllegalArgumentException("This join has a condition already. Give one that makes both tests.");
        }
        return new Join(
                new JoinRule.Interval(interval.lowNanos(), interval.highNanos(), interval.outer(), condition), prefix);
    }

    /** Sets what goes before the name of a right column that the left has too. The default is {@code right_}. */
    public Join prefix(String ofClashingNames) {
        return new Join(pairing, ofClashingNames);
    }

    private <P extends JoinRule> P as(Class<P> kind, String setting, String factory) {
        if (!kind.isInstance(pairing)) {
            throw new IllegalArgumentException("The " + pairing.identity().describe() + " takes no " + setting
                    + ". Leave that out, or use Join." + factory + ".");
        }
        return kind.cast(pairing);
    }

    KeyedOperation bind(KeyedInput left, KeyedInput right) {
        return JoinOperation.of(left, right, pairing, prefix);
    }
}
