package io.millrace.sql.internal.plan.aggregate;

import io.millrace.sql.internal.parse.EngineAggregate;
import io.millrace.sql.internal.parse.SqlText;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlKind;

/** Refuses an aggregation of all time whose state is sure to grow with every row of an endless input. */
final class UnboundedGroupCheck {

    private UnboundedGroupCheck() {}

    static void requireBounded(Aggregate step, Relation input, Planning planning) {
        if (!input.endless()) {
            return;
        }
        KeyedStateRules.requireRecurringKey(
                input, step.getGroupSet().asList(), SqlKind.GROUP_BY_DISTINCT, "GROUP BY", planning);
        for (AggregateCall call : step.getAggCallList()) {
            if (call.getAggregation().equals(EngineAggregate.TWAP)
                    && planning.settings().all().stateTtl().isEmpty()) {
                throw SqlText.refuse(
                        call.getParserPosition(),
                        "TWAP without a window would keep every row of an endless input. Use a window, or TWAP(price) OVER (PARTITION BY symbol ORDER BY ts), or set state_ttl.");
            }
            if (call.isDistinct() && call.getArgList().stream().anyMatch(input.everNew()::get)) {
                throw SqlText.refuse(
                        call.getParserPosition(),
                        call.getAggregation().getName()
                                + "(DISTINCT) of event time would keep every time of an endless input. Count in a window, such as TUMBLE.");
            }
        }
    }
}
