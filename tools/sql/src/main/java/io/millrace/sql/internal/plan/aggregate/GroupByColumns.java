package io.millrace.sql.internal.plan.aggregate;

import io.millrace.Aggregate;
import io.millrace.Trigger;
import io.millrace.Window;
import io.millrace.WindowResults;
import io.millrace.WindowedFlow;
import io.millrace.Windows;
import io.millrace.extension.RowFilter;
import io.millrace.row.ColumnType;
import io.millrace.sql.internal.expression.Expressions;
import io.millrace.sql.internal.parse.EngineAggregate;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.Grouping;
import io.millrace.sql.internal.relation.PlannedWindows;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.query.QuerySettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The keys and aggregates of one window operator. It maps the input first only where a value must be computed or renamed. */
final class GroupByColumns {
    /** From these decimals on, {@link Aggregate#floating} gives a decfloat. */
    private static final int FLOATING_SUM_SCALE = 36;

    private static final List<String> BOUNDS = List.of("window_start", "window_end");

    private final Planning planning;
    private final Relation input;
    private final List<RexNode> values = new ArrayList<>();
    private final List<Integer> keys = new ArrayList<>();
    private final List<Measure> measures = new ArrayList<>();

    private record Measure(
            SqlAggFunction function,
            boolean distinct,
            List<Integer> arguments,
            RexNode condition,
            String name,
            String label) {}

    GroupByColumns(Planning planning, Relation input) {
        this.planning = planning;
        this.input = input;
    }

    /** Adds a key, and returns its field in the results. All keys come before the first aggregate. */
    int key(RexNode value) {
        keys.add(place(value));
        return BOUNDS.size() + keys.size() - 1;
    }

    /**
     * Adds a step's aggregates, and returns their fields in the results.
     *
     * @param valueOf what each field that the step reads is, as an expression over the input
     * @param gates conditions that every aggregated row must meet, beside any FILTER
     */
    List<Integer> measures(
            org.apache.calcite.rel.core.Aggregate step, Function<Integer, RexNode> valueOf, List<RexNode> gates) {
        List<Integer> fields = new ArrayList<>();
        for (AggregateCall call : step.getAggCallList()) {
            List<RexNode> arguments = call.getArgList().stream().map(valueOf).toList();
            List<RexNode> conditions = new ArrayList<>(gates);
            if (call.hasFilter()) {
                conditions.add(valueOf.apply(call.filterArg));
            }
            String name = step.getRowType().getFieldNames().get(step.getGroupCount() + fields.size());
            fields.add(measure(call, arguments, planning.allOf(conditions), name));
        }
        return fields;
    }

    private int measure(AggregateCall call, List<RexNode> arguments, RexNode condition, String name) {
        SqlAggFunction function = call.getAggregation();
        List<RexNode> operands = arguments;
        if (function.getKind() == SqlKind.SUM
                && !call.isDistinct()
                && arguments.get(0) instanceof RexCall product
                && isDecimalProduct(product)
                && floatsLikeProduct(product)) {
            function = EngineAggregate.SUM_PRODUCT;
            operands = product.getOperands();
        }
        List<Integer> places = operands.stream().map(this::place).toList();
        return add(new Measure(function, call.isDistinct(), places, condition, name, planning.label(call, name)));
    }

    /** Adds the number of the rows that meet a condition, and returns its field in the results. */
    int count(RexNode condition) {
        return add(new Measure(SqlStdOperatorTable.COUNT, false, List.of(), condition, "rows", "rows"));
    }

    private int add(Measure measure) {
        measures.add(measure);
        return BOUNDS.size() + keys.size() + measures.size() - 1;
    }

    /** Whether the engine's sum of products is a decfloat whenever this product is, so that it cannot overflow sooner. */
    private boolean floatsLikeProduct(RexCall product) {
        Expressions expressions = planning.expressions(input);
        List<ColumnType> factors =
                product.getOperands().stream().map(expressions::typeOf).toList();
        return !expressions.typeOf(product).isFloating()
                || factors.stream().anyMatch(ColumnType::isFloating)
                || factors.stream().mapToInt(ColumnType::scale).sum() >= FLOATING_SUM_SCALE;
    }

    private static boolean isDecimalProduct(RexCall call) {
        List<RexNode> factors = call.getOperands();
        IntStream scales = factors.stream().mapToInt(factor -> factor.getType().getScale());
        return call.getKind() == SqlKind.TIMES
                && SqlTypeUtil.isDecimal(call.getType())
                && factors.stream().allMatch(RexInputRef.class::isInstance)
                && scales.sum() == call.getType().getScale();
    }

    private int place(RexNode value) {
        if (!values.contains(value)) {
            values.add(value);
        }
        return values.indexOf(value);
    }

    /**
     * Adds the operator. The fields of its results are the window's start and end, the keys, and the aggregates.
     *
     * @param factors the values that the call's factors name
     */
    Relation over(PlannedWindows windows, List<RexNode> factors, QuerySettings settings) {
        List<Integer> places = factors.stream().map(this::place).toList();
        Relation results = over(
                rows -> windows.window(rows.namesOf(places)), windows.call().fill(), settings);
        return results.groupedBy(new Grouping(results.grouping().key(), windows, false));
    }

