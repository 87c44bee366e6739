package io.millrace.sql.internal.parse;

import com.google.common.collect.Sets;
import io.millrace.sql.internal.type.ScalarFunctions;
import io.millrace.sql.query.SqlException;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.SqlAsofJoin;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlMatchRecognize;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SelectNamespace;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlMonotonicity;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** Calcite's validator, with errors that say what to do. */
final class Validator extends SqlValidatorImpl {
    private static final Pattern COLUMN = Pattern.compile("Column '(.+?)' not found in (any table|table '.*').*");
    private static final Pattern TABLE = Pattern.compile("(?:Object|Table) '(.+?)' not found.*");
    private static final Pattern FUNCTION = Pattern.compile("No match found for function signature (\\w+)\\(.*");

    private static final SqlValidator.Config CONFIG = SqlValidator.Config.DEFAULT
            .withIdentifierExpansion(true)
            .withConformance(Dialect.MILLRACE)
            .withDefaultNullCollation(NullCollation.LAST);

    private final Set<String> tables;

    /** The USING of each ASOF JOIN. Its last column is one result like the others, but is no key. */
    private final Set<SqlNodeList> asOfUsings = Sets.newIdentityHashSet();

    Validator(SqlValidatorCatalogReader catalog, RelDataTypeFactory types, Set<String> tables) {
        super(ScalarFunctions.table(), catalog, types, CONFIG);
        this.tables = tables;
    }

    /** Calcite drops the frame of a window that builds on a named one, as in {@code OVER (w ROWS 9 PRECEDING)}. */
    @Override
    public SqlWindow resolveWindow(SqlNode windowOrName, SqlValidatorScope scope) {
        SqlWindow written =
                windowOrName instanceof SqlIdentifier name ? getWindowByName(name, scope) : (SqlWindow) windowOrName;
        SqlWindow resolved = super.resolveWindow(windowOrName, scope);
        if (written.getRefName() == null) {
            return resolved;
        }
        SqlParserPos place = written.getParserPosition();
        return SqlWindow.create(
                resolved.getDeclName(),
                null,
                resolved.getPartitionList(),
                resolved.getOrderList(),
                SqlLiteral.createBoolean(written.isRows(), place),
                written.getLowerBound(),
                written.getUpperBound(),
                SqlLiteral.createBoolean(written.isAllowPartial(), place),
                written.getExclude(),
                place);
    }

    /** Calcite asks whether a subquery's column is sorted at each use of it, which takes exponential time. No plan depends on the answer. */
    @Override
    protected SelectNamespace createSelectNamespace(SqlSelect select, SqlNode enclosingNode) {
        return new SelectNamespace(this, select, enclosingNode) {
            @Override
            public SqlMonotonicity getMonotonicity(String columnName) {
                return SqlMonotonicity.NOT_MONOTONIC;
            }
        };
    }

    @Override
    protected void validateJoin(SqlJoin join, SqlValidatorScope scope) {
        if (join instanceof SqlAsofJoin asOf) {
            AsOfSyntax.validate(asOf, () -> super.validateJoin(join, scope), written -> {
                SqlNode match = expand(
                        Respelling.isMark(written, Respelling.ON_MARK) ? impliedMatch(asOf) : written,
                        getJoinScope(join));
                validateWhereOrOn(getJoinScope(join), match, "MATCH_CONDITION");
                return match;
            });
        } else {
            super.validateJoin(join, scope);
        }
    }

    private SqlNode impliedMatch(SqlAsofJoin join) {
        ListScope scope = (ListScope) getJoinScope(join);
        if (join.getCondition() instanceof SqlNodeList using) {
            asOfUsings.add(using);
            return ImpliedMatch.ofUsing(using, scope);
        }
        return ImpliedMatch.takeFromOn(join, scope);
    }

    @Override
    public SqlNode validate(SqlNode query) {
        SqlNode valid = super.validate(query);
        asOfUsings.forEach(using -> using.remove(using.size() - 1));
        return valid;
    }

    private UsingColumns usingColumns(SqlSelect select) {
        return new UsingColumns(select, Objects.requireNonNull(getRawSelectScope(select)));
    }

    @Override
    protected void validateWhereClause(SqlSelect select) {
        usingColumns(select).resolveInWhere();
        super.validateWhereClause(select);
    }

    @Override
    protected void validateOrderList(SqlSelect select) {
        ByAll.expandOrder(select, Objects.requireNonNull(getRawSelectScope(select)));
        super.validateOrderList(select);
    }

    @Override
    protected void validateGroupClause(SqlSelect select) {
        ByAll.expandGroup(select);
        if (select.getGroup() != null) {
            usingColumns(select).writeOutPositions(select.getGroup());
            select.setGroupBy(
                    (SqlNodeList) new InputColumns(this, select, /* grouped= */ false).preferIn(select.getGroup()));
        }
        super.validateGroupClause(select);
    }

