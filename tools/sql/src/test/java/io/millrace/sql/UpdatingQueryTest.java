package io.millrace.sql;

import static io.millrace.sql.Trades.BY_SYMBOL;
import static io.millrace.sql.Trades.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Corrections;
import io.millrace.row.BoolColumn;
import io.millrace.row.Schema;
import io.millrace.sql.query.QuerySettings;
import io.millrace.sql.query.ResultKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Queries over rows that update. A consumer that upserts their results by their key must end with the table of a batch over the final rows. */
class UpdatingQueryTest {
    private static final Schema SCHEMA = Schema.builder()
            .timestamp("ts")
            .text("symbol", 8)
            .int64("id")
            .decimal("price", 18, 4)
            .int64("size")
            .bool("busted")
            .build();
    private static final BoolColumn BUSTED = SCHEMA.bool("busted");
    private static final Corrections BY_ID =
            Corrections.byId("id").cancelWhen(row -> row.get(BUSTED)).within(Duration.ofHours(1));
    private static final String BARS = "(SELECT window_start, window_end, window_time, symbol, SUM(size) AS volume"
            + MINUTES + BY_SYMBOL + ", window_time)";
    private static final String TOTALS = "(SELECT symbol, SUM(size) AS volume FROM trades GROUP BY symbol)";

    static List<String> ofGroups() {
        return List.of(
                "SELECT window_start, symbol, FIRST_VALUE(price), MAX(price), MIN(price), LAST_VALUE(price), VWAP(price, size), TWAP(price), COUNT(DISTINCT size)"
                        + MINUTES + BY_SYMBOL,
                "SELECT window_end, size > 4, SUM(price * 2) FILTER (WHERE symbol <> 'A')" + MINUTES
                        + "WHERE price > 12 GROUP BY window_start, window_end, size > 4 HAVING COUNT(*) > 1",
                "SELECT window_start, MEDIAN(price) FROM TABLE(HOP(TABLE trades, DESCRIPTOR(ts), INTERVAL '1' MINUTE, INTERVAL '3' MINUTE, CLOSED => 'right')) GROUP BY window_start, window_end",
                "SELECT window_start, window_end, symbol, SUM(size) FROM TABLE(SESSION(TABLE trades PARTITION BY symbol, DESCRIPTOR(ts), INTERVAL '30' SECOND)) WHERE size > 2"
                        + BY_SYMBOL,
                "SELECT size, MAX(price), COUNT(*) FILTER (WHERE price > 15) FROM trades GROUP BY size HAVING COUNT(*) > 3",
                "SELECT DISTINCT symbol, size FROM trades",
                "SELECT MAX(price), COUNT(*) FROM trades",
                "SELECT ts, SUM(size) FROM trades GROUP BY ts",
                "SELECT window_end, symbol, volume + 1, ROW_NUMBER() OVER (PARTITION BY window_end ORDER BY volume DESC) AS place FROM "
                        + BARS + " QUALIFY place <= 2",
                "SELECT symbol, ROW_NUMBER() OVER (ORDER BY volume DESC) AS place FROM " + TOTALS
                        + " QUALIFY place <= 2",
                "SELECT window_end, MAX(volume), COUNT(*) FROM " + BARS + " WHERE volume > 8 GROUP BY window_end",
                "WITH bars AS " + BARS
                        + " SELECT window_start, symbol, MIN(volume) FROM TABLE(TUMBLE(TABLE bars, DESCRIPTOR(window_time), INTERVAL '3' MINUTE))"
                        + BY_SYMBOL,
                "SELECT symbol, MIN(volume), COUNT(*) FROM " + BARS + " GROUP BY symbol",
                "SELECT MOD(volume, 2), SUM(volume) FROM " + TOTALS + " GROUP BY 1",
                "SELECT symbol, COUNT(*) FROM (SELECT * FROM " + BARS
                        + " QUALIFY ROW_NUMBER() OVER (PARTITION BY window_end ORDER BY volume DESC) = 1) GROUP BY symbol",
                "SELECT symbol, SUM(size) FROM (SELECT symbol, size FROM trades UNION ALL SELECT symbol, volume FROM "
                        + BARS + ") GROUP BY symbol");
    }

