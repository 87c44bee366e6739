package io.millrace.sql.internal.parse;

import com.google.common.collect.Lists;
import io.millrace.row.ColumnType.Family;
import io.millrace.sql.query.SqlException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlCase;
import org.jspecify.annotations.Nullable;

/**
 * Finds the kind of value that queries take each name for, before any types are known. That settles the type of a column whose own values
 * do not: one that has none yet, or has a stray word among numbers. Wrong SQL is left for the planner to refuse.
 */
public final class ColumnUses {
    private static final Set<String> OF_NUMBERS = words(
            "* / % MOD DIV ABS SIGN ROUND TRUNCATE POWER SQRT LN LOG10 EXP SUM AVG VWAP MEDIAN VARIANCE VAR_SAMP VAR_POP STDDEV STDDEV_SAMP STDDEV_POP APPROX_QUANTILE APPROX_PERCENTILE QUANTILE_DISC");
    private static final Set<String> OF_TIMES = words(
            "EXTRACT DATE_TRUNC YEAR QUARTER MONTH WEEK DAYOFYEAR DAYOFMONTH DAYOFWEEK HOUR MINUTE SECOND TIMESTAMPDIFF DESCRIPTOR");

    /** Functions whose result is their first operand, of this row or another. */
    private static final Set<String> OF_FIRST = words("MIN MAX FIRST_VALUE LAST_VALUE LAG OVER FILTER AS");

    /** Functions whose operands are all of the kind of their result. */
    private static final Set<String> OF_ALL = words("COALESCE NULLIF GREATEST LEAST");

    private static final Set<String> OF_ORDER = words("< <= > >= MIN MAX GREATEST LEAST DESC");

    /** What reads columns without naming them: a star that neither multiplies nor counts, a natural join, or a whole table as a query. */
    private static final Pattern UNNAMED = Pattern.compile(
            "(?is)\\*\\s*+(,|from\\b|--|/\\*|except\\b|exclude\\b)|\\bnatural\\b|^(?!.*\\bselect\\b)|\\b(union|all|as\\s*+\\()\\s*+table\\b");

    private final Map<String, Family> uses = new HashMap<>();

    private ColumnUses() {}

    private static Set<String> words(String words) {
        return Set.of(words.split(" ", -1));
    }

    /**
     * DECIMAL, TIMESTAMP, BOOL or TEXT, by name in lower case; or FLOAT64 for a value that is only put in order, and so is
     * likely a number. It does not tell one table's columns from another's.
     *
     * @param queries each after those that it reads
     */
    public static Map<String, Family> in(List<String> queries) {
        return Nesting.withRoom(() -> {
            List<SqlCall> calls = new ArrayList<>();
            for (String sql : queries) {
                try {
                    calls.addAll(SqlText.callsIn(new SqlText(sql).query()));
                } catch (SqlException leftToThePlanner) {
                    return Map.of();
                }
            }
            ColumnUses found = new ColumnUses();
            calls.forEach(found::note);
            // A use of a result's name is one of what that names. WITH comes before its readers, and a subquery after.
            calls.forEach(found::followAlias);
            Lists.reverse(calls).forEach(found::followAlias);
            calls.forEach(found::noteOrder);
            calls.forEach(found::followAlias);
            Lists.reverse(calls).forEach(found::followAlias);
            return found.uses;
        });
    }

    /** Whether any of these queries may read a column. It goes by their text, and says yes in doubt. */
    public static boolean mayRead(List<String> queries, String column) {
        Pattern named = Pattern.compile("(?iu)(?<!\\w)" + Pattern.quote(column.replace("\"", "\"\"")) + "(?!\\w)");
        return queries.stream()
                .anyMatch(
                        sql -> named.matcher(sql).find() || UNNAMED.matcher(sql).find());
    }

    private void followAlias(SqlCall call) {
        if (call.getKind() == SqlKind.AS && call.operand(1) instanceof SqlIdentifier alias) {
            use(call.operand(0), uses.get(nameOf(alias)));
        }
    }

    private void note(SqlCall call) {
        List<SqlNode> operands = call.getOperandList();
        if (call instanceof SqlSelect select) {
            use(select.getWhere(), Family.BOOL);
        } else if (call instanceof SqlCase choice) {
            use(choice.getWhenOperands(), Family.BOOL);
        } else if (call.getKind() == SqlKind.FILTER) {
            use(call.operand(1), Family.BOOL);
        } else {
            Family kind = kindOfOperands(call);
            operands.forEach(operand -> use(operand, kind));
        }
    }

