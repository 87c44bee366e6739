package io.millrace.sql.internal.plan.join;

import io.millrace.sql.internal.parse.SqlText;
import io.millrace.sql.query.SqlException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Rewrites the subqueries in one step's expressions as joins below it, each of which adds the fields that stand for its subquery. */
public final class Subqueries {
    private final SqlText text;
    private final RexBuilder rex;

    /** The names by which the subqueries read the step's input. */
    private final Set<CorrelationId> outer;

    private final RelNode input;
    private final Map<RexSubQuery, RexNode> replaced = new HashMap<>();

    /** The input, with the joins so far. */
    private RelNode rows;

    private Subqueries(RelNode step, RelNode input, SqlText text) {
        this.text = text;
        this.input = input;
        rex = step.getCluster().getRexBuilder();
        outer = step.getVariablesSet();
        rows = input;
    }

    /** A plan with joins in place of its subqueries. A step that has none, in or below it, stays the same object. */
    public static RelNode asJoins(RelNode root, SqlText text) {
        return asJoins(root, text, new IdentityHashMap<>());
    }

    private static RelNode asJoins(RelNode step, SqlText text, IdentityHashMap<RelNode, RelNode> done) {
        RelNode result = done.get(step);
        if (result != null) {
            return result;
        }
        List<RelNode> inputs = step.getInputs().stream()
                .map(input -> asJoins(input, text, done))
                .toList();
        if (step instanceof Filter filter && RexUtil.SubQueryFinder.containsSubQuery(filter)) {
            result = new Subqueries(step, inputs.get(0), text).filter(filter);
        } else if (step instanceof Project project && RexUtil.SubQueryFinder.containsSubQuery(project)) {
            result = new Subqueries(step, inputs.get(0), text).project(project);
        } else {
            result = inputs.equals(step.getInputs()) ? step : step.copy(step.getTraitSet(), inputs);
        }
        done.put(step, result);
        return result;
    }

    private RelNode project(Project step) {
        List<RexNode> values = step.getProjects().stream().map(this::replace).toList();
        return LogicalProject.create(rows, List.of(), values, step.getRowType().getFieldNames(), Set.of());
    }

    private RelNode filter(Filter step) {
        Map<Boolean, List<RexNode>> parts = RelOptUtil.conjunctions(step.getCondition()).stream()
                .collect(Collectors.partitioningBy(part -> RexUtil.SubQueryFinder.find(part) != null));
        rows = Joins.filtered(rows, parts.getOrDefault(false, List.of()));
        for (RexNode part : parts.getOrDefault(true, List.of())) {
            if (!(part instanceof RexSubQuery test && keepIfTrue(test))) {
                RexNode condition = replace(part);
                rows = Joins.filtered(rows, List.of(condition));
            }
        }
        int width = input.getRowType().getFieldCount();
        return width == rows.getRowType().getFieldCount()
                ? rows
                : LogicalProject.create(
                        rows,
                        List.of(),
                        Subquery.fieldsOf(rows).subList(0, width),
                        input.getRowType().getFieldNames(),
                        Set.of());
    }

    /** Adds a semi-join for an IN or EXISTS, where null and false are alike, and returns whether it has. */
    private boolean keepIfTrue(RexSubQuery test) {
        if (!test.isA(List.of(SqlKind.IN, SqlKind.EXISTS))) {
            return false;
        }
        Subquery subquery = subqueryOf(test);
        if (subquery.isSingle()) {
            return false;
        }
        List<RexNode> sought = test.getOperands().stream().map(this::replace).toList();
        List<RexNode> equalities = IntStream.range(0, sought.size())
                .mapToObj(i -> call(SqlStdOperatorTable.EQUALS, sought.get(i), value(test, subquery, i)))
                .toList();
        rows = LogicalJoin.create(
                rows, subquery.rows(), List.of(), on(test, subquery, equalities), Set.of(), JoinRelType.SEMI);
        return true;
    }

    private RexNode replace(RexNode expression) {
        return expression.accept(new RexShuttle() {
            @Override
            public RexNode visitSubQuery(RexSubQuery call) {
                RexNode known = replaced.get(call);
                RexNode value = known != null ? known : typed(join(call), call.getType());
                replaced.put(call, value);
                return value;
            }
        });
    }

    /** The steps above were checked against the subquery's type, even in whether it can be null. */
    private RexNode typed(RexNode value, RelDataType type) {
        return value.getType().equals(type) ? value : rex.makeAbstractCast(type, value, false);
    }

