package io.millrace.sql;

import io.millrace.Flow;
import io.millrace.TradingCalendar;
import io.millrace.extension.ColumnFunction;
import io.millrace.extension.RowFilter;
import io.millrace.row.ColumnType;
import io.millrace.row.Schema;
import io.millrace.sql.internal.parse.ColumnUseFinder;
import io.millrace.sql.internal.parse.TableNames;
import io.millrace.sql.internal.plan.Planner;
import io.millrace.sql.internal.relation.SettingsInUse;
import io.millrace.sql.query.ColumnUses;
import io.millrace.sql.query.QuerySettings;
import io.millrace.sql.query.SqlException;
import io.millrace.sql.query.SqlResults;
import io.millrace.sql.query.TableRange;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds SQL queries to a pipeline. Register its flows as tables, add queries over them, and send each query's results to a sink. A query
 * becomes ordinary operators, so it runs, recovers and replays with the rest of the pipeline.
 *
 * <p>A query reads the pipeline's {@linkplain io.millrace.Parameters parameters} as {@code :name}.
 *
 * <p>Names of tables, queries and columns are matched in any letter case. Use one instance for one pipeline, on the thread that builds
 * that, before the engine starts. It needs no closing.
 *
 * <pre>{@code
 * Sql.create()
 *         .table("trades", trades, "ts")
 *         .query("large", "SELECT * FROM trades WHERE size > 1000", QuerySettings.defaults())
 *         .rows()
 *         .to("large", row -> System.out.println(row));
 * }</pre>
 */
public final class Sql {
    private final Planner planner = new Planner();
    private ZoneId zone = ZoneOffset.UTC;
    private @Nullable TradingCalendar calendar;

    private Sql() {}

    /** Starts with no tables. */
    public static Sql create() {
        return new Sql();
    }

    /** The zone that aligns the windows of later queries, and of their time literals and functions. The default is UTC. */
    public Sql zone(ZoneId zone) {
        this.zone = zone;
        return this;
    }

    /**
     * Has the window functions of later queries follow a market's hours, and count the rows outside those as filtered. Tumbling windows then
     * start at each open and are cut at each close, in the calendar's zone. {@code TRADING_DAY} needs this, and {@code HOP} refuses it.
     */
    public Sql calendar(TradingCalendar calendar) {
        this.calendar = calendar;
        return this;
    }

    /**
     * Registers a flow that may never end as a table. A query whose state would grow with each of its rows is refused.
     *
     * @param timeColumn the column that holds the rows' event time, if one does
     * @throws IllegalArgumentException if the name is taken, or the time column is no timestamp
     */
    public Sql table(String name, Flow rows, @Nullable String timeColumn) {
        planner.table(name, rows, timeColumn, /* endless= */ true);
        return this;
    }

    /** Like {@link #table}, for rows that will end, such as a file's. Queries may then keep state for all of them. */
    public Sql boundedTable(String name, Flow rows, @Nullable String timeColumn) {
        planner.table(name, rows, timeColumn, /* endless= */ false);
        return this;
    }

    /**
     * Names the columns by which a row of a table replaces an earlier one, such as the key and id of {@linkplain
     * io.millrace.KeyedFlow#correct corrections}. They become the {@linkplain SqlResults#key key} of later queries that select its rows.
     *
     * @throws IllegalArgumentException if there is no such table or column
     */
    public Sql primaryKey(String table, String column, String... more) {
        planner.primaryKey(
                table,
                Stream.concat(Stream.of(column), Stream.of(more)).distinct().toList());
        return this;
    }

    /**
     * Has later queries see only those rows of a table whose event time is in a range. The right side of a join sees as far beyond it as the join reaches,
     * and an order book is built from the beginning.
     *
     * @throws IllegalArgumentException if there is no such table
     */
    public Sql range(String table, TableRange range) {
        planner.range(table, range);
        return this;
    }

    /** The rows that the queries so far need of a table: its {@link #range}, and what their joins reach beyond that. No others need be sent. */
    public TableRange rangeToRead(String table) {
        return planner.rangeToRead(table);
    }

    /**
     * Registers a scalar function for later queries. Where any argument is null, so is the result, and it is not called.
     *
     * <p>It must be pure: it may be called for the same arguments on any worker, in recovery, and while a query is
     * planned. It is no part of what a checkpoint knows of the job. Whatever it throws stops the engine.
     *
     * <pre>{@code
     * Schema arguments = Schema.builder().float64("bid").float64("ask").build();
     * Float64Column bid = arguments.float64("bid");
     * Float64Column ask = arguments.float64("ask");
     * sql.function("mid", arguments, ColumnType.FLOAT64, (in, value) -> value.set((in.get(bid) + in.get(ask)) / 2));
     * }</pre>
     *
     * @param arguments a column for each argument, in order. The body gets them as a row, which has no event time.
     * @throws IllegalArgumentException if the name is taken, or is a word that SQL reserves
     */
    public Sql function(String name, Schema arguments, ColumnType result, ColumnFunction body) {
        planner.functions().register(name, arguments, result, body);
        return this;
    }

    /**
     * Adds a query's operators to the pipeline, named after the query. Later queries may read it by that name.
     *
     * @param name what checkpoints know the query's state by, so it must stay the same from run to run
     * @param sql one {@code SELECT} statement
     * @throws SqlException if the query is wrong or not supported. The pipeline may then hold a part of it.
     * @throws IllegalArgumentException if the name is taken
     */
    public SqlResults query(String name, String sql, QuerySettings settings) {
        return planner.query(name, sql, new SettingsInUse(settings, calendar), zone);
    }

    /**
     * Makes a filter of a condition, as it would follow {@code WHERE}.
     *
     * @param schema the columns of the rows that will be tested
     * @param zone the zone of time literals and functions
     * @throws SqlException if the condition is wrong or not supported
     */
    public static RowFilter condition(String sql, Schema schema, ZoneId zone) {
        return Planner.condition(sql, schema, zone);
    }

    /**
     * The {@linkplain Flow#fingerprint fingerprint} for a step that applies a {@link #condition}. It is the same however the condition is
     * spaced, capitalised or commented. The steps of a {@link #query} have theirs already.
     *
     * @throws SqlException if the condition is wrong
     */
    public static String fingerprint(String sql, Schema schema, ZoneId zone) {
        return Planner.fingerprint(sql, schema, zone);
    }

    /**
     * Finds the tables that a query reads, from its text alone. It does not check the SQL; {@link #query} does.
     *
     * @return the tables' names in lower case, without those that the query defines in {@code WITH}
     */
    public static Set<String> tablesIn(String sql) {
        return TableNames.in(sql);
    }

    /**
     * Finds how queries use their columns, before the columns' types are known. It does not check the SQL; {@link #query} does.
     *
     * @param queries the text of each query, after those whose results it reads
     */
    public static ColumnUses columnUses(List<String> queries) {
        return columnUses(queries, Map.of());
    }

    /**
     * Like {@link #columnUses(List)}, for queries that compare columns with parameters.
     *
     * @param parameters the type of each, by its name
     */
    public static ColumnUses columnUses(List<String> queries, Map<String, ColumnType> parameters) {
        return ColumnUseFinder.in(queries, parameters);
    }
}
