package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.row.Schema;
import io.millrace.sql.query.ResultKey;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds ORDER BY, LIMIT, ranks and OVER in any order to DuckDB, over seeded rows with ties and nulls. */
class RankQueryTest {
    private static final Schema SCHEMA = Schema.builder()
            .timestamp("ts")
            .int64("id")
            .text("sym", 12)
            .decimal("price", 18, 2)
            .int64("size")
            .float64("x")
            .build();
    private static final String BARS =
            "SELECT window_start, sym, SUM(size) AS v FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_start, window_end, sym";
    private static final List<String> LINES = new ArrayList<>();
    private static Connection duckDb;

    @BeforeAll
    static void load() throws SQLException {
        Random random = new Random(18);
        Function<Object, String> orNull = value -> random.nextInt(9) == 0 ? "" : value.toString();
        duckDb = DriverManager.getConnection("jdbc:duckdb:");
        try (Statement statement = duckDb.createStatement()) {
            statement.execute(
                    "CREATE TABLE raw (ts BIGINT, id BIGINT, sym VARCHAR, price DECIMAL(18,2), size BIGINT, x DOUBLE)");
            for (int id = 0; id < 150; id++) {
                List<String> cells = List.of(
                        "" + id / 3,
                        "" + id,
                        orNull.apply(
                                List.of("A", "AB", "LONGNAME_1", "LONGNAME_2").get(random.nextInt(4))),
                        orNull.apply(BigDecimal.valueOf(random.nextInt(40) * 25L - 300, 2)),
                        orNull.apply(random.nextInt(12) - 3),
                        orNull.apply((random.nextInt(20) - 10) / 4.0));
                LINES.add(String.join(",", cells));
                statement.execute(cells.stream()
                        .map(cell -> "NULLIF('" + cell + "', '')")
                        .collect(Collectors.joining(",", "INSERT INTO raw VALUES (", ")")));
            }
            statement.execute("CREATE VIEW t AS SELECT * REPLACE (epoch_ms(ts * 1000) AS ts) FROM raw");
            statement.execute(
                    "CREATE VIEW bars AS SELECT time_bucket(INTERVAL 10 SECOND, ts) AS window_start, sym, SUM(size) AS v FROM t GROUP BY ALL");
        }
    }

    @AfterAll
    static void close() throws SQLException {
        duckDb.close();
    }

    private static Queries queries() {
        return Queries.over("t", SCHEMA, LINES.toArray(String[]::new)).named("bars", BARS);
    }

    private static Queries live() {
        return queries().endless().outOfOrder(Duration.ZERO);
    }

