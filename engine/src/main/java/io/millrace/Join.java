package io.millrace;

import io.millrace.extension.RowFilter;
import io.millrace.internal.operator.join.JoinOperation;
import io.millrace.internal.operator.join.JoinRule;
import io.millrace.internal.operator.join.JoinRule.Direction;
import io.millrace.internal.operator.join.JoinRule.Gives;
import io.millrace.internal.operator.join.JoinRule.Timing;
import io.millrace.internal.operator.join.PairOperation;
import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.time.Nanos;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How {@link KeyedFlow#join} pairs the rows of one key. Immutable.
 *
 * <p>A result has the left row's time and columns, and then the right's columns other than its key. The two keys may
 * differ in their names and in the widths of text, and in nothing else. Each input is late against its own watermark.
 *
 * <p>{@link #interval}, {@link #lookup} and {@link #all} are <em>joins of pairs</em>. Only these take rows that
 * {@linkplain Flow#canUpdate can update}, and then give each result at once. They take one back by giving all of it again as a
 * {@link io.millrace.row.Kind#RETRACT}.
 *
 * <p>Each setting returns a changed copy, and throws {@link IllegalArgumentException} if it is meant for another kind of join.
 *
 * <pre>{@code
 * trades.keyBy("symbol").join(quotes.keyBy("symbol"), Join.asOf().tolerance(ofSeconds(5)));
 * }</pre>
 */
public final class Join {
    private static final String DEFAULT_PREFIX = "right_";
    private static final String OF_PAIRS = "interval(low, high), Join.lookup() or Join.all()";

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
        return new Join(bounded(JoinRule.Pairs.of(Timing.INTERVAL), low, high), DEFAULT_PREFIX);
    }

    /**
     * Gives each left row with every right row of its key, whatever their times, where the right input is a table that ends. Left rows wait
     * until it has, and from then on are not kept. Results keep the left's order and watermark, and no row is late.
     */
    public static Join lookup() {
        return new Join(JoinRule.Pairs.of(Timing.LOOKUP), DEFAULT_PREFIX);
    }

    /**
     * Gives every pair as soon as both rows have arrived, whatever their times. A row is kept until the other input ends, so endless inputs
     * need {@link #within}. An outer join gives a row with no partner at once, and retracts that when one comes.
     */
    public static Join all() {
        return new Join(JoinRule.Pairs.of(Timing.ALL), DEFAULT_PREFIX);
    }

    /**
     * For a join of {@link #all} pairs: takes only those with {@code low <= right time - left time <= high}, and frees each row once no partner
     * can come. Rows that can change at any time, such as a global window's, are kept until they are retracted, and pair with any row that is still kept.
     *
     * @throws IllegalArgumentException if {@code low} is above {@code high}
     */
    public Join within(Duration low, Duration high) {
        if (!(pairing instanceof JoinRule.Pairs pairs) || pairs.timing() != Timing.ALL) {
            throw takesNo("within", "all()");
        }
        return new Join(bounded(pairs, low, high), prefix);
    }

    private static JoinRule.Pairs bounded(JoinRule.Pairs pairs, Duration low, Duration high) {
        if (low.compareTo(high) > 0) {
            throw new IllegalArgumentException("An interval join from " + low + " to " + high
                    + " would pair nothing. Give the lower bound first.");
        }
        String setting = "size of an interval join's bound";
        return pairs.within(signed(setting, low), signed(setting, high));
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

    /** For a join of pairs: also gives each left row that has no partner, with nulls. */
    public Join leftOuter() {
        return giving(Gives.LEFT_OUTER, null, "leftOuter");
    }

    /**
     * For a join of pairs: also gives each right row that has no partner, with its own time. Its key is in the left's columns, whose text must
     * be as wide, and the left's other columns are null.
     */
    public Join rightOuter() {
        return giving(Gives.RIGHT_OUTER, null, "rightOuter");
    }

    /** For a join of pairs: gives the rows of both {@link #leftOuter} and {@link #rightOuter}. */
    public Join fullOuter() {
        return giving(Gives.FULL_OUTER, null, "fullOuter");
    }

    /** For a join of pairs: gives, in their place, each left row that has a partner, once and with only its own columns. */
    public Join semi() {
        return giving(Gives.SEMI, null, "semi");
    }

    /** For a join of pairs: gives, in their place, each left row once, with a bool column that says whether it has a partner. */
    public Join exists(String column) {
        return giving(Gives.EXISTS, column, "exists");
    }

    private Join giving(Gives gives, @Nullable String flag, String setting) {
        JoinRule.Pairs pairs = as(JoinRule.Pairs.class, setting, OF_PAIRS);
        if (pairs.gives() != Gives.INNER && pairs.gives() != gives) {
            throw new IllegalArgumentException(
                    "Give a join only one of leftOuter, rightOuter, fullOuter, semi and exists.");
        }
        return new Join(pairs.giving(gives, flag), prefix);
    }

    /**
     * For a join of pairs: two rows are a pair only if their result passes this test, whose handles are of a schema equal
     * to an inner join's. Unlike with a filter after the join, a left row whose pairs all fail is given by {@link #leftOuter}.
     */
    public Join where(RowFilter condition) {
        JoinRule.Pairs pairs = as(JoinRule.Pairs.class, "where", OF_PAIRS);
        if (pairs.condition() != null) {
            throw new IllegalArgumentException("This join has a condition already. Give one that makes both tests.");
        }
        return new Join(pairs.where(condition), prefix);
    }

    /** Sets what goes before the name of a right column that the left has too. The default is {@code right_}. */
    public Join prefix(String ofClashingNames) {
        return new Join(pairing, ofClashingNames);
    }

    private <P extends JoinRule> P as(Class<P> kind, String setting, String factory) {
        if (!kind.isInstance(pairing)) {
            throw takesNo(setting, factory);
        }
        return kind.cast(pairing);
    }

    private IllegalArgumentException takesNo(String setting, String factory) {
        return new IllegalArgumentException("The " + pairing.identity().describe() + " takes no " + setting
                + ". Leave that out, or use Join." + factory + ".");
    }

    KeyedOperation bind(KeyedInput left, KeyedInput right) {
        JoinOperation join = JoinOperation.of(left, right, pairing, prefix);
        return pairing instanceof JoinRule.Pairs pairs ? PairOperation.of(join, pairs) : join;
    }
}
