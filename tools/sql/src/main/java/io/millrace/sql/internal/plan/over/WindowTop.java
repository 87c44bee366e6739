package io.millrace.sql.internal.plan.over;

import io.millrace.Flow;
import io.millrace.SortKey;
import io.millrace.row.Column;
import io.millrace.sql.internal.relation.ColumnNames;
import io.millrace.sql.internal.relation.ExtendedRows;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/** A bound on ROW_NUMBER over the results of each window, or over those of a GROUP BY without one. */
public final class WindowTop {
    private static final BigDecimal MAX_COUNT = BigDecimal.valueOf(Integer.MAX_VALUE);

    private WindowTop() {}

    /** The filter's rows, or nothing if it bounds no such rank. */
    public static Optional<Relation> translate(Filter filter, Planning planning) {
        if (!(filter.getInput() instanceof Project project) || !project.containsOver()) {
            return Optional.empty();
        }
        Set<RexOver> overs = OverColumns.oversIn(project);
        RexOver over = overs.iterator().next();
        Relation input = planning.of(project.getInput());
        if (overs.stream().noneMatch(each -> ranksResults(each, input))) {
            return Optional.empty();
        }
        if (overs.size() > 1) {
            throw planning.refuse(
                    SqlKind.ROW_NUMBER,
                    "A SELECT that ranks by ROW_NUMBER can have no other OVER. Move the others to a subquery.");
        }
        if (input.grouping().hasWindowsByKey()) {
            throw planning.refuse(
                    SqlKind.ROW_NUMBER,
                    "Sessions and count, volume or turnover bars cannot be ranked, since each key has its own. Use TUMBLE or HOP.");
        }
        RexNode rank = new RexInputRef(input.columns().size(), over.getType());
        RexShuttle toField = OverColumns.replacing(same -> rank);
        RexNode condition =
                RelOptUtil.pushPastProject(filter.getCondition(), project).accept(toField);
        BigDecimal highest = RelOptUtil.conjunctions(condition).stream()
                .flatMap(each -> highestRank(each, rank).stream())
                .min(Comparator.naturalOrder())
                .orElseThrow(() ->
                        planning.refuse(SqlKind.ROW_NUMBER, "A rank needs a constant upper bound, as in place <= 5."));
        int count = highest.max(BigDecimal.ONE).min(MAX_COUNT).intValue();
        Relation ranked = planning.filter(rank(input, over, count, planning), condition);
        return Optional.of(planning.select(ranked, toField.apply(project.getProjects()), project));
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

    /** A rank above which no row meets the condition. */
    private static Optional<BigDecimal> highestRank(RexNode condition, RexNode rank) {
        if (!(condition instanceof RexCall call)) {
            return Optional.empty();
        }
        if (call.getKind() == SqlKind.OR) {
            List<BigDecimal> bounds = call.getOperands().stream()
                    .flatMap(each -> highestRank(each, rank).stream())
                    .toList();
            return bounds.size() == call.getOperands().size()
                    ? bounds.stream().max(Comparator.naturalOrder())
                    : Optional.empty();
        }
        if (!call.isA(SqlKind.BINARY_COMPARISON)) {
            return Optional.empty();
        }
        List<RexNode> sides =
                call.getOperands().stream().map(RexUtil::removeCast).toList();
        int side = sides.indexOf(rank);
        if (side < 0
                || !(sides.get(1 - side) instanceof RexLiteral literal)
                || !(literal.getValue() instanceof BigDecimal bound)) {
            return Optional.empty();
        }
        return switch (side == 0 ? call.getKind() : call.getKind().reverse()) {
            case EQUALS, LESS_THAN_OR_EQUAL -> Optional.of(bound);
            case LESS_THAN ->
                Optional.of(bound.setScale(0, RoundingMode.CEILING).subtract(BigDecimal.ONE));
            default -> Optional.empty();
        };
    }

    /** The best rows of the input, with their rank as one more field. */
    private static Relation rank(Relation input, RexOver over, int count, Planning planning) {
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
            SortKey by = key.getDirection().isDescending() ? SortKey.descending(column) : SortKey.ascending(column);
            order.add(key.getValue().contains(SqlKind.NULLS_FIRST) ? by.nullsFirst() : by);
        }
        Flow flow = measured.flow();
        List<String> key = measured.grouping().key();
        if (flow.canUpdate() && key.isEmpty()) {
            throw planning.refuse(
                    SqlKind.ROW_NUMBER,
                    "Results that update can be ranked only by the key of their GROUP BY, and these have none. Rank them before UNION ALL, or leave out lateness and early results.");
        }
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
