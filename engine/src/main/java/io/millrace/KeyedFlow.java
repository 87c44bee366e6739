package io.millrace;

import io.millrace.internal.operator.correction.ChangePlanner;
import io.millrace.internal.operator.dedup.Deduplication;
import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.time.Nanos;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A flow whose rows are grouped by a key, from {@link Flow#keyBy}. Choose one operator for it; that keeps each key's state off the heap, on
 * one thread. It is immutable: {@link #named} and {@link #ttl} return a changed copy.
 *
 * <p>Joins, rolling columns and patterns wait for the watermark, and then take rows in order of time and arrival. A row that arrives behind
 * the watermark is {@linkplain KeyedResults#late late} for them. Except for windows, rankings and joins of pairs, every operator throws {@link
 * IllegalArgumentException} if its input {@linkplain Flow#canUpdate can update}, or if its name is taken.
 */
public final class KeyedFlow {
    private final Flow flow;
    private final KeyedInput input;
    private final @Nullable String name;

    KeyedFlow(Flow flow, KeyedInput input, @Nullable String name) {
        this.flow = flow;
        this.input = input;
        this.name = name;
    }

    /**
     * Names the operator that follows, in place of {@code join}, {@code join-2} and so on. Checkpoints and {@linkplain
     * Engine#query queries} know its state by that.
     */
    public KeyedFlow named(String operator) {
        return new KeyedFlow(flow, input, operator);
    }

    /**
     * Lets a key's state expire where the operator that follows would otherwise keep it for ever. That applies to a function's state, an order book, the
     * history of rolling columns, the right rows of an as-of or table join, and a global window, which gives its result as it expires.
     * State that a window, a span or a time limit already frees is not affected. For a join, call this on the right flow.
     */
    public KeyedFlow ttl(Ttl ttl) {
        return new KeyedFlow(flow, new KeyedInput(input.node(), input.key(), ttl.expiry()), name);
    }

    /** Groups each key's rows into windows, which {@link Windows} makes. */
    public WindowedFlow window(Window window) {
        return new WindowedFlow(flow, input.key(), window.rules().expiring(input.ttl()), name);
    }

    /**
     * Drops repeated rows, taking the key as a row's id. The first row to arrive is kept, and any whose event time is less than a span from
     * it is dropped. Dropped rows count as filtered, and do not extend the span.
     *
     * @throws IllegalArgumentException unless the span is positive
     */
    public KeyedResults deduplicate(Duration span) {
        return then("deduplicate", new Deduplication(input, Nanos.positive("span", span)));
    }

    /**
     * Applies busts and corrections. Unless those are {@linkplain Corrections#settled settled}, each row leaves at once and the results
     * {@linkplain Flow#canUpdate can update}: a consumer upserts them by key and id, and windows over them revise their own results.
     *
     * @throws IllegalArgumentException if the id's column does not exist
     */
    public KeyedResults correct(Corrections corrections) {
        return then("correct", corrections.bind(input));
    }

    /**
     * Gives each row with more columns, which are computed from the rows of its key up to it.
     *
     * @throws IllegalArgumentException if no column is given, one does not suit its input, or two columns would have one name
     */
    public KeyedResults rolling(Rolling... columns) {
        return then("rolling", Rolling.bind(input, List.of(columns)));
    }

    /**
     * Gives rows of this flow together with rows of the same key in another, as {@link Join} says. The right's late rows
     * are the {@linkplain KeyedResults#side side output} {@code late_right}.
     *
     * @param right the other input, whose key has the same types as this one's
     * @throws IllegalArgumentException if the keys differ in type, or two columns of the result would have one name
     */
    public KeyedResults join(KeyedFlow right, Join join) {
        return then("join", join.bind(input, right.input), right.flow);
    }

    /**
     * Gives a row for each sequence of a key's rows that matches a pattern. Sequences that ran out of time are the
     * {@linkplain KeyedResults#side side output} {@code timeouts}.
     *
     * @throws IllegalArgumentException if the pattern has no time limit, or its last step does not take a fixed number of rows
     */
    public KeyedResults match(RowPattern pattern) {
        return then("pattern", pattern.bind(input));
    }

    /** Calls a function with each row and timer of a key, and gives the rows that it emits. */
    public KeyedResults process(Processor processor) {
        return then("process", processor.bind(input));
    }

    /**
     * Like {@link #process(Processor)}, for a {@link io.millrace.extension.TwoInputFunction} over this flow and another. In time order, the
     * right's late rows are the {@linkplain KeyedResults#side side output} {@code late_right}.
     *
     * @throws IllegalArgumentException if the keys differ in type, or the right's text is wider
     */
    public KeyedResults process(KeyedFlow right, Processor processor) {
        return then("process", processor.bind(input, right.input), right.flow);
    }

    /**
     * Builds an order book for each key from its rows, and gives each row with the book's best levels after it. Rows that cannot be applied
     * are {@linkplain KeyedResults#late set aside}.
     *
     * @throws IllegalArgumentException if a column is missing or does not suit the book, or two columns would have one name
     */
    public KeyedResults book(OrderBook book) {
        return then("book", book.bind(input));
    }

    /**
     * Like {@link Flow#top(int, List, List, String)}, with ranks from 1 for each key of this flow. The keys of one window
     * leave in the order of their first rows.
     */
    public Flow top(int count, List<SortKey> order, List<String> key, String rankColumn) {
        return flow.topWithin(input.key(), count, rankColumn, order, key);
    }

    /**
     * Keeps the best rows of each key, among rows of any event time, as {@link TopN} says. With a {@link #ttl}, a key that has had no row
     * for that long starts afresh.
     *
     * @throws IllegalArgumentException if a column of the order does not exist, or the rank's name is taken
     */
    public KeyedResults top(TopN top) {
        return then("top", top.bind(input));
    }

    /**
     * Sorts each key's rows once all have come, and adds the columns that {@link Over} names.
     *
     * @throws IllegalArgumentException if a column does not suit its input, or two columns would have one name
     */
    public KeyedResults over(Over over) {
        return then(over.kind(), over.bind(input));
    }

    KeyedResults then(String kind, KeyedOperation operation, Flow... others) {
        List<Flow> inputs = Stream.concat(Stream.of(flow), Stream.of(others)).toList();
        if (!operation.takesChanges() && inputs.stream().anyMatch(Flow::canUpdate)) {
            throw new IllegalArgumentException(
                    "The operator '" + kind
                            + "' cannot follow rows that update, since it would take each version for a new row."
                            + " Feed it rows that are final, such as settled corrections or windows without allowed lateness or early results.");
        }
        Plan plan = flow.plan;
        return new KeyedResults(
                plan,
                plan.add(
                        name == null ? plan.freeName(kind) : name,
                        operation,
                        inputs.stream()
                                .map(each -> each.canUpdate() ? ChangePlanner.changesOf(plan, each.node) : each.node)
                                .toList(),
                        operation.schema(),
                        operation.traits()));
    }
}
