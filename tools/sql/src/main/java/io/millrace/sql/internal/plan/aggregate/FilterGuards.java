package io.millrace.sql.internal.plan.aggregate;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * Keeps an aggregate's argument from being computed for the rows that its FILTER leaves out. Arguments are computed before any aggregate
 * sees them, and equal ones share a column, so each is computed for the rows that any of its readers takes.
 */
public final class FilterGuards {
    private FilterGuards() {}

    /** A value that is null unless a row meets one of some conditions. */
    static RexNode guarded(RexNode value, Collection<RexNode> conditions, RexBuilder builder) {
        if (!(value instanceof RexCall call)
                || conditions.isEmpty()
                || conditions.stream().anyMatch(RexNode::isAlwaysTrue)) {
            return value;
        }
        RexNode any = RexUtil.composeDisjunction(builder, conditions);
        List<RexNode> operands = List.of(any, value, builder.makeNullLiteral(value.getType()));
        return builder.makeCall(call.getParserPosition(), value.getType(), SqlStdOperatorTable.CASE, operands);
    }

    /** The same aggregation, with guards. That of a window function gets them from its {@link GroupByColumns}. */
    public static Aggregate applyTo(Aggregate step) {
        if (step.getAggCallList().stream().noneMatch(AggregateCall::hasFilter)
                || !(step.getInput() instanceof Project project)
                || project.containsOver()
                || WindowedRows.of(project).isPresent()) {
            return step;
        }
        RexBuilder builder = step.getCluster().getRexBuilder();
        List<RexNode> values = new ArrayList<>(project.getProjects());
        for (int field = 0; field < values.size(); field++) {
            List<RexNode> conditions = new ArrayList<>();
            boolean alwaysRead = step.getGroupSet().get(field);
            for (AggregateCall call : step.getAggCallList()) {
                alwaysRead |= call.filterArg == field;
                if (call.getArgList().contains(field)) {
                    conditions.add(
                            call.hasFilter() ? project.getProjects().get(call.filterArg) : builder.makeLiteral(true));
                }
            }
            if (!alwaysRead) {
                values.set(field, guarded(values.get(field), conditions, builder));
            }
        }
        RelNode input = project.copy(project.getTraitSet(), project.getInput(), values, project.getRowType());
        return (Aggregate) step.copy(step.getTraitSet(), List.of(input));
    }
}
