package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Corrections;
import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Flow;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.TradingCalendar;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.RowBuilder;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import io.millrace.sql.query.QuerySettings;
import io.millrace.sql.query.ResultKey;
import io.millrace.sql.query.SqlException;
import io.millrace.sql.query.SqlResults;
import io.millrace.sql.query.TableRange;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Runs SQL over tables that are given as CSV lines, on 0 and on 2 workers, which must agree.
 *
 * <p>A table's first timestamp column is its event time. A time is written as seconds since the epoch or as an ISO
 * instant, and results give it as seconds. Null is an empty cell. A result of another kind than {@code RESULT} has its
 * kind as a last cell. Tables are read one after the other, as a batch unless a bound is given.
 */
public final class Queries {
    private final List<Table> tables = new ArrayList<>();
    private final Map<String, Named> named = new LinkedHashMap<>();
    private QuerySettings settings = QuerySettings.defaults();
    private ZoneId zone = ZoneOffset.UTC;
    private Duration outOfOrder;
    private boolean endless;
    private Corrections corrections;
    private TradingCalendar calendar;
    private TableRange range;
    private Consumer<Sql> setUp = sql -> {};
    private final List<String> warnings = new CopyOnWriteArrayList<>();

    private record Table(String name, Schema schema, List<String> lines) {
        String time() {
            return schema.columns().stream()
                    .filter(TimestampColumn.class::isInstance)
                    .map(Column::name)
                    .findFirst()
                    .orElse(null);
        }
    }

    private record Named(String sql, QuerySettings settings) {}

    private record Job(Pipeline pipeline, List<Source> sources, SqlResults results) {}

    private Queries() {}

    public static Queries over(String table, Schema schema, String... lines) {
        return new Queries().and(table, schema, lines);
    }

    public Queries and(String table, Schema schema, String... lines) {
        tables.add(new Table(table, schema, List.of(lines)));
        return this;
    }

    /** Adds a query that later ones may read, with the settings given so far. */
    public Queries named(String name, String sql) {
        named.put(name, new Named(sql, settings));
        return this;
    }

    /** Prepares the catalog further, as by registering functions. */
    public Queries with(Consumer<Sql> preparation) {
        this.setUp = preparation;
        return this;
    }

    public Queries settings(QuerySettings settings) {
        this.settings = settings;
        return this;
    }

    public Queries calendar(TradingCalendar calendar) {
        this.calendar = calendar;
        return this;
    }

    /** Gives every table a range, in seconds. */
    public Queries range(long since, long until) {
        range = new TableRange(Instant.ofEpochSecond(since), Instant.ofEpochSecond(until));
        return this;
    }

    public Queries zone(ZoneId zone) {
        this.zone = zone;
        return this;
    }

    public Queries outOfOrder(Duration bound) {
        this.outOfOrder = bound;
        return this;
    }

    /** Has each table's rows correct those of their symbol, by their column {@code id}. */
    public Queries corrected(Corrections corrections) {
        this.corrections = corrections;
        return this;
    }

    /** Tells the planner that the tables which have a time never end. */
    public Queries endless() {
        this.endless = true;
        return this;
    }

    public List<String> run(String sql) {
        return run(sql, results -> List.of(results.rows()));
    }

    /** The rows that were late for any of the query's operators. */
    public List<String> late(String sql) {
        return run(
                sql,
                results -> results.late().stream().map(SqlResults.Late::rows).toList());
    }

    /** Plans a query without running it. */
    public Schema schema(String sql) {
        return plan(sql).results().rows().schema();
    }

    /** The different warnings of the runs so far. */
    public List<String> warnings() {
        return warnings.stream().distinct().toList();
    }

    public boolean followsCalendar(String sql) {
        return plan(sql).results().followsCalendar();
    }

    public ResultKey key(String sql) {
        return plan(sql).results().key();
    }

    public SqlException refusal(String sql) {
        return org.junit.jupiter.api.Assertions.assertThrows(SqlException.class, () -> plan(sql), sql);
    }

    private List<String> run(String sql, Function<SqlResults, List<Flow>> outputs) {
        List<String> inline = run(plan(sql), outputs, 0);
        assertThat(run(plan(sql), outputs, 2)).as("on two workers").isEqualTo(inline);
        return inline;
    }

