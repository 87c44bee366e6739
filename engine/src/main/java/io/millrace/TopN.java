package io.millrace;

import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.operator.rank.Numbering;
import io.millrace.internal.operator.rank.Ordering;
import io.millrace.internal.operator.rank.TopOperation;
import io.millrace.internal.operator.rank.TopRule;
import io.millrace.internal.plan.Expiry;
import io.millrace.internal.plan.KeyedInput;
import java.util.Objects;

/**
 * Which rows {@link KeyedFlow#top(TopN)} keeps for each key, among rows of any event time. Rows that are equal in the order go by arrival.
 * Immutable.
 *
 * <p>The best rows leave when the input ends, with their own event times, unless they are {@link #updating}. Only they are kept, unless
 * the input {@linkplain Flow#canUpdate can update}.
 *
 * <pre>{@code
 * trades.keyBy("symbol").top(TopN.of(3, SortKey.descending("size")).rowNumber("place").updating());
 * }</pre>
 */
public final class TopN {
    private final TopRule rule;

    private TopN(TopRule rule) {
        this.rule = rule;
    }

    /**
     * The first rows in an order.
     *
     * @throws IllegalArgumentException unless the count is positive
     */
    public static TopN of(long count, SortKey... order) {
        if (count < 1) {
            throw new IllegalArgumentException("top keeps at least 1 row, not " + count + ".");
        }
        return new TopN(
                new TopRule(SortKey.ordering(order), Numbering.ROW_NUMBER, count, 0, null, TopRule.Emission.FINAL));
    }

    /** Takes equal rows from the latest to the earliest, by event time and then arrival. {@code of(1).latestFirst()} is each key's last row. */
    public TopN latestFirst() {
        return new TopN(new TopRule(
                new Ordering(rule.ordering().measures(), true),
                rule.numbering(),
                rule.count(),
                rule.skipped(),
                rule.rankColumn(),
                rule.emission()));
    }

    /** Adds an int64 column that numbers the rows from 1. */
    public TopN rowNumber(String column) {
        return numbered(Numbering.ROW_NUMBER, column);
    }

    /** Adds a rank that equal rows share, as in 1, 2, 2, 4. The count then limits that rank, so more rows may be kept. */
    public TopN rank(String column) {
        return numbered(Numbering.RANK, column);
    }

    /** Like {@link #rank}, with no gaps: 1, 2, 2, 3. */
    public TopN denseRank(String column) {
        return numbered(Numbering.DENSE_RANK, column);
    }

    /** Leaves out the column of a {@link #rank} or the like, which still says which rows are kept. A row that another passes then needs no update. */
    public TopN withoutRankColumn() {
        return new TopN(
                new TopRule(rule.ordering(), rule.numbering(), rule.count(), rule.skipped(), null, rule.emission()));
    }

    private TopN numbered(Numbering numbering, String column) {
        return new TopN(new TopRule(
                rule.ordering(),
                numbering,
                rule.count(),
                rule.skipped(),
                Objects.requireNonNull(column, "column"),
                rule.emission()));
    }

    /**
     * Leaves out the ranks up to this one. They are a part of the count.
     *
     * @throws IllegalArgumentException if it is negative
     */
    public TopN skip(long ranks) {
        if (ranks < 0) {
            throw new IllegalArgumentException("top skips 0 ranks or more, not " + ranks + ".");
        }
        return new TopN(new TopRule(
                rule.ordering(), rule.numbering(), rule.count(), ranks, rule.rankColumn(), rule.emission()));
    }

    /**
     * Gives each change at once. With a {@link #rowNumber}, or one row for each key, a row is an update of the one with the same key and number.
     * Otherwise it is as {@link #retracting}.
     */
    public TopN updating() {
        return emitting(TopRule.Emission.UPDATES);
    }

    /**
     * Gives each change at once, in a form that needs no key: a row that leaves or changes is given again as a retraction, before any new one. The
     * results gain an int64 column {@code row_id} that tells a key's rows apart.
     */
    public TopN retracting() {
        return emitting(TopRule.Emission.RETRACTIONS);
    }

    private TopN emitting(TopRule.Emission emission) {
        return new TopN(new TopRule(
                rule.ordering(), rule.numbering(), rule.count(), rule.skipped(), rule.rankColumn(), emission));
    }

    KeyedOperation bind(KeyedInput input) {
        rule.ordering().measures().forEach(measure -> input.schema().column(measure.column()));
        Expiry ttl = input.ttl();
        if (ttl != null && ttl.onProcessingTime()) {
            throw new IllegalArgumentException("top takes a time to live only on event time. Use Ttl.ofEventTime.");
        }
        return new TopOperation(input, rule, input.node().traits().updates());
    }
}
