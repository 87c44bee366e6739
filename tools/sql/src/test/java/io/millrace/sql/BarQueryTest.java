package io.millrace.sql;

import static io.millrace.sql.Trades.BY_SYMBOL;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sql.query.ColumnUses;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Filled windows, and count, volume and turnover bars. */
class BarQueryTest {
    private static final String SUMMARY =
            "SELECT window_start, window_end, symbol, LAST_VALUE(price) AS close, SUM(size) AS volume FROM TABLE(";
    private static final String PAIRS = "COUNT_BARS(TABLE trades PARTITION BY symbol, DESCRIPTOR(ts), 2))";

    private final Queries trades = Trades.queries();

    @Test
    void anEmptyWindowIsFilledWithThePreviousClose() {
        assertThat(trades.run("""
                SELECT window_start, FIRST_VALUE(price * 2), MAX(price), COUNT(*), SUM(size), AVG(size)
                FROM TABLE(TUMBLE(TABLE trades, DESCRIPTOR(ts), INTERVAL '30' SECOND, FILL => TRUE))
                WHERE symbol = 'A'""" + BY_SYMBOL))
                .containsExactly("0,20,10,1,1,1.0", "30,24,12,1,2,2.0", "60,24,12,0,0,", "90,22,11,1,9,9.0");
    }

    @Test
    void barsCloseWithTheRowThatReachesTheThreshold() {
        assertThat(trades.run(SUMMARY + PAIRS + BY_SYMBOL))
                .containsExactly(
                        "2,50.000000001,A,12,3",
                        "20,61.000000001,B,21,12",
                        "1,1.000000001,C,30,5",
                        "110,110.000000001,A,11,9");
        assertThat(trades.run(
                        SUMMARY + "VOLUME_BARS(TABLE trades PARTITION BY symbol, DESCRIPTOR(ts), DESCRIPTOR(size), 5))"
                                + BY_SYMBOL))
                .containsExactly(
                        "1,1.000000001,C,30,5",
                        "20,20.000000001,B,20,5",
                        "61,61.000000001,B,21,7",
                        "2,110.000000001,A,11,12");
    }

    @Test
    void theColumnsOfAThresholdNeedNotBeSelected() {
        assertThat(
                        trades.run(
                                "SELECT window_start, MAX(size + 1) FROM TABLE(TURNOVER_BARS(TABLE trades, DESCRIPTOR(ts), DESCRIPTOR(price, size), 160.5)) GROUP BY window_start, window_end"))
                .containsExactly("1,6", "50,8", "110,10");
    }

    @Test
    void aRowThatFailsWhereStillCountsTowardsItsBar() {
        assertThat(trades.run(SUMMARY + PAIRS + " WHERE size > 5" + BY_SYMBOL))
                .containsExactly("20,61.000000001,B,21,7", "110,110.000000001,A,11,9");
    }

    @Test
    void barsOfOneInstantStayApart() {
        Queries burst = Queries.over("trades", Trades.SCHEMA, "1,A,10,1", "1,A,11,2", "1,A,12,3", "1,A,13,4");
        assertThat(burst.run(SUMMARY + PAIRS + BY_SYMBOL))
                .containsExactly("1,1.000000001,A,11,3", "1,1.000000001,A,13,7");
        assertThat(burst.key(SUMMARY + PAIRS + BY_SYMBOL).isUnique()).isFalse();
    }

    @Test
    void overFollowsTheBarsOfEachKey() {
        trades.outOfOrder(Duration.ZERO).named("bars", SUMMARY + PAIRS + BY_SYMBOL);
        assertThat(trades.run(
                        "SELECT symbol, close - LAG(close) OVER (PARTITION BY symbol ORDER BY window_end) FROM bars"))
                .containsExactlyInAnyOrder("A,", "B,", "C,", "A,-1");
        assertThat(Trades.queries()
                        .endless()
                        .named("bars", SUMMARY + PAIRS + BY_SYMBOL)
                        .refusal("SELECT LAG(close) OVER (ORDER BY window_end) FROM bars")
                        .problem())
                .contains("window_time");
    }

    @Test
    void anUnfinishedBarIsRegroupedByItsOwnEnd() {
        trades.outOfOrder(Duration.ZERO).named("bars", SUMMARY + PAIRS + BY_SYMBOL);
        assertThat(trades.run("SELECT window_end, COUNT(*) FROM bars GROUP BY window_end"))
                .containsExactlyInAnyOrder("1.000000001,1", "50.000000001,1", "61.000000001,1", "110.000000001,1");
    }

    @Test
    void theColumnsOfAThresholdAreNumbers() {
        ColumnUses uses = Sql.columnUses(
                List.of(
                        "SELECT COUNT(*) FROM TABLE(TURNOVER_BARS(TABLE t, DESCRIPTOR(at_), DESCRIPTOR(px, qty), 5)) GROUP BY window_end"));
        assertThat(Stream.of("at_", "px", "qty").map(column -> uses.of(column).orElseThrow()))
                .containsExactly(ColumnUses.Use.TIME, ColumnUses.Use.NUMBER, ColumnUses.Use.NUMBER);
    }
}
