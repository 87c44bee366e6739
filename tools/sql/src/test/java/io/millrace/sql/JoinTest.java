package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.row.Schema;
import io.millrace.sql.query.QuerySettings;
import io.millrace.sql.query.SqlException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JoinTest {
    private static final Schema TRADE =
            Schema.builder().timestamp("ts").text("symbol", 8).int64("size").build();
    private static final Schema QUOTE = Schema.builder()
            .timestamp("ts")
            .text("symbol", 20)
            .decimal("size", 6, 2)
            .build();
    private static final String NEAR = " q.ts BETWEEN t.ts - INTERVAL '1' SECOND AND t.ts";

    private final Queries tables = Queries.over("t", TRADE, "2,a,1", "2,,2", "5,a,3", "5,b,4")
            .and("q", QUOTE, "1,a,1", "2,a,1.5", "2,,2", "6,b,4");

    @Test
    void anAsOfJoinTakesTheNewestRowAndNeverMatchesANullKey() {
        String sql = "SELECT t.size, q.symbol, q.size FROM t %s JOIN q MATCH_CONDITION %s ON t.symbol = q.symbol";
        assertThat(tables.run(sql.formatted("LEFT ASOF", "t.ts >= q.ts")))
                .containsExactly("1,a,1.5", "2,,", "3,a,1.5", "4,,");
        assertThat(tables.run(sql.formatted("ASOF", "q.ts < t.ts"))).containsExactly("1,a,1", "3,a,1.5");
    }

    @Test
    void anAsOfJoinForgetsRowsOlderThanTheTimeToLive() {
        tables.settings(QuerySettings.defaults().stateTtl(Duration.ofSeconds(3)));
        assertThat(tables.run("SELECT t.size FROM t ASOF JOIN q MATCH_CONDITION t.ts >= q.ts ON t.symbol = q.symbol"))
                .containsExactly("1");
    }

    @Test
    void nullKeysMatchOnlyWhereTheyAreNotDistinct() {
        assertThat(tables.run("SELECT t.size, q.size FROM t JOIN q ON t.symbol = q.symbol AND" + NEAR))
                .containsExactlyInAnyOrder("1,1", "1,1.5");
        assertThat(tables.run(
                        "SELECT t.size, q.size FROM t JOIN q ON t.symbol IS NOT DISTINCT FROM q.symbol AND" + NEAR))
                .containsExactlyInAnyOrder("1,1", "1,1.5", "2,2");
    }

    @Test
    void keysOfDifferentTypesAreComparedByValue() {
        assertThat(tables.run("SELECT t.size, q.size FROM t JOIN q ON t.size = q.size AND" + NEAR))
                .containsExactlyInAnyOrder("1,1", "2,2");
        assertThat(tables.run("SELECT t.size, q.ts FROM t ASOF JOIN q MATCH_CONDITION t.ts >= q.ts ON t.size = q.size"))
                .containsExactly("1,1", "2,2");
    }

    @Test
    void oneColumnMayEqualTwo() {
        assertThat(
                        tables.run(
                                "SELECT t.size, u.size FROM t JOIN (SELECT ts, size, symbol AS x, 'a' AS y FROM t) u ON t.symbol = u.x AND t.symbol = u.y AND t.ts = u.ts"))
                .containsExactly("1,1", "3,3");
    }

    @Test
    void aLeftRowWhosePairsFailAConditionGetsNulls() {
        assertThat(tables.run(
                        "SELECT t.size, q.size FROM t LEFT JOIN q ON q.size > t.size AND q.size < 2 AND t.symbol = 'a' AND"
                                + NEAR))
                .containsExactlyInAnyOrder("1,1.5", "2,", "3,", "4,");
    }

    @Test
    void theTimeOfUsingIsStillEventTime() {
        tables.named("pairs", "SELECT ts FROM t JOIN q USING (ts)");
        assertThat(tables.run("SELECT COUNT(*) OVER (ORDER BY ts) FROM pairs")).containsExactly("4", "4", "4", "4");
        assertThat(
                        tables.run(
                                "SELECT ts, COUNT(*) OVER (ORDER BY ts) FROM (SELECT * FROM t LEFT JOIN (SELECT ts, symbol FROM q) USING (ts, symbol))"))
                .containsExactly("2,2", "2,2", "5,4", "5,4");
    }

    @Test
    void anAsOfJoinNeedsNoKey() {
        assertThat(tables.run("SELECT q.size FROM t ASOF JOIN q MATCH_CONDITION t.ts > q.ts ON TRUE"))
                .containsExactly("1", "1", "2", "2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t.ts + INTERVAL '1' SECOND",
                "INTERVAL 1 SECOND + t.ts",
                "t.ts + 2 * INTERVAL '0.5' SECOND",
                "TIMESTAMPADD(MICROSECOND, 1000000, t.ts)"
            })
    void anEqualityMayShiftTheTime(String later) {
        assertThat(tables.run("SELECT t.size, q.size FROM t JOIN q ON q.ts = " + later + " WHERE t.symbol = q.symbol"))
                .containsExactly("4,4");
    }

    @Test
    void threeTablesMayBeJoinedInWhere() {
        assertThat(
                        tables.run(
                                "SELECT t.size, q.size, u.size FROM t, q, t u WHERE t.symbol = q.symbol AND q.ts > t.ts AND q.ts <= t.ts + INTERVAL '1' SECOND AND u.ts = t.ts"))
                .containsExactlyInAnyOrder("4,4,3", "4,4,4");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a.window_start = b.window_start",
                "a.window_end = b.window_end",
                "a.window_start = b.window_start AND b.window_end = a.window_end"
            })
    void windowsJoinByEitherBound(String condition) {
        String totals =
                "SELECT window_start, window_end, symbol, SUM(size) AS size FROM TABLE(TUMBLE(TABLE %s, DESCRIPTOR(ts), INTERVAL '5' SECOND)) GROUP BY window_start, window_end, symbol";
        tables.named("a", totals.formatted("t")).named("b", totals.formatted("q"));
        assertThat(tables.run(
                        "SELECT a.window_start, a.size, b.size FROM a JOIN b ON a.symbol = b.symbol AND " + condition))
                .containsExactly("0,1,2.5", "5,4,4");
    }

    @Test
    void aWindowMayFollowAJoin() {
        tables.named("pairs", "SELECT t.ts, q.size FROM t JOIN q ON" + NEAR);
        assertThat(
                        tables.run(
                                "SELECT window_end, SUM(size) FROM TABLE(TUMBLE(TABLE pairs, DESCRIPTOR(ts), INTERVAL '5' SECOND)) GROUP BY window_start, window_end"))
                .containsExactly("5,9");
    }

    @Test
    void theLateRowsOfBothSidesAreOffered() {
        Queries disordered = Queries.over("t", TRADE, "2,a,1", "1,a,2")
                .and("q", TRADE, "4,a,3", "3,a,4")
                .outOfOrder(Duration.ZERO);
        assertThat(disordered.late("SELECT * FROM t JOIN q ON t.symbol = q.symbol AND" + NEAR))
                .containsExactly("1,a,2,late", "3,a,4,a,late");
    }

    @Test
    void randomIntervalJoinsAgreeWithNestedLoops() {
        Random random = new Random(7);
        for (int trial = 0; trial < 12; trial++) {
            List<int[]> lefts = randomRows(random);
            List<int[]> rights = randomRows(random);
            int low = random.nextInt(7) - 4;
            int high = low + 1 + random.nextInt(4);
            boolean strict = random.nextBoolean();
            boolean outer = random.nextBoolean();
            List<String> expected = new ArrayList<>();
            for (int[] left : lefts) {
                List<String> pairs = rights.stream()
                        .filter(right -> left[1] > 0 && left[1] == right[1] && left[2] < right[2])
                        .filter(right -> right[0] - left[0] >= (strict ? low + 1 : low) && right[0] - left[0] <= high)
                        .map(right -> left[2] + "," + right[2])
                        .toList();
                expected.addAll(pairs.isEmpty() && outer ? List.of(left[2] + ",") : pairs);
            }
            String sql =
                    "SELECT t.size, q.size FROM t %s JOIN q ON t.symbol = q.symbol AND t.size < q.size AND q.ts %s t.ts + INTERVAL '%d' SECOND AND t.ts >= q.ts - INTERVAL '%d' SECOND"
                            .formatted(outer ? "LEFT" : "INNER", strict ? ">" : ">=", low, high);
            assertThat(Queries.over("t", TRADE, lines(lefts))
                            .and("q", QUOTE, lines(rights))
                            .run(sql))
                    .as(sql)
                    .containsExactlyInAnyOrderElementsOf(expected);
        }
    }

    /** Time, key and size. The key 0 stands for null. */
    private static List<int[]> randomRows(Random random) {
        return Stream.generate(() -> new int[] {random.nextInt(20), random.nextInt(3), random.nextInt(1000)})
                .limit(40)
                .toList();
    }

    private static String[] lines(List<int[]> rows) {
        return rows.stream()
                .map(row -> row[0] + "," + (row[1] == 0 ? "" : "k" + row[1]) + "," + row[2])
                .toArray(String[]::new);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        JOIN q ON t.symbol = q.symbol                                           | ASOF JOIN
        JOIN q ON q.ts <= t.ts                                                  | on both sides
        JOIN q ON q.ts = t.ts OR q.size = t.size                                | BETWEEN
        CROSS JOIN q                                                            | would keep every row
        , q                                                                     | would keep every row
        JOIN q ON q.ts BETWEEN t.ts AND t.ts - INTERVAL '1' SECOND              | earlier bound first
        ASOF JOIN q MATCH_CONDITION t.ts = q.ts ON t.symbol = q.symbol  | NEAREST
        ASOF JOIN q MATCH_CONDITION t.size >= q.size ON t.symbol = q.symbol     | 'ts'
        """)
    void aJoinThatCannotRunIsRefusedWithOneThatCan(String join, String advice) {
        SqlException refusal = tables.endless().refusal("SELECT * FROM t\n" + join);
        assertThat(refusal.problem()).contains(advice);
        assertThat(refusal.line()).isEqualTo(2);
    }

    @Test
    void aRefusalPointsAtTheJoinThatIsWrong() {
        assertThat(tables.endless()
                        .refusal("SELECT * FROM t\nJOIN q ON q.ts = t.ts\nJOIN q r ON r.symbol = t.symbol")
                        .line())
                .isEqualTo(3);
        assertThat(tables.endless()
                        .refusal("SELECT * FROM t\nJOIN q ON q.symbol = t.symbol\nJOIN q r ON r.ts = t.ts")
                        .line())
                .isEqualTo(2);
    }
}
