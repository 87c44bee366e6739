package io.millrace.sql;

import static io.millrace.sql.Trades.BY_SYMBOL;
import static io.millrace.sql.Trades.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.WindowResults;
import io.millrace.row.Column;
import io.millrace.sql.query.QuerySettings;
import io.millrace.sql.query.SqlResults;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;

class WindowQueryTest {
    private final Queries trades = Trades.queries();

    @Test
    void tumblingWindowsGiveBars() {
        assertThat(trades.run(
                        "SELECT window_start, window_end, symbol, FIRST_VALUE(price) AS open, LAST_VALUE(price) AS close, SUM(size), VWAP(price, size)"
                                + MINUTES + BY_SYMBOL))
                .containsExactly(
                        "0,60,C,30,30,5,30",
                        "0,60,A,10,12,3,11.333333333333",
                        "0,60,B,20,20,5,20",
                        "60,120,B,21,21,7,21",
                        "60,120,A,11,11,9,11");
    }

    @Test
    void aPlainAggregateIsTheWindowOperatorAlone() {
        Source source = Pipeline.create().source("trades", Trades.SCHEMA, EventTime.of("ts"));
        SqlResults results = Sql.create()
                .table("trades", source, "ts")
                .query(
                        "bars",
                        "SELECT window_start, window_end, symbol, SUM(size) AS volume" + MINUTES + BY_SYMBOL,
                        QuerySettings.defaults());
        assertThat(results.rows())
                .isInstanceOfSatisfying(
                        WindowResults.class, window -> assertThat(window.name()).isEqualTo("bars-window"));
        assertThat(results.late().get(0).rows().schema().columns())
                .extracting(Column::name)
                .containsExactly("ts", "symbol", "price", "size", "reason");
    }

    @Test
    void everyAggregateIsTheEnginesOwn() {
        assertThat(trades.run(
                        """
                SELECT COUNT(*), COUNT(price), COUNT(DISTINCT symbol), MIN(symbol), MAX(price), AVG(size), SUM(price * size), VAR_POP(size),
                       VARIANCE(size), STDDEV_POP(price - price), MEDIAN(price), APPROX_QUANTILE(price, 0.75), APPROX_QUANTILE(price, 0.1)
                """ + MINUTES + "WHERE ts < TIMESTAMP '1970-01-01 00:01:00' GROUP BY window_start, window_end"))
                .containsExactly("4,4,3,A,30,3.25,284,3.1875,4.25,0.0,12,20,10");
    }

    @Test
    void filtersComeBeforeWithinAndAfterTheAggregates() {
        assertThat(trades.run("SELECT window_end, symbol, SUM(size) FILTER (WHERE price > 10) AS size" + MINUTES
                        + "WHERE symbol <> 'C' AND window_end < TIMESTAMP '1970-01-01 00:02:00'" + BY_SYMBOL
                        + "HAVING SUM(size) < 5"))
                .containsExactly("60,A,2");
    }

    @Test
    void keysMayBeComputedInASubquery() {
        assertThat(trades.run("SELECT big, SUM(n) FROM (SELECT window_end AS e, size > 4 AS big, size + 1 AS n"
                        + MINUTES + ") GROUP BY big, e"))
                .containsExactly("true,12", "false,5", "true,18");
    }

    @Test
    void hopTakesTheSlideThenTheSizeThenAnOffset() {
        assertThat(trades.run("""
                SELECT window_start, window_end, COUNT(*)
                FROM TABLE(HOP(TABLE trades, DESCRIPTOR(TS), INTERVAL '1' MINUTE, INTERVAL '120' SECONDS, INTERVAL -'10' SECOND))
                GROUP BY window_start, window_end
                """)).containsExactly("-70,50,3", "-10,110,5", "50,170,3", "110,230,1");
    }

