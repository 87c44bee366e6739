package io.millrace.sql.internal.parse;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.sql.SqlAsofJoin;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;

/** Finds the match condition of an ASOF JOIN that is written as in DuckDB: an inequality in ON, or the last column of USING. */
final class ImpliedMatch {
    /** The place among the operands of a join. */
    private static final int CONDITION = 5;

    private ImpliedMatch() {}

    /** Takes the first inequality between times of the two inputs out of the ON of a join that has been validated, and returns it. */
    static SqlNode takeFromOn(SqlAsofJoin join, ListScope scope) {
        List<SqlNode> terms = new ArrayList<>();
        addTerms(Objects.requireNonNull(join.getCondition()), terms);
        Set<String> right = new HashSet<>();
        addAliases(join.getRight(), right);
        for (int i = 0; i < terms.size(); i++) {
            if (terms.get(i) instanceof SqlCall term
                    && term.isA(SqlKind.ORDER_COMPARISON)
                    && SqlTypeUtil.isDatetime(scope.getValidator().deriveType(scope, term.operand(0)))
                    && compares(tablesIn(term.operand(0)), tablesIn(term.operand(1)), right)) {
                terms.remove(i);
                SqlParserPos place = term.getParserPosition();
                join.setOperand(
                        CONDITION,
                        terms.stream()
                                .reduce((one, other) -> SqlStdOperatorTable.AND.createCall(place, one, other))
                                .orElse(SqlLiteral.createBoolean(true, place)));
                return term;
            }
        }
        throw SqlText.refuse(
                join.getJoinTypeNode(),
                "The ON of an ASOF JOIN must compare the times of its two inputs with >=, >, <= or <. "
                        + ForeignSyntax.AS_OF);
    }

    private static void addTerms(SqlNode condition, List<SqlNode> terms) {
        if (condition instanceof SqlCall both && both.getKind() == SqlKind.AND) {
            both.getOperandList().forEach(term -> addTerms(term, terms));
        } else {
            terms.add(condition);
        }
    }

    private static void addAliases(SqlNode table, Set<String> aliases) {
        if (table instanceof SqlJoin join) {
            addAliases(join.getLeft(), aliases);
            addAliases(join.getRight(), aliases);
        } else {
            aliases.add(String.valueOf(SqlValidatorUtil.alias(table)).toLowerCase(Locale.ROOT));
        }
    }

    /** The validator has put its table's name before each column's. */
    private static List<String> tablesIn(SqlNode value) {
        return SqlText.namesIn(value)
                .map(name -> name.names.get(0).toLowerCase(Locale.ROOT))
                .toList();
    }

    private static boolean compares(List<String> one, List<String> other, Set<String> right) {
        return !one.isEmpty() && !other.isEmpty() && right.containsAll(one) != right.containsAll(other);
    }

    /** The condition that the left input's value in the last column of USING is at least the right's. */
    static SqlNode ofUsing(SqlNodeList using, ListScope scope) {
        SqlIdentifier column = (SqlIdentifier) using.get(using.size() - 1);
        List<SqlNode> sides = UsingColumns.inEachTable(column, scope);
        return SqlStdOperatorTable.GREATER_THAN_OR_EQUAL.createCall(
                column.getParserPosition(), sides.get(0), sides.get(sides.size() - 1));
    }
}
