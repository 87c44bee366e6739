package io.millrace.sql.generated;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Kind;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import io.millrace.sql.Sql;
import io.millrace.sql.query.QuerySettings;
import io.millrace.sql.query.ResultKey;
import io.millrace.sql.query.SqlException;
import io.millrace.sql.query.SqlResults;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * One way for Millrace to run a query.
 *
 * @param isEndless whether the tables with a time are live feeds, whose rows come by turns and a little out of order
 * @param seed chooses the order of the rows, and where batches end
 */
record Run(boolean isEndless, int workers, long seed) {
    private static final Duration OUT_OF_ORDER = Duration.ofSeconds(20);
    private static final Duration STATE_TTL = Duration.ofDays(1000);

    /** Says that a query gave updates, but selects too little for a consumer to apply them. */
    static final class NoKeyException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private record Arrival(Table table, List<Object> row, long millis) {}

    private record Result(Kind kind, List<Object> values) {}

    /** The table that a consumer of the results ends with. */
    Answer answer(String sql, List<Table> tables) {
        if (isEndless) {
            try {
                return answer(sql, tables, QuerySettings.defaults().stateTtl(STATE_TTL));
            } catch (SqlException refusal) {
                if (!refusal.problem().contains("would do nothing")) {
                    throw refusal;
                }
            }
        }
        return answer(sql, tables, QuerySettings.defaults());
    }

    private Answer answer(String sql, List<Table> tables, QuerySettings settings) {
        Pipeline pipeline = Pipeline.create();
        Sql catalog = Sql.create();
        for (Table table : tables) {
            String time = table.hasTime() ? "ts" : null;
            if (isLive(table)) {
                catalog.table(
                        table.name(),
                        pipeline.source(
                                table.name(), table.schema(), EventTime.of(time).outOfOrder(OUT_OF_ORDER)),
                        time);
            } else {
                catalog.boundedTable(
                        table.name(),
                        pipeline.source(
                                table.name(), table.schema(), time == null ? EventTime.ingest() : EventTime.of(time)),
                        time);
            }
        }
        SqlResults query = catalog.query("query", sql, settings);
        List<Result> results = new ArrayList<>();
        query.rows().to("results", row -> results.add(new Result(row.kind(), values(row))));
        try (Engine engine = Engine.builder(pipeline)
                .workers(workers)
                .cpus()
                .clock(() -> Instant.parse("2024-03-02T00:00:00Z").getEpochSecond() * 1_000_000_000L)
                .warnings(warning -> {})
                .start()) {
            feed(engine, pipeline.sources(), tables);
            engine.finish();
        }
        if (!isEndless) {
            assertThat(results).extracting(Result::kind).isSubsetOf(Kind.RESULT);
        }
        return query.key().isUnique() ? upserted(results, query) : added(results, sql);
    }

    private boolean isLive(Table table) {
        return isEndless && table.hasTime();
    }

    private void feed(Engine engine, List<Source> sources, List<Table> tables) {
        SplittableRandom random = new SplittableRandom(seed);
        Map<String, RowWriter> writers = new LinkedHashMap<>();
        List<Arrival> arrivals = new ArrayList<>();
        for (int i = 0; i < tables.size(); i++) {
            Table table = tables.get(i);
            Source source = sources.get(i);
            writers.put(
                    table.name(), (isLive(table) ? engine.lane(source) : engine.boundedLane(source, "file")).writer());
            long lag = random.nextInt(3) * 60_000L;
            for (List<Object> row : table.rows()) {
                long millis = isLive(table)
                        ? ((Instant) row.get(1)).toEpochMilli() + lag + random.nextLong(OUT_OF_ORDER.toMillis())
                        : random.nextInt(1000);
                arrivals.add(new Arrival(table, row, millis));
            }
        }
        arrivals.sort(Comparator.comparingLong(Arrival::millis));
        for (Arrival arrival : arrivals) {
            RowWriter writer = writers.get(arrival.table().name());
            for (Column column : writer.schema().columns()) {
                set(writer, column, arrival.row().get(column.index()));
            }
            writer.append();
            if (random.nextBoolean()) {
                writer.flush();
            }
        }
        writers.values().forEach(RowWriter::flush);
    }

    /** Without a key, a result adds a row, and a retraction takes one copy of it away. */
    private static Answer added(List<Result> results, String sql) {
        if (results.stream().anyMatch(result -> result.kind() == Kind.EARLY || result.kind() == Kind.UPDATE)) {
            throw new NoKeyException();
        }
        List<List<Object>> table = new ArrayList<>();
        for (Result result : results) {
            if (result.kind() == Kind.RESULT) {
                table.add(result.values());
            } else if (!table.remove(result.values())) {
                // A group that fails a filter is retracted by its key, in case an earlier version passed.
                assertThat(sql)
                        .as("the query that retracts a row it never gave")
                        .containsPattern("GROUP BY|HAVING|SELECT DISTINCT|UNION SELECT|INTERSECT|EXCEPT");
                throw new NoKeyException();
            }
        }
        return new Answer(table);
    }

    private static Answer upserted(List<Result> results, SqlResults query) {
        ResultKey key = query.key();
        Schema schema = query.rows().schema();
        Map<List<Object>, List<Object>> table = new LinkedHashMap<>();
        for (Result result : results) {
            List<Object> id = Stream.concat(key.columns().stream(), key.window().stream())
                    .map(column -> result.values().get(schema.column(column).index()))
                    .toList();
            table.compute(id, (same, old) -> result.kind() == Kind.RETRACT ? null : result.values());
        }
        return new Answer(List.copyOf(table.values()));
    }

    private static void set(RowWriter writer, Column column, Object value) {
        if (value instanceof Instant time) {
            writer.set(
                    (TimestampColumn) column,
                    Duration.between(Instant.EPOCH, time).toNanos());
        } else if (value instanceof BigDecimal number && column instanceof Int64Column integer) {
            writer.set(integer, number.longValueExact());
        } else if (value instanceof BigDecimal number) {
            writer.set((DecimalColumn) column, number);
        } else if (value instanceof Double real) {
            writer.set((Float64Column) column, real);
        } else if (value instanceof Boolean bool) {
            writer.set((BoolColumn) column, bool);
        } else if (value instanceof String text) {
            writer.set((TextColumn) column, text);
        }
    }

    private static List<Object> values(Row row) {
        return row.schema().columns().stream()
                .map(column -> row.isNull(column) ? null : value(row, column))
                .toList();
    }

    private static Object value(Row row, Column column) {
        return switch (column.type().family()) {
            case TIMESTAMP -> Instant.EPOCH.plusNanos(row.get((TimestampColumn) column));
            case INT64 -> BigDecimal.valueOf(row.get((Int64Column) column));
            // Adding zero turns -0.0 into 0.0, which SQL takes for the same key.
            case FLOAT64 -> row.get((Float64Column) column) + 0.0;
            case BOOL -> row.get((BoolColumn) column);
            case DECIMAL -> row.get((DecimalColumn) column);
            case TEXT -> row.get((TextColumn) column);
        };
    }
}
