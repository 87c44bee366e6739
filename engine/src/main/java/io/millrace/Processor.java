package io.millrace;

import io.millrace.extension.KeyContext;
import io.millrace.extension.KeyedFunction;
import io.millrace.extension.ListState;
import io.millrace.extension.MapState;
import io.millrace.extension.SortedMapState;
import io.millrace.extension.TwoInputFunction;
import io.millrace.extension.ValueState;
import io.millrace.internal.operator.keyed.KeyedOperation;
import io.millrace.internal.operator.process.ProcessOperation;
import io.millrace.internal.operator.process.StateSpec;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.UpdateRules;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Kind;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link KeyedFunction} with all that it keeps and gives, for {@link KeyedFlow#process}. Immutable.
 *
 * <pre>{@code
 * trades.keyBy("symbol").process(Processor.of(ALERT, new PriceJumps())
 *         .value("last", TRADE, Ttl.ofEventTime(ofMinutes(5)))
 *         .side("calm", CALM)
 *         .inTimeOrder());
 * }</pre>
 *
 * <p>What is declared here is part of the job that a checkpoint belongs to; the function's code is not. State that is
 * given no {@link Ttl} has that of {@link KeyedFlow#ttl}, or else lives until it is cleared or the input ends.
 */
public final class Processor {
    private final Schema results;
    private final KeyedFunction function;
    private final List<StateSpec> states;
    private final Map<String, Schema> sides;
    private final boolean inTimeOrder;
    private final UpdateRules updates;

    private Processor(
            Schema results,
            KeyedFunction function,
            List<StateSpec> states,
            Map<String, Schema> sides,
            boolean inTimeOrder,
            UpdateRules updates) {
        this.results = results;
        this.function = function;
        this.states = states;
        this.sides = sides;
        this.inTimeOrder = inTimeOrder;
        this.updates = updates;
    }

    /**
     * Starts with a function that has no state. It sees rows as they arrive, however far they are behind the watermark.
     *
     * @param results the columns of the rows that the function emits
     */
    public static Processor of(Schema results, KeyedFunction function) {
        return new Processor(results, function, List.of(), Map.of(), false, UpdateRules.NONE);
    }

    /**
     * Declares a {@link ValueState}: at most one row for each key.
     *
     * @param name what the function asks its context for; no other state of the function may have it
     */
    public Processor value(String name, Schema row) {
        return with(new StateSpec(name, StateSpec.Form.VALUE, null, row, null));
    }

    /** Declares a {@link ValueState} that expires. */
    public Processor value(String name, Schema row, Ttl ttl) {
        return with(new StateSpec(name, StateSpec.Form.VALUE, null, row, ttl.expiry()));
    }

    /** Declares a {@link ListState}: a sequence of rows for each key. */
    public Processor list(String name, Schema element) {
        return with(new StateSpec(name, StateSpec.Form.LIST, null, element, null));
    }

    /** Declares a {@link ListState} whose elements expire one by one. */
    public Processor list(String name, Schema element, Ttl ttl) {
        return with(new StateSpec(name, StateSpec.Form.LIST, null, element, ttl.expiry()));
    }

    /** Declares a {@link MapState} for each key. The two schemas may not share a column's name. */
    public Processor map(String name, Schema key, Schema value) {
        return with(new StateSpec(name, StateSpec.Form.MAP, key, value, null));
    }

    /** Declares a {@link MapState} whose entries expire one by one. */
    public Processor map(String name, Schema key, Schema value, Ttl ttl) {
        return with(new StateSpec(name, StateSpec.Form.MAP, key, value, ttl.expiry()));
    }

    /** Declares a {@link SortedMapState} for each key. The two schemas may not share a column's name. */
    public Processor sortedMap(String name, Schema key, Schema value) {
        return with(new StateSpec(name, StateSpec.Form.SORTED_MAP, key, value, null));
    }

    /** Declares a {@link SortedMapState} whose entries expire one by one. */
    public Processor sortedMap(String name, Schema key, Schema value, Ttl ttl) {
        return with(new StateSpec(name, StateSpec.Form.SORTED_MAP, key, value, ttl.expiry()));
    }

    /**
     * Declares an output beside the results, whose flow {@link KeyedResults#side} gives.
     *
     * @throws IllegalArgumentException if the name is {@code late}, or that of another side output
     */
    public Processor side(String name, Schema rows) {
        Plan.checkName(name);
        if (name.equals(Plan.Output.LATE.name()) || sides.containsKey(name)) {
            throw new IllegalArgumentException("The name '" + name + "' is taken by "
                    + (sides.containsKey(name) ? "another side output" : "the late rows") + ". Choose another.");
        }
        Map<String, Schema> more = new HashMap<>(sides);
        more.put(name, rows);
        return new Processor(results, function, states, Map.copyOf(more), inTimeOrder, updates);
    }

    /**
     * Has rows wait for the watermark, so that the function sees them by time and then arrival, with each event timer
     * just before the rows of its time. A row behind the watermark is then {@linkplain KeyedResults#late late}.
     */
    public Processor inTimeOrder() {
        return new Processor(results, function, states, sides, true, updates);
    }

    /**
     * Lets the function {@linkplain KeyContext#emit(Kind, RowBuilder) replace and withdraw} its results, which makes them a flow that
     * {@linkplain Flow#canUpdate can update}. A result replaces the earlier one that is equal in the id's columns, and in those of the key that the results have.
     *
     * @param within how far behind the watermark a result can still be changed. The steps that follow keep it for that long.
     * @param id columns of the results. With none, each key has one result.
     * @throws IllegalArgumentException unless the span is positive and the results have these columns
     */
    public Processor updates(Duration within, String... id) {
        List<String> columns =
                Stream.of(id).map(name -> results.column(name).name()).toList();
        return new Processor(
                results,
                function,
                states,
                sides,
                inTimeOrder,
                UpdateRules.byId(columns, Nanos.positive("horizon of updates", within)));
    }

    private Processor with(StateSpec state) {
        Plan.checkName(state.name());
        if (states.stream().anyMatch(other -> other.name().equals(state.name()))) {
            throw new IllegalArgumentException("Two states are named '" + state.name() + "'. Give one another name.");
        }
        List<StateSpec> more = Stream.concat(states.stream(), Stream.of(state))
                .sorted(Comparator.comparing(StateSpec::name))
                .toList();
        return new Processor(results, function, more, sides, inTimeOrder, updates);
    }

    KeyedOperation bind(KeyedInput input) {
        if (function instanceof TwoInputFunction) {
            throw new IllegalArgumentException(
                    "This function takes the rows of two flows, and was given one. Call process(right, processor).");
        }
        return bindAll(input, null);
    }

    KeyedOperation bind(KeyedInput left, KeyedInput right) {
        if (!(function instanceof TwoInputFunction)) {
            throw new IllegalArgumentException(
                    "This function could not tell the rows of two flows apart. Make it a TwoInputFunction.");
        }
        return bindAll(left, right);
    }

    private KeyedOperation bindAll(KeyedInput input, @Nullable KeyedInput right) {
        List<StateSpec> bound =
                states.stream().map(state -> state.orTtl(input.ttl())).toList();
        return new ProcessOperation(
                input,
                right,
                results,
                function,
                bound,
                sides,
                inTimeOrder,
                updates.any() ? updatesByKey(input.key()) : updates);
    }

    private UpdateRules updatesByKey(List<String> key) {
        List<String> id = Stream.concat(key.stream().filter(results::has), updates.id().stream())
                .distinct()
                .toList();
        if (id.isEmpty()) {
            throw new IllegalArgumentException(
                    "Nothing says which result an update replaces. Name an id in updates(), or give the results the key's columns.");
        }
        return UpdateRules.byId(id, updates.latenessNanos());
    }
}
