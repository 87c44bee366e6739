package io.millrace.sql.internal.relation;

import io.millrace.Aggregate;
import io.millrace.Aggregates;
import io.millrace.Flow;
import io.millrace.row.Column;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import io.millrace.sql.internal.expression.Expressions;
import io.millrace.sql.internal.expression.function.ExpressionCompiler;
import io.millrace.sql.internal.expression.function.UnsupportedExpressionException;
import io.millrace.sql.internal.parse.EngineAggregate;
import io.millrace.sql.internal.parse.SqlText;
import io.millrace.sql.internal.type.SqlTypes;
import io.millrace.sql.query.SqlException;
import io.millrace.sql.query.SqlResults;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/** The planning of one query: walks its steps, and offers what their translations share. */
public final class Planning {
    /** Adds the operators of one step, and gives its rows. */
    public interface Translation {
        Relation translate(RelNode node, Planning planning);
    }

    private final Translation translation;
    private final String name;
    private final SqlText text;
    private final RelNode root;
    private final SettingsInUse settings;
    private final ZoneId zone;
    private final IdentityHashMap<RelNode, Relation> planned = new IdentityHashMap<>();
    private final Map<String, Integer> operators = new HashMap<>();
    private final List<SqlResults.Late> late = new ArrayList<>();
    private final List<RangedScan> scans = new ArrayList<>();

    public Planning(
            Translation translation, String name, SqlText text, RelNode root, SettingsInUse settings, ZoneId zone) {
        this.translation = translation;
        this.name = name;
        this.text = text;
        this.root = root;
        this.settings = settings;
        this.zone = zone;
    }

    /** The rows of a step. Its operators are added once, however often it is asked for. */
    public Relation of(RelNode node) {
        Relation relation = planned.get(node);
        if (relation == null) {
            try {
                relation = translation.translate(node, this);
            } catch (UnsupportedExpressionException e) {
                throw refuse(e.node(), String.valueOf(e.getMessage()));
            } catch (SqlException e) {
                throw e;
            } catch (IllegalArgumentException e) {
                throw refuse(node, String.valueOf(e.getMessage()));
            }
            relation = relation.withEverNew(
                    node instanceof TableScan ? relation.everNew() : TimeLineage.of(node, this::everNew));
            planned.put(node, relation);
        }
        return relation;
    }

    /** A step that was planned together with the one above it has no relation of its own, and is not given one here. */
    private ImmutableBitSet everNew(RelNode node) {
        Relation relation = node instanceof TableScan ? of(node) : planned.get(node);
        return relation != null ? relation.everNew() : TimeLineage.of(node, this::everNew);
    }

    public Expressions expressions(Relation input) {
        return expressions(input.columns());
    }

    public Expressions expressions(List<Column> inputs) {
        return new Expressions(inputs, zone, settings.all(), this::wordingOf);
    }

    private String wordingOf(RexNode value) {
        return text.written(text.placeOf(value)).orElse("a value");
    }

    /** What errors call an aggregate: the name of its column, or else what the query has for it. */
    public String label(AggregateCall call, String name) {
        return ExpressionCompiler.isGeneratedName(name)
                ? text.written(call.getParserPosition())
                        .orElse(call.getAggregation().getName())
                : name;
    }

    /** Maps to a flow that has just these values, under these names where they are free. Some take the wider type given for them. */
    public Relation project(Relation input, List<RexNode> values, List<String> names, Map<Integer, ColumnType> wider) {
        Expressions expressions = expressions(input);
        ColumnNames free = new ColumnNames(List.of());
        Schema.Builder builder = Schema.builder();
        for (int i = 0; i < values.size(); i++) {
            builder.column(free.take(names.get(i)), wider.getOrDefault(i, expressions.typeOf(values.get(i))));
        }
        Schema schema = builder.build();
        Flow flow = expressions.mapped(input.flow(), values, schema);
        return input.projected(values, flow, schema.columns())
                .groupedBy(input.grouping().withKey(List.of()));
    }

    /** Like {@link #project}, but it keeps the key of the rows' grouping, and adds no operator if no value is computed. */
    public Relation select(Relation input, List<RexNode> values, List<String> names) {
        if (values.stream().allMatch(RexInputRef.class::isInstance)) {
            List<Column> same = values.stream()
                    .map(value -> input.columns().get(((RexInputRef) value).getIndex()))
                    .toList();
            return input.projected(values, input.flow(), same);
        }
        Relation wide = input;
        List<RexNode> all = new ArrayList<>(values);
        List<String> allNames = new ArrayList<>(names);
        List<Integer> keyPlaces = new ArrayList<>();
        for (String key : input.grouping().key()) {
            int place = IntStream.range(0, values.size())
                    .filter(i -> values.get(i) instanceof RexInputRef field
                            && input.columns().get(field.getIndex()).name().equals(key))
                    .findFirst()
                    .orElse(all.size());
            if (place == all.size()) {
                wide = wide.plus(key);
                all.add(field(wide, wide.columns().size() - 1));
                allNames.add(key);
            }
            keyPlaces.add(place);
        }
        Flow flow = project(wide, all, allNames, Map.of()).flow();
        List<Column> columns = flow.schema().columns();
        List<String> key =
                keyPlaces.stream().map(place -> columns.get(place).name()).toList();
        List<Column> places =
                values.stream().map(value -> columns.get(values.indexOf(value))).toList();
        return input.projected(values, flow, places).groupedBy(input.grouping().withKey(key));
    }

