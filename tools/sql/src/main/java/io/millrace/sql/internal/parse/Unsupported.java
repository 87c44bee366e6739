package io.millrace.sql.internal.parse;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/** Refuses the constructs that no plan could run, while their places in the text are still known. */
final class Unsupported {

    private Unsupported() {}

    static void refuseAny(List<SqlCall> calls) {
        AsOfSyntax.refuseOtherSnapshots(calls);
        Set<SqlCall> inPatterns = Sets.newIdentityHashSet();
        for (SqlCall call : calls) {
            if (call.getKind() == SqlKind.MATCH_RECOGNIZE) {
                inPatterns.addAll(SqlText.callsIn(call));
            } else if (call.isA(Set.of(SqlKind.FIRST, SqlKind.LAST)) && !inPatterns.contains(call)) {
                throw SqlText.refuse(call, "Write " + call.getKind() + "_VALUE, which goes by event time.");
            } else if (call instanceof SqlSelect select) {
                if (select.getFrom() == null) {
                    throw SqlText.refuse(call, "A query reads a table. Add FROM and the table's name.");
                }

                refuseSubquery(select.getGroup());

            } else if (call instanceof SqlJoin join) {
                refuseSubquery(join.getCondition());
                refuseAsOfWithoutMatch(join);
            }
            String problem = problemWith(call);
            if (problem != null) {
                throw SqlText.refuse(call, problem);
            }
        }
    }

    /** Calcite parses one without ON as a plain join. */
    private static void refuseAsOfWithoutMatch(SqlJoin join) {
        boolean asOf = join.getJoinType() == JoinType.ASOF || join.getJoinType() == JoinType.LEFT_ASOF;
        if (asOf && join.getCondition() == null) {
            throw SqlText.refuse(join.getJoinTypeNode(), "ASOF JOIN needs ON or USING. " + ForeignSyntax.AS_OF);
        }
    }

    static void refuseSubquery(@Nullable SqlNode expression) {
        for (SqlCall call : SqlText.callsIn(expression)) {
            if (call.isA(SqlKind.QUERY)) {
                throw SqlText.refuse(call, "A subquery is not supported here. Move it to FROM and join it.");
            }
        }
    }

    private static @Nullable String problemWith(SqlCall call) {
        return switch (call.getKind()) {
            case ROLLUP, CUBE, GROUPING_SETS ->
                "ROLLUP, CUBE and GROUPING SETS are not supported. Write a query for each grouping, and UNION ALL them.";

            case VALUES -> "VALUES is not supported. Put the rows in a file, and read it as a table.";
            case LATERAL, UNNEST ->
                call.getKind() + " is not supported. Join by window, by a span of time, or with ASOF JOIN.";
            case TABLESAMPLE ->
                "TABLESAMPLE is not supported, since results must not depend on chance. Filter with WHERE, as in MOD(id, 10) = 0.";

            case WITH_ITEM ->
                call instanceof SqlWithItem item && item.recursive.booleanValue()
                        ? "WITH RECURSIVE is not supported. For a running total, use SUM with OVER."
                        : null;

            default -> null;
        };
    }
}