    /** As text, 9 would come after 10. */
    private void noteOrder(SqlCall call) {
        if (call instanceof SqlWindow window) {
            use(window.getOrderList(), Family.FLOAT64);
        } else if (call instanceof SqlOrderBy sorted) {
            use(sorted.orderList, Family.FLOAT64);
        } else if (OF_ORDER.contains(nameOf(call)) || call.getKind() == SqlKind.BETWEEN) {
            call.getOperandList().forEach(operand -> use(operand, Family.FLOAT64));
        }
    }

    private static @Nullable Family kindOfOperands(SqlCall call) {
        String name = nameOf(call);
        if (OF_NUMBERS.contains(name) || OF_TIMES.contains(name)) {
            return OF_TIMES.contains(name) ? Family.TIMESTAMP : Family.DECIMAL;
        }
        List<Family> kinds = call.getOperandList().stream()
                .map(ColumnUses::kindOf)
                .filter(Objects::nonNull)
                .toList();
        return switch (call.getKind()) {
            case AND, OR, NOT, IS_TRUE, IS_FALSE, IS_NOT_TRUE, IS_NOT_FALSE -> Family.BOOL;
            case PLUS, MINUS, MINUS_PREFIX -> kinds.contains(Family.TIMESTAMP) ? Family.TIMESTAMP : Family.DECIMAL;
            case LIKE -> Family.TEXT;
            case FLOOR, CEIL -> call.operandCount() == 1 ? Family.DECIMAL : Family.TIMESTAMP;
            default -> {
                boolean alike = call.isA(SqlKind.BINARY_COMPARISON)
                        || call.isA(Set.of(SqlKind.BETWEEN, SqlKind.IN, SqlKind.NOT_IN))
                        || OF_ALL.contains(name);
                yield alike && !kinds.isEmpty() ? kinds.get(0) : null;
            }
        };
    }

    /** The kind that a value has whatever its columns are, if that is plain. An interval counts as the time that it goes with. */
    private static @Nullable Family kindOf(@Nullable SqlNode value) {
        if (value instanceof SqlNodeList list) {
            return list.isEmpty() ? null : kindOf(list.get(0));
        }
        if (value instanceof SqlLiteral literal) {
            if (literal instanceof SqlNumericLiteral) {
                return Family.DECIMAL;
            }
            // Text with digits may be a time or a number in quotes.
            if (literal instanceof SqlCharStringLiteral
                    && literal.getValueAs(String.class).chars().noneMatch(Character::isDigit)) {
                return Family.TEXT;
            }
            boolean isTime = literal instanceof SqlIntervalLiteral
                    || (literal instanceof SqlUnknownLiteral typed && typed.tag.equals("TIMESTAMP"));
            return isTime ? Family.TIMESTAMP : null;
        }
        if (!(value instanceof SqlCall call)) {
            return null;
        }
        if (call.getKind() == SqlKind.INTERVAL) {
            return Family.TIMESTAMP;
        }
        boolean isArithmetic = OF_NUMBERS.contains(nameOf(call)) || call.isA(Set.of(SqlKind.PLUS, SqlKind.MINUS));
        if (!isArithmetic) {
            return null;
        }
        return call.getOperandList().stream().anyMatch(operand -> kindOf(operand) == Family.TIMESTAMP)
                ? Family.TIMESTAMP
                : Family.DECIMAL;
    }

    private void use(@Nullable SqlNode value, @Nullable Family kind) {
        if (kind == null) {
            return;
        }
        if (value instanceof SqlIdentifier name) {
            uses.putIfAbsent(nameOf(name), kind);
        } else if (value instanceof SqlNodeList list) {
            list.forEach(item -> use(item, kind));
        } else if (value instanceof SqlCase choice) {
            use(choice.getThenOperands(), kind);
            use(choice.getElseOperand(), kind);
        } else if (value instanceof SqlCall call && call.operandCount() > 0) {
            if (OF_FIRST.contains(nameOf(call))) {
                use(call.operand(0), kind);
            } else if (OF_ALL.contains(nameOf(call))) {
                call.getOperandList().forEach(operand -> use(operand, kind));
            }
        }
    }

    private static String nameOf(SqlIdentifier name) {
        return name.names.get(name.names.size() - 1).toLowerCase(Locale.ROOT);
    }

    private static String nameOf(SqlCall call) {
        return call.getOperator().getName().toUpperCase(Locale.ROOT);
    }
}
