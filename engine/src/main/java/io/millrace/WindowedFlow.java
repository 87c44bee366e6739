package io.millrace;

import io.millrace.internal.aggregate.AggregateSet;
import io.millrace.internal.operator.LateOutput;
import io.millrace.internal.operator.correction.ChangePlanner;
import io.millrace.internal.operator.window.WindowOperation;
import io.millrace.internal.operator.window.WindowRowsOperation;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.UpdateRules;
import io.millrace.internal.plan.WindowRules;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.time.Nanos;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.Schema;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows grouped by key and window. It is immutable: each setting returns a changed copy, and only {@link #aggregate} or {@link #rows} adds an operator.
 *
 * <p>If the rows {@linkplain Flow#canUpdate can update}, a window keeps them for as long as they can, and gives its result again after each
 * change. Filled windows, those that close on a total and those on processing time refuse such rows. */
public final class WindowedFlow {
    private final Flow flow;
    private final List<String> key;
    private final WindowRules rules;
    private final @Nullable String name;

    WindowedFlow(Flow flow, List<String> key, WindowRules rules, @Nullable String name) {
        if (flow.canUpdate()) {
            rules.over(flow.node.traits().updates());
        }
        if (rules.spec() instanceof WindowSpec.Threshold threshold) {
            threshold.factors().forEach(column -> requireExact(flow.schema().column(column)));
        }
        this.flow = flow;
        this.key = key;
        this.rules = rules;
        this.name = name;
    }

    private static void requireExact(Column column) {
        if (column.type().isFloating()) {
            throw new IllegalArgumentException("A window's threshold needs a column of fixed scale, and '"
                    + column.name() + "' is a decfloat. Map it to a decimal first.");
        }
        if (!(column instanceof Int64Column || column instanceof DecimalColumn)) {
            throw new IllegalArgumentException("A window's threshold needs an int64 or decimal column, and '"
                    + column.name() + "' is " + column.type() + ".");
        }
    }

    /** Names the operator, in place of {@code window}, {@code window-2} and so on. Checkpoints know its state by that. */
    public WindowedFlow named(String name) {
        return new WindowedFlow(flow, key, rules, name);
    }

    /**
     * Keeps a window for this long, in event time, after it has closed. A row that comes meanwhile gives its whole result
     * again at once, as {@link Kind#UPDATE}; one that changes a session's bounds first gives a {@link Kind#RETRACT}.
     *
     * @throws IllegalArgumentException if the lateness is negative, or the windows are filled or are not closed by event time
     */
    public WindowedFlow allowedLateness(Duration lateness) {
        return with(rules.with(new UpdateRules(
                Nanos.notNegative("allowed lateness", lateness), rules.updates().early())));
    }

    /**
     * Also gives the results of tumbling, sliding or global windows before they close, as {@link Kind#EARLY}.
     *
     * @throws IllegalArgumentException for any other kind of window
     */
    public WindowedFlow early(Trigger trigger) {
        return with(rules.with(new UpdateRules(rules.updates().latenessNanos(), trigger.early())));
    }

    /**
     * Also gives a key's empty tumbling windows, from its first row on. There {@code first}, {@code last}, {@code min} and
     * {@code max} are the column's last value in the window before, counts and sums are 0, and all else is null. It stops
     * once the key has been silent for a day or ten windows, whichever is longer; and when the input ends, at the last
     * window that holds any key's row.
     *
     * <p>A global window without a key then gives its result even if no row came.
     *
     * @throws IllegalArgumentException for any other kind of window, or together with allowed lateness
     */
    public WindowedFlow fill() {
        if (rules.spec() instanceof WindowSpec.Global && !key.isEmpty()) {
            throw new IllegalArgumentException(
                    "An operator with a global window and a key cannot have fill: only tumbling windows do, and a global one without a key.");
        }
        return with(new WindowRules(rules.spec(), rules.onProcessingTime(), rules.updates(), true));
    }

    private WindowedFlow with(WindowRules other) {
        return new WindowedFlow(flow, key, other, name);
    }

    /**
     * Gives one row for each key and window that has any, once the watermark has reached the window's end. Its columns
     * are {@code window_start}, {@code window_end}, the key's, and the {@linkplain Aggregates aggregates}.
     *
     * @throws IllegalArgumentException if an aggregate's column is missing or of an unsuitable type, or two results have one name
     */
    public WindowResults aggregate(Aggregate... aggregates) {
        Schema.Builder schema = Schema.builder();
        if (!(rules.spec() instanceof WindowSpec.Global)) {
            if (key.contains(WindowSpec.START) || key.contains(WindowSpec.END)) {
                throw new IllegalArgumentException("Results have columns 'window_start' and 'window_end' of their own,"
                        + " so a key cannot. Map the rows to other names first.");
            }
            schema.timestamp(WindowSpec.START).timestamp(WindowSpec.END);
        }
        AggregateSet set = AggregateSet.of(
                flow.node.layout(),
                Arrays.stream(aggregates).map(Aggregate::spec).toList());
        key.forEach(column -> schema.keep(flow.schema().column(column)));
        set.forEachResult(schema::column);
        Plan plan = flow.plan;
        UpdateRules updates = flow.node.traits().updates();
        WindowOperation operation = new WindowOperation(
                key,
                updates.any() ? rules.over(updates) : rules,
                set,
                schema.build(),
                LateOutput.sideOutputs(flow.schema()),
                updates);
        Node node = plan.add(
                name == null ? plan.freeName("window") : name,
                operation,
                List.of(updates.any() ? ChangePlanner.changesOf(plan, flow.node) : flow.node),
                operation.schema(),
                operation.traits());
        return new WindowResults(plan, node);
    }

    /**
     * Gives each row at once, and once for each window that holds it, with {@code window_start} and {@code window_end} as two more columns.
     * Its event time becomes the window's last instant, so it can be {@linkplain Flow#top ranked} or joined like a window's result. A window
     * that has closed takes no row, and a row that none takes is late. Nothing is kept.
     *
     * @throws IllegalArgumentException unless the windows are tumbling, sliding or cumulative, with no lateness, early results or fill; or if the rows
     *     can update, or have a column of either name
     */
    public KeyedResults rows() {
        if (!rules.spec().isShared()
                || rules.spec() instanceof WindowSpec.Global
                || rules.updates().any()
                || rules.fill()) {
            throw new IllegalArgumentException(
                    "Only tumbling, sliding and cumulative windows give their rows, and with no lateness, early results or fill. Aggregate these: "
                            + rules.identity().describe() + ".");
        }
        if (flow.canUpdate()) {
            throw new IllegalArgumentException(
                    "Rows that update must be aggregated by their windows. Add an aggregate, or feed the windows rows that are final.");
        }
        if (flow.schema().has(WindowSpec.START) || flow.schema().has(WindowSpec.END)) {
            throw new IllegalArgumentException(
                    "The rows gain the columns 'window_start' and 'window_end'. Rename those that they have first.");
        }
        Schema schema = Schema.builder()
                .keepAll(flow.schema())
                .timestamp(WindowSpec.START)
                .timestamp(WindowSpec.END)
                .build();
        WindowRowsOperation operation =
                new WindowRowsOperation(key, rules, schema, LateOutput.sideOutputs(flow.schema()));
        Plan plan = flow.plan;
        return new KeyedResults(
                plan,
                plan.add(
                        name == null ? plan.freeName("window") : name,
                        operation,
                        List.of(flow.node),
                        schema,
                        operation.traits()));
    }
}
