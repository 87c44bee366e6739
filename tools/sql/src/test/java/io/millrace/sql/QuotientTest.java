package io.millrace.sql;

import static io.millrace.sql.Trades.BY_SYMBOL;
import static io.millrace.sql.Trades.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.millrace.row.Schema;
import io.millrace.sql.query.QuerySettings;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuotientTest {
    private static final Schema TINY =
            Schema.builder().timestamp("ts").decimal("p", 18, 8).build();

    private final Queries withZero = Queries.over("trades", Trades.SCHEMA, "1,A,10,4", "2,A,7,0", "3,A,3,2", "4,B,5,0");

    @Test
    void anAverageOfTinySquaresKeepsItsDigits() {
        List<String> variance = Queries.over("t", TINY, "1,0.00001234", "2,0.00001235")
                .run("SELECT AVG(p * p) - AVG(p) * AVG(p) FROM t");

        assertThat(Double.valueOf(variance.get(0))).isCloseTo(2.5e-17, withinPercentage(1e-4));
    }

    @Test
    void powersOfReturnsNeitherOverflowNorVanish() {
        List<String> moments = Queries.over("t", TINY, "1,100", "2,100.0001", "3,300.0003")
                .run(
                        "SELECT SUM(r * r * r * r), MIN(r * r * r * r) FROM (SELECT (p - LAG(p) OVER (ORDER BY ts)) / LAG(p) OVER (ORDER BY ts) AS r FROM t)");

        assertThat(moments).containsExactly("16.0," + 1e-6 * 1e-6 * 1e-6 * 1e-6);
    }

    @Test
    void onlyIntegersAndDivisorsOfPowersOfTenGiveExactQuotients() {
        assertThat(Trades.queries()
                        .schema(
                                "SELECT size / 2, price / 100, size / 0.5, price / 3, price / size, AVG(size), AVG(price), VWAP(price, size), COUNT(*) / 2 FROM trades GROUP BY price, size")
                        .columns())
                .map(column -> column.type().toString())
                .containsExactly(
                        "int64",
                        "decimal(20,6)",
                        "decimal(20,0)",
                        "float64",
                        "float64",
                        "float64",
                        "float64",
                        "decimal(38,12)",
                        "int64");
    }

    @Test
    void aQuotientMixesWithLiteralsOfAnyScale() {
        assertThat(
                        withZero.run(
                                "SELECT COALESCE(price / size, 0.000000000000001), CASE WHEN size = 0 THEN 0.000000000000001 ELSE price / 4 END, price / size IN (2.5, 0.000000000000001) FROM trades WHERE price > 5"))
                .containsExactly("2.5,2.5,true", "1.0E-15,0.000000000000001,");
    }

    @Test
    void quotientDecimalsRoundQuotientsAndAveragesButNotVwap() {
        assertThat(
                        Queries.over("trades", Trades.SCHEMA, "1,A,1,1", "2,A,0,2", "3,A,0,0")
                                .settings(QuerySettings.defaults().quotientDecimals(2))
                                .run(
                                        "SELECT AVG(price), SUM(price) / SUM(size), SUM(price) / 8, VWAP(price, size), SUM(size) / 2 FROM trades"))
                .containsExactly("0.33,0.33,0.12,0.333333333333,1");
    }

    @Test
    void anAverageIsTheSameDoubleInWindowsAndFrames() {
        Queries trades = Queries.over("trades", Trades.SCHEMA, "1,A,0.1,1", "2,A,0.2,0", "3,A,0.4,0");

        assertThat(trades.run("SELECT AVG(price), AVG(size)" + MINUTES + BY_SYMBOL))
                .containsExactly("0.23333333333333334,0.3333333333333333");
        assertThat(trades.run("SELECT AVG(price) OVER (ORDER BY ts RANGE INTERVAL '1' SECOND PRECEDING) FROM trades"))
                .containsExactly("0.1", "0.15", "0.3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT price / size, MOD(price, size) FROM trades",
                "SELECT price FROM trades WHERE price / size > 0",
                "SELECT SUM(price / size)" + MINUTES + BY_SYMBOL,
                "SELECT COUNT(*) FILTER (WHERE price / size > 2)" + MINUTES + BY_SYMBOL,
                "SELECT SUM(price + 1) FILTER (WHERE price / size > 2)" + MINUTES + BY_SYMBOL,
                "SELECT symbol, ts, SUM(price) / SUM(size) FROM trades GROUP BY symbol, ts",
                "SELECT a.ts FROM trades a JOIN trades b ON a.ts = b.ts AND a.price / b.size > 0"
            })
    void eachRowThatDividesByZeroIsCountedOnceOnAnyWorkers(String sql) {
        assertThat(withZero.run(sql)).isNotEmpty();
        assertThat(withZero.warnings()).hasSize(2).last().asString().startsWith("2 rows had a division by zero");
    }

    @Test
    void dividingByNullifAsAdvisedGivesNoWarning() {
        assertThat(withZero.run("SELECT price / NULLIF(size, 0) FROM trades")).containsExactly("2.5", "", "1.5", "");
        assertThat(withZero.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                " FROM trades GROUP BY symbol",
                MINUTES + BY_SYMBOL,
                " FROM TABLE(SESSION(TABLE trades PARTITION BY symbol, DESCRIPTOR(ts), INTERVAL '1' HOUR))" + BY_SYMBOL
            })
    void aFilterGuardsItsArgument(String from) {
        assertThat(withZero.run(
                        "SELECT SUM(price / size) FILTER (WHERE size <> 0), MAX(price / size) FILTER (WHERE size = 2),"
                                + " MAX(CAST(price * 20 AS TINYINT)) FILTER (WHERE price < 6)" + from))
                .containsExactlyInAnyOrder("4.0,1.5,60", ",,100");
        assertThat(withZero.warnings()).isEmpty();
    }

    @Test
    void anArgumentThatAnotherAggregateTakesUnfilteredIsComputedForAllRows() {
        for (String from : List.of(" FROM trades WHERE symbol = 'A'", MINUTES + "WHERE symbol = 'A'" + BY_SYMBOL)) {
            assertThat(withZero.run("SELECT SUM(price + 1) FILTER (WHERE size = 0), SUM(price + 1)" + from))
                    .containsExactly("8,23");
        }
    }

    @Test
    void divIsStillANameWhereItIsNoOperator() {
        assertThat(
                        Trades.queries()
                                .run(
                                        "SELECT div DIV 2, div div, div / 2 AS div FROM (SELECT size div FROM trades) div WHERE div = 7"))
                .containsExactly("3,7,3");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT SUM(size * size) FROM trades | size * size",
                "SELECT SUM(size * size)" + MINUTES + BY_SYMBOL + "| size * size",
                "SELECT SUM(size * size) FILTER (WHERE price > 0)" + MINUTES + BY_SYMBOL + "| size * size",
                "SELECT SUM(size) - 1 FROM trades | SUM(size)",
                "SELECT SUM(size) - 1" + MINUTES + BY_SYMBOL + "| SUM(size)",
                "SELECT MAX(size) * 2 AS twice FROM trades | twice",
                "SELECT symbol FROM trades GROUP BY symbol HAVING MAX(size) * 2 > 0 | a condition"
            })
    void aFailureSpeaksInTheWordsOfTheQuery(String sql, String words) {
        Queries huge = Queries.over("trades", Trades.SCHEMA, "1,A,1,9000000000000000000", "2,A,1,9000000000000000000");

        assertThatThrownBy(() -> huge.run(sql)).message().contains(words).doesNotContain("$", "226", "'expression");
    }
}
