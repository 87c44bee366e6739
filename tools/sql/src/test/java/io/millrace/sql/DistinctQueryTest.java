package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sql.query.QuerySettings;
import io.millrace.sql.query.ResultKey;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DISTINCT in aggregates, and the set operations, against DuckDB. */
class DistinctQueryTest {
    private static final List<String> LINES = lines();
    private static final DuckDbTable DUCKDB =
            new DuckDbTable("trades", "ts TIMESTAMP, symbol VARCHAR, price DECIMAL(18,4), size BIGINT", LINES);

    private static List<String> lines() {
        Random random = new Random(4);
        return IntStream.range(0, 80)
                .mapToObj(i -> Instant.ofEpochSecond(3L * i) + "," + "ABC".charAt(random.nextInt(3)) + ","
                        + (random.nextInt(8) == 0 ? "" : random.nextInt(6) + ".5") + ","
                        + (random.nextInt(8) == 0 ? "" : random.nextInt(9)))
                .toList();
    }

    private static Queries trades() {
        return Queries.over("trades", Trades.SCHEMA, LINES.toArray(String[]::new));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT symbol, SUM(DISTINCT size), AVG(DISTINCT size), SUM(DISTINCT price * size) FILTER (WHERE size > 4), MAX(DISTINCT price), QUANTILE_DISC(DISTINCT size, 0.5), ROUND(STDDEV(DISTINCT price), 6) FROM trades GROUP BY symbol",
                "SELECT COUNT(DISTINCT symbol) FILTER (WHERE size > 7), SUM(DISTINCT size) FILTER (WHERE size > 99), COUNT_IF(size > 3), BOOL_AND(size > 0), BOOL_OR(size > 7), MAX_BY(symbol, ts) FROM trades",
                "SELECT symbol, SUM(DISTINCT price), COUNT(DISTINCT size) FROM trades GROUP BY symbol, time_bucket(INTERVAL '1' MINUTE, ts)",
                "SELECT SUM(DISTINCT size) OVER w, COUNT(*) FILTER (WHERE size > 3) OVER w, COUNT(DISTINCT price) FILTER (WHERE size > 3) OVER w FROM trades WINDOW w AS (PARTITION BY symbol ORDER BY ts ROWS 5 PRECEDING)",
                "SELECT symbol, size FROM trades UNION SELECT 'A', price FROM trades",
                "SELECT size, size FROM trades WHERE symbol = 'A' INTERSECT SELECT size, 3 FROM trades",
                "SELECT price, size FROM trades WHERE symbol = 'A' INTERSECT SELECT price, size FROM trades WHERE symbol = 'B'",
                "SELECT price, size FROM trades EXCEPT SELECT price, size FROM trades WHERE symbol = 'B' EXCEPT SELECT 0.5, size FROM trades",
                "SELECT DISTINCT size FROM (SELECT size FROM trades WHERE size IN (SELECT size + 2 FROM trades) INTERSECT SELECT size FROM trades WHERE size > (SELECT MIN(size) FROM trades) AND EXISTS (SELECT 1 FROM trades))",
                "SELECT size, COUNT(*) FROM (SELECT size FROM trades WHERE size IN (SELECT size + 2 FROM trades) INTERSECT SELECT size FROM trades WHERE size > (SELECT MIN(size) FROM trades)) GROUP BY size",
                "SELECT DISTINCT size FROM (SELECT size FROM trades WHERE size IN (SELECT size + 2 FROM trades) EXCEPT SELECT size FROM trades WHERE size > (SELECT AVG(size) FROM trades))",
                "SELECT DISTINCT symbol, size FROM trades LIMIT 1000",
                "SELECT COUNT(*) FROM (SELECT ts, symbol FROM trades UNION SELECT ts, 'A' FROM trades)"
            })
    void agreesWithDuckDb(String sql) throws SQLException {
        assertThat(trades().run(sql)).isNotEmpty().containsExactlyInAnyOrderElementsOf(DUCKDB.run(sql));
    }

    @Test
    void combinationsAreCountedInTheRowsThatHaveAllTheirValues() throws SQLException {
        assertThat(trades().run("SELECT COUNT(DISTINCT symbol, size) FROM trades"))
                .isEqualTo(DUCKDB.run("SELECT COUNT(DISTINCT (symbol, size)) FROM trades WHERE size IS NOT NULL"));
    }

    @Test
    void anEndlessUnionGivesEachRowOnceWhenItIsFirstSeen() {
        String union = "SELECT symbol FROM trades UNION SELECT LOWER(symbol) FROM trades WHERE size > 6";
        assertThat(Trades.queries().endless().run(union)).containsExactly("C", "A", "B", "b", "a");
        assertThat(Trades.queries().endless().key(union)).isEqualTo(new ResultKey(List.of("symbol"), List.of(), true));
        QuerySettings forgetful = QuerySettings.defaults().stateTtl(Duration.ofSeconds(50));
        assertThat(Queries.over("trades", Trades.SCHEMA, "1,A,1,1", "40,A,1,1", "80,A,1,1", "200,B,1,1", "201,A,1,1")
                        .endless()
                        .outOfOrder(Duration.ZERO)
                        .settings(forgetful)
                        .run(union))
                .containsExactly("A", "B", "A");
    }

    @Test
    void anEndlessExceptRetractsARowThatTheOtherQueryGivesLater() {
        assertThat(
                        Queries.over("trades", Trades.SCHEMA, "1,A,1,1", "2,B,1,1", "3,A,1,9")
                                .endless()
                                .run(
                                        "SELECT symbol FROM trades WHERE size < 5 EXCEPT SELECT symbol FROM trades WHERE size > 5"))
                .startsWith("A,early", "B,early", "A,retract")
                .filteredOn(line -> !line.contains(","))
                .containsExactly("B");
    }

    @Test
    void whatWouldGrowOrHasNoMeaningIsRefused() {
        assertThat(trades().endless().refusal("SELECT CAST(ts AS VARCHAR) FROM trades UNION SELECT symbol FROM trades"))
                .hasMessageContaining("state_ttl");
        assertThat(trades().endless().refusal("SELECT symbol FROM trades UNION SELECT CAST(ts AS VARCHAR) FROM trades"))
                .hasMessageContaining("state_ttl");
        assertThat(trades().refusal("SELECT size FROM trades EXCEPT ALL SELECT size FROM trades"))
                .hasMessageContaining("Leave out ALL");
        assertThat(trades().refusal("SELECT TWAP(DISTINCT price) FROM trades")).hasMessageContaining("plain average");
    }
}