    /** Likewise, under the names of a step's fields. */
    public Relation select(Relation input, List<RexNode> values, RelNode step) {
        return select(input, values, step.getRowType().getFieldNames());
    }

    /** A reference to each of a relation's fields. */
    public List<RexNode> fields(Relation input) {
        return IntStream.range(0, input.columns().size())
                .mapToObj(index -> field(input, index))
                .toList();
    }

    public RexNode field(Relation input, int index) {
        ColumnType type = input.columns().get(index).type();
        return rexBuilder().makeInputRef(SqlTypes.of(type, rexBuilder().getTypeFactory()), index);
    }

    /** The constant TRUE. */
    public RexNode always() {
        return rexBuilder().makeLiteral(true);
    }

    /** The AND of some conditions, which is TRUE if there are none. */
    public RexNode allOf(List<RexNode> conditions) {
        return RexUtil.composeConjunction(rexBuilder(), conditions);
    }

    /** The condition that a value is greater than a number. */
    public RexNode exceeds(RexNode value, int bound) {
        RexNode literal = rexBuilder().makeBigintLiteral(BigDecimal.valueOf(bound));
        return rexBuilder().makeCall(SqlStdOperatorTable.GREATER_THAN, value, literal);
    }

    public Relation filter(Relation input, RexNode condition) {
        return condition.isAlwaysTrue() ? input : input.in(expressions(input).filtered(input.flow(), condition));
    }

    /** The engine's aggregate for a call on some columns. */
    public Aggregate aggregate(SqlAggFunction function, boolean distinct, List<String> columns) {
        SqlKind kind = function.getKind();
        if (kind == SqlKind.MIN || kind == SqlKind.MAX) {
            return kind == SqlKind.MIN ? Aggregates.min(columns.get(0)) : Aggregates.max(columns.get(0));
        }
        if (kind == SqlKind.COUNT && distinct) {
            return Aggregates.countDistinct(columns);
        }
        if (kind == SqlKind.COUNT && columns.size() <= 1) {
            return columns.isEmpty() ? Aggregates.count() : Aggregates.count(columns.get(0));
        }
        if (function instanceof EngineAggregate own) {
            Aggregate aggregate = distinct ? own.over(columns).distinct() : own.over(columns);
            OptionalInt decimals = settings.all().quotientDecimals();
            if (kind != SqlKind.AVG) {
                return aggregate;
            }
            return decimals.isPresent() ? aggregate.decimals(decimals.getAsInt()) : aggregate.toDouble();
        }
        String problem = kind == SqlKind.COUNT
                ? "COUNT takes one value, unless it is DISTINCT."
                : "The aggregate " + function.getName()
                        + " is not supported. There are COUNT, SUM, MIN, MAX, AVG, VWAP, TWAP, FIRST_VALUE, LAST_VALUE, ARG_MIN, ARG_MAX, VARIANCE, STDDEV, COVAR_SAMP, CORR, REGR_SLOPE, MEDIAN and APPROX_QUANTILE.";
        throw SqlText.refuse(text.placeOf(function), problem);
    }

    /** A name that stays the same while the query's stateful steps do: {@code bars-window}, {@code bars-window-2}. */
    public String operatorName(String kind) {
        int count = operators.merge(kind, 1, Integer::sum);
        return name + "-" + kind + (count == 1 ? "" : "-" + count);
    }

    /** Offers the rows that were late for an operator with this input. */
    public void late(Relation input, Flow rows) {
        late.add(new QueryFlows.LateFlow(input.tables(), rows));
    }

    public List<SqlResults.Late> late() {
        return late;
    }

    /** The uses of tables with a range that have been planned so far, in order. */
    public List<RangedScan> scans() {
        return scans;
    }

    public SettingsInUse settings() {
        return settings;
    }

    /** The query's last step. */
    public RelNode root() {
        return root;
    }

    public ZoneId zone() {
        return zone;
    }

    public RexBuilder rexBuilder() {
        return root.getCluster().getRexBuilder();
    }

    /** What follows the advice to bound a rank or a join, if the query may have tried that with a parameter. */
    public String adviceOnBounds() {
        return text.hasParameters() ? " A parameter is no such bound, so keep a constant one beside it." : "";
    }

    /** A problem at the first construct of a kind. */
    public SqlException refuse(SqlKind near, String problem) {
        return SqlText.refuse(text.placeOf(near), problem);
    }

    /** A problem at the construct that a step comes from. */
    public SqlException refuse(RelNode step, String problem) {
        if (step instanceof Join join) {
            return SqlText.refuse(JoinPositions.of(join, root, text), problem);
        }
        if (step instanceof org.apache.calcite.rel.core.Aggregate) {
            return refuse(SqlKind.GROUP_BY_DISTINCT, problem);
        }
        return refuse(
                step instanceof Project project && project.containsOver() ? SqlKind.OVER : SqlKind.SELECT, problem);
    }

    public SqlException refuse(RexNode near, String problem) {
        return SqlText.refuse(text.placeOf(near), problem);
    }
}
