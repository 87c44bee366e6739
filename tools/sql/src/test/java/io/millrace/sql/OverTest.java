package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.row.Schema;
import io.millrace.sql.query.QuerySettings;
import io.millrace.sql.query.SqlException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverTest {
    private static final Schema TICK =
            Schema.builder().timestamp("ts").text("symbol", 8).int64("size").build();

    private final Queries ticks = Queries.over("t", TICK, "1,a,1", "3,a,4", "1,a,2", "2,b,", "9,a,8", "4,b,16");

    @Test
    void rowsCountByArrivalAndRangeTakesLaterRowsOfTheSameTime() {
        assertThat(ticks.run("""
            SELECT size, SUM(size) OVER (w ROWS 1 PRECEDING), SUM(size) OVER (w RANGE INTERVAL '2' SECOND PRECEDING),
                   SUM(size) OVER (w ROWS UNBOUNDED PRECEDING), SUM(size) OVER w
            FROM t WINDOW w AS (PARTITION BY symbol ORDER BY ts)"""))
                .containsExactly("1,1,3,1,3", "2,3,3,3,3", ",,,,", "4,6,7,7,7", "16,16,16,16,16", "8,12,8,15,15");
    }

    @Test
    void aRangeMayBeShorterThanAMillisecond() {
        assertThat(Queries.over("t", TICK, "1,a,1", "1.0005,a,2", "1.0011,a,4")
                        .run("SELECT SUM(size) OVER (ORDER BY ts RANGE INTERVAL '0.0005' SECOND PRECEDING) FROM t"))
                .containsExactly("1", "3", "4");
    }

    @Test
    void aNamedWindowMayAddAFrameToAnother() {
        assertThat(ticks.run("SELECT COUNT(*) OVER two FROM t WINDOW w AS (ORDER BY ts), two AS (w ROWS 1 PRECEDING)"))
                .containsExactly("1", "2", "2", "2", "2", "2");
    }

    @Test
    void oneSelectMayHaveSeveralPartitions() {
        assertThat(
                        ticks.run(
                                "SELECT COUNT(*) OVER (ORDER BY ts), MAX(size * 2) OVER (PARTITION BY UPPER(symbol) ORDER BY ts), COUNT(DISTINCT symbol) OVER (ORDER BY ts ROWS 1 PRECEDING) FROM t"))
                .containsExactly("2,4,1", "2,4,1", "3,,2", "4,8,2", "5,32,2", "6,16,2");
    }

    @Test
    void theDefaultOfLagStandsForAMissingRowAndNotForANull() {
        assertThat(
                        ticks.run(
                                "SELECT LAG(size, 1, -1) OVER w, LAG(ts, 2) OVER w FROM t WINDOW w AS (PARTITION BY symbol ORDER BY ts)"))
                .containsExactly("-1,", "1,", "-1,", "2,1", ",", "4,1");
    }

    @Test
    void deduplicationKeepsTheEarliestRows() {
        assertThat(
                        ticks.run(
                                "SELECT ts, size FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY symbol ORDER BY ts) AS n FROM t) WHERE n = 1"))
                .containsExactly("1,1", "2,");
        assertThat(ticks.run("SELECT size FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY symbol ORDER BY ts) <= 2"))
                .containsExactly("1", "2", "", "16");
    }

    @Test
    void aKeyBeginsAnewAfterItsTimeToLive() {
        ticks.settings(QuerySettings.defaults().stateTtl(Duration.ofSeconds(6)));
        assertThat(ticks.run("SELECT ts FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY symbol ORDER BY ts) = 1"))
                .containsExactly("1", "2", "9");
        assertThat(ticks.run("SELECT SUM(size) OVER (PARTITION BY symbol ORDER BY ts) FROM t WHERE symbol = 'a'"))
                .containsExactly("3", "3", "7", "8");
    }

    @Test
    void aKeyWithTheTimeInItIsFreedWithoutATimeToLive() {
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("t", TICK, EventTime.of("ts").outOfOrder(Duration.ZERO));
        Sql.create()
                .table("t", source, "ts")
                .query(
                        "q",
                        "SELECT * FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY ts ORDER BY ts) = 1",
                        QuerySettings.defaults())
                .rows()
                .to("out", row -> {});
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.writer(source);
            writer.set(TICK.timestamp("ts"), 5).publish();
            assertThat(engine.query("q-over", 5L)).hasSize(1);
            writer.set(TICK.timestamp("ts"), 6).publish();
            assertThat(engine.query("q-over", 5L)).isEmpty();
        }
    }

    @Test
    void aWindowMayFollowAndPrecede() {
        ticks.named("moves", "SELECT ts, size - LAG(size) OVER (PARTITION BY symbol ORDER BY ts) AS move FROM t");
        assertThat(ticks.run("""
            SELECT window_start, SUM(move), LAG(SUM(move)) OVER (ORDER BY window_start)
            FROM TABLE(TUMBLE(TABLE moves, DESCRIPTOR(ts), INTERVAL '5' SECOND)) GROUP BY window_start, window_end""")).containsExactly("0,3,", "5,4,3");
    }

    @Test
    void aRowBehindTheWatermarkIsOfferedAsLate() {
        assertThat(ticks.outOfOrder(Duration.ofSeconds(2))
                        .late("SELECT LAG(size) OVER (PARTITION BY symbol ORDER BY ts) FROM t"))
                .containsExactly("4,b,16,late");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        SUM(size) OVER (PARTITION BY symbol)                                     | 'ts'
        SUM(size) OVER (ORDER BY size)                                           | 'ts'
        SUM(size) OVER (ORDER BY ts DESC)                                        | Leave out DESC
        SUM(size) OVER (ORDER BY ts, size)                                       | as they arrived
        SUM(size) OVER (ORDER BY ts ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING)    | must end with the current row
        SUM(size) OVER (ORDER BY ts ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING)    | take the LAG
        SUM(size) OVER (ORDER BY ts ROWS 2 PRECEDING EXCLUDE CURRENT ROW)        | EXCLUDE is not supported
        SUM(size) OVER (ORDER BY ts RANGE INTERVAL '1' MONTH PRECEDING)          | days or less
        LEAD(size, 0) OVER (ORDER BY ts)                                         | Use LAG
        LAG(size, size) OVER (ORDER BY ts)                                       | constant whole number
        LAG(size) IGNORE NULLS OVER (ORDER BY ts)                                | LAST_VALUE
        ROW_NUMBER() OVER (PARTITION BY symbol ORDER BY ts DESC)                 | bound the rank
        ROW_NUMBER() OVER (ORDER BY size)                                        | bound the rank
        """)
    void whatNeedsLaterRowsOrAnotherOrderIsRefusedOnAnEndlessInput(String call, String advice) {
        SqlException refusal = ticks.endless().refusal("SELECT COUNT(*) OVER (ORDER BY ts),\n" + call + " FROM t");
        assertThat(refusal.problem()).contains(advice);
        assertThat(refusal.line()).isEqualTo(2);
    }

    @Test
    void theAlphaOfEmaIsAnyConstant() {
        Queries prices = Queries.over("trades", Trades.SCHEMA, "1,A,10,1", "2,A,18,1");
        assertThat(
                        prices.run(
                                "SELECT EMA(price, 2.0 / (7 + 1)) OVER w, EMA(price, 1) OVER w, EMA(price, 5e-1) OVER w FROM trades WINDOW w AS (ORDER BY ts)"))
                .containsExactly("10.0,10.0,10.0", "12.0,18.0,14.0");
        for (String alpha : List.of("2 / 13", "1.0 / size", "1.0 / 0", "NULL")) {
            assertThat(prices.refusal("SELECT EMA(price, " + alpha + ") OVER (ORDER BY ts) FROM trades")
                            .problem())
                    .contains("2.0 / (n + 1)");
        }
    }
}
