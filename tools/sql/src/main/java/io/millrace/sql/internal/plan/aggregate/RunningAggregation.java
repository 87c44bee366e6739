package io.millrace.sql.internal.plan.aggregate;

import io.millrace.Aggregates;
import io.millrace.Flow;
import io.millrace.Trigger;
import io.millrace.WindowedFlow;
import io.millrace.Windows;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.ExtendedRows;
import io.millrace.sql.internal.relation.Grouping;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.Translation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlKind;

/** GROUP BY without a window, SELECT DISTINCT, and aggregates of all rows. */
public final class RunningAggregation implements Translation {
    @Override
    public Optional<Relation> translate(RelNode node, Planning planning) {
        if (!(node instanceof Aggregate step)) {
            return Optional.empty();
        }
        Relation input = planning.of(step.getInput());
        KeyedStateRules.requireFinal(input, planning, SqlKind.GROUP_BY_DISTINCT, "An aggregation");
        boolean byTime = input.timeFields().stream().anyMatch(step.getGroupSet()::get);
        return Optional.of(byTime ? ofEachInstant(step, input, planning) : ofAllTime(step, input, planning));
    }

    /** A group whose key has the event time is complete once the watermark has passed it, and so need not be kept. */
    private static Relation ofEachInstant(Aggregate step, Relation input, Planning planning) {
        List<Integer> keys = step.getGroupSet().asList();
        GroupByColumns summary = new GroupByColumns(planning, input);
        List<Integer> fields = summary.take(step);
        Relation results = summary.over(
                Windows.tumbling(Duration.ofNanos(1)), planning.settings().ofWindow());
        Set<Integer> times = input.timeFields().stream()
                .filter(keys::contains)
                .map(keys::indexOf)
                .collect(Collectors.toCollection(TreeSet::new));
        return new Relation(
                results.flow(),
                fields.stream().map(results.columns()::get).toList(),
                times,
                -1,
                -1,
                input.endless(),
                input.tables(),
                results.grouping());
    }

    private static Relation ofAllTime(Aggregate step, Relation input, Planning planning) {
        UnboundedGroupCheck.requireBounded(step, input, planning);
        List<String> fields = new ArrayList<>(
                List.of(ExtendedRows.names(input, step.getGroupSet().asList())));
        List<String> key = fields.stream().distinct().toList();
        ColumnNames names = new ColumnNames(key);
        List<io.millrace.Aggregate> aggregates = new ArrayList<>();
        for (AggregateCall call : step.getAggCallList()) {
            String name = names.take(step.getRowType().getFieldNames().get(fields.size()));
            fields.add(name);
            aggregates.add(planning.aggregate(
                            call.getAggregation(),
                            call.isDistinct(),
                            call.getArgList().stream().map(input.columns()::get).toList(),
                            call.hasFilter() ? input.columns().get(call.filterArg) : null)
                    .as(name)
                    .label(planning.label(call, name)));
        }
        if (aggregates.isEmpty()) {
            aggregates.add(Aggregates.count().as(names.take("rows")));
        }
        WindowedFlow all = key.isEmpty()
                ? input.flow().window(Windows.global()).fill()
                : KeyedStateRules.limited(input.flow().keyBy(key.toArray(String[]::new)), planning)
                        .window(Windows.global());
        Flow results = planning.settings()
                .early()
                .map(Trigger::every)
                .or(() -> input.endless() ? Optional.of(Trigger.everyRow()) : Optional.empty())
                .map(all::early)
                .orElse(all)
                .named(planning.operatorName("group"))
                .aggregate(aggregates.toArray(io.millrace.Aggregate[]::new));
        return new Relation(
                results,
                fields.stream().map(results.schema()::column).toList(),
                Set.of(),
                -1,
                -1,
                input.endless(),
                input.tables(),
                new Grouping(key, null, true));
    }
}
