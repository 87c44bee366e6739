package io.millrace.sql.internal.plan.aggregate;

import io.millrace.Aggregates;
import io.millrace.Flow;
import io.millrace.Trigger;
import io.millrace.WindowedFlow;
import io.millrace.Windows;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.Grouping;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rex.RexNode;

/** GROUP BY without a window, SELECT DISTINCT, and aggregates of all rows. */
public final class RunningAggregation {
    private RunningAggregation() {}

    public static Relation translate(Aggregate step, Planning planning) {
        Relation input = planning.of(step.getInput());

        if (input.timeFields().stream().noneMatch(step.getGroupSet()::get)) {
            return ofAllTime(step, input, planning);
        }
        // A group whose key has the event time is complete once the watermark has passed it, and so need not be kept.
        return new GroupByColumns(planning, input)
                .ofEachInstant(step, planning.settings().ofWindow());
    }

    private static Relation ofAllTime(Aggregate step, Relation input, Planning planning) {
        UnboundedGroupCheck.requireBounded(step, input, planning);
        List<String> fields = new ArrayList<>(input.namesOf(step.getGroupSet().asList()));
        List<String> key = fields.stream().distinct().toList();
        ColumnNames names = new ColumnNames(key);
        List<io.millrace.Aggregate> aggregates = new ArrayList<>();
        for (AggregateCall call : step.getAggCallList()) {
            String name = names.take(step.getRowType().getFieldNames().get(fields.size()));
            fields.add(name);
            io.millrace.Aggregate aggregate =
                    planning.aggregate(call.getAggregation(), call.isDistinct(), input.namesOf(call.getArgList()));
            if (call.hasFilter()) {
                aggregate = aggregate.where(planning.expressions(input).filter(planning.field(input, call.filterArg)));
            }
            aggregates.add(aggregate.as(name).label(planning.label(call, name)));
        }
        if (aggregates.isEmpty()) {
            aggregates.add(Aggregates.count().as(names.take("rows")));
        }
        WindowedFlow all = key.isEmpty()
                ? input.flow().window(Windows.global()).fill()
                : KeyedStateRules.limited(input.keyBy(step.getGroupSet().asList()), planning)
                        .window(Windows.global());
        Optional<Trigger> early = planning.settings().early().map(Trigger::every);
        if (early.isPresent() || input.endless()) {
            all = all.early(early.orElseGet(Trigger::everyRow));
        }
        Flow results =
                all.named(planning.operatorName("group")).aggregate(aggregates.toArray(io.millrace.Aggregate[]::new));
        List<RexNode> conditions = step.getAggCallList().stream()
                .map(call -> call.hasFilter() ? planning.field(input, call.filterArg) : planning.always())
                .toList();
        results.fingerprint(planning.expressions(input).fingerprints().of(conditions));
        return input.aggregated(results, fields, new Grouping(key, null, true));
    }
}
