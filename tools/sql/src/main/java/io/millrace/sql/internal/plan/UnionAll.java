package io.millrace.sql.internal.plan;

import io.millrace.Flow;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.Grouping;
import io.millrace.sql.internal.relation.PlannedWindows;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.type.SqlTypes;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.type.RelDataTypeField;

/** UNION ALL, of inputs that are first brought to the narrowest types that hold the values of all. */
final class UnionAll {
    private UnionAll() {}

    static Relation translate(Union union, Planning planning) {
        List<Relation> inputs = union.getInputs().stream().map(planning::of).toList();
        ColumnNames names = new ColumnNames(List.of());
        Schema.Builder builder = Schema.builder();
        for (RelDataTypeField field : union.getRowType().getFieldList()) {
            ColumnType type = inputs.stream()
                    .map(input -> input.columns().get(field.getIndex()).type())
                    .reduce(UnionAll::common)
                    .orElseThrow();
            builder.column(names.take(field.getName()), type);
        }
        Schema schema = builder.build();
        Flow[] flows =
                inputs.stream().map(input -> widened(input, schema, planning)).toArray(Flow[]::new);
        Flow flow = flows[0].union(Arrays.copyOfRange(flows, 1, flows.length));

        Relation first = inputs.get(0);
        Set<Integer> times = new TreeSet<>(first.timeFields());
        inputs.forEach(input -> times.retainAll(input.timeFields()));
        Relation all = first.combining(inputs, flow, flow.schema().columns());
        return inputs.stream().allMatch(input -> sameWindows(first, input))
                ? all.withTimes(times, first.windowStart(), first.windowEnd())
                        .groupedBy(first.grouping().withKey(List.of()))
                : all.withTimes(times, -1, -1).groupedBy(Grouping.UNKNOWN);
    }

    private static boolean sameWindows(Relation one, Relation other) {
        PlannedWindows window = one.grouping().window();
        PlannedWindows otherWindow = other.grouping().window();
        return window != null
                && otherWindow != null
                && window.sameWindows(otherWindow)
                && one.windowStart() == other.windowStart()
                && one.windowEnd() == other.windowEnd();
    }

    private static Flow widened(Relation input, Schema schema, Planning planning) {
        if (input.isFlowOf(schema)) {
            return input.flow();
        }

        return planning.expressions(input).mapped(input.flow(), planning.fields(input), schema);
    }

    private static ColumnType common(ColumnType one, ColumnType other) {
        return SqlTypes.common(one, other)
                .orElseThrow(() -> new IllegalArgumentException(
                        "A column has " + one + " in one query and " + other + " in another. CAST them to one type."));
    }
}