    @Override
    protected void validateHavingClause(SqlSelect select) {
        if (select.getHaving() != null) {
            select.setHaving(new InputColumns(this, select, /* grouped= */ true).preferIn(select.getHaving()));
        }
        super.validateHavingClause(select);
    }

    @Override
    protected void validateQualifyClause(SqlSelect select) {
        if (select.getQualify() != null) {
            select.setQualify(new InputColumns(this, select, isAggregate(select)).preferIn(select.getQualify()));
        }
        super.validateQualifyClause(select);
    }

    SqlException explain(CalciteContextException failure) {
        String message = String.valueOf(
                Objects.requireNonNullElse(failure.getCause(), failure).getMessage());
        SqlParserPos place = new SqlParserPos(failure.getPosLine(), failure.getPosColumn());
        String advice = advise(message.replaceAll("\\s+", " ").strip(), place);
        Matcher column = COLUMN.matcher(message);
        int width = failure.getEndPosColumn() - failure.getPosColumn() + 1;
        boolean quoted = column.matches() && width == column.group(1).length() + 2;
        return SqlText.refuse(place, quoted ? advice + " Text goes in 'single' quotes." : advice);
    }

    private String advise(String message, SqlParserPos place) {
        Matcher column = COLUMN.matcher(message);
        if (column.matches()) {
            String name = column.group(1);
            return name.toLowerCase(Locale.ROOT).matches("window_(start|end|time)")
                    ? "There is no column '" + name + "' here. It comes from a window, as in FROM " + WindowCall.EXAMPLE
                            + ", and each query on the way must select it."
                    : Suggestion.unknown("column", name, columnsAt(place));
        }
        Matcher table = TABLE.matcher(message);
        if (table.matches()) {
            return Suggestion.unknown("table", table.group(1), tables);
        }
        Matcher function = FUNCTION.matcher(message);
        if (function.matches() && !UnknownFunction.isKnown(function.group(1))) {
            return UnknownFunction.explain(function.group(1));
        }
        if (message.matches("Cannot apply '-' to arguments of type '<TIMESTAMP[^>]*> - <TIMESTAMP.*")) {
            return "Times cannot be subtracted. Use TIMESTAMPDIFF(SECOND, earlier, later), or compare one with the other plus an INTERVAL.";
        }
        if (message.matches(
                "Cannot apply '[-+<>=]+' to arguments of type '<TIMESTAMP[^>]*> \\S+ <(INTEGER|BIGINT|DECIMAL).*")) {
            return "A time is not a number. Move it by a span such as INTERVAL '5' SECOND, and compare it with a time such as TIMESTAMP '2024-01-02 09:30:00'.";
        }
        if (message.startsWith("OVER must be applied")) {
            return "OVER follows an aggregate, LAG or ROW_NUMBER. In place of FILTER, write SUM(CASE WHEN ... THEN size END) OVER ...";
        }

        if (message.endsWith("is not being grouped")) {
            return message + ". Add it to GROUP BY, or aggregate it, as with LAST_VALUE.";
        }
        return message.endsWith(".") ? message : message + ".";
    }

    private static boolean holds(SqlParserPos span, SqlParserPos place) {
        SqlParserPos end = new SqlParserPos(span.getEndLineNum(), span.getEndColumnNum());
        return SqlText.TEXT_ORDER.compare(span, place) <= 0 && SqlText.TEXT_ORDER.compare(place, end) <= 0;
    }

    /** The columns that the innermost SELECT around a place can read. */
    private List<String> columnsAt(SqlParserPos place) {
        Optional<SqlSelect> innermost = namespaces.keySet().stream()
                .filter(SqlSelect.class::isInstance)
                .map(SqlSelect.class::cast)
                .filter(select -> holds(select.getParserPosition(), place))
                .max(Comparator.comparing(SqlSelect::getParserPosition, SqlText.TEXT_ORDER));
        SelectScope scope = innermost.map(this::getRawSelectScope).orElse(null);
        try {
            return scope == null
                    ? List.of()
                    : scope.getChildren().stream()
                            .map(child -> child.getNode() instanceof SqlMatchRecognize match
                                            && holds(match.getParserPosition(), place)
                                    ? Objects.requireNonNull(getNamespace(match.getTableRef()))
                                    : child)
                            .flatMap(child -> child.getRowType().getFieldNames().stream())
                            .toList();
        } catch (CalciteException | AssertionError e) {
            // The name is inside FROM, whose columns are therefore not known.
            return List.of();
        }
    }
}
