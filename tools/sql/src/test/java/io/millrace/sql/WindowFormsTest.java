package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.TradingCalendar;
import io.millrace.sql.query.QuerySettings;
import io.millrace.sql.query.SqlException;
import io.millrace.testkit.TestRun;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows in GROUP BY, cumulative ones, those on the journal clock, and the rows of windows. */
class WindowFormsTest {
    private static String from(String function, String spans) {
        return " FROM TABLE(" + function + "(TABLE trades, DESCRIPTOR(ts), " + spans + ")) ";
    }

    private static List<String> run(String sql) {
        return Trades.queries().endless().run(sql);
    }

    @Test
    void windowsInGroupByAreThoseOfTheTableFunctions() {
        assertThat(run("""
    SELECT TUMBLE_START(ts, INTERVAL '1' MINUTE), symbol, SUM(size), tumble_rowtime(t.ts, INTERVAL '60' SECOND) FROM trades t
    GROUP BY TUMBLE(ts, INTERVAL '1' MINUTE), symbol HAVING MAX(ts) > TUMBLE_END(ts, INTERVAL '1' MINUTE) - INTERVAL '45' SECOND""")).containsExactly("0,A,3,59.999999999", "0,B,5,59.999999999", "60,A,9,119.999999999");
        assertThat(
                        run(
                                "SELECT HOP_END(ts, INTERVAL '1m', INTERVAL '2m'), COUNT(*) FROM trades GROUP BY HOP(ts, INTERVAL '1m', INTERVAL '2m')"))
                .containsExactly("60,4", "120,6", "180,2");
    }

    @Test
    void aSessionInGroupByIsMadeOfTheRowsThatPassWhere() {
        assertThat(run("""
    SELECT SESSION_START(ts, INTERVAL '45s'), SESSION_END(ts, INTERVAL '45s'), COUNT(*) FROM trades WHERE symbol <> 'B'
    GROUP BY symbol = 'Z', SESSION(ts, INTERVAL '45s')""")).containsExactly("1,47,2", "50,95,1", "110,155,1");
    }

    @Test
    void theRowtimeOfOneWindowFeedsTheNext() {
        assertThat(run("""
    SELECT TUMBLE_END(t, INTERVAL '1m'), MAX(n) FROM (
      SELECT TUMBLE_ROWTIME(ts, INTERVAL '10s') AS t, COUNT(*) AS n FROM trades GROUP BY TUMBLE(ts, INTERVAL '10s'))
    GROUP BY TUMBLE(t, INTERVAL '1m')""")).containsExactly("60,2", "120,1");
    }

