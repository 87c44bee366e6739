package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sql.query.ColumnUses;
import io.millrace.sql.query.ColumnUses.Use;
import io.millrace.sql.query.SqlException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The spellings of Flink and DuckDB that stand for standard SQL. */
class SpellingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
    SELECT `t`.`size` AS `a "b``c`, '`' FROM `trades` t | SELECT size, '`' FROM trades
    SELECT size, price, FROM trades WHERE symbol == 'A' AND size IN (1, 2,) | SELECT size, price FROM trades WHERE symbol = 'A' AND size < 3
    SELECT -price::BIGINT::TEXT::DECIMAL(9, 2) * 2, (size + 1)::DOUBLE PRECISION, ts::DATE FROM trades | SELECT -price * 2, CAST(size + 1 AS DOUBLE), CAST(ts AS DATE) FROM trades
    SELECT SUM(size) FILTER (WHERE size > 2)::STRING FROM trades GROUP BY symbol, | SELECT CAST(SUM(size) FILTER (WHERE size > 2) AS VARCHAR) FROM trades GROUP BY symbol
    SELECT MAX(size) + 1, LOWER(symbol) AS s, 7, VWAP(price, size) FROM trades GROUP BY ALL | SELECT MAX(size) + 1, LOWER(symbol), 7, VWAP(price, size) FROM trades GROUP BY 2
    SELECT COUNT(*) FROM trades GROUP BY ALL | SELECT COUNT(*) FROM trades
    SELECT * EXCLUDE (ts, Price), t.* EXCLUDE size FROM trades t | SELECT symbol, size, ts, symbol, price FROM trades
    SELECT ts + INTERVAL '1 hour 30 mins', ts - INTERVAL '1.5s', ts + '2 days'::INTERVAL FROM trades | SELECT ts + INTERVAL '90' MINUTE, ts - INTERVAL '1.5' SECOND, ts + INTERVAL '2' DAY FROM trades
    SELECT ts + INTERVAL '1 year 2 months', ts + INTERVAL '-01:00:02', ts + INTERVAL '1 week' FROM trades | SELECT ts + INTERVAL '14' MONTH, ts - INTERVAL '3602' SECOND, ts + INTERVAL '7' DAY FROM trades
    SELECT ts + INTERVAL 250 MILLISECONDS, ts + INTERVAL -'3' NANOSECOND, ts + INTERVAL 5 MINUTE FROM trades | SELECT ts + INTERVAL '0.25' SECOND, ts - INTERVAL '0.000000003' SECOND, ts + INTERVAL '300' SECOND FROM trades
    SELECT ts + INTERVAL (size + 1) MICROSECOND FROM trades | SELECT TIMESTAMPADD(MICROSECOND, size + 1, ts) FROM trades
    SELECT t.ts, q.ts FROM trades t ASOF LEFT JOIN trades q ON t.symbol = q.symbol AND q.ts < t.ts | SELECT t.ts, q.ts FROM trades t LEFT ASOF JOIN trades q MATCH_CONDITION t.ts > q.ts ON t.symbol = q.symbol
    SELECT t.ts, q.ts FROM trades t ASOF JOIN trades q ON q.size > 2 AND t.ts > q.ts | SELECT t.ts, q.ts FROM trades t ASOF JOIN trades q MATCH_CONDITION t.ts > q.ts ON q.size > 2
    SELECT * FROM trades ASOF JOIN (SELECT ts, symbol, size AS n FROM trades WHERE size < 7) USING (symbol, ts) | SELECT t.symbol, t.ts, t.price, t.size, q.size FROM trades t ASOF JOIN trades q MATCH_CONDITION t.ts >= q.ts ON t.symbol = q.symbol AND q.size < 7
    SELECT symbol, time_bucket('1m', ts), COUNT(*) FROM trades ASOF JOIN trades q USING (symbol, ts) WHERE symbol < 'C' GROUP BY ALL | SELECT symbol, time_bucket('1m', ts), COUNT(*) FROM trades WHERE symbol < 'C' GROUP BY 1, 2
    SELECT size FROM (SELECT size FROM trades WHERE size < 3) a FULL JOIN trades b USING (size) WHERE size = 9 | SELECT size FROM trades WHERE size = 9
    SELECT ts, q.size FROM trades ASOF JOIN trades q USING (ts) | SELECT ts, size FROM trades
    """)
    void aSpellingGivesWhatTheStandardOneDoes(String spelled, String standard) {
        assertThat(Trades.queries().run(spelled))
                .isNotEmpty()
                .isEqualTo(Trades.queries().run(standard));
    }

    @Test
    void aResultIsNamedAsItIsWritten() {
        assertThat(Trades.queries()
                        .schema("SELECT size::DECIMAL(9, 1), ts + INTERVAL '5 minutes', size AS `a``b` FROM trades")
                        .columns())
                .extracting(column -> column.name())
                .containsExactly("size::DECIMAL(9, 1)", "ts + INTERVAL '5 minutes'", "a`b");
    }

    /** A {@code ^} marks the place that the refusal must give. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
    SELECT `size`::INT, ts + INTERVAL '1h 5m', ^`prise` FROM trades WHERE size == 1 | Did you mean 'price'?
    SELECT "size", `size FROM trades^ | never closed
    SELECT ts + INTERVAL ^'5 fortnights' FROM trades | is no interval
    SELECT ts + INTERVAL ^'1 month 2 days' FROM trades | one after the other
    SELECT ts + INTERVAL ^'0.5 ns' FROM trades | whole number of nanoseconds
    SELECT * EXCLUDE (^prise) FROM trades | prise
    SELECT ^* REPLACE (1 AS size) FROM trades | EXCLUDE
    SELECT *, COUNT(*) FROM trades GROUP BY ^ALL | in place of *
    SELECT t.ts FROM trades t ASOF ^JOIN trades q ON t.symbol = q.symbol AND t.size > q.size | compare the times
    SELECT t.ts FROM trades t ^ASOF RIGHT JOIN trades q ON t.ts > q.ts | inner or left
    """)
    void aRefusalHasItsPlace(String marked, String advice) {
        SqlException refusal = Trades.queries().refusal(marked.replace("^", ""));
        assertThat(refusal).hasMessageContaining(advice);
        assertThat(refusal.column()).isEqualTo(marked.indexOf('^') + 1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    SELECT a, `x` FROM t ORDER BY 2 DESC NULLS FIRST | ORDERED
    SELECT a, x FROM t ORDER BY ALL | ORDERED
    SELECT a FROM t ORDER BY x NULLS LAST | ORDERED
    SELECT a FROM t WHERE x IN (SELECT b * 2 FROM u) | NUMBER
    SELECT a * 2 FROM t WHERE a IN (SELECT x FROM u) | NUMBER
    SELECT 2 * (SELECT MAX(x) FROM u) FROM t | NUMBER
    SELECT COUNT(*) FROM t GROUP BY time_bucket('5 minutes', x) | TIME
    SELECT COUNT(*) FROM t GROUP BY HOP(x, INTERVAL '1s', INTERVAL '2s') | TIME
    SELECT a FROM t ASOF JOIN u USING (a, x) | TIME
    SELECT a FROM t JOIN u FOR SYSTEM_TIME AS OF t.x ON a = b | TIME
    SELECT n FROM t MATCH_RECOGNIZE (ORDER BY x MEASURES A.a AS n ONE ROW PER MATCH PATTERN (A) DEFINE A AS b) | TIME
    SELECT n FROM t MATCH_RECOGNIZE (ORDER BY ts MEASURES A.a AS n PATTERN (A) DEFINE A AS LAST(A.x, 1) > 2) | NUMBER
    """)
    void eachConstructTellsHowItUsesAColumn(String sql, Use use) {
        ColumnUses uses = Sql.columnUses(List.of(sql));
        assertThat(uses.of("x")).contains(use);
        assertThat(uses.mayRead("x")).isTrue();
        assertThat(uses.mayRead("other")).isFalse();
        assertThat(Sql.tablesIn(sql)).isEqualTo(sql.contains(" u") ? Set.of("t", "u") : Set.of("t"));
    }
}
