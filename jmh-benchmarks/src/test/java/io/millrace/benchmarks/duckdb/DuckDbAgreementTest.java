package io.millrace.benchmarks.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Holds SQL over real ticks to DuckDB's answers. */
@EnabledIfSystemProperty(named = "millrace.marketData", matches = ".+")
class DuckDbAgreementTest {
    private static TwinTables tables;

    @BeforeAll
    static void load() throws SQLException {
        tables = new TwinTables();
        load(
                "options",
                "b3/trades.csv",
                "left(time, 23)::TIMESTAMP AS ts, symbol, trade_no::BIGINT AS id, price::DECIMAL(12,2) AS price, size::BIGINT AS size");
        load(
                "coinbase",
                "coinbase/btc_trades.csv",
                "rtrim(timestamp, 'Z')::TIMESTAMP AS ts, symbol, side, price::DECIMAL(10,2) AS price, amount::DECIMAL(12,8) AS amount");
        load(
                "xrp",
                "binance-xrp/trades.csv",
                "epoch_ms(timestamp::BIGINT) AS ts, id::BIGINT AS id, side, price::DECIMAL(10,8) AS price, amount::DOUBLE AS amount");
        load(
                "trades",
                "binance-btc/trades.csv.gz",
                "epoch_ms(T::BIGINT) AS ts, symbol, id::BIGINT AS id, price::DECIMAL(10,2) AS price, qty::DECIMAL(10,3) AS qty");
        load(
                "quotes",
                "binance-btc/quotes.csv.gz",
                "epoch_ms(T::BIGINT) AS ts, symbol, bid::DECIMAL(12,4) AS bid, ask::DECIMAL(12,4) AS ask");
    }

    private static void load(String table, String file, String columns) throws SQLException {
        String path = Path.of(System.getProperty("millrace.marketData"), file)
                .toString()
                .replace("'", "''");
        tables.load(
                table, "ts", "SELECT " + columns + " FROM read_csv('" + path + "', header = true, all_varchar = true)");
    }

    @AfterAll
    static void close() throws SQLException {
        tables.close();
    }

    @TestFactory
    List<DynamicTest> everyQueryGivesDuckDbsRows() throws IOException {
        List<DynamicTest> tests = QueryFile.tests("market.sql", tables, false);
        assertThat(tests).hasSizeGreaterThanOrEqualTo(40);
        return tests;
    }

    @TestFactory
    List<DynamicTest> markoutsAreDuckDbs() throws IOException {
        return QueryFile.tests("markouts.sql", tables, false);
    }

    @Test
    void theAlertOnCoinbaseFiresTwice() {
        Answer alerts = tables.millrace("""
            SELECT window_start FROM (
              SELECT window_start, FIRST_VALUE(price) AS open, LAST_VALUE(price) AS close
              FROM TABLE(TUMBLE(TABLE coinbase, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
              GROUP BY window_start, window_end, symbol)
            WHERE ABS(close - open) >= 0.001 * open""", true);
        assertThat(alerts.rows().stream().map(row -> row[0]))
                .containsExactly(
                        DuckDb.nanos(LocalDateTime.parse("2023-09-05T16:36")),
                        DuckDb.nanos(LocalDateTime.parse("2023-09-05T16:49")));
    }
}
