package io.millrace.sql.internal.parse;

import com.google.common.collect.Lists;
import io.millrace.sql.query.ColumnUses;
import io.millrace.sql.query.SqlException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
public final class ColumnUseFinder implements ColumnUses {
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

    private final Map<String, Use> uses = new HashMap<>();

    private final List<String> queries;

    private ColumnUseFinder(List<String> queries) {
        this.queries = List.copyOf(queries);
    }

    private static Set<String> words(String words) {
        return Set.of(words.split(" ", -1));
    }

    /** The uses in some queries, each of which comes after those that it reads. */
    public static ColumnUses in(List<String> queries) {
        return Nesting.withRoom(() -> new ColumnUseFinder(queries).find());
    }

    private ColumnUses find() {
        List<SqlCall> calls = new ArrayList<>();
        try {
            queries.forEach(sql -> calls.addAll(SqlText.callsIn(new SqlText(sql).query())));
        } catch (SqlException leftToThePlanner) {
            return this;
        }
        calls.forEach(this::note);
        followAliases(calls);
        calls.forEach(this::noteOrder);
        followAliases(calls);
        return this;
    }

    @Override
    public Optional<Use> of(String column) {
        return Optional.ofNullable(uses.get(column.toLowerCase(Locale.ROOT)));
    }

    @Override
    public boolean mayRead(String column) {
        Pattern named = Pattern.compile("(?iu)(?<!\\w)" + Pattern.quote(column.replace("\"", "\"\"")) + "(?!\\w)");
        return queries.stream()
                .anyMatch(
                        sql -> named.matcher(sql).find() || UNNAMED.matcher(sql).find());
    }

    /** A use of an alias is a use of what it names. WITH comes before its readers and a subquery after them, so this goes both ways. */
    private void followAliases(List<SqlCall> calls) {
        calls.forEach(this::followAlias);
        Lists.reverse(calls).forEach(this::followAlias);
    }

    private void followAlias(SqlCall call) {
        if (call.getKind() == SqlKind.AS && call.operand(1) instanceof SqlIdentifier alias) {
            use(call.operand(0), uses.get(nameOf(alias)));
        }
    }

    private void note(SqlCall call) {
        List<SqlNode> operands = call.getOperandList();
        if (call instanceof SqlSelect select) {
            use(select.getWhere(), Use.TRUTH);
        } else if (call instanceof SqlCase choice) {
            use(choice.getWhenOperands(), Use.TRUTH);
        } else if (call.getKind() == SqlKind.FILTER) {
            use(call.operand(1), Use.TRUTH);
        } else {
            Use kind = kindOfOperands(call);
            operands.forEach(operand -> use(operand, kind));
        }
    }

    /** As text, 9 would come after 10. */
    private void noteOrder(SqlCall call) {
        if (call instanceof SqlWindow window) {
            use(window.getOrderList(), Use.ORDERED);
        } else if (call instanceof SqlOrderBy sorted) {
            use(sorted.orderList, Use.ORDERED);
        } else if (OF_ORDER.contains(nameOf(call)) || call.getKind() == SqlKind.BETWEEN) {
            call.getOperandList().forEach(operand -> use(operand, Use.ORDERED));
        }
    }

    private static @Nullable Use kindOfOperands(SqlCall call) {
        String name = nameOf(call);
        if (OF_NUMBERS.contains(name) || OF_TIMES.contains(name)) {
            return OF_TIMES.contains(name) ? Use.TIME : Use.NUMBER;
        }
        List<Use> kinds = call.getOperandList().stream()
                .map(ColumnUseFinder::kindOf)
                .filter(Objects::nonNull)
                .toList();
        return switch (call.getKind()) {
            case AND, OR, NOT, IS_TRUE, IS_FALSE, IS_NOT_TRUE, IS_NOT_FALSE -> Use.TRUTH;
            case PLUS, MINUS, MINUS_PREFIX -> kinds.contains(Use.TIME) ? Use.TIME : Use.NUMBER;
            case LIKE -> Use.TEXT;
            case FLOOR, CEIL -> call.operandCount() == 1 ? Use.NUMBER : Use.TIME;
            default -> {
                boolean alike = call.isA(SqlKind.BINARY_COMPARISON)
                        || call.isA(Set.of(SqlKind.BETWEEN, SqlKind.IN, SqlKind.NOT_IN))
                        || OF_ALL.contains(name);
                yield alike && !kinds.isEmpty() ? kinds.get(0) : null;
            }
        };
    }

    /** The kind that a value has whatever its columns are, if that is plain. An interval counts as the time that it goes with. */
    private static @Nullable Use kindOf(@Nullable SqlNode value) {
        if (value instanceof SqlNodeList list) {
            return list.isEmpty() ? null : kindOf(list.get(0));
        }
        if (value instanceof SqlLiteral literal) {
            if (literal instanceof SqlNumericLiteral) {
                return Use.NUMBER;
            }
            // Text with digits may be a time or a number in quotes.
            if (literal instanceof SqlCharStringLiteral
                    && literal.getValueAs(String.class).chars().noneMatch(Character::isDigit)) {
                return Use.TEXT;
            }
            boolean isTime = literal instanceof SqlIntervalLiteral
                    || (literal instanceof SqlUnknownLiteral typed && typed.tag.equals("TIMESTAMP"));
            return isTime ? Use.TIME : null;
        }
        if (!(value instanceof SqlCall call)) {
            return null;
        }
        if (call.getKind() == SqlKind.INTERVAL) {
            return Use.TIME;
        }
        boolean isArithmetic = OF_NUMBERS.contains(nameOf(call)) || call.isA(Set.of(SqlKind.PLUS, SqlKind.MINUS));
        if (!isArithmetic) {
            return null;
        }
        return call.getOperandList().stream().anyMatch(operand -> kindOf(operand) == Use.TIME) ? Use.TIME : Use.NUMBER;
    }

    private void use(@Nullable SqlNode value, @Nullable Use kind) {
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
