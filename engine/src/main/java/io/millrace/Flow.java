package io.millrace;

import io.millrace.extension.ColumnFunction;
import io.millrace.extension.RowFilter;
import io.millrace.extension.RowMapper;
import io.millrace.extension.Sink;
import io.millrace.internal.batch.BatchMapper;
import io.millrace.internal.batch.ColumnMapper;
import io.millrace.internal.batch.ColumnPicker;
import io.millrace.internal.operator.keyed.KeyFormat;
import io.millrace.internal.operator.rank.LimitOperation;
import io.millrace.internal.operator.transform.ColumnAppender;
import io.millrace.internal.plan.KeyedInput;
import io.millrace.internal.plan.Node;
import io.millrace.internal.plan.Operation;
import io.millrace.internal.plan.Plan;
import io.millrace.internal.plan.Traits;
import io.millrace.internal.plan.WindowSpec;
import io.millrace.internal.row.RowLayout;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.RowBatch;
import io.millrace.row.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A stream of rows within a {@link Pipeline}. Each method adds a step to the pipeline and returns the flow of that step's results; no row
 * moves until an {@link Engine} runs it. A flow is not used up, so it may feed any number of steps. Only the thread that builds the
 * pipeline may use it.
 *
 * <p>Results come in one fixed order, which is the same for any number of workers, after recovery and in replay.
 */
public sealed class Flow permits Source, KeyedResults {
    private static final int MAX_TOP = 1_000_000;

    final Plan plan;
    final Node node;

    Flow(Plan plan, Node node) {
        this.plan = plan;
        this.node = node;
    }

    /** The columns of these rows, from which handles are taken. */
    public final Schema schema() {
        return node.schema();
    }

    /** The {@linkplain Pipeline#parameters parameters} of its pipeline, for code that is given only the flow. */
    public final Parameters parameters() {
        return new Parameters(plan.parameters());
    }

    /** Whether these rows may be of other kinds than {@link Kind#RESULT}, and so replace or withdraw earlier ones. */
    public final boolean canUpdate() {
        return node.traits().updates().any();
    }

    /**
     * Keeps the rows that pass a test. In a flow that {@linkplain #canUpdate can update}, retractions always pass. An update that fails the
     * test becomes a retraction, if an earlier version of that row may have passed.
     */
    public final Flow filter(RowFilter filter) {
        return then("filter", new Operation.Filter(filter), schema(), node.traits());
    }

    /**
     * Turns each row into a row of another schema, with the same event time and kind. The mapper may put anything in any
     * column, so earlier handles and the key end here. {@link #select} and {@link #withColumns} keep both.
     *
     * @param schema the columns that the mapper fills
     */
    public final Flow map(Schema schema, RowMapper mapper) {
        // The order of a map's results, and of all that follow, is the one that the collector gives them.
        Traits traits = mapper instanceof BatchMapper declared && node.keepsArrivalOrder()
                ? traitsAfter(declared, schema)
                : node.traits().mapped();
        return then("map", new Operation.Transform(mapper), schema, traits);
    }

    /**
     * Keeps only these columns, in this order. Nothing is copied, and their handles stay good. If the columns of the last key are
     * among them, a window by that key can follow on the same workers.
     *
     * @throws IllegalArgumentException if no column is given, or one is repeated or does not exist
     */
    public final Flow select(String... columns) {
        List<Column> picked = Stream.of(columns).map(schema()::column).toList();
        Schema.Builder result = Schema.builder();
        picked.forEach(result::keep);
        return project("select", result.build(), new ColumnPicker(picked));
    }

    /**
     * Gives a column another name. It is kept as by {@link #select}, and so are all others.
     *
     * @throws IllegalArgumentException if the column does not exist, or another has the name
     */
    public final Flow rename(String column, String name) {
        Column renamed = schema().column(column);
        Schema.Builder result = Schema.builder();
        schema().columns().forEach(each -> result.keep(each, each.equals(renamed) ? name : each.name()));
        return project("rename", result.build(), new ColumnPicker(schema().columns()));
    }

    /**
     * Adds a last column, as {@link #withColumns} does.
     *
     * <pre>{@code
     * trades.withColumn("block", ColumnType.BOOL, (row, value) -> value.set(row.get(SIZE) >= 10_000));
     * }</pre>
     *
     * @throws IllegalArgumentException if the name is taken, or the function uses a wrong handle or sets a value of another type
     */
    public final Flow withColumn(String name, ColumnType type, ColumnFunction function) {
        Schema added = Schema.builder().column(name, type).build();
        return withColumns(added, new ColumnMapper(added.column(name), function));
    }

