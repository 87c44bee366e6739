package io.millrace.jobs.internal.query;

import static io.millrace.jobs.internal.setting.JobSettings.CALENDAR;
import static io.millrace.jobs.internal.setting.JobSettings.SQL;
import static java.util.Objects.requireNonNull;

import io.millrace.EventTime;
import io.millrace.Explanation;
import io.millrace.Flow;
import io.millrace.Parameters;
import io.millrace.Pipeline;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.output.RecordKey;
import io.millrace.diagnostic.Message;
import io.millrace.jobs.spec.ParameterSpec;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.Revisions;
import io.millrace.jobs.spec.SettingException;
import io.millrace.monitoring.JobMonitor;
import io.millrace.row.ColumnType;
import io.millrace.sql.Sql;
import io.millrace.sql.query.ColumnUses;
import io.millrace.sql.query.QuerySettings;
import io.millrace.sql.query.ResultKey;
import io.millrace.sql.query.SqlException;
import io.millrace.sql.query.SqlResults;
import io.millrace.sql.query.TableRange;
import io.millrace.testkit.Result;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The SQL of one query, or of a job file. */
record SqlPlan(Query.Sql query, JobDefinition job) implements QueryPlan {
    /** The column that a source which goes by the clock gains, since SQL has no other way to a row's time. */
    private static final String INGEST_TIME = "ingest_time";

    /** The names of the operators of DISTINCT, and of GROUP BY without a window. */
    private static final Pattern BY_KEY = Pattern.compile(".*-(group|distinct)(-\\d+)?");

    private static final Pattern MAY_REACH =
            Pattern.compile("(?is)\\b(join|order_book)\\b|\\bfrom\\b.*,|\\bselect\\b.*\\bselect\\b");

    @Override
    public ColumnSelection columnsOf(String source, boolean keepsAll) {
        ColumnUses uses = Sql.columnUses(
                Stream.concat(
                                query.statements().stream().map(Query.Statement::sql),
                                CorrectedRows.asQueries(job.source(source)))
                        .toList(),
                query.parameters().stream()
                        .collect(Collectors.toMap(
                                ParameterSpec::name, ParameterSpec::type, (first, repeated) -> first)));
        return ColumnSelection.forQuery(column -> uses.of(column).map(SqlPlan::familyOf), uses::mayRead, keepsAll)
                .timeOptional();
    }

    static ColumnType.Family familyOf(ColumnUses.Use use) {
        return switch (use) {
            case NUMBER -> ColumnType.Family.DECIMAL;
            case ORDERED -> ColumnType.Family.FLOAT64;
            case TIME -> ColumnType.Family.TIMESTAMP;
            case TRUTH -> ColumnType.Family.BOOL;
            case TEXT -> ColumnType.Family.TEXT;
        };
    }

    @Override
    public BiFunction<String, EventRange, EventRange> reach(Supplier<Optional<Map<String, SourceShape>>> shapes) {
        // A join's tables may also be parted by commas, and a subquery is a join.
        if (query.statements().stream()
                .noneMatch(statement -> MAY_REACH.matcher(statement.sql()).find())) {
            return (source, range) -> range;
        }
        Map<String, SourceShape> known = shapes.get().orElse(null);
        if (known == null) {
            return (source, range) -> EventRange.ALL;
        }
        Pipeline rehearsal = Pipeline.create();
        Map<String, Feed> feeds = new LinkedHashMap<>();
        job.sources().forEach((name, spec) -> {
            SourceShape shape = requireNonNull(known.get(name));
            EventTime time = shape.timeColumn() == null ? EventTime.ingest() : EventTime.of(shape.timeColumn());
            feeds.put(name, Feeds.of(rehearsal.source(name, shape.schema(), time), shape, job));
        });
        Sql sql = Sql.create();
        apply(feeds, sql);
        return (source, range) -> isReadWhole(source, feeds)
                ? EventRange.ALL
                : new EventRange(
                        sql.rangeToRead(source).since(), sql.rangeToRead(source).until());
    }

    @Override
    public Flows apply(Map<String, Feed> sources) {
        return apply(sources, Sql.create());
    }

    private Flows apply(Map<String, Feed> sources, Sql sql) {
        Parameters declared = sources.values().iterator().next().rows().parameters();
        query.parameters().forEach(each -> declared.declare(each.name(), each.type(), each.defaultValue()));
        sql.zone(job.zone());
        Optional.ofNullable(query.calendar()).ifPresent(sql::calendar);
        Map<Scope, LateTable> late = new LinkedHashMap<>();
        sources.forEach((name, feed) -> {
            register(sql, name, feed);
            EventRange range = EventRange.of(job.source(name));
            if (!range.equals(EventRange.ALL) && !isReadWhole(name, sources)) {
                sql.range(name, new TableRange(range.since(), range.until()));
            }
            late.computeIfAbsent(
                            Scope.of(query, name),
                            scope -> new LateTable(query.statements().size() > 1))
                    .add("", feed.late());
        });
        Map<String, Result> written = new LinkedHashMap<>();
        boolean followsCalendar = false;
        for (Query.Statement statement : query.statements()) {
            SqlResults given = add(sql, statement);
            followsCalendar |= given.followsCalendar();
            for (SqlResults.Late part : given.late()) {
                part.tables().stream()
                        .map(table -> Scope.of(query, table))
                        .distinct()
                        .forEach(scope -> requireNonNull(late.get(scope)).add(statement.name(), part.rows()));
            }
            if (job.formats().containsKey(statement.name())) {
                written.put(statement.name(), resultOf(statement, given.rows(), given.key()));
            }
        }
        if (query.calendar() != null && !followsCalendar) {
            throw new SettingException(
                    "No query has a window function, so {} would do nothing. Leave it out, or use TUMBLE or TRADING_DAY.",
                    CALENDAR);
        }
        Map<Scope, Flow> lateFlows = new LinkedHashMap<>();
        late.forEach((scope, table) -> lateFlows.put(scope, table.flow()));
        return new Flows(written, lateFlows);
    }

