package io.millrace.sql.internal.parse;

import java.util.Objects;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.validate.SelectScope;

/** Writes out GROUP BY ALL and ORDER BY ALL as positions in the select list, while a SELECT is validated. */
final class ByAll {
    private ByAll() {}

    /** The keys are the results that read a column, and have no aggregate and no OVER. */
    static void expandGroup(SqlSelect select) {
        SqlNodeList keys = select.getGroup();
        if (keys == null || keys.size() != 1 || !Respelling.isMark(keys.get(0), Respelling.ALL_MARK)) {
            return;
        }
        SqlNode all = keys.remove(0);
        SqlNodeList items = select.getSelectList();
        for (int i = 0; i < items.size(); i++) {
            SqlNode item = SqlUtil.stripAs(items.get(i));
            if (SqlText.isStar(item)) {
                throw SqlText.refuse(
                        all,
                        "GROUP BY ALL needs the columns listed in place of *. For the different rows, use SELECT DISTINCT *.");
            }
            if (SqlText.namesIn(item).findAny().isPresent()
                    && SqlText.callsIn(item).stream()
                            .noneMatch(call -> call.getOperator().isAggregator() || call.getKind() == SqlKind.OVER)) {
                keys.add(position(i, all));
            }
        }
    }

    /** The select list has been validated. Each result takes the direction that ALL has. */
    static void expandOrder(SqlSelect select, SelectScope scope) {
        SqlNodeList order = select.getOrderList();
        if (order != null
                && order.size() == 1
                && SqlText.namesIn(order).anyMatch(name -> Respelling.isMark(name, Respelling.ALL_MARK))) {
            SqlNode all = order.remove(0);
            for (int i = 0;
                    i < Objects.requireNonNull(scope.getExpandedSelectList()).size();
                    i++) {
                order.add(position(i, all));
            }
        }
    }

    private static SqlNode position(int index, SqlNode all) {
        return all instanceof SqlCall direction
                ? direction.getOperator().createCall(all.getParserPosition(), position(index, direction.operand(0)))
                : SqlLiteral.createExactNumeric(Integer.toString(index + 1), all.getParserPosition());
    }
}
