package io.millrace.sql.internal.parse;

import java.util.List;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlAsofJoin;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/** Refuses the constructs that no plan could run, while their places in the text are still known. */
final class Unsupported {
    private static final String RANK_INSTEAD =
            " To keep each window's best, use QUALIFY ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY ...) <= n.";

    private Unsupported() {}

    static void refuseAny(List<SqlCall> calls) {
        AsOfSyntax.refuseOtherSnapshots(calls);
        for (SqlCall call : calls) {
            if (call instanceof SqlOrderBy order) {
                refuseOrder(order);
            } else if (call instanceof SqlSelect select) {
                if (select.getFrom() == null) {
                    throw SqlText.refuse(call, "A query reads a table. Add FROM and the table's name.");
                }
                refuseSubquery(select.getSelectList());
                refuseSubquery(select.getWhere());
                refuseSubquery(select.getGroup());
                refuseSubquery(select.getHaving());
                refuseSubquery(select.getQualify());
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

    /** Calcite parses one with USING or NATURAL as a plain join, and then fails on it. */
    private static void refuseAsOfWithoutMatch(SqlJoin join) {
        boolean asOf = join.getJoinType() == JoinType.ASOF || join.getJoinType() == JoinType.LEFT_ASOF;
        if (asOf && !(join instanceof SqlAsofJoin)) {
            throw SqlText.refuse(
                    join.getJoinTypeNode(), "ASOF JOIN needs MATCH_CONDITION and ON. " + ForeignSyntax.AS_OF);
        }
    }

    private static void refuseOrder(SqlOrderBy order) {
        if (!order.orderList.isEmpty()) {
            throw SqlText.refuse(
                    order.orderList,
                    "ORDER BY is not supported, since results leave as soon as they are known." + RANK_INSTEAD);
        }
        SqlNode bound = order.fetch != null ? order.fetch : order.offset != null ? order.offset : order;
        throw SqlText.refuse(bound, "LIMIT, FETCH and OFFSET are not supported." + RANK_INSTEAD);
    }

    static void refuseSubquery(@Nullable SqlNode expression) {
        for (SqlCall call : SqlText.callsIn(expression)) {
            if (call.isA(SqlKind.QUERY)) {
                throw SqlText.refuse(
                        call,
                        "A subquery in an expression is not supported. Move it to FROM and join it: by window, by a span of time, or with ASOF JOIN.");
            }
        }
    }

    private static @Nullable String problemWith(SqlCall call) {
        return switch (call.getKind()) {
            case MATCH_RECOGNIZE ->
                "MATCH_RECOGNIZE is not supported. Compare a row with earlier ones by LAG, or use RowPattern in the Java API.";
            case UNION ->
                call.getOperator() instanceof SqlSetOperator union && union.isAll()
                        ? null
                        : "UNION would have to remember every row to drop repeats. Use UNION ALL.";
            case INTERSECT, EXCEPT ->
                call.getKind() + " would have to remember every row. Join the two by window or by a span of time.";
            case ROLLUP, CUBE, GROUPING_SETS ->
                "ROLLUP, CUBE and GROUPING SETS are not supported. Write a query for each grouping, and UNION ALL them.";
            case FIRST, LAST -> "Write " + call.getKind() + "_VALUE, which goes by event time.";
            case VALUES -> "VALUES is not supported. Put the rows in a file, and read it as a table.";
            case LATERAL, UNNEST ->
                call.getKind() + " is not supported. Join by window, by a span of time, or with ASOF JOIN.";
            case TABLESAMPLE ->
                "TABLESAMPLE is not supported, since results must not depend on chance. Filter with WHERE, as in MOD(id, 10) = 0.";

            case WITH_ITEM ->
                call instanceof SqlWithItem item && item.recursive.booleanValue()
                        ? "WITH RECURSIVE is not supported. For a running total, use SUM with OVER."
                        : null;
            case TUMBLE, HOP, SESSION ->
                "Windows go in FROM, as in FROM " + WindowCall.EXAMPLE + " GROUP BY window_start, window_end.";
            default -> null;
        };
    }
}