    /** A range of time is not meant for a table that has no time, such as one of sectors, beside one that has. */
    private boolean isReadWhole(String source, Map<String, Feed> feeds) {
        return requireNonNull(feeds.get(source)).shape().timeColumn() == null
                && !job.source(source).timing().ingest()
                && feeds.values().stream().anyMatch(feed -> feed.shape().timeColumn() != null);
    }

    private SqlResults add(Sql tables, Query.Statement statement) {
        Revisions revisions = statement.revisions();
        QuerySettings settings =
                job.fixedScaleProducts() ? QuerySettings.defaults().fixedScaleProducts() : QuerySettings.defaults();
        settings = job.epochWeeks() ? settings.epochWeeks() : settings;
        settings = query.quotientDecimals() == null ? settings : settings.quotientDecimals(query.quotientDecimals());
        settings =
                revisions.allowedLateness() == null ? settings : settings.allowedLateness(revisions.allowedLateness());
        settings = revisions.early() == null ? settings : settings.early(revisions.early());
        settings = statement.stateTtl() == null ? settings : settings.stateTtl(statement.stateTtl());
        try {
            return tables.query(statement.name(), statement.sql(), settings);
        } catch (SqlException e) {
            throw new SqlMistake(statement.name(), SQL, e);
        }
    }

    private static void register(Sql sql, String name, Feed feed) {
        Flow rows = feed.timing().ingest() ? stamped(feed.rows()) : feed.rows();
        String timeColumn = feed.timing().ingest() ? INGEST_TIME : feed.shape().timeColumn();
        if (feed.shape().endless()) {
            sql.table(name, rows, timeColumn);
        } else {
            sql.boundedTable(name, rows, timeColumn);
        }
        if (rows.canUpdate()) {
            sql.primaryKey(
                    name,
                    feed.identity().get(0),
                    feed.identity().stream().skip(1).toArray(String[]::new));
        }
    }

    private static Flow stamped(Flow rows) {
        return rows.withColumn(INGEST_TIME, ColumnType.TIMESTAMP, (row, value) -> value.set(row.time()));
    }

    private static Result resultOf(Query.Statement statement, Flow rows, ResultKey key) {
        if (rows.canUpdate() && rows.schema().has("kind")) {
            String problem =
                    "These results can update, so they get a column 'kind', and the query has one of its own. Rename it with AS.";
            throw new SqlMistake(statement.name(), SQL, new SqlException(1, 1, problem));
        }
        return new Result(
                rows,
                rows.canUpdate(),
                new RecordKey(key.columns(), key.window(), key.isUnique()),
                JobMonitor.View.TABLE);
    }

    @Override
    public List<Message> warnings() {
        Set<String> read = query.statements().stream()
                .flatMap(statement -> Sql.tablesIn(statement.sql()).stream())
                .collect(Collectors.toSet());
        return job.sources().keySet().stream()
                .filter(table -> !read.contains(table.toLowerCase(Locale.ROOT)))
                .map(table -> Message.of(
                        "No query reads '{}', so its rows count in no result. Use it in a FROM, or leave it out.",
                        table))
                .toList();
    }

    @Override
    public boolean canTakeLateRows() {
        return true;
    }

    @Override
    public Pending pending() {
        return new Pending(
                "results still pending",
                "results that are still pending",
                "its state until its inputs end; if they are",
                "that of windows and joins in time as it goes");
    }

    @Override
    public Message adviceWhenFull(Pipeline pipeline, String operator, boolean isBatch) {
        String kind = pipeline.explain().steps().stream()
                .filter(step -> step.name().equals(operator) && step.state().isPresent())
                .map(Explanation.Step::kind)
                .findFirst()
                .orElse("");
        // No watermark frees the state of these.
        return switch (kind) {
            case "sort" ->
                Message.text(
                        " ORDER BY holds every row until its input ends. With LIMIT it holds only the first, and fewer columns take less room.");
            case "over" -> Message.text(" This OVER holds whole partitions. Select fewer rows or columns before it.");
            case "top" -> Message.text(" A smaller LIMIT or rank, or fewer columns, take less room.");
            default ->
                BY_KEY.matcher(operator).matches()
                        ? Message.text(" It holds something for each different key, in whatever order the rows come.")
                        : QueryPlan.super.adviceWhenFull(pipeline, operator, isBatch);
        };
    }
}
