package io.millrace.sql.internal.parse;

import io.millrace.row.Schema;
import io.millrace.sql.internal.type.SqlTypes;
import io.millrace.sql.query.SqlException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.CalciteConnectionProperty;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Checks one query against the tables that it may read, and gives its relational plan, with no optimisation. */
public final class Analysis {

    private static final int MAX_NAME_CHARACTERS = 1024;
    private static final int ABBREVIATED_CHARACTERS = 60;

    private final SqlText text;
    private final RexBuilder rexBuilder;
    private final CalciteCatalogReader catalog;
    private final Validator validator;
    private final Map<String, QuerySize> tableSizes;
    private QuerySize size = QuerySize.OF_SOURCE;
    private FunctionNames functions = new FunctionNames();

    /** Takes the columns of each table by its name, and the sizes of the tables that are queries, by name in lower case. */
    public Analysis(SqlText text, Map<String, Schema> tables, Map<String, QuerySize> tableSizes) {
        this.tableSizes = tableSizes;
        RelDataTypeFactory types = SqlTypes.factory();
        CalciteSchema root = CalciteSchema.createRootSchema(false, false);
        tables.forEach((name, schema) -> root.add(name, tableOf(schema)));
        this.text = text;
        this.rexBuilder = new RexBuilder(types);
        CalciteConnectionConfig anyCase =
                CalciteConnectionConfig.DEFAULT.set(CalciteConnectionProperty.CASE_SENSITIVE, "false");
        this.catalog = new CalciteCatalogReader(root, List.of(), types, anyCase);
        this.validator = new Validator(catalog, types, tables.keySet());
    }

    /** Lets the query call the functions that were registered. */
    public Analysis calling(FunctionNames known) {
        functions = known;
        return this;
    }

    /** The size of what has been converted. */
    public QuerySize size() {
        return size;
    }

    public RelRoot query() {
        SqlNode query = text.query();
        nameResults(query);
        return convert(query);
    }

    /** The text as a condition on the rows of a table. */
    public RexNode condition(String table) {
        SqlNode condition = text.expression();
        Unsupported.refuseSubquery(condition);
        SqlText.namesIn(condition)
                .filter(name -> ParameterSyntax.nameOf(name).isPresent())
                .findFirst()
                .ifPresent(name -> {
                    throw SqlText.refuse(
                            name, "A parameter works only in a query. Move this condition to the query's WHERE.");
                });
        List<SqlCall> clocks = WithClock.bind(text.calls());
        if (!clocks.isEmpty()) {
            throw SqlText.refuse(clocks.get(0), "PROCTIME() works only in a query.");
        }
        SqlSelect select = (SqlSelect) new SqlText("SELECT * FROM " + table).query();
        select.setWhere(condition);
        SqlNode whole = select.clone(new SqlParserPos(1, 1, Integer.MAX_VALUE, 1));
        RelNode node = convert(whole).rel;
        while (node instanceof Project project) {
            node = project.getInput();
        }
        return node instanceof Filter filter ? filter.getCondition() : rexBuilder.makeLiteral(true);
    }

    /** Names each result that has no name as it is written, where Calcite would say {@code EXPR$1}. */
    private void nameResults(SqlNode query) {
        if (query instanceof SqlWith with) {
            nameResults(with.body);
        } else if (query instanceof SqlOrderBy sorted) {
            nameResults(sorted.query);
        } else if (query instanceof SqlSelect select) {
            SqlNodeList items = select.getSelectList();
            for (int i = 0; i < items.size(); i++) {
                SqlNode item = items.get(i);
                Optional<String> parameter = ParameterSyntax.nameOf(item);
                if ((parameter.isPresent() || !(item instanceof SqlIdentifier))
                        && !SqlText.isStar(item)
                        && item.getKind() != SqlKind.AS) {
                    SqlParserPos place = item.getParserPosition()
                            .plusAll(SqlText.callsIn(item).toArray(SqlNode[]::new));
                    SqlIdentifier name = new SqlIdentifier(parameter.orElse(abbreviated(text.at(place))), place);
                    items.set(i, SqlStdOperatorTable.AS.createCall(place, item, name));
                }
            }
        } else if (query instanceof SqlCall union && union.isA(SqlKind.SET_QUERY)) {
            nameResults(union.operand(0));
        }
    }

    private static String abbreviated(String name) {
        return name.length() <= MAX_NAME_CHARACTERS ? name : name.substring(0, ABBREVIATED_CHARACTERS) + "...";
    }

    private RelRoot convert(SqlNode query) {
        Unsupported.refuseAny(text.calls());
        ParameterSyntax.refuseInFixedPlaces(text.calls());
        size = QuerySize.of(query, tableSizes);
        boolean readsClock = !WithClock.bind(text.calls()).isEmpty();
        SqlNode windowed = Objects.requireNonNull(query.accept(new GroupWindows(text.calls())));
        try {
            SqlNode valid = validator.validate(Objects.requireNonNull(windowed.accept(new OwnFunctions(functions))));
            RelRoot root = new Converter(valid, validator, catalog, rexBuilder).convertQuery(valid, false, true);
            return readsClock ? root.withRel(WithClock.insertInto(root.rel)) : root;
        } catch (SqlException e) {
            throw e;
        } catch (RuntimeException | AssertionError e) {
            throw explain(e);
        }
    }

    /** Calcite wraps some errors, and reports some unsupported SQL by a bare exception or an assertion. */
    private SqlException explain(Throwable failure) {
        Throwable cause = failure;
        while (!(cause instanceof CalciteContextException) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        String message = Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        if (message.startsWith("agg.lookupAggregates")) {
            return SqlText.refuse(
                    text.placeOf(SqlKind.WINDOW), "A named WINDOW cannot hold an aggregate. Write it out after OVER.");
        }
        SqlException refusal = cause instanceof CalciteContextException placed
                ? validator.explain(placed)
                : new SqlException(1, 1, "This SQL cannot be planned: " + message);
        refusal.initCause(failure);
        return refusal;
    }

    private static AbstractTable tableOf(Schema schema) {
        return new AbstractTable() {
            @Override
            public RelDataType getRowType(RelDataTypeFactory types) {
                RelDataTypeFactory.Builder row = types.builder();
                schema.columns().forEach(column -> row.add(column.name(), SqlTypes.of(column.type(), types)));
                return row.build();
            }
        };
    }
}