    @Test
    void windowsAlignToTheZoneAndTakeNamedArguments() {
        assertThat(trades.zone(ZoneId.of("Asia/Kolkata")).run("""
                SELECT window_start, COUNT(*) FROM TABLE(TUMBLE(DATA => TABLE trades, TIMECOL => DESCRIPTOR(ts), SIZE => INTERVAL '1' HOUR))
                GROUP BY window_start, window_end
                """)).containsExactly("-1800,6");
    }

    @Test
    void aRowThatFailsWhereStillHoldsItsSessionOpen() {
        String sessions =
                "SELECT window_start, window_end, symbol, SUM(size) FROM TABLE(SESSION(TABLE trades PARTITION BY symbol, DESCRIPTOR(ts), INTERVAL '50' SECOND)) ";
        assertThat(trades.run(sessions + BY_SYMBOL))
                .containsExactly("1,51,C,5", "2,100,A,3", "20,111,B,12", "110,160,A,9");
        assertThat(trades.run(sessions + "WHERE size > 5" + BY_SYMBOL)).containsExactly("20,111,B,7", "110,160,A,9");
    }

    @Test
    void aSecondWindowReadsTheFirstsTimeOrStart() {
        trades.named(
                "bars",
                "SELECT window_start, window_time, SUM(size) AS volume" + MINUTES + BY_SYMBOL + ", window_time");
        assertThat(trades.run("SELECT DISTINCT window_time FROM bars"))
                .containsExactly("59.999999999", "119.999999999");
        for (String time : List.of("window_time", "window_start")) {
            assertThat(trades.run(
                            "SELECT window_start, window_end, MAX(volume), COUNT(*) FROM TABLE(TUMBLE(TABLE bars, DESCRIPTOR("
                                    + time + "), INTERVAL '5' MINUTE)) GROUP BY window_start, window_end"))
                    .containsExactly("0,300,9,5");
        }
    }

    @Test
    void aWindowsResultsMayBeGroupedAgainByThatWindow() {
        assertThat(trades.outOfOrder(Duration.ZERO)
                        .run(
                                "SELECT window_start, window_end, MAX(volume), COUNT(*) FROM (SELECT window_start, window_end, SUM(size) AS volume"
                                        + MINUTES + BY_SYMBOL + ") GROUP BY window_start, window_end"))
                .containsExactly("0,60,5,3", "60,120,9,2");
    }

    @Test
    void aLateRowIsSetAsideOrUpdatesItsWindow() {
        Queries feed = Queries.over("trades", Trades.SCHEMA, "1,A,10,1", "61,A,10,2", "2,A,10,4")
                .outOfOrder(Duration.ZERO);
        String volumes = "SELECT window_start, SUM(size)" + MINUTES + BY_SYMBOL;
        assertThat(feed.run(volumes)).containsExactly("0,1", "60,2");
        assertThat(feed.late(volumes)).singleElement().asString().startsWith("2,A,10,4,");
        assertThat(feed.settings(QuerySettings.defaults().allowedLateness(Duration.ofMinutes(1)))
                        .run(volumes))
                .containsExactly("0,1", "0,5,update", "60,2");
    }

    @Test
    void aTimeWeightedAverageHoldsEachValueUntilTheNextOrTheEnd() {
        Queries quotes = Queries.over("trades", Trades.SCHEMA, "0,A,10,1", "45,A,40,1", "15,A,20,2", "90,A,50,1");
        assertThat(quotes.run("SELECT TWAP(price), TWAP(price * 2e0), TWAP(price) FILTER (WHERE size = 1)" + MINUTES
                        + BY_SYMBOL))
                .containsExactly("22.5,45.0,17.5", "50,100.0,50");
        assertThat(quotes.run("SELECT TWAP(price) FROM trades GROUP BY symbol")).containsExactly("28.333333333333");
        assertThat(quotes.run("SELECT TWAP(price) OVER (PARTITION BY symbol ORDER BY ts ROWS 2 PRECEDING) FROM trades"))
                .containsExactly("10", "10", "16.666666666667", "32");
    }
}
