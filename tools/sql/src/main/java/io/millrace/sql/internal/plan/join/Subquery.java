package io.millrace.sql.internal.plan.join;

import io.millrace.sql.internal.parse.QuerySize;
import io.millrace.sql.query.SqlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * A subquery, with all that reads the outer query taken out of its rows, so that those can be joined.
 *
 * @param values what it selects, from the fields of the rows and of the outer query
 * @param conditions those that read the outer query, likewise
 * @param isSingle whether it aggregates all its rows, and so has one for each outer row. Where a join finds none, the values are those of no rows.
 */
record Subquery(RelNode rows, List<RexNode> values, List<RexNode> conditions, boolean isSingle) {
    private static final String UNSUPPORTED =
            "A subquery may read the query just around it in its WHERE and its SELECT, and by equalities alone under an"
                    + " aggregate. Move this one to FROM and join it.";

    /** Refuses a step whose rows cannot be made independent of the outer query. */
    static Subquery of(RelNode step, Function<String, SqlException> refuse) {
        boolean isCorrelated = !RelOptUtil.getVariablesUsed(step).isEmpty();
        if (!isCorrelated) {
            return new Subquery(step, fieldsOf(step), List.of(), hasOneRow(step));
        } else if (step instanceof Project project && !project.containsOver()) {
            Subquery input = of(project.getInput(), refuse);
            return new Subquery(
                    input.rows,
                    project.getProjects().stream().map(input::expand).toList(),
                    input.conditions,
                    input.isSingle);
        } else if (step instanceof Filter filter) {
            return ofMany(filter.getInput(), refuse).where(filter.getCondition());
        } else if (step instanceof Aggregate aggregate && aggregate.getGroupType() == Aggregate.Group.SIMPLE) {
            return ofMany(aggregate.getInput(), refuse).grouped(aggregate, refuse);
        }
        throw refuse.apply(UNSUPPORTED);
    }

    private static Subquery ofMany(RelNode step, Function<String, SqlException> refuse) {
        Subquery input = of(step, refuse);
        if (input.isSingle && !input.conditions.isEmpty()) {
            throw refuse.apply(UNSUPPORTED);
        }
        return new Subquery(input.rows, input.values, input.conditions, false);
    }

    private static boolean hasOneRow(RelNode step) {
        return step instanceof Project project
                ? hasOneRow(project.getInput())
                : step instanceof Aggregate aggregate && aggregate.getGroupCount() == 0;
    }

    static List<RexNode> fieldsOf(RelNode step) {
        return List.copyOf(step.getCluster().getRexBuilder().identityProjects(step.getRowType()));
    }

    /** An expression of what it selects, in the fields of its rows. */
    private RexNode expand(RexNode expression) {
        return QuerySize.requireSmall(expression.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef field) {
                return values.get(field.getIndex());
            }
        }));
    }

    private Subquery where(RexNode condition) {
        List<RexNode> outer = new ArrayList<>(conditions);
        List<RexNode> own = new ArrayList<>();
        RelOptUtil.conjunctions(expand(condition))
                .forEach(part -> (RexUtil.containsCorrelation(part) ? outer : own).add(part));
        return new Subquery(Joins.filtered(rows, own), values, outer, false);
    }

    /** Also groups by what the outer query's values are compared with. */
    private Subquery grouped(Aggregate step, Function<String, SqlException> refuse) {
        RexBuilder rex = step.getCluster().getRexBuilder();
        List<RexNode> inputs = new ArrayList<>(values);
        List<RexNode> outer = new ArrayList<>();
        for (RexNode condition : conditions) {
            if (RelOptUtil.InputFinder.bits(condition).isEmpty()) {
                outer.add(condition);
                continue;
            }
            if (!(condition instanceof RexCall equality)
                    || !equality.isA(List.of(SqlKind.EQUALS, SqlKind.IS_NOT_DISTINCT_FROM))) {
                throw refuse.apply(UNSUPPORTED);
            }
            int own = RexUtil.containsCorrelation(equality.getOperands().get(0)) ? 1 : 0;
            RexNode key = equality.getOperands().get(own);
            RexNode other = equality.getOperands().get(1 - own);
            if (!RelOptUtil.InputFinder.bits(other).isEmpty()) {
                throw refuse.apply(UNSUPPORTED);
            }
            RexNode group = rex.makeInputRef(key.getType(), step.getGroupCount() + inputs.size() - values.size());
            outer.add(rex.makeCall(equality.getParserPosition(), equality.getOperator(), List.of(other, group)));
            inputs.add(key);
        }
        if (inputs.stream().anyMatch(RexUtil::containsCorrelation)) {
            throw refuse.apply(UNSUPPORTED);
        }
        ImmutableBitSet keys = step.getGroupSet().union(ImmutableBitSet.range(values.size(), inputs.size()));
        RelNode below = LogicalProject.create(rows, List.of(), inputs, (List<String>) null, Set.of());
        List<AggregateCall> calls = step.getAggCallList().stream()
                .map(call ->
                        call.adaptTo(below, call.getArgList(), call.filterArg, step.hasEmptyGroup(), keys.isEmpty()))
                .toList();
        RelNode groups = LogicalAggregate.create(below, List.of(), keys, null, calls);

        List<RexNode> fields = fieldsOf(groups);
        List<RexNode> selected = new ArrayList<>(fields.subList(0, step.getGroupCount()));
        for (int i = 0; i < calls.size(); i++) {
            RexNode value = fields.get(keys.cardinality() + i);
            boolean isCount = calls.get(i).getAggregation().getKind() == SqlKind.COUNT;
            selected.add(
                    isCount
                            ? rex.makeCall(SqlStdOperatorTable.COALESCE, value, rex.makeZeroLiteral(value.getType()))
                            : value);
        }
        return new Subquery(groups, selected, outer, step.getGroupCount() == 0);
    }
}
