package io.millrace.sql.internal.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Rewrites the calls that are other ways to write what Millrace has. */
final class Synonyms {
    private static final Map<String, String> NAMES = Map.ofEntries(
            Map.entry("REGEXP", "REGEXP_LIKE"),
            Map.entry("REGEXP_MATCHES", "REGEXP_LIKE"),
            Map.entry("STARTSWITH", "STARTS_WITH"),
            Map.entry("ENDSWITH", "ENDS_WITH"),
            Map.entry("INSTR", "STRPOS"),
            Map.entry("DATEDIFF", "DATE_DIFF"),
            Map.entry("MEAN", "AVG"),
            Map.entry("ANY_VALUE", "FIRST_VALUE"),
            Map.entry("MAX_BY", "ARG_MAX"),
            Map.entry("MIN_BY", "ARG_MIN"),
            Map.entry("ARGMAX", "ARG_MAX"),
            Map.entry("ARGMIN", "ARG_MIN"));

    private static final Map<String, SqlOperator> OPERATORS = Map.of(
            "SUBSTR",
            SqlStdOperatorTable.SUBSTRING,
            "POW",
            SqlStdOperatorTable.POWER,
            "TRUNC",
            SqlStdOperatorTable.TRUNCATE,
            "DAY",
            SqlStdOperatorTable.DAYOFMONTH,
            "IFNULL",
            SqlStdOperatorTable.COALESCE,
            "NVL",
            SqlStdOperatorTable.COALESCE);

    private static final Set<String> REWRITTEN =
            Set.of("IF", "COUNT_IF", "COUNTIF", "BOOL_AND", "BOOL_OR", "APPROX_COUNT_DISTINCT");

    private Synonyms() {}

    static Stream<String> all() {
        return Stream.of(NAMES.keySet(), OPERATORS.keySet(), REWRITTEN)
                .flatMap(Set::stream)
                .sorted();
    }

    /** The name, in upper case, under which Millrace has a call's function. */
    static String nameOf(SqlCall call) {
        String name = call.getOperator().getName().toUpperCase(Locale.ROOT);
        return NAMES.getOrDefault(name, name);
    }

    /** The standard SQL for a call of a function, or the call itself. */
    static SqlCall rewritten(SqlCall call) {
        String name = nameOf(call);
        SqlParserPos place = call.getParserPosition();
        SqlOperator standard = OPERATORS.get(name);
        if (standard != null) {
            if (!standard.equals(SqlStdOperatorTable.COALESCE) && !takes(standard, call.operandCount())) {
                throw SqlText.refuse(
                        call,
                        name + " takes the operands of " + standard.getName() + ", and not " + call.operandCount()
                                + ".");
            }
            return standard.createCall(call.getFunctionQuantifier(), place, call.getOperandList());
        }
        if (!REWRITTEN.contains(name)) {
            return call;
        }
        if (call.operandCount() != (name.equals("IF") ? 3 : 1)) {
            throw SqlText.refuse(
                    call, name.equals("IF") ? "Write IF(condition, value, otherwise)." : name + " takes one operand.");
        }
        SqlNode first = call.operand(0);
        return switch (name) {
            case "IF" -> choice(place, first, call.operand(1), call.operand(2));
            case "BOOL_AND" -> SqlStdOperatorTable.MIN.createCall(place, truth(first));
            case "BOOL_OR" -> SqlStdOperatorTable.MAX.createCall(place, truth(first));
            case "APPROX_COUNT_DISTINCT" ->
                SqlStdOperatorTable.COUNT.createCall(SqlSelectKeyword.DISTINCT.symbol(place), place, first);
            default -> SqlStdOperatorTable.COUNT.createCall(place, onlyIf(first, one(place)));
        };
    }

    private static boolean takes(SqlOperator operator, int operands) {
        return operator.equals(SqlStdOperatorTable.SUBSTRING)
                ? operands == 2 || operands == 3
                : operator.getOperandCountRange().isValidCount(operands);
    }

    /** The same value, which the validator then requires to be true or false. */
    private static SqlNode truth(SqlNode value) {
        SqlParserPos place = value.getParserPosition();
        return SqlStdOperatorTable.AND.createCall(place, value, SqlLiteral.createBoolean(true, place));
    }

    /** An aggregate with a FILTER as one without, for OVER, where Calcite takes none. Every aggregate skips nulls. */
    static SqlCall filtered(SqlCall aggregate, SqlNode condition) {
        SqlParserPos place = aggregate.getParserPosition();
        List<SqlNode> operands = new ArrayList<>(
                aggregate.isCountStar() || aggregate.operandCount() == 0
                        ? List.of(one(place))
                        : aggregate.getOperandList());
        operands.set(0, onlyIf(condition, operands.get(0)));
        return aggregate.getOperator().createCall(aggregate.getFunctionQuantifier(), place, operands);
    }

    private static SqlNode one(SqlParserPos place) {
        return SqlLiteral.createExactNumeric("1", place);
    }

    private static SqlCall onlyIf(SqlNode condition, SqlNode value) {
        SqlParserPos place = condition.getParserPosition();
        return choice(place, condition, value, SqlLiteral.createNull(place));
    }

    private static SqlCall choice(SqlParserPos place, SqlNode condition, SqlNode value, SqlNode otherwise) {
        return new SqlCase(place, null, SqlNodeList.of(condition), SqlNodeList.of(value), otherwise);
    }
}