    /**
     * Adds columns after those that the rows have, which are kept as by {@link #select}. The mapper is called once now, with a
     * made-up row, to find wrong handles. Its result is dropped, and so is anything else that it throws.
     *
     * @param added the columns that the mapper fills. Their handles are good on the results too.
     * @throws IllegalArgumentException if a name is taken, or the mapper uses a handle that is not good for these rows
     */
    public final Flow withColumns(Schema added, RowMapper mapper) {
        Schema result = Schema.builder().keepAll(schema()).keepAll(added).build();
        ColumnAppender appender = new ColumnAppender(node.layout(), new RowLayout(added), mapper);
        appender.tryOut();
        return project("with-columns", result, appender);
    }

    private Flow project(String kind, Schema result, BatchMapper mapper) {
        return then(kind, new Operation.Transform(mapper), result, traitsAfter(mapper, result));
    }

    private Traits traitsAfter(BatchMapper mapper, Schema result) {
        Map<String, String> kept = new HashMap<>();
        for (Column column : result.columns()) {
            int source = mapper.sourceOf(column.index());
            if (source != BatchMapper.COMPUTED) {
                kept.putIfAbsent(schema().columns().get(source).name(), column.name());
            }
        }
        return node.traits().keeping(kept);
    }

    /**
     * Checks now that handles are good for these rows, where a filter, map or sink that uses them would fail only at its first row.
     *
     * @return this flow
     * @throws IllegalArgumentException if one is of a column that has not been {@linkplain Schema#column(Column) kept}
     */
    public final Flow require(Column... handles) {
        Stream.of(handles).forEach(schema()::column);
        return this;
    }

    /**
     * Merges flows of the same schema, in the order of the journal. The watermark is the least of theirs.
     *
     * @throws IllegalArgumentException if the flows differ in their schemas, or belong to different pipelines
     */
    public final Flow union(Flow... others) {
        List<Node> inputs = new ArrayList<>(List.of(node));
        Traits traits = node.traits();
        for (Flow other : others) {
            if (!other.schema().equals(schema())) {
                throw new IllegalArgumentException("A union needs flows of one schema, and these have " + schema()
                        + " and " + other.schema() + ". Map one to the other's first.");
            }
            inputs.add(other.node);
            traits = traits.commonWith(other.node.traits());
        }
        return new Flow(plan, plan.add(plan.freeName("union"), new Operation.Union(), inputs, schema(), traits));
    }

    /**
     * Groups rows by one or more columns of any type. Null is a key like any other.
     *
     * @throws IllegalArgumentException if no column is given or too many are, or one is repeated or does not exist
     */
    public final KeyedFlow keyBy(String... columns) {
        List<String> key = List.of(columns);
        key.forEach(schema()::column);
        if (key.isEmpty()
                || key.size() > KeyFormat.MAX_COLUMNS
                || Set.copyOf(key).size() < key.size()) {
            throw new IllegalArgumentException(
                    "A key has 1 to " + KeyFormat.MAX_COLUMNS + " different columns, and this one is " + key + ".");
        }
        return new KeyedFlow(this, new KeyedInput(node, key, null), null);
    }

    /**
     * Groups all rows into windows, as if they had one key. The operator runs on one thread.
     *
     * @throws IllegalArgumentException if these rows {@linkplain #canUpdate can update}
     */
    public final WindowedFlow window(Window window) {
        return new WindowedFlow(this, List.of(), window.rules(), null);
    }

    /**
     * Ranks each window's results by a column, highest first and nulls last, and keeps the first {@code count}. Equal
     * values go by key, ascending (after a {@link #map}, by all columns in order). The rows gain an int64 column
     * {@code rank}, from 1, which follows {@code window_end}. After an update or an early result all ranks of that
     * window are given again, so a consumer upserts by window and rank.
     *
     * @param count from 1 to 1,000,000
     * @throws IllegalArgumentException unless these rows are the results of windows that all keys share, such as tumbling ones
     */
    public final Flow top(int count, String column) {
        schema().column(column);
        if (node.traits().window() == null) {
            throw new IllegalArgumentException(
                    "top ranks the results of one window. Put keyBy, window and aggregate before it.");
        }
        return top(count, List.of(SortKey.descending(column)), node.traits().key(), Operation.Top.RANK);
    }

    /**
     * Ranks in any order, and after any step. Rows are ranked among those of the same event time, as the results of one
     * window are, and otherwise as by {@link #top(int, String)}.
     *
     * @param key the columns that tell one window's results apart. They break ties, ascending, and say which row an
     *     update replaces. With none, ties go by all columns in order, and the rows must not update.
     * @param rankColumn the name of the column that the rows gain
     */
    public final Flow top(int count, List<SortKey> order, List<String> key, String rankColumn) {
        return topWithin(List.of(), count, rankColumn, order, key);
    }

