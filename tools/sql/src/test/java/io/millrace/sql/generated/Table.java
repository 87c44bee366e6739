package io.millrace.sql.generated;

import io.millrace.row.Column;
import io.millrace.row.Schema;
import io.millrace.sql.generated.Term.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/**
 * A small table with many nulls and ties. Each has a unique {@code id}, and no two quotes have one time.
 *
 * @param rows in the order of their times, with values as {@link Answer} has them
 */
record Table(String name, Schema schema, List<List<Object>> rows) {
    static final Table TRADES = new Table(
            "trades",
            Schema.builder()
                    .int64("id")
                    .timestamp("ts")
                    .text("sym", 8)
                    .int64("qty")
                    .decimal("price", 9, 2)
                    .float64("rate")
                    .bool("buy")
                    .text("note", 16)
                    .build(),
            List.of());
    static final Table QUOTES = new Table(
            "quotes",
            Schema.builder()
                    .int64("id")
                    .timestamp("ts")
                    .text("sym", 12)
                    .int64("qty")
                    .decimal("bid", 12, 3)
                    .float64("rate")
                    .build(),
            List.of());
    static final Table SECTORS = new Table(
            "sectors",
            Schema.builder()
                    .int64("id")
                    .text("sym", 8)
                    .text("sector", 16)
                    .decimal("weight", 20, 1)
                    .build(),
            List.of());
    static final List<Table> ALL = List.of(TRADES, QUOTES, SECTORS);

    /** Shortly before the end of a leap day. */
    private static final Instant START = Instant.parse("2024-02-29T23:58:00Z");

    private static final List<Integer> SIZES = List.of(0, 1, 3, 6, 6, 9, 9, 9, 12, 12, 12, 12, 16, 16, 16, 16, 20, 24);
    private static final List<Integer> STEPS_MILLIS =
            List.of(0, 0, 0, 500, 1000, 10_000, 10_000, 30_000, 30_000, 60_000, 200_000);
    private static final List<String> SYMBOLS = List.of("A", "A", "A", "B", "B", "Ab", "a", "");
    private static final List<String> TEXTS =
            List.of("A", "B", "", "a,b", "Ab, c", " a ", "é日b", "12", "-3", "1,2,3", "abab");

    /** This table with random rows. */
    Table filled(SplittableRandom random) {
        List<List<Object>> filled = new ArrayList<>();
        Instant time = START;
        int nullsInTen = pick(random, List.of(0, 1, 1, 2, 5));
        for (int count = pick(random, SIZES); count > 0; count--) {
            int step = pick(random, STEPS_MILLIS);
            time = time.plusMillis(step == 0 && name.equals("quotes") ? 10_000 : step);
            List<Object> row = new ArrayList<>();
            for (Column column : schema.columns()) {
                row.add(
                        switch (column.name()) {
                            case "id" -> BigDecimal.valueOf(count);
                            case "ts" -> time;
                            default -> random.nextInt(10) < nullsInTen ? null : value(column, random);
                        });
            }
            filled.add(row);
        }
        return new Table(name, schema, filled);
    }

    Table without(int row) {
        List<List<Object>> fewer = new ArrayList<>(rows);
        fewer.remove(row);
        return new Table(name, schema, fewer);
    }

    boolean hasTime() {
        return schema.columns().stream().anyMatch(column -> column.name().equals("ts"));
    }

    List<Term> columns() {
        return schema.columns().stream()
                .map(column -> new Term(column.name(), typeOf(column)))
                .toList();
    }

    /** The statements that make the table in DuckDB. */
    String toSql() {
        String create = schema.columns().stream()
                .map(column -> column.name() + " " + sqlType(column))
                .collect(Collectors.joining(", ", "CREATE OR REPLACE TABLE " + name + " (", ");"));
        return rows.isEmpty()
                ? create
                : rows.stream()
                        .map(row -> row.stream().map(Table::literal).collect(Collectors.joining(", ", "(", ")")))
                        .collect(Collectors.joining(",\n  ", create + "\nINSERT INTO " + name + " VALUES\n  ", ";"));
    }

    private static String literal(Object value) {
        return value instanceof String || value instanceof Instant ? "'" + value + "'" : String.valueOf(value);
    }

    private static String sqlType(Column column) {
        return switch (typeOf(column)) {
            case INTEGER -> "BIGINT";
            case DECIMAL -> column.type().toString();
            default -> typeOf(column).name();
        };
    }

    private static SqlType typeOf(Column column) {
        return switch (column.type().family()) {
            case INT64 -> SqlType.INTEGER;
            case DECIMAL -> SqlType.DECIMAL;
            case FLOAT64 -> SqlType.DOUBLE;
            case BOOL -> SqlType.BOOLEAN;
            case TEXT -> SqlType.TEXT;
            case TIMESTAMP -> SqlType.TIMESTAMP;
        };
    }

    private static Object value(Column column, SplittableRandom random) {
        return switch (typeOf(column)) {
            case INTEGER -> BigDecimal.valueOf(random.nextInt(-2, 6));
            case DECIMAL ->
                BigDecimal.valueOf(
                        random.nextInt(-3, 9) * 5L, column.name().equals("weight") ? 1 : random.nextInt(1, 3));
            case DOUBLE -> random.nextInt(-4, 9) / 4.0;
            case BOOLEAN -> random.nextBoolean();
            default -> pick(random, column.name().equals("sym") ? SYMBOLS : TEXTS);
        };
    }

    private static <T> T pick(SplittableRandom random, List<T> options) {
        return options.get(random.nextInt(options.size()));
    }
}
