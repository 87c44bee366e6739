package io.millrace.sql.internal.parse;

import com.google.common.collect.Lists;
import io.millrace.row.ColumnType;
import io.millrace.sql.query.ColumnUses;
import io.millrace.sql.query.SqlException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlMatchRecognize;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSnapshot;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlCase;
import org.jspecify.annotations.Nullable;

/**
 * Finds the {@link ColumnUses} of some queries in their parse trees, before any types are known. It leaves wrong SQL for the planner to refuse.
 */
public final class ColumnUseFinder implements ColumnUses {
    private static final Set<String> OF_NUMBERS = ColumnWords.words(
            "* / % MOD DIV ABS SIGN ROUND TRUNCATE POWER SQRT LN LOG10 EXP SUM AVG VWAP TWAP MEDIAN VARIANCE VAR_SAMP VAR_POP STDDEV STDDEV_SAMP STDDEV_POP COVAR_SAMP COVAR_POP CORR REGR_SLOPE EMA APPROX_QUANTILE APPROX_PERCENTILE QUANTILE_DISC");
    private static final Set<String> OF_TIMES = ColumnWords.words(
            "EXTRACT DATE_TRUNC YEAR QUARTER MONTH WEEK DAYOFYEAR DAYOFMONTH DAYOFWEEK HOUR MINUTE SECOND TIMESTAMPDIFF TIME_BUCKET $TUMBLE EPOCH_US EPOCH_NS DAY $HOP $SESSION");

    /** Functions that tell the kind of their first operand only. */
    private static final Map<String, Use> OF_FIRST_OPERAND = Map.of(
            "DATE_FORMAT",
            Use.TIME,
            "STRFTIME",
            Use.TIME,
            "IF",
            Use.TRUTH,
            "REGEXP_EXTRACT",
            Use.TEXT,
            "REGEXP_REPLACE",
            Use.TEXT,
            "REGEXP_LIKE",
            Use.TEXT,
            "SPLIT_INDEX",
            Use.TEXT,
            "SPLIT_PART",
            Use.TEXT);

    /** Functions whose result is their first operand, of this row or another. */
    private static final Set<String> OF_FIRST = ColumnWords.words(
            "MIN MAX FIRST_VALUE LAST_VALUE LAG LEAD OVER FILTER AS FIRST LAST PREV NEXT RUNNING FINAL");

    /** Functions whose operands are all of the kind of their result. */
    private static final Set<String> OF_ALL = ColumnWords.words("COALESCE NULLIF GREATEST LEAST");

    private static final Set<String> OF_ORDER = ColumnWords.words("< <= > >= MIN MAX GREATEST LEAST DESC");

    private static final Set<SqlKind> DIRECTIONS = Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

    /** The calls in which {@code TABLE t} is a whole query. */
    private static final Set<SqlKind> OF_QUERIES = Set.of(
            SqlKind.SELECT,
            SqlKind.AS,
            SqlKind.JOIN,
            SqlKind.UNION,
            SqlKind.INTERSECT,
            SqlKind.EXCEPT,
            SqlKind.WITH,
            SqlKind.WITH_ITEM,
            SqlKind.ORDER_BY,
            SqlKind.IN,
            SqlKind.NOT_IN);

    private final Map<String, Use> uses = new HashMap<>();

    /** Every name in the queries, in lower case. */
    private final Set<String> named = new HashSet<>();

    private final JoinedTables tables = new JoinedTables();
    private boolean mayReadAny;

    private final Map<String, ColumnType> parameters = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private ColumnUseFinder(Map<String, ColumnType> parameters) {
        this.parameters.putAll(parameters);
    }

    /** The uses in some queries, each of which comes after those that it reads. */
    public static ColumnUses in(List<String> queries, Map<String, ColumnType> parameters) {
        return Nesting.onLargeStack(() -> new ColumnUseFinder(parameters).find(queries));
    }

    private ColumnUses find(List<String> queries) {
        List<SqlCall> calls = new ArrayList<>();
        try {
            for (String sql : queries) {
                SqlNode query = new SqlText(sql).query();
                mayReadAny |= query.getKind() == SqlKind.EXPLICIT_TABLE;
                calls.addAll(SqlText.callsIn(query));
                tables.add(query);
            }
        } catch (SqlException leftToThePlanner) {
            mayReadAny = true;
            return this;
        }
        mayReadAny |= calls.stream().anyMatch(ColumnUseFinder::readsUnnamed);
        calls.forEach(call -> call.getOperandList().forEach(this::noteNames));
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
        return mayReadAny || named.contains(column.toLowerCase(Locale.ROOT));
    }

    @Override
    public TableUse ofTable(String table) {
        return tables.useOf(table);
    }

    @Override
    public boolean mayBoundJoin(String column) {
        return tables.mayBoundJoin(column);
    }

    private void noteNames(@Nullable SqlNode operand) {
        if (operand instanceof SqlIdentifier name) {
            named.add(nameOf(name));
        } else if (operand instanceof SqlNodeList list) {
            list.forEach(this::noteNames);
        }
    }

    /**
     * Whether a call reads columns without naming them: by a star, a natural join, a list of aliases, or {@code TABLE t} as a query. As the
     * argument of a window function, {@code TABLE t} reads only what the SELECT around it does.
     */
    private static boolean readsUnnamed(SqlCall call) {
        return (call instanceof SqlSelect select
                        && select.getSelectList().stream().anyMatch(SqlText::isStar))
                || (call instanceof SqlJoin join && join.isNatural())
                || (call instanceof SqlMatchRecognize match
                        && match.getRowsPerMatch() != null
                        && match.getRowsPerMatch().getValue() == SqlMatchRecognize.RowsPerMatchOption.ALL_ROWS)
                || (call.getKind() == SqlKind.AS && call.operandCount() > 2)
                || (call.isA(OF_QUERIES)
                        && call.getOperandList().stream()
                                .anyMatch(operand -> operand != null && operand.getKind() == SqlKind.EXPLICIT_TABLE));
    }