    static Stream<String> ofRowsToo() {
        return Stream.concat(
                Stream.of("SELECT price * size, id AS trade, symbol FROM trades WHERE size > 4"), ofGroups().stream());
    }

    @ParameterizedTest
    @MethodSource("ofRowsToo")
    void bustsAndCorrectionsEndAsTheBatchOfCorrectedTrades(String sql) {
        Random random = new Random(sql.hashCode());
        List<String> feed = new ArrayList<>();
        Map<Integer, String> standing = new TreeMap<>();
        for (int n = 0; n < 120; n++) {
            int id = random.nextInt(3) == 0 ? random.nextInt(n + 1) : n;
            boolean busted = standing.containsKey(id) && random.nextBoolean();
            // A correction may move its trade by up to a minute. No two trades have one time.
            String line = trade(id * 5 + (id == n ? 0 : random.nextInt(60)) + "." + (1000 + id), id, random, busted);
            feed.add(line);
            standing.put(id, line);
            standing.remove(busted ? id : -1);
        }
        assertEndsAsBatch(live(feed).corrected(BY_ID), standing.values(), sql);
    }

    @ParameterizedTest
    @MethodSource("ofGroups")
    void soDoRowsThatComeWithinTheAllowedLateness(String sql) {
        Random random = new Random(sql.hashCode());
        List<String> feed = IntStream.range(0, 120)
                .mapToObj(id -> trade(id * 5 + random.nextInt(200) + "." + (1000 + id), id, random, false))
                .toList();
        boolean hasWindow = sql.contains("DESCRIPTOR") || sql.endsWith("BY ts");
        assertEndsAsBatch(
                live(feed).settings(QuerySettings.defaults().allowedLateness(Duration.ofHours(hasWindow ? 1 : 0))),
                feed,
                sql);
    }

    @Test
    void whatCannotFollowUpdatesIsRefused() {
        Queries trades = live(List.of()).corrected(BY_ID);
        for (String sql : List.of(
                "SELECT LAG(price) OVER (ORDER BY ts) FROM trades",
                "SELECT a.id FROM trades a ASOF JOIN trades b MATCH_CONDITION a.ts >= b.ts ON TRUE",
                "SELECT COUNT(*) FROM TABLE(COUNT_BARS(TABLE trades, DESCRIPTOR(ts), 5)) GROUP BY window_end",
                "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE trades, DESCRIPTOR(ts), INTERVAL '1' DAY, FILL => TRUE)) GROUP BY window_end")) {
            assertThat(trades.refusal(sql).problem()).contains("cannot read results that update", "corrections");
        }
    }

    @Test
    void rowsWithoutTheirIdHaveNoUniqueKey() {
        assertThat(live(List.of()).corrected(BY_ID).key("SELECT symbol, price FROM trades"))
                .isEqualTo(new ResultKey(List.of("symbol"), List.of(), false));
    }

    private static String trade(String time, int id, Random random, boolean busted) {
        return "%s,%s,%d,%d,%d,%b"
                .formatted(time, "ABCD".charAt(id % 4), id, 10 + random.nextInt(10), 1 + random.nextInt(9), busted);
    }

    private static Queries live(List<String> feed) {
        return Queries.over("trades", SCHEMA, feed.toArray(String[]::new))
                .outOfOrder(Duration.ZERO)
                .endless();
    }

    private static void assertEndsAsBatch(Queries live, Collection<String> finalRows, String sql) {
        ResultKey key = live.key(sql);
        assertThat(key.isUnique()).isTrue();
        Schema schema = live.schema(sql);
        int width = schema.columns().size();
        Map<List<String>, String> table = new HashMap<>();
        for (String line : live.run(sql)) {
            List<String> cells = List.of(line.split(",", -1));
            List<String> id = Stream.concat(key.columns().stream(), key.window().stream())
                    .map(column -> cells.get(schema.column(column).index()))
                    .toList();
            table.compute(
                    id, (same, old) -> line.endsWith(",retract") ? null : String.join(",", cells.subList(0, width)));
        }
        assertThat(table.values())
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(Queries.over("trades", SCHEMA, finalRows.toArray(String[]::new))
                        .run(sql));
    }
}