    private Job plan(String sql) {
        Pipeline pipeline = Pipeline.create();
        Sql catalog = Sql.create().zone(zone);
        setUp.accept(catalog);
        Optional.ofNullable(calendar).ifPresent(catalog::calendar);
        List<Source> sources = new ArrayList<>();
        for (Table table : tables) {
            EventTime time = table.time() == null ? EventTime.ingest() : EventTime.of(table.time());
            Source source = pipeline.source(
                    table.name(),
                    table.schema(),
                    outOfOrder == null || table.time() == null ? time : time.outOfOrder(outOfOrder));
            Flow rows = corrections == null ? source : source.keyBy("symbol").correct(corrections);
            if (endless && table.time() != null) {
                catalog.table(table.name(), rows, table.time());
            } else {
                catalog.boundedTable(table.name(), rows, table.time());
            }
            if (corrections != null) {
                catalog.primaryKey(table.name(), "symbol", "id");
            }
            if (range != null) {
                catalog.range(table.name(), range);
            }
            sources.add(source);
        }
        named.forEach((name, query) -> catalog.query(name, query.sql(), query.settings()));
        return new Job(pipeline, sources, catalog.query("query", sql, settings));
    }

    private List<String> run(Job job, Function<SqlResults, List<Flow>> outputs, int workers) {
        List<String> lines = new ArrayList<>();
        List<Flow> flows = outputs.apply(job.results());
        for (int i = 0; i < flows.size(); i++) {
            flows.get(i).to("out-" + i, row -> lines.add(line(row)));
        }
        try (Engine engine = Engine.builder(job.pipeline())
                .workers(workers)
                .cpus()
                .clock(() -> 0)
                .warnings(warnings::add)
                .start()) {
            List<RowWriter> writers = job.sources().stream()
                    .map(source -> engine.boundedLane(source, "file").writer())
                    .toList();
            for (int i = 0; i < tables.size(); i++) {
                for (String line : tables.get(i).lines()) {
                    fill(writers.get(i), line);
                    writers.get(i).append();
                }
                writers.get(i).flush();
            }
            engine.finish();
        }
        return lines;
    }

    /** Sets the cells of a line. */
    public static void fill(RowBuilder writer, String line) {
        String[] cells = line.split(",", -1);
        for (Column column : writer.schema().columns()) {
            String cell = cells[column.index()].strip();
            if (cell.isEmpty()) {
                continue;
            }
            if (column instanceof TimestampColumn time) {
                writer.set(
                        time,
                        cell.contains("T")
                                ? Duration.between(Instant.EPOCH, Instant.parse(cell))
                                        .toNanos()
                                : new BigDecimal(cell).movePointRight(9).longValueExact());
            } else if (column instanceof Int64Column integer) {
                writer.set(integer, Long.parseLong(cell));
            } else if (column instanceof Float64Column real) {
                writer.set(real, Double.parseDouble(cell));
            } else if (column instanceof BoolColumn bool) {
                writer.set(bool, Boolean.parseBoolean(cell));
            } else if (column instanceof DecimalColumn decimal) {
                writer.set(decimal, new BigDecimal(cell));
            } else {
                writer.set((TextColumn) column, cell);
            }
        }
    }

    /** A row as a line of results. */
    public static String line(Row row) {
        String cells =
                row.schema().columns().stream().map(column -> cell(row, column)).collect(Collectors.joining(","));
        return row.kind() == Kind.RESULT
                ? cells
                : cells + "," + row.kind().name().toLowerCase(Locale.ROOT);
    }

    private static String cell(Row row, Column column) {
        if (row.isNull(column)) {
            return "";
        }
        return switch (column.type().family()) {
            case TIMESTAMP ->
                BigDecimal.valueOf(row.get((TimestampColumn) column), 9)
                        .stripTrailingZeros()
                        .toPlainString();
            case INT64 -> Long.toString(row.get((Int64Column) column));
            case FLOAT64 -> Double.toString(row.get((Float64Column) column));
            case BOOL -> Boolean.toString(row.get((BoolColumn) column));
            case DECIMAL -> row.get((DecimalColumn) column).stripTrailingZeros().toPlainString();
            case TEXT -> row.get((TextColumn) column);
        };
    }
}