    /** On an endless input, only a window gives each result once. The other query's bucket is no key, since it is moved. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "'1 minute', ts",
                "INTERVAL '7 minutes', ts",
                "INTERVAL '11s', ts, INTERVAL '3s'",
                "INTERVAL '13s', ts, TIMESTAMP '2024-01-01 00:00:05'",
                "INTERVAL '1 week', ts",
                "INTERVAL '5 days', ts",
                "INTERVAL '3 months', ts"
            })
    void aBucketInGroupByIsAWindowWithTheSameBounds(String arguments) {
        for (ZoneId zone : List.of(ZoneOffset.UTC, ZoneOffset.ofHoursMinutes(5, 30))) {
            String sql = "SELECT b, symbol, SUM(size) FROM (SELECT time_bucket(" + arguments
                    + ")%s AS b, * FROM trades) WHERE size > 1 GROUP BY ALL";
            assertThat(Trades.queries().zone(zone).endless().run(sql.formatted("")))
                    .containsExactlyInAnyOrderElementsOf(
                            Trades.queries().zone(zone).run(sql.formatted(" + INTERVAL '0s'")));
        }
    }

    @Test
    void bucketsCanBeRankedAndRolledUp() {
        Queries bars = Trades.queries()
                .endless()
                .named("bars", "SELECT time_bucket('30s', ts) AS b, symbol, SUM(size) AS n FROM trades GROUP BY 1, 2");
        assertThat(bars.run("SELECT time_bucket('1m', b), SUM(n) FROM bars GROUP BY 1"))
                .containsExactly("0,13", "60,16");
        assertThat(bars.run(
                        "SELECT b, symbol FROM bars QUALIFY ROW_NUMBER() OVER (PARTITION BY b ORDER BY n DESC) = 1"))
                .containsExactly("0,B", "30,A", "60,B", "90,A");
    }

    @Test
    void aBucketOfAnotherTimeIsAPlainKey() {
        assertThat(Trades.queries()
                        .run("SELECT time_bucket('1m', ts + INTERVAL '10s'), COUNT(*) FROM trades GROUP BY 1"))
                .containsExactlyInAnyOrder("0,3", "60,2", "120,1");
    }

    @Test
    void cumulativeWindowsGrowUntilTheirPeriodEnds() {
        String totals = "SELECT window_start, window_end, symbol, SUM(size) AS n"
                + from("CUMULATE", "INTERVAL '30s', INTERVAL '1m'") + Trades.BY_SYMBOL;
        assertThat(run(totals))
                .containsExactly(
                        "0,30,C,5",
                        "0,30,A,1",
                        "0,30,B,5",
                        "0,60,C,5",
                        "0,60,A,3",
                        "0,60,B,5",
                        "60,90,B,7",
                        "60,120,B,7",
                        "60,120,A,9");
        assertThat(run("SELECT window_end, SUM(n) FROM (" + totals + ") GROUP BY window_start, window_end"))
                .containsExactly("30,11", "60,13", "90,7", "120,16");
        assertThat(Trades.queries().run("SELECT window_start, SUM(n) FROM (" + totals + ") GROUP BY window_start"))
                .containsExactly("0,24", "60,23");
    }

    @Test
    void cumulativeWindowsFollowACalendarAndMayBeClosedOnTheRight() {
        Queries queries =
                Trades.queries().calendar(TradingCalendar.in(ZoneOffset.UTC).hours("00:00:02-00:01:01"));
        String sql = "SELECT window_start, window_end, SUM(size)"
                + from("CUMULATE", "INTERVAL '24s', INTERVAL '1 day'%s") + "GROUP BY 1, 2";
        assertThat(queries.run(sql.formatted(""))).containsExactly("2,26,6", "2,50,6", "2,61,8");
        assertThat(queries.run(sql.formatted(", CLOSED => 'right'"))).containsExactly("2,26,6", "2,50,8", "2,61,15");
    }

    @Test
    void theRowsOfWindowsCanBeRankedAndJoined() {
        assertThat(run("SELECT ts, window_start, window_end, window_time" + from("HOP", "INTERVAL '1m', INTERVAL '2m'")
                        + "WHERE symbol = 'C'"))
                .containsExactly("1,-60,60,59.999999999", "1,0,120,119.999999999");
        assertThat(run(
                        "SELECT window_end, ts FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY price DESC) AS place"
                                + Trades.MINUTES + ") WHERE place <= 2"))
                .containsExactly("60,1", "60,20", "120,61", "120,110");
        assertThat(
                        run(
                                "SELECT a.ts, b.ts FROM (SELECT *" + Trades.MINUTES + ") a JOIN (SELECT *"
                                        + Trades.MINUTES
                                        + ") b ON a.window_start = b.window_start AND a.window_end = b.window_end AND a.symbol = b.symbol AND a.ts < b.ts"))
                .containsExactly("2,50");
    }

    @Test
    void anAggregateMayReadItsWindowsBounds() {
        assertThat(run("SELECT window_end, MAX(TIMESTAMPDIFF(SECOND, window_start, ts))" + Trades.MINUTES
                        + "WHERE ts < window_end - INTERVAL '15s' GROUP BY window_start, window_end"))
                .containsExactly("60,20", "120,1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    SELECT p, size FROM stamped WHERE PROCTIME() > ts AND size > 1 | 1007,2 1014,3
    SELECT window_start, SUM(size), MAX(p) FROM TABLE(TUMBLE(TABLE stamped, DESCRIPTOR(p), INTERVAL '10s')) GROUP BY 1 | 1000,3,1007 1010,3,1014
    SELECT SESSION_END(PROCTIME(), INTERVAL '8s'), COUNT(*) FROM trades GROUP BY SESSION(PROCTIME(), INTERVAL '8s') | 1022,3
    SELECT time_bucket('10s', p), COUNT(*) FROM stamped GROUP BY 1 | 1000,2 1010,1
    SELECT window_end, size FROM TABLE(TUMBLE(TABLE stamped, DESCRIPTOR(p), INTERVAL '10s')) | 1010,1 1010,2 1020,3
    """)
    void proctimeIsTheJournalClock(String sql, String expected) {
        List<String> lines = new ArrayList<>();
        try (TestRun run = TestRun.start(
                () -> {
                    Pipeline pipeline = Pipeline.create();
                    Sql catalog = Sql.create()
                            .table(
                                    "trades",
                                    pipeline.source(
                                            "trades",
                                            Trades.SCHEMA,
                                            EventTime.of("ts").outOfOrder(Duration.ZERO)),
                                    "ts");
                    catalog.query("stamped", "SELECT *, PROCTIME() AS p FROM trades", QuerySettings.defaults());
                    catalog.query("query", sql, QuerySettings.defaults())
                            .rows()
                            .to("out", row -> lines.add(Queries.line(row)));
                    return pipeline;
                },
                Instant.ofEpochSecond(1000))) {
            for (int size = 1; size <= 3; size++) {
                run.send("trades", Map.of("ts", Instant.ofEpochSecond(500 - 100 * size), "size", size));
                run.restart();
                run.advanceClock(Duration.ofSeconds(7));
            }
            run.advanceClock(Duration.ofSeconds(7));
            assertThat(lines).containsExactly(expected.split(" "));
        }
    }

    /** A {@code ^} marks the place that the refusal must give. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    SELECT ^TUMBLE_END(ts, INTERVAL '2m') FROM trades GROUP BY TUMBLE(ts, INTERVAL '1m') | with the same arguments
    SELECT ^TUMBLE(ts, INTERVAL '1m') FROM trades | goes only in GROUP BY
    SELECT COUNT(*) FROM trades GROUP BY ^HOP(ts, INTERVAL '1m') | HOP(ts, slide, size)
    SELECT COUNT(*) FROM trades GROUP BY TUMBLE(^size, INTERVAL '1m') | Use 'ts'
    SELECT * FROM TABLE(^SESSION(TABLE trades, DESCRIPTOR(ts), INTERVAL '1m')) | must be aggregated
    SELECT * FROM TABLE(^CUMULATE(TABLE trades, DESCRIPTOR(ts), INTERVAL '7s', INTERVAL '1m')) | whole number of steps
    SELECT MAX(window_end), ^LAST_VALUE(size) FROM TABLE(TUMBLE(TABLE trades, DESCRIPTOR(ts), INTERVAL '1m')) GROUP BY window_start | ARG_MAX
    SELECT symbol, COUNT(*), ^PROCTIME() FROM trades GROUP BY symbol | rows that update
    SELECT a.ts FROM trades a JOIN trades b ON a.ts = b.ts AND b.ts < ^PROCTIME() | Select it as a column
    """)
    void aRefusalHasItsPlace(String marked, String advice) {
        SqlException refusal = Trades.queries().endless().refusal(marked.replace("^", ""));
        assertThat(refusal).hasMessageContaining(advice);
        assertThat(refusal.column()).isEqualTo(marked.indexOf('^') + 1);
    }
}
