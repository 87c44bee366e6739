package io.millrace.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.Flow;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.output.RecordKey;
import io.millrace.extension.RowMapper;
import io.millrace.row.Column;
import io.millrace.row.ColumnType.Family;
import io.millrace.row.Schema;
import io.millrace.row.TimestampColumn;
import io.millrace.sql.Sql;
import io.millrace.sql.query.ColumnUses;
import io.millrace.sql.query.ResultKey;
import io.millrace.sql.query.SqlException;
import io.millrace.sql.query.SqlResults;
import io.millrace.testkit.Result;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The SQL of the command {@code sql} or of a job file.
 *
 * @param tables the names of the sources
 * @param statements each after those that it reads
 * @param results the names of the statements that are written
 */
record SqlQuery(
        String command, List<String> tables, List<Statement> statements, List<String> results, SqlArithmetic arithmetic)
        implements Query {
    static final String ONE = "sql";
    static final String JOB_FILE = "run";

    /** The column that a source which goes by the clock gains, since SQL has no other way to a row's time. */
    private static final String INGEST_TIME = "ingest_time";

    static SqlQuery of(Map<String, String> settings) {
        Function<String, List<String>> names = key ->
                List.of(requireNonNull(settings.get(key), key + " is missing").split(",", -1));
        String command = requireNonNull(settings.get("command"));
        List<Statement> statements = names.apply("queries").stream()
                .map(name -> Statement.of(name, scopeOf(command, name).own(settings)))
                .toList();
        return new SqlQuery(
                command, names.apply("sources"), statements, names.apply("outputs"), SqlArithmetic.of(settings));
    }

    @Override
    public Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("sources", String.join(",", tables));
        settings.put("queries", statements.stream().map(Statement::name).collect(Collectors.joining(",")));
        settings.put("outputs", String.join(",", results));
        settings.putAll(arithmetic.settings());
        statements.forEach(statement -> scopeOf(statement.name()).put(statement.settings(), settings));
        return settings;
    }

    @Override
    public Map<String, ColumnSelection> sources() {
        Map<String, ColumnSelection> sources = new LinkedHashMap<>();
        List<String> texts = statements.stream().map(Statement::sql).toList();
        ColumnUses uses = Sql.columnUses(texts);
        ColumnSelection columns = ColumnSelection.forQuery(
                        column -> uses.of(column).map(SqlQuery::familyOf), uses::mayRead)
                .timeOptional();
        tables.forEach(table -> sources.put(table, columns));
        return sources;
    }

    @Override
    public Scope scopeOf(String name) {
        return scopeOf(command, name);
    }

    private static Family familyOf(ColumnUses.Use use) {
        return switch (use) {
            case NUMBER -> Family.DECIMAL;
            case ORDERED -> Family.FLOAT64;
            case TIME -> Family.TIMESTAMP;
            case TRUTH -> Family.BOOL;
            case TEXT -> Family.TEXT;
        };
    }

    private static Scope scopeOf(String command, String name) {
        return command.equals(JOB_FILE) ? new Scope(name) : Scope.JOB;
    }

    @Override
    public Flows apply(Map<String, Feed> sources, ZoneId zone) {
        Sql sql = Sql.create().zone(zone);
        Map<Scope, LateTable> late = new LinkedHashMap<>();
        sources.forEach((name, feed) -> {
            register(sql, name, feed);
            late.computeIfAbsent(scopeOf(name), scope -> new LateTable(statements.size() > 1))
                    .add("", feed.late());
        });
        Map<String, Result> written = new LinkedHashMap<>();
        for (Statement statement : statements) {
            SqlResults given = statement.addTo(sql, arithmetic);
            for (SqlResults.Late part : given.late()) {
                part.tables().stream()
                        .map(this::scopeOf)
                        .distinct()
                        .forEach(scope -> requireNonNull(late.get(scope)).add(statement.name(), part.rows()));
            }
            if (results.contains(statement.name())) {
                written.put(statement.name(), resultOf(statement, given.rows(), given.key()));
            }
        }
        Map<Scope, Flow> lateFlows = new LinkedHashMap<>();
        late.forEach((scope, table) -> lateFlows.put(scope, table.flow()));
        return new Flows(written, lateFlows);
    }

    @Override
    public List<String> misgivings() {
        Set<String> read = statements.stream()
                .flatMap(statement -> Sql.tablesIn(statement.sql()).stream())
                .collect(Collectors.toSet());
        return tables.stream()
                .filter(table -> !read.contains(table.toLowerCase(Locale.ROOT)))
                .map(table -> "No query reads '" + table
                        + "', so its rows count in no result. Use it in a FROM, or leave it out.")
                .toList();
    }

    private static void register(Sql sql, String name, Feed feed) {
        if (!feed.timing().ingest()) {
            declare(sql, name, feed.rows(), feed.shape().timeColumn(), feed.shape());
            return;
        }
        List<Column> columns = feed.rows().schema().columns();
        Schema.Builder builder = Schema.builder();
        columns.forEach(column -> builder.column(column.name(), column.type()));
        Schema schema = builder.timestamp(INGEST_TIME).build();
        TimestampColumn time = schema.timestamp(INGEST_TIME);
        RowMapper copy = Copies.of(columns, schema.columns().subList(0, columns.size()));
        Flow stamped = feed.rows().map(schema, (row, into) -> {
            copy.map(row, into);
            into.set(time, row.time());
        });
        declare(sql, name, stamped, INGEST_TIME, feed.shape());
    }

    private static Result resultOf(Statement statement, Flow rows, ResultKey key) {
        if (rows.canUpdate() && rows.schema().has("kind")) {
            throw new SqlMistake(
                    statement.name(),
                    "the query",
                    new SqlException(
                            1,
                            1,
                            "These results can update, so they get a column 'kind', and the query has one of its own. Rename it with AS."));
        }
        return new Result(rows, rows.canUpdate(), new RecordKey(key.columns(), key.window(), key.isUnique()));
    }

    @Override
    public boolean waitsForWatermark() {
        return false;
    }

    @Override
    public boolean canTakeLateRows() {
        return true;
    }

    @Override
    public boolean isAlignedByZone() {
        return true;
    }

    @Override
    public Pending pending() {
        return Pending.RESULTS;
    }

    private static void declare(Sql sql, String name, Flow rows, @Nullable String timeColumn, Shape shape) {
        if (shape.endless()) {
            sql.table(name, rows, timeColumn);
        } else {
            sql.boundedTable(name, rows, timeColumn);
        }
    }
}
