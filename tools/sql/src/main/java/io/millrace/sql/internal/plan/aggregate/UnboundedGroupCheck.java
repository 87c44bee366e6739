package io.millrace.sql.internal.plan.aggregate;

import io.millrace.sql.internal.parse.EngineAggregate;
import io.millrace.sql.internal.parse.SqlText;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.util.TimeUnitRange;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;

/** Refuses an aggregation of all time whose state is sure to grow with every new instant of an endless input. */
final class UnboundedGroupCheck {
    private static final Pattern KEEP_APART = Pattern.compile("\\|\\||CONCAT|UPPER|LOWER|REPLACE");

    private UnboundedGroupCheck() {}

    static void requireBounded(Aggregate step, Relation input, Planning planning) {
        if (!input.endless()) {
            return;
        }
        for (AggregateCall call : step.getAggCallList()) {
            if (call.getAggregation().equals(EngineAggregate.TWAP)
                    && planning.settings().all().stateTtl().isEmpty()) {
                throw SqlText.refuse(
                        call.getParserPosition(),
                        "TWAP without a window would keep every row of an endless input. Use a window, or TWAP(price) OVER (PARTITION BY symbol ORDER BY ts), or set state_ttl.");
            }
            if (call.isDistinct()
                    && call.getAggregation().getKind() == SqlKind.COUNT
                    && call.getArgList().stream().anyMatch(field -> followsTime(step.getInput(), field, planning))) {
                throw planning.refuse(
                        SqlKind.COUNT,
                        "COUNT(DISTINCT) of event time would keep every time of an endless input. Count in a window, such as TUMBLE.");
            }
        }
        if (planning.settings().all().stateTtl().isEmpty()
                && step.getGroupSet().asList().stream().anyMatch(key -> followsTime(step.getInput(), key, planning))) {
            throw planning.refuse(
                    SqlKind.GROUP_BY_DISTINCT,
                    "This would keep a group for every time of an endless input. Group by the time column unchanged and convert it afterwards, or set state_ttl.");
        }
    }

    /** Whether a field is the event time, or is computed from it so that different times give different values. */
    private static boolean followsTime(RelNode node, int field, Planning planning) {
        if (planning.of(node).timeFields().contains(field)) {
            return true;
        }
        if (node instanceof Filter filter) {
            // A rank is planned together with the filter that bounds it, and cannot be alone.
            boolean readsOver = filter.getInput() instanceof Project project && project.containsOver();
            return !readsOver && followsTime(filter.getInput(), field, planning);
        }
        return node instanceof Project project
                && !project.containsOver()
                && keepsApart(
                        project.getProjects().get(field), below -> followsTime(project.getInput(), below, planning));
    }

    private static long countVarying(List<RexNode> values) {
        return values.stream()
                .filter(value -> !RelOptUtil.InputFinder.bits(value).isEmpty())
                .count();
    }

    private static boolean keepsApart(RexNode value, IntPredicate followsTime) {
        if (value instanceof RexInputRef field) {
            return followsTime.test(field.getIndex());
        }
        if (!(value instanceof RexCall call)) {
            return false;
        }
        long times = call.getOperands().stream()
                .filter(operand -> keepsApart(operand, followsTime))
                .count();
        SqlTypeName type = call.getType().getSqlTypeName();
        return switch (call.getOperator().getName().endsWith("CAST") ? SqlKind.CAST : call.getKind()) {
            case CAST -> times > 0 && type != SqlTypeName.DATE && type != SqlTypeName.TIME;
            case EXTRACT ->
                times > 0
                        && call.getOperands().get(0) instanceof RexLiteral unit
                        && unit.getValue() == TimeUnitRange.EPOCH;
            // The difference between two varying values can repeat, so it does not count.
            case MINUS, CHECKED_MINUS -> times == 1 && countVarying(call.getOperands()) == 1;
            case PLUS, CHECKED_PLUS, TIMES, CHECKED_TIMES, TIMESTAMP_ADD, TRIM, COALESCE -> times > 0;
            default ->
                times > 0 && KEEP_APART.matcher(call.getOperator().getName()).matches();
        };
    }
}