    /** A use of an alias is a use of what it names. WITH comes before its readers and a subquery after them, so this goes both ways. */
    private void followAliases(List<SqlCall> calls) {
        calls.forEach(this::followAlias);
        Lists.reverse(calls).forEach(this::followAlias);
    }

    private void followAlias(SqlCall call) {
        if (call.getKind() == SqlKind.AS
                && call.operand(1) instanceof SqlIdentifier alias
                && !call.operand(0).isA(SqlKind.QUERY)) {
            use(call.operand(0), uses.get(nameOf(alias)));
        } else if (call.isA(Set.of(SqlKind.IN, SqlKind.NOT_IN))
                && call.operand(0) instanceof SqlIdentifier sought
                && resultsOf(call.operand(1)).size() == 1) {
            SqlNode found = resultsOf(call.operand(1)).get(0);
            use(found, uses.get(nameOf(sought)));
            use(sought, found instanceof SqlIdentifier name ? uses.get(nameOf(name)) : kindOf(found));
        }
    }

    private void note(SqlCall call) {
        List<SqlNode> operands = call.getOperandList();
        if (call instanceof SqlSelect select) {
            use(select.getWhere(), Use.TRUTH);
        } else if (call instanceof SqlCase choice) {
            use(choice.getWhenOperands(), Use.TRUTH);
        } else if (call.getKind() == SqlKind.COLLECTION_TABLE) {
            TableFunctions.columnUses(call.operand(0)).forEach((column, kind) -> {
                noteNames(column);
                use(column, kind);
            });
        } else if (call instanceof SqlMatchRecognize match) {
            match.getPatternDefList().forEach(definition -> use(definition, Use.TRUTH));
            match.getOrderList().stream().limit(1).forEach(time -> use(time, Use.TIME));
        } else if (call instanceof SqlSnapshot snapshot) {
            use(snapshot.getPeriod(), Use.TIME);
        } else if (call instanceof SqlJoin join
                && join.getJoinType().name().endsWith("ASOF")
                && join.getCondition() instanceof SqlNodeList using) {
            use(using.get(using.size() - 1), Use.TIME);
        } else if (OF_FIRST_OPERAND.containsKey(nameOf(call)) && !operands.isEmpty()) {
            use(operands.get(0), OF_FIRST_OPERAND.get(nameOf(call)));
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
            sortedByPlace(sorted).forEach(result -> use(result, Use.ORDERED));
        } else if (OF_ORDER.contains(nameOf(call)) || call.getKind() == SqlKind.BETWEEN) {
            call.getOperandList().forEach(operand -> use(operand, Use.ORDERED));
        }
    }

    /** The results that an ORDER BY names by their positions, or by ALL. */
    private static List<SqlNode> sortedByPlace(SqlOrderBy sorted) {
        List<SqlNode> results = resultsOf(sorted.query);
        List<SqlNode> named = new ArrayList<>();
        for (SqlNode key : sorted.orderList) {
            while (key instanceof SqlCall direction && direction.isA(DIRECTIONS)) {
                key = direction.operand(0);
            }
            if (Respelling.isMark(key, Respelling.ALL_MARK)) {
                return results;
            }
            if (key instanceof SqlNumericLiteral place) {
                results.stream()
                        .skip(Math.max(0, place.getValueAs(BigDecimal.class).intValue() - 1))
                        .limit(1)
                        .forEach(named::add);
            }
        }
        return named;
    }

    /** The select list of a query, or of the first of a union. */
    private static List<SqlNode> resultsOf(SqlNode query) {
        if (query instanceof SqlSelect select) {
            return select.getSelectList();
        }
        if (query instanceof SqlWith with) {
            return resultsOf(with.body);
        }
        return query instanceof SqlCall call && (call.isA(SqlKind.SET_QUERY) || call instanceof SqlOrderBy)
                ? resultsOf(call.operand(0))
                : List.of();
    }

    private @Nullable Use kindOfOperands(SqlCall call) {
        String name = nameOf(call);
        if (OF_NUMBERS.contains(name) || OF_TIMES.contains(name)) {
            return OF_TIMES.contains(name) ? Use.TIME : Use.NUMBER;
        }
        List<Use> kinds = call.getOperandList().stream()
                .map(this::kindOf)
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
    private @Nullable Use kindOf(@Nullable SqlNode value) {
        ColumnType parameter =
                ParameterSyntax.nameOf(value).map(parameters::get).orElse(null);
        if (parameter != null) {
            return switch (parameter.family()) {
                case TEXT -> Use.TEXT;
                case TIMESTAMP -> Use.TIME;
                case BOOL -> Use.TRUTH;
                case INT64, FLOAT64, DECIMAL -> Use.NUMBER;
            };
        }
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
        } else if (value instanceof SqlSelect subquery) {
            use(subquery.getSelectList(), kind);
        } else if (value instanceof SqlCall call && call.operandCount() > 0) {
            if (nameOf(call).equals("IF")) {
                call.getOperandList().stream().skip(1).forEach(operand -> use(operand, kind));
            } else if (OF_FIRST.contains(nameOf(call)) || call.isA(DIRECTIONS)) {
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
