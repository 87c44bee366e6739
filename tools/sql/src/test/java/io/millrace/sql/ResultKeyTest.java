package io.millrace.sql;

import static io.millrace.sql.Trades.BY_SYMBOL;
import static io.millrace.sql.Trades.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.row.Schema;
import io.millrace.sql.query.ResultKey;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResultKeyTest {
    private final Queries trades = Trades.queries()
            .named(
                    "bars",
                    "SELECT window_start AS opened, window_end, symbol AS ticker, SUM(size) AS volume" + MINUTES
                            + BY_SYMBOL);

    private static ResultKey key(String columns, String window, boolean isUnique) {
        return new ResultKey(names(columns), names(window), isUnique);
    }

    private static List<String> names(String list) {
        return list.isEmpty() ? List.of() : List.of(list.split(",", -1));
    }

    @Test
    void theGroupingKeyIsFoundUnderAnyName() {
        assertThat(trades.key("SELECT * FROM bars")).isEqualTo(key("ticker", "opened", true));
        assertThat(trades.key("SELECT volume * 2 AS symbol, ticker AS t, window_end FROM bars WHERE volume > 1"))
                .isEqualTo(key("t", "window_end", true));
        assertThat(trades.key("SELECT MOD(size, 2) AS odd, symbol, COUNT(*) FROM trades GROUP BY 1, 2"))
                .isEqualTo(key("odd,symbol", "", true));
        assertThat(trades.key("SELECT window_end, MAX(volume) FROM bars GROUP BY window_end"))
                .isEqualTo(key("", "window_end", true));
    }

    @Test
    void aRankingGoesByWindowAndRank() {
        String ranks =
                "SELECT opened, ticker, ROW_NUMBER() OVER (PARTITION BY opened, window_end ORDER BY volume DESC) AS place FROM bars";

        assertThat(trades.key(ranks + " QUALIFY place <= 2")).isEqualTo(key("opened,place", "opened", true));
        assertThat(trades.key("SELECT * FROM (" + ranks + ") WHERE place <= 2"))
                .isEqualTo(key("opened,place", "opened", true));
    }

    @Test
    void aRankingWithoutItsRankGoesByItsWindow() {
        assertThat(
                        trades.key(
                                "SELECT opened, ticker FROM bars QUALIFY ROW_NUMBER() OVER (PARTITION BY opened ORDER BY volume DESC) <= 2"))
                .isEqualTo(key("opened", "opened", false));
    }

    @Test
    void oneBoundDoesNotTellRegroupedSessionsApart() {
        assertThat(trades.key("SELECT window_start, window_end, COUNT(*) FROM (SELECT window_start, window_end, symbol"
                        + " FROM TABLE(SESSION(TABLE trades PARTITION BY symbol, DESCRIPTOR(ts), INTERVAL '1' MINUTE))"
                        + " GROUP BY window_start, window_end, symbol) GROUP BY window_start, window_end"))
                .isEqualTo(key("", "window_start", false));
    }

    @Test
    void aKeyIsNotUniqueWithoutAllItsPartsOrWithoutGrouping() {
        assertThat(trades.key("SELECT ticker, volume FROM bars")).isEqualTo(key("ticker", "", false));
        assertThat(trades.key("SELECT opened, volume FROM bars")).isEqualTo(key("", "opened", false));
        assertThat(trades.key("SELECT symbol AS ticker, price + 1 FROM trades")).isEqualTo(key("ticker", "", false));
    }

    @Test
    void rowsThatAreNotGroupedGoByTheirSymbolOrTheirPartition() {
        assertThat(trades.key("SELECT UPPER(symbol) AS symbol FROM trades")).isEqualTo(key("symbol", "", false));
        assertThat(trades.key("SELECT symbol AS s, a.price FROM trades a JOIN trades b USING (symbol, ts)"))
                .isEqualTo(key("s", "", false));
        assertThat(
                        trades.key(
                                "SELECT lot, LAG(price) OVER (PARTITION BY lot ORDER BY ts) FROM (SELECT ts, price, size AS lot FROM trades)"))
                .isEqualTo(key("lot", "", false));
    }

    @Test
    void groupsThatMoveBetweenThePartitionsOfARankAreRetractedAsWholeRows() {
        Queries live = Queries.over(
                        "trades", Schema.builder().timestamp("ts").int64("size").build(), "1,7", "2,7")
                .outOfOrder(Duration.ZERO)
                .endless();
        String sql =
                "SELECT size, COUNT(*) FROM trades GROUP BY size QUALIFY RANK() OVER (PARTITION BY COUNT(*) ORDER BY size) = 1";

        assertThat(live.key(sql).isUnique()).isFalse();
        assertThat(live.run(sql)).containsExactlyInAnyOrder("7,1", "7,2", "7,1,retract");
    }
}