    private Relation over(Function<Relation, Window> windowOf, boolean fill, QuerySettings settings) {
        if (measures.isEmpty()) {
            count(planning.always());
        }
        Map<Integer, Integer> moved = new HashMap<>();
        measures.forEach(measure -> RelOptUtil.InputFinder.bits(measure.condition())
                .forEach(field -> moved.put(field, place(planning.field(input, field)))));
        Relation rows = prepared();
        List<String> key = rows.namesOf(keys);
        List<String> distinctKey = key.stream().distinct().toList();

        List<String> fields = new ArrayList<>(BOUNDS);
        fields.addAll(key);
        ColumnNames names = new ColumnNames(fields);
        Map<RexNode, RowFilter> filters = new HashMap<>();
        List<Aggregate> aggregates = new ArrayList<>();
        for (Measure measure : measures) {
            String name = names.take(measure.name());
            fields.add(name);
            List<String> arguments = rows.namesOf(measure.arguments());
            Aggregate aggregate = planning.aggregate(measure.function(), measure.distinct(), arguments);
            aggregate = aggregate.as(name).label(measure.label());
            if (measure.function().equals(EngineAggregate.SUM_PRODUCT) && !settings.hasFixedScaleProducts()) {
                aggregate = aggregate.floating();
            }
            if (!measure.condition().isAlwaysTrue()) {
                aggregate = aggregate.where(filters.computeIfAbsent(
                        measure.condition(),
                        condition -> planning.expressions(rows).filter(renumbered(condition, moved))));
            }
            aggregates.add(aggregate);
        }

        Window window = windowOf.apply(rows);
        WindowedFlow windowed =
                key.isEmpty() ? rows.flow().window(window) : rows.keyBy(keys).window(window);
        windowed = windowed.named(planning.operatorName("window")).allowedLateness(settings.allowedLateness());
        if (settings.early().isPresent()) {
            windowed = windowed.early(Trigger.every(settings.early().get()));
        }
        WindowResults results = (fill ? windowed.fill() : windowed).aggregate(aggregates.toArray(Aggregate[]::new));
        results.fingerprint(planning.expressions(input)
                .fingerprints()
                .of(measures.stream().map(Measure::condition).toList()));
        planning.late(input, results.late());
        return input.aggregated(results, fields, Grouping.UNKNOWN.withKey(distinctKey))
                .withTimes(Set.of(), 0, 1);
    }

    /** The input, with a field for each key and argument. If it must be mapped, it keeps the time column too, so that late rows show it. */
    private Relation prepared() {
        boolean isPlain = values.stream().allMatch(RexInputRef.class::isInstance)
                && keys.stream().noneMatch(place -> BOUNDS.contains(input.nameFor(values.get(place))));
        if (!isPlain) {
            input.timeFields().forEach(field -> place(planning.field(input, field)));
        }
        List<String> names = values.stream()
                .map(input::nameFor)
                .map(new ColumnNames(BOUNDS)::take)
                .toList();
        List<RexNode> guarded =
                IntStream.range(0, values.size()).mapToObj(this::guarded).toList();
        Relation rows = countingZeroDivisions(guarded);
        return isPlain ? planning.select(rows, values, names) : planning.project(rows, guarded, names, Map.of());
    }

    private RexNode guarded(int place) {
        List<RexNode> conditions = measures.stream()
                .filter(measure -> measure.arguments().contains(place))
                .map(Measure::condition)
                .toList();
        return keys.contains(place)
                ? values.get(place)
                : FilterGuards.guarded(values.get(place), conditions, planning.rexBuilder());
    }

    /** The engine does not count divisions by zero within an aggregate's FILTER. So a FILTER that is evaluated nowhere else also runs in a filter that keeps every row. */
    private Relation countingZeroDivisions(List<RexNode> guarded) {
        Relation rows = input;
        Set<RexNode> seen = new HashSet<>();
        measures.stream()
                .filter(measure -> measure.arguments().stream()
                        .anyMatch(place -> !guarded.get(place).equals(values.get(place))))
                .forEach(measure -> seen.add(measure.condition()));
        for (Measure measure : measures) {
            if (Expressions.divides(measure.condition()) && seen.add(measure.condition())) {
                RexNode always =
                        planning.rexBuilder().makeCall(SqlStdOperatorTable.OR, measure.condition(), planning.always());
                rows = rows.in(planning.expressions(rows).filtered(rows.flow(), always));
            }
        }
        return rows;
    }

    static RexNode renumbered(RexNode expression, Map<Integer, Integer> fields) {
        return WindowedRows.replaceFields(
                expression,
                field -> new RexInputRef(Objects.requireNonNull(fields.get(field.getIndex())), field.getType()));
    }

    /**
     * Aggregates the rows of each instant, in windows of one nanosecond. The step reads the input as it is, and its keys fix the event time.
     * The results have the step's fields.
     */
    Relation ofEachInstant(org.apache.calcite.rel.core.Aggregate step, QuerySettings settings) {
        List<Integer> groupBy = step.getGroupSet().asList();
        List<Integer> fields = new ArrayList<>();
        List<RexNode> inputs = planning.fields(input);
        groupBy.forEach(field -> fields.add(key(inputs.get(field))));
        fields.addAll(measures(step, inputs::get, List.of()));
        Relation results = over(rows -> Windows.tumbling(Duration.ofNanos(1)), /* fill= */ false, settings);
        Set<Integer> times = input.timeFields().stream()
                .filter(groupBy::contains)
                .map(groupBy::indexOf)
                .collect(Collectors.toCollection(TreeSet::new));
        return input.aggregated(results.flow(), results.namesOf(fields), results.grouping())
                .withTimes(times, -1, -1);
    }
}