    /** Like {@link KeyedFlow#top(TopN)}, as if all rows had one key. The operator runs on one thread. */
    public final KeyedResults top(TopN top) {
        return asOneKey().top(top);
    }

    /** Like {@link KeyedFlow#over}, as if all rows had one key. With no columns to add, it sorts the flow. The operator runs on one thread. */
    public final KeyedResults over(Over over) {
        return asOneKey().over(over);
    }

    /**
     * Leaves out the first rows, gives up to a count of the next, and then ends, so that the steps after it give their results.
     * {@link Engine#hasReachedLimits} tells when the input is no longer needed.
     *
     * @throws IllegalArgumentException if a number is negative, or these rows {@linkplain #canUpdate can update}
     */
    public final Flow limit(long skipped, long count) {
        return asOneKey().then("limit", new LimitOperation(new KeyedInput(node, List.of(), null), skipped, count));
    }

    /** Whether every way from a source to these rows leads through a {@link #limit}. */
    public final boolean isLimited() {
        return LimitOperation.bounding(node).isPresent();
    }

    private KeyedFlow asOneKey() {
        return new KeyedFlow(this, new KeyedInput(node, List.of(), null), null);
    }

    final Flow topWithin(List<String> groups, int count, String rank, List<SortKey> order, List<String> key) {
        order.forEach(each -> schema().column(each.measure().column()));
        key.forEach(schema()::column);
        if (count < 1 || count > MAX_TOP) {
            throw new IllegalArgumentException("top keeps from 1 to " + MAX_TOP + " rows, not " + count + ".");
        }
        Traits traits = node.traits();
        if (traits.window() != null && !traits.window().isShared()) {
            throw new IllegalArgumentException(
                    "top cannot rank " + traits.window().identity().describe()
                            + ", since each key has windows of its own. Use tumbling or sliding windows.");
        }
        if (canUpdate() && key.isEmpty()) {
            throw new IllegalArgumentException(
                    "top needs the key of results that can update, to know which each replaces. Put it after keyBy, and before any map or union.");
        }
        if (canUpdate() && !key.containsAll(groups)) {
            throw new IllegalArgumentException("top can group results that update only by columns of their key " + key
                    + ", not by " + groups + ", since an update could move a row to another group.");
        }
        List<String> ties =
                key.isEmpty() ? schema().columns().stream().map(Column::name).toList() : List.copyOf(key);
        List<Operation.Top.Measure> measures =
                order.stream().map(SortKey::measure).toList();
        return then(
                node.name() + "-rank",
                new Operation.Top(count, rank, measures, ties, groups),
                rankedSchema(rank),
                traits);
    }

    private Schema rankedSchema(String rank) {
        if (schema().has(rank)) {
            throw new IllegalArgumentException(
                    "top adds a column '" + rank + "', and these rows have one. Rename that first.");
        }
        Schema.Builder ranked = Schema.builder();
        if (!schema().has(WindowSpec.END)) {
            ranked.int64(rank);
        }
        for (Column column : schema().columns()) {
            ranked.keep(column);
            if (column.name().equals(WindowSpec.END)) {
                ranked.int64(rank);
            }
        }
        return ranked.build();
    }

    /**
     * Sends these rows to a sink.
     *
     * @param name what checkpoints know the sink by, so it must stay the same from run to run
     * @throws IllegalArgumentException if another sink of the pipeline has the name
     */
    public final void to(String name, Sink<Row> sink) {
        plan.add(name, new Operation.Write.Rows(sink), List.of(node), schema(), Traits.NONE);
    }

    /**
     * As {@link #to}, for a sink that reads many rows a column at a time, which is quicker where results are many. Each row still
     * counts as one result, and a job can go on from its directory with either kind of sink.
     */
    public final void toBatches(String name, Sink<RowBatch> sink) {
        plan.add(name, new Operation.Write.Batches(sink), List.of(node), schema(), Traits.NONE);
    }

    /**
     * Stores a text that stands for the code of the step that gives these rows, such as its expression or a version number. An
     * {@linkplain EngineBuilder#upgrade upgrade} counts the step as changed if the text has. A plain restart does not compare it.
     *
     * @param text replaces any that the step has
     * @return this flow
     */
    public final Flow fingerprint(String text) {
        plan.fingerprint(node, text);
        return this;
    }

    final Flow then(String kind, Operation operation, Schema schema, Traits traits) {
        return new Flow(plan, plan.add(plan.freeName(kind), operation, List.of(node), schema, traits));
    }
}
