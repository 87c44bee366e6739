package io.millrace;

import io.millrace.extension.RowFilter;
import io.millrace.internal.operator.join.JoinOperation;
import io.millrace.internal.operator.join.JoinRule;
import io.millrace.internal.operator.join.JoinRule.Direction;
import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.time.Nanos;
import java.time.Duration;
import java.util.List;
import java.util.Set;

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
     *
     * <p>It can also look {@linkplain #after forward} or to the {@linkplain #nearest nearest} row, and from an {@linkplain #offset offset}.
     */
    public static Join asOf() {
        return new Join(JoinRule.AsOf.DEFAULT, DEFAULT_PREFIX);
    }

    /**
     * An {@linkplain #asOf as-of} join with a changelog. Each right row replaces its key's row, which stays until it is
     * {@linkplain #deletedWhen deleted} or the right flow's TTL ends it.
     */
    public static Join table() {
        return new Join(new JoinRule.Table(null), DEFAULT_PREFIX);
    }

    /**
     * Gives each left row at once, together with the last right row to have arrived, whatever its time, or with nulls. It never waits for
     * the right input, and no right row is late. So results depend on how the inputs interleave, which a replay of the journal repeats.
     */
    public static Join latest() {
        return new Join(new JoinRule.Latest(null), DEFAULT_PREFIX);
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
        String setting = "size of an interval join's bound";
        return new Join(
                new JoinRule.Interval(signed(setting, low), signed(setting, high), false, null), DEFAULT_PREFIX);
    }

    private static long signed(String setting, Duration span) {
        long nanos = span.isZero() ? 0 : Nanos.positive(setting, span.abs());
        return span.isNegative() ? -nanos : nanos;
    }

    /** For an as-of join: passes over right rows of the left row's own time. */
    public Join strictlyBefore() {
        return looking(Direction.BACKWARD, true, "strictlyBefore");
    }

    /**
     * For an as-of join: takes the earliest right row at or after the left row's time. Of equal times, the first to arrive is taken.
     *
     * <p>With a {@link #tolerance}, or a TTL of event time on the right flow, results leave in order of time, and none waits longer than
     * that. Without, each leaves when its right row comes, so a key that gets no more holds back no other key's results. Its rows wait until
     * the right input ends, though, and so does the watermark of the results, and with it any window that follows.
     */
    public Join after() {
        return looking(Direction.FORWARD, false, "after");
    }

    /** As {@link #after}, but passes over right rows of the left row's own time. */
    public Join strictlyAfter() {
        return looking(Direction.FORWARD, true, "strictlyAfter");
    }

    /**
     * For an as-of join: takes the closer of the rows that {@link #asOf} and {@link #after} would take, and the first of those if they
     * are equally close. Results leave as {@link #after} says, but wait only while a closer row can come.
     */
    public Join nearest() {
        return looking(Direction.NEAREST, false, "nearest");
    }

    /** As {@link #nearest}, but passes over right rows of the left row's own time. */
    public Join strictlyNearest() {
        return looking(Direction.NEAREST, true, "strictlyNearest");
    }

    private Join looking(Direction direction, boolean strict, String setting) {
        JoinRule.AsOf asOf = as(JoinRule.AsOf.class, setting, "asOf()");
        if (asOf.direction() != direction && (asOf.direction() != Direction.BACKWARD || asOf.strict())) {
            throw new IllegalArgumentException(
                    "This join has a direction already. Give only one of strictlyBefore, after,"
                            + " strictlyAfter, nearest and strictlyNearest.");
        }
        return new Join(asOf.looking(direction, strict), prefix);
    }

    /** For an as-of join: gives nulls in place of a right row that is more than this away from the left row. */
    public Join tolerance(Duration farthest) {
        JoinRule.AsOf asOf = as(JoinRule.AsOf.class, "tolerance", "asOf()");
        return new Join(asOf.within(Nanos.notNegative("tolerance", farthest)), prefix);
    }

    /**
     * For an as-of join: matches each left row as if its time were later by this, or earlier if it is negative. The direction and the
     * tolerance count from there. The result keeps the left row's own time.
     */
    public Join offset(Duration offset) {
        return at(List.of(offset), false, "offset");
    }

    /**
     * As {@link #offset}, for several at once, which share one copy of the right rows. A result has the right's columns once for each
     * offset, in the order given. Their names end with the offset in the largest unit that divides it, as in {@code bid_500ms},
     * {@code bid_0s}, {@code bid_1m} and {@code bid_minus_5s}.
     *
     * @throws IllegalArgumentException if there is none, or two are equal
     */
    public Join offsets(Duration... offsets) {
        List<Duration> all = List.of(offsets);
        if (all.isEmpty() || Set.copyOf(all).size() < all.size()) {
            throw new IllegalArgumentException(
                    "A join needs one or more offsets that all differ, and was given " + all + ".");
        }
        return at(all, true, "offsets");
    }

    private Join at(List<Duration> offsets, boolean named, String setting) {
        JoinRule.AsOf asOf = as(JoinRule.AsOf.class, setting, "asOf()");
        List<Long> nanos = offsets.stream()
                .map(offset -> signed("size of an offset", offset))
                .toList();
        return new Join(asOf.at(nanos, named), prefix);
    }

    /** For a table join, or one to the latest row: a right row in which this bool column is true deletes its key's row. */
    public Join deletedWhen(String column) {
        if (pairing instanceof JoinRule.Latest) {
            return new Join(new JoinRule.Latest(column), prefix);
        }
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
