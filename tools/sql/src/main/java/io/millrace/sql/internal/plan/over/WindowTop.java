package io.millrace.sql.internal.plan.over;

import io.millrace.Flow;
import io.millrace.SortKey;
import io.millrace.row.Column;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.ExtendedRows;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;

/** A bound on ROW_NUMBER over the results of each window, or over those of a GROUP BY without one. */
public final class WindowTop {
    private static final int MAX_COUNT = 1_000_000;

    private WindowTop() {}

    /** Whether its operator can give this top-N. That knows a result by its key, and takes all keys to have the same windows. */
    static boolean suits(RexOver over, Relation input, long count) {
        List<String> key = input.grouping().key();
        boolean knowsUpdates = !key.isEmpty()
                && over.getWindow().partitionKeys.stream()
                        .allMatch(each -> namesWindow(each, input)
                                || (each instanceof RexInputRef field
                                        && key.contains(input.columns()
                                                .get(field.getIndex())
                                                .name())));
        return ranksResults(over, input)
                && count <= MAX_COUNT
                && !input.grouping().hasWindowsByKey()
                && (!input.flow().canUpdate() || knowsUpdates);
    }

    public static boolean ranksResults(RexOver over, Relation input) {
        List<RexNode> partition = over.getWindow().partitionKeys;
        return over.getKind() == SqlKind.ROW_NUMBER
                && (input.grouping().isGlobal() || partition.stream().anyMatch(key -> namesWindow(key, input)));
    }

    private static boolean namesWindow(RexNode key, Relation input) {
        int field = input.source(key);
        boolean isWindowTime =
                input.grouping().window() != null && input.timeFields().contains(field);
        return field >= 0 && (input.isWindowBound(field) || isWindowTime);
    }

    /** The best rows of the input, with their rank as one more field. */
    static Relation rank(Relation input, RexOver over, int count, Planning planning) {
        int width = input.columns().size();
        ExtendedRows wide = new ExtendedRows(planning, input);
        List<RexFieldCollation> orderBy = over.getWindow().orderKeys;
        orderBy.forEach(key -> wide.add(key.getKey(), "measure"));
        for (RexNode key : over.getWindow().partitionKeys) {
            if (!namesWindow(key, input)) {
                wide.add(key, "group");
            }
        }
        Relation measured = wide.shared();
        List<String> groups = measured.columns().stream()
                .skip((long) width + orderBy.size())
                .map(Column::name)
                .distinct()
                .toList();
        List<SortKey> order = new ArrayList<>();
        for (RexFieldCollation key : orderBy) {
            String column = measured.columns().get(width + order.size()).name();
            order.add(OverClause.sortKey(key, column));
        }
        Flow flow = measured.flow();
        List<String> key = measured.grouping().key();

        String rank = ColumnNames.beside(flow.schema()).take("rank");
        Flow best = groups.isEmpty()
                ? flow.top(count, order, key, rank)
                : flow.keyBy(groups.toArray(String[]::new)).top(count, order, key, rank);
        List<String> names = input.columns().stream().map(Column::name).toList();
        Relation ranked = planning.select(measured, planning.fields(input), names)
                .in(best)
                .plus(rank);
        List<String> rankKey = Stream.concat(groups.stream(), Stream.of(rank)).toList();
        return flow.canUpdate() ? ranked.groupedBy(ranked.grouping().withKey(rankKey)) : ranked;
    }
}