    private RexNode join(RexSubQuery call) {
        Subquery subquery = subqueryOf(call);
        if (call.isA(SqlKind.EXISTS)) {
            return subquery.isSingle() ? rex.makeLiteral(true) : exists(call, subquery, List.of());
        } else if (call.isA(SqlKind.SCALAR_QUERY)) {
            return scalar(call, subquery);
        } else if (!call.isA(SqlKind.IN)) {
            throw refuse(
                    call,
                    "Only IN, EXISTS and a single value can take a subquery. In place of ANY or ALL, compare with its MIN or MAX.");
        } else if (call.getOperands().size() > 1) {
            throw refuse(
                    call, "IN with several values works only as a condition of WHERE by itself. Use [NOT] EXISTS.");
        }
        RexNode sought = replace(call.getOperands().get(0));
        if (subquery.isSingle()) {
            return call(SqlStdOperatorTable.EQUALS, sought, scalar(call, subquery));
        }
        // Without an equal value, the answer is unknown if there is a null to compare, on either side.
        RexNode hasEqual =
                exists(call, subquery, List.of(call(SqlStdOperatorTable.EQUALS, sought, value(call, subquery, 0))));
        RexNode hasNull = exists(call, subquery, List.of(call(SqlStdOperatorTable.IS_NULL, value(call, subquery, 0))));
        RexNode hasAny = exists(call, subquery, List.of());
        RexNode isUnknown = call(
                SqlStdOperatorTable.OR,
                hasNull,
                call(SqlStdOperatorTable.AND, hasAny, call(SqlStdOperatorTable.IS_NULL, sought)));
        return call(
                SqlStdOperatorTable.OR,
                hasEqual,
                call(SqlStdOperatorTable.AND, isUnknown, rex.makeNullLiteral(hasEqual.getType())));
    }

    private RexNode exists(RexSubQuery call, Subquery subquery, List<RexNode> tests) {
        rows = new ExistsJoin(rows, subquery.rows(), on(call, subquery, tests));
        return rex.makeInputRef(rows, rows.getRowType().getFieldCount() - 1);
    }

    private RexNode scalar(RexSubQuery call, Subquery subquery) {
        if (!subquery.isSingle() && !isLimitedToOne(call.rel)) {
            throw refuse(
                    call,
                    "A subquery that stands for one value must be sure to have one row. Aggregate it without GROUP BY, as with MAX, or use IN.");
        }
        RexNode value = value(call, subquery, 0);
        rows = LogicalJoin.create(
                rows, subquery.rows(), List.of(), on(call, subquery, List.of()), Set.of(), JoinRelType.LEFT);
        return RexUtil.fixUp(rex, List.of(value), RelOptUtil.getFieldTypeList(rows.getRowType()))
                .get(0);
    }

    private static boolean isLimitedToOne(RelNode step) {
        return step instanceof Project project
                ? isLimitedToOne(project.getInput())
                : step instanceof Sort sort
                        && sort.fetch instanceof RexLiteral limit
                        && limit.getValue() instanceof BigDecimal count
                        && count.compareTo(BigDecimal.ONE) == 0;
    }

    private Subquery subqueryOf(RexSubQuery call) {
        return Subquery.of(asJoins(call.rel, text), problem -> refuse(call, problem));
    }

    private RexNode value(RexSubQuery call, Subquery subquery, int index) {
        return inJoin(call, subquery.values().get(index));
    }

    private RexNode on(RexSubQuery call, Subquery subquery, List<RexNode> tests) {
        List<RexNode> all = new ArrayList<>(tests);
        subquery.conditions().forEach(condition -> all.add(inJoin(call, condition)));
        return RexUtil.composeConjunction(rex, all);
    }

    /** An expression of a subquery, in the fields of the join that is added next. */
    private RexNode inJoin(RexSubQuery call, RexNode expression) {
        return RexUtil.shift(expression, rows.getRowType().getFieldCount()).accept(new RexShuttle() {
            @Override
            public RexNode visitFieldAccess(RexFieldAccess access) {
                int field = access.getField().getIndex();
                if (!(access.getReferenceExpr() instanceof RexCorrelVariable variable)
                        || !outer.contains(variable.id)
                        || variable.getType().getFieldCount()
                                != input.getRowType().getFieldCount()) {
                    throw refuse(
                            call,
                            "A subquery may read only the query just around it, and not from HAVING. Move this one to FROM and join it.");
                }
                return rex.makeInputRef(input, field);
            }
        });
    }

    private RexNode call(SqlOperator operator, RexNode... operands) {
        return rex.makeCall(operator, operands);
    }

    private SqlException refuse(RexSubQuery call, String problem) {
        SqlParserPos place = text.placeOf(call.getKind());
        return SqlText.refuse(place.getLineNum() > 0 ? place : text.placeOf(SqlKind.SCALAR_QUERY), problem);
    }
}