    private static List<String> expected(String sql) throws SQLException {
        List<String> lines = new ArrayList<>();
        try (Statement statement = duckDb.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                StringJoiner line = new StringJoiner(",");
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                    Object cell = rows.getObject(column);
                    line.add(
                            cell instanceof BigDecimal number
                                    ? number.stripTrailingZeros().toPlainString()
                                    : Objects.toString(cell, ""));
                }
                lines.add(line.toString());
            }
        }
        return lines;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id, sym, price FROM t ORDER BY sym DESC, price NULLS FIRST, id",
                "SELECT id FROM t ORDER BY x DESC, ABS(size) * price, id DESC LIMIT 40 OFFSET 7",
                "SELECT id, size FROM t ORDER BY 2 DESC NULLS FIRST, 1 LIMIT 5",
                "SELECT id FROM t ORDER BY price, id OFFSET 140",
                "SELECT id FROM t LIMIT 3 OFFSET 2",
                "SELECT id FROM t ORDER BY price LIMIT 0",
                "SELECT id FROM (SELECT * FROM t ORDER BY price, id) LIMIT 4",
                "SELECT sym, SUM(price * size) AS v FROM t GROUP BY sym ORDER BY v DESC",
                "SELECT sym, COUNT(*) FROM (SELECT * FROM t ORDER BY price DESC, id LIMIT 20) GROUP BY sym ORDER BY COUNT(*), sym",
                "SELECT id FROM t WHERE size > 7 UNION ALL SELECT size FROM t WHERE id < 5 ORDER BY 1",
                "SELECT id, RANK() OVER w, DENSE_RANK() OVER w, PERCENT_RANK() OVER w, CUME_DIST() OVER w, SUM(size) OVER w FROM t WINDOW w AS (PARTITION BY sym ORDER BY price DESC) ORDER BY id",
                "SELECT id, NTILE(7) OVER w, NTILE(99) OVER w, LEAD(sym) OVER w, LEAD(size, 2, -1) OVER w, LAG(price, 3, 0) OVER w, NTH_VALUE(size, 3) OVER w FROM t WINDOW w AS (PARTITION BY sym ORDER BY x, id) ORDER BY id",
                "SELECT id, size - MAX(size) OVER (PARTITION BY sym), COUNT(*) OVER (), COUNT(DISTINCT price) OVER (PARTITION BY size > 2), SUM(size) OVER (ORDER BY ts) FROM t ORDER BY id",
                "SELECT id, MIN(sym) OVER (w ROWS BETWEEN 2 PRECEDING AND 3 FOLLOWING), SUM(size) OVER (w ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING), COUNT(x) OVER (w ROWS BETWEEN 5 PRECEDING AND 2 PRECEDING), LAST_VALUE(id) OVER (w ROWS BETWEEN CURRENT ROW AND 4 FOLLOWING) FROM t WINDOW w AS (ORDER BY price, id) ORDER BY id",
                "SELECT id, SUM(id) OVER (ORDER BY price DESC RANGE BETWEEN 0.5 PRECEDING AND 1 FOLLOWING), SUM(id) OVER (ORDER BY x DESC NULLS FIRST RANGE BETWEEN 1 PRECEDING AND 0.25 FOLLOWING), SUM(id) OVER (ORDER BY size RANGE BETWEEN 1 FOLLOWING AND 3 FOLLOWING) FROM t ORDER BY id",
                "SELECT id, COUNT(*) OVER (PARTITION BY sym ORDER BY ts RANGE BETWEEN INTERVAL '2' SECOND PRECEDING AND INTERVAL '3' SECOND FOLLOWING) FROM t ORDER BY id",
                "SELECT sym, RANK() OVER (ORDER BY SUM(size) DESC), SUM(SUM(size)) OVER () FROM t GROUP BY sym ORDER BY sym"
            })
    void finiteInputsGiveDuckDbsRowsInItsOrder(String sql) throws SQLException {
        assertThat(queries().run(sql)).isEqualTo(expected(sql));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM (SELECT sym, ROW_NUMBER() OVER (PARTITION BY sym ORDER BY price DESC, id) AS n, id FROM t) WHERE n <= 3",
                "SELECT id FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY sym ORDER BY price DESC, id) BETWEEN 2 AND 4",
                "SELECT sym, size, id FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY sym, size ORDER BY ts DESC, id DESC) = 1",
                "SELECT sym, id, RANK() OVER (PARTITION BY sym ORDER BY size DESC) AS n FROM t QUALIFY n <= 4",
                "SELECT sym, DENSE_RANK() OVER (ORDER BY size) AS n FROM t QUALIFY n = 2",
                "SELECT sym, id FROM t QUALIFY RANK() OVER (PARTITION BY sym ORDER BY size DESC) <= 4",
                "SELECT id FROM (SELECT *, DENSE_RANK() OVER (ORDER BY x) AS n FROM t) WHERE n = 1",
                "SELECT size FROM t GROUP BY size QUALIFY RANK() OVER (ORDER BY COUNT(*) DESC) <= 3",
                "SELECT id, price FROM t ORDER BY price DESC, id LIMIT 4 OFFSET 1",
                "SELECT sym, SUM(size) AS v FROM t GROUP BY sym ORDER BY v DESC, sym LIMIT 2",
                "SELECT size, COUNT(*) AS c, RANK() OVER (ORDER BY COUNT(*) DESC) AS n FROM t GROUP BY size QUALIFY n <= 3",
                "SELECT sym, SUM(price) FROM (SELECT * FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY size ORDER BY id DESC) = 1) GROUP BY sym",
                "SELECT sym, v, SUM(v) OVER (PARTITION BY window_start), ROW_NUMBER() OVER (PARTITION BY window_start ORDER BY v DESC, sym) FROM bars",
                "SELECT sym, v FROM bars QUALIFY RANK() OVER (PARTITION BY window_start ORDER BY v / 10.0 > 1) = 1",
                "SELECT id, RANK() OVER w, DENSE_RANK() OVER w FROM t WINDOW w AS (PARTITION BY sym ORDER BY ts)",
                "SELECT id FROM t ORDER BY ts, price DESC, id LIMIT 10",
                "SELECT MAX(price), COUNT(*) FROM (SELECT * FROM t LIMIT 10)"
            })
    void aConsumerOfAnEndlessInputEndsWithTheTableOfAFiniteOne(String sql) throws SQLException {
        List<String> expected = expected(sql);
        assertThat(queries().run(sql)).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(applied(live(), sql)).containsExactlyInAnyOrderElementsOf(expected);
    }

    /** Upserts by the key if that is unique, and otherwise takes only whole rows and their retractions. */
    private static List<String> applied(Queries queries, String sql) {
        ResultKey key = queries.key(sql);
        Schema schema = queries.schema(sql);
        Function<String, Object> idOf = row -> key.isUnique()
                ? Stream.concat(key.columns().stream(), key.window().stream())
                        .map(name -> row.split(",", -1)[schema.column(name).index()])
                        .toList()
                : row;
        List<String> table = new ArrayList<>();
        for (String line : queries.run(sql)) {
            String row = line.replaceFirst(",(update|early|retract)$", "");
            assertThat(key.isUnique() || row.equals(line) || line.endsWith("retract"))
                    .as(line)
                    .isTrue();
            if (key.isUnique() || line.endsWith("retract")) {
                table.stream()
                        .filter(old -> idOf.apply(old).equals(idOf.apply(row)))
                        .findFirst()
                        .ifPresent(table::remove);
            }
            if (!line.endsWith("retract")) {
                table.add(row);
            }
        }
        return table;
    }

    @Test
    void equalRowsKeepTheirOrderOfArrival() throws SQLException {
        assertThat(queries().run("SELECT id FROM t ORDER BY sym DESC"))
                .isEqualTo(expected("SELECT id FROM t ORDER BY sym DESC, id"));
        assertThat(live().run("SELECT id FROM t ORDER BY ts, sym"))
                .isEqualTo(expected("SELECT id FROM t ORDER BY ts, sym, id"));
    }

    @Test
    void theLastRowOfEqualTimesIsTheLastToArrive() throws SQLException {
        String sql = "SELECT sym, id FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY sym ORDER BY ts DESC) = 1";
        List<String> last = expected("SELECT sym, MAX(id) FROM t GROUP BY sym");
        assertThat(queries().run(sql)).containsExactlyInAnyOrderElementsOf(last);
        assertThat(applied(live(), sql)).containsExactlyInAnyOrderElementsOf(last);
        assertThat(live().key(sql)).isEqualTo(new ResultKey(List.of("sym"), List.of(), true));
    }

    @Test
    void leadWaitsForTheNextRowsOfAnEndlessInput() throws SQLException {
        String sql =
                "SELECT id, LEAD(price) OVER w, LEAD(size, 2, 99) OVER w, LAG(size) OVER w FROM t WINDOW w AS (PARTITION BY sym ORDER BY %s)";
        assertThat(live().run(sql.formatted("ts"))).containsExactlyInAnyOrderElementsOf(expected(sql.formatted("id")));
    }

    @Test
    void whatNeedsTheEndIsRefusedOnAnEndlessInput() {
        assertThat(live().refusal("SELECT * FROM t ORDER BY price"))
                .hasMessageContainingAll("may never end", "Add LIMIT", "'ts'");
        assertThat(live().refusal("SELECT SUM(size) OVER (PARTITION BY sym) FROM t"))
                .hasMessageContainingAll("may never end", "PARTITION BY window_start");
        assertThat(live().refusal("SELECT RANK() OVER (ORDER BY price) FROM t")).hasMessageContaining("bound the rank");
        assertThat(
                        live().refusal(
                                        "SELECT * FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY CAST(ts AS VARCHAR) ORDER BY price) = 1"))
                .hasMessageContaining("state_ttl");
    }

    @Test
    void aRowThatIsPassedIsNotGivenAgainUnlessItsRankShows() {
        Queries rising = Queries.over("trades", Trades.SCHEMA, "1,A,1,1", "2,A,1,2", "3,A,1,3")
                .endless();

        for (String rank : List.of("ROW_NUMBER", "RANK", "DENSE_RANK")) {
            assertThat(rising.run("SELECT size FROM trades QUALIFY " + rank
                            + "() OVER (PARTITION BY symbol ORDER BY size DESC) <= 2"))
                    .containsExactly("1", "2", "1,retract", "3");
        }
    }
}
