package io.millrace.sql.internal.plan.over;

import io.millrace.KeyedFlow;
import io.millrace.KeyedResults;
import io.millrace.Rolling;
import io.millrace.Ttl;
import io.millrace.sql.internal.plan.over.OverCalls.RollingCall;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.ExtendedRows;
import io.millrace.sql.internal.relation.KeyedStateRules;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.TimeTerm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.jspecify.annotations.Nullable;

/**
 * A SELECT with OVER: one operator of rolling columns for each different PARTITION BY. Deduplication needs nothing more,
 * since it is a filter on ROW_NUMBER.
 */
public final class OverColumns {
    private OverColumns() {}

    public static Relation translate(Project project, Planning planning) {
        Relation input = planning.of(project.getInput());
        KeyedStateRules.requireFinal(input, project, "OVER", planning);
        OverCalls calls =
                new OverCalls(planning, input, project.getInput().getRowType().getFieldNames());
        ExtendedRows wide = new ExtendedRows(planning, input);
        Map<Set<Integer>, List<RollingCall>> partitions = new LinkedHashMap<>();
        for (RexOver over : oversIn(project)) {
            List<RexNode> keys = over.getWindow().partitionKeys.isEmpty()
                    ? List.of(planning.always())
                    : over.getWindow().partitionKeys;
            Set<Integer> partition =
                    keys.stream().map(wide::place).collect(Collectors.toCollection(LinkedHashSet::new));
            partitions.computeIfAbsent(partition, same -> new ArrayList<>()).add(calls.read(over, wide));
        }

        Relation rows = wide.shared();
        Map<RexOver, RexNode> values = new HashMap<>();
        for (Map.Entry<Set<Integer>, List<RollingCall>> partition : partitions.entrySet()) {
            rows = roll(rows, List.copyOf(partition.getKey()), partition.getValue(), values, planning);
        }

        return planning.select(rows, replacing(values::get).apply(project.getProjects()), project);
    }

    /** The different calls with OVER in a select list, in order. */
    public static Set<RexOver> oversIn(Project project) {
        Set<RexOver> overs = new LinkedHashSet<>();
        replacing(over -> {
                    overs.add(over);
                    return over;
                })
                .apply(project.getProjects());
        return overs;
    }

    /** Replaces each call with OVER in an expression. */
    static RexShuttle replacing(Function<RexOver, @Nullable RexNode> replacement) {
        return new RexShuttle() {
            @Override
            public RexNode visitOver(RexOver over) {
                return Objects.requireNonNull(replacement.apply(over));
            }
        };
    }

    /** Adds the fields of one partition's calls, and notes the value of each call. */
    private static Relation roll(
            Relation rows,
            List<Integer> partition,
            List<RollingCall> calls,
            Map<RexOver, RexNode> values,
            Planning planning) {
        ColumnNames free = ColumnNames.beside(rows.flow().schema());
        Map<String, Rolling> columns = new LinkedHashMap<>();
        for (RollingCall call : calls) {
            for (Rolling column : call.columns().apply(rows)) {
                String name = free.take(call.over().getOperator().getName().toLowerCase(Locale.ROOT));
                columns.put(name, column.as(name));
            }
        }
        KeyedResults results = keyed(rows, partition, planning)
                .named(planning.operatorName("over"))
                .rolling(columns.values().toArray(Rolling[]::new));
        planning.late(rows, results.late());

        Relation rolled = rows.in(results);
        Iterator<String> names = columns.keySet().iterator();
        for (RollingCall call : calls) {
            List<RexNode> fields = new ArrayList<>();
            for (int i = 0; i < call.width(); i++) {
                rolled = rolled.plus(names.next());
                fields.add(planning.field(rolled, rolled.columns().size() - 1));
            }
            values.put(call.over(), call.value().apply(fields));
        }
        return rolled;
    }

    private static KeyedFlow keyed(Relation rows, List<Integer> partition, Planning planning) {
        KeyedFlow keyed = rows.keyBy(partition);
        // A key that has the event time never returns once that has passed.
        boolean isOfOneInstant = partition.stream()
                .map(field -> new TimeTerm(field, Duration.ZERO))
                .anyMatch(term -> term.afterEventTime(rows).isPresent());
        return isOfOneInstant
                ? keyed.ttl(Ttl.ofEventTime(Duration.ofNanos(1)))
                : KeyedStateRules.limited(keyed, planning);
    }
}
