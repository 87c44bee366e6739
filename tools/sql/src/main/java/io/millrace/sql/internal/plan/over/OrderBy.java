package io.millrace.sql.internal.plan.over;

import io.millrace.Flow;
import io.millrace.KeyedResults;
import io.millrace.Over;
import io.millrace.SortKey;
import io.millrace.TopN;
import io.millrace.sql.internal.relation.Planning;
import io.millrace.sql.internal.relation.Relation;
import io.millrace.sql.internal.relation.TimeTerm;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** ORDER BY, LIMIT and OFFSET. */
public final class OrderBy {
    private static final long ALL = Long.MAX_VALUE;

    private OrderBy() {}

    public static Relation translate(Sort sort, Planning planning) {
        Relation input = planning.of(sort.getInput());
        long skipped = number(sort.offset, 0, planning);
        long count = number(sort.fetch, ALL, planning);
        List<RelFieldCollation> keys = sort.getCollation().getFieldCollations();
        SortKey[] order = keys.stream()
                .map(key -> OverClause.sortKey(
                        input.columns().get(key.getFieldIndex()).name(),
                        key.getDirection().isDescending(),
                        key.nullDirection == RelFieldCollation.NullDirection.FIRST))
                .toArray(SortKey[]::new);
        Flow rows = input.flow();
        if (!rows.canUpdate()) {
            if (keys.isEmpty() || count == 0) {
                return limited(input, skipped, count);
            } else if (input.endless() && followsTime(keys.get(0), input, planning)) {
                KeyedResults sorted = rows.over(Over.orderedBy(order).atEachTime());
                planning.late(input, sorted.late());
                return limited(input.in(sorted), skipped, count);
            } else if (!input.endless() && count == ALL) {
                return limited(input.in(rows.over(Over.orderedBy(order))), skipped, count);
            }
        }
        if (input.endless() && count == ALL) {
            throw planning.refuse(SqlKind.ORDER_BY, refusal(input, sort));
        }
        long last = Math.max(1, count > ALL - skipped ? ALL : skipped + count);
        TopN top = TopN.of(last, order).skip(count == 0 ? last : skipped);
        return TopRanks.afterTop(input, rows.top(input.endless() ? top.retracting() : top));
    }

    private static boolean followsTime(RelFieldCollation key, Relation input, Planning planning) {
        return !key.getDirection().isDescending()
                && OverClause.fixesTime(planning.field(input, key.getFieldIndex()), input);
    }

    private static Relation limited(Relation rows, long skipped, long count) {
        if (count == ALL) {
            return skipped == 0 ? rows : rows.in(rows.flow().limit(skipped, ALL));
        }
        return rows.in(rows.flow().limit(skipped, count)).ended();
    }

    private static long number(@Nullable RexNode given, long otherwise, Planning planning) {
        return given == null
                ? otherwise
                : TimeTerm.constant(given)
                        .filter(value -> value.signum() >= 0
                                && value.stripTrailingZeros().scale() <= 0)
                        .orElseThrow(() -> planning.refuse(
                                SqlKind.ORDER_BY,
                                "LIMIT and OFFSET take a constant whole number that is not negative."))
                        .min(BigDecimal.valueOf(ALL))
                        .longValue();
    }

    private static String refusal(Relation input, Sort sort) {
        return input.flow().canUpdate()
                ? "These results update for as long as their input lasts, so they have no final order. Add LIMIT, which gives the first rows and updates them."
                : "This input may never end, so ORDER BY could never give its first row. Add LIMIT, which gives the first rows and updates them, or order by event time first, ascending. "
                        + TimeTerm.advice("Its input", input, sort.getRowType().getFieldNames());
    }
}
