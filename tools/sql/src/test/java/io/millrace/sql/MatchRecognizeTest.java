package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Int64Column;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import io.millrace.sql.query.QuerySettings;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MatchRecognizeTest {
    private static final String PAST = " AFTER MATCH SKIP PAST LAST ROW ";
    private static final String SPAN = "FIRST(ts) AS f, LAST(ts) AS l ";
    private static final String DIP = " DEFINE B AS B.price < A.price, C AS C.price >= A.price";

    /** Trades of one symbol, a second apart from 1, whose size is their time. */
    private static Queries prices(int... prices) {
        return Queries.over(
                "trades",
                Trades.SCHEMA,
                IntStream.range(0, prices.length)
                        .mapToObj(i -> (i + 1) + ",A," + prices[i] + "," + (i + 1))
                        .toArray(String[]::new));
    }

    private static String measuring(String rest) {
        return "SELECT * FROM trades MATCH_RECOGNIZE (ORDER BY ts MEASURES " + rest + ")";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''    | 1,3
            +     | 1,6
            *     | 1,6
            ?     | 1,3
            {3}   | 1,5
            {2,}  | 1,6
            {1,4} | 1,6
            {,4}  | 1,6
            +?    | 1,3
            *?    | 1,3
            {2,}? | 1,4
            """)
    void aQuantifierSaysHowManyRowsItsVariableTakes(String quantifier, String match) {
        String pattern = "PATTERN (A B" + quantifier + " C) DEFINE A AS price = 1, B AS price < 9, C AS price > 2";
        assertThat(prices(1, 2, 3, 4, 5, 9).run(measuring(SPAN + pattern))).containsExactly(match);
    }

    @Test
    void aGreedyVariableNeverGivesARowBack() {
        String rest = " C) DEFINE A AS price = 1, B AS price > 1, C AS price > 2";
        assertThat(prices(1, 2, 3, 0).run(measuring(SPAN + "PATTERN (A B+" + rest)))
                .isEmpty();

        assertThat(prices(1, 2, 3, 4).run(measuring(SPAN + "PATTERN (A B{1,2}" + rest)))
                .isEmpty();
        assertThat(prices(1, 2, 3, 0).run(measuring(SPAN + "PATTERN (A B+?" + rest)))
                .containsExactly("1,3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                             | 1,4 2,5 3,6 4,7
            AFTER MATCH SKIP TO NEXT ROW   | 1,4 2,5 3,6 4,7
            AFTER MATCH SKIP PAST LAST ROW | 1,4
            AFTER MATCH SKIP TO FIRST b    | 1,4 2,5 3,6 4,7
            AFTER MATCH SKIP TO LAST B     | 1,4 3,6
            AFTER MATCH SKIP TO C          | 1,4 4,7
            """)
    void theSearchGoesOnWhereAfterMatchSays(String skip, String matches) {
        assertThat(prices(1, 1, 1, 1, 1, 1, 1).run(measuring(SPAN + skip + " PATTERN (A B{2} C) DEFINE a AS TRUE")))
                .containsExactly(matches.split(" ", -1));
    }

    @Test
    void aMatchWaitsForThoseThatBeganBeforeItUntilTheirTimeIsUp() {
        String pattern = measuring(SPAN + PAST + "PATTERN (A B+ C) %s" + DIP);
        Queries trades = prices(9, 5, 4, 6, 7, 10);
        assertThat(trades.run(pattern.formatted(""))).containsExactly("1,6");
        assertThat(trades.run(pattern.formatted("WITHIN INTERVAL '5' SECOND"))).containsExactly("2,4");
        assertThat(prices(9, 5, 4, 6).run(pattern.formatted(""))).containsExactly("2,4");
        assertThat(trades.endless()
                        .settings(QuerySettings.defaults().stateTtl(Duration.ofSeconds(5)))
                        .run(pattern.formatted("")))
                .containsExactly("2,4");
    }

    @Test
    void measuresReadRowsAtOffsetsAndAggregates() {
        assertThat(prices(9, 5, 4, 6, 10).run(measuring("""
                A.price AS a, B.price AS b, price AS c, FIRST(B.price, 1) AS d, LAST(B.price * B.size, 2) AS e,
                LAST(COALESCE(B.price, 0), 3) AS f, FIRST(price, 1) AS g, FINAL LAST(price, 1) AS h, COUNT(*) AS i,
                COUNT(B.price) AS j, SUM(B.price * 2) AS k, AVG(B.price) AS l, MAX(price) - MIN(B.price) AS m,
                VWAP(C.price, C.size) AS n, CASE WHEN C.price IN (10, 11) THEN LOWER(A.symbol) END AS o, COUNT(B.*) AS p
                """ + PAST + "PATTERN (A B+ C)" + DIP)))
                .containsExactly("9,6,10,4,10,,5,6,5,3,30,5.0,6,10,a,3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SUM(B.price) < 10                                       | 1,5
            SUM(price) < 10                                         | 1,4
            COUNT(*) <= 2 AND MAX(A.price) = 1                      | 1,3
            B.price < FIRST(B.price) + 2                            | 1,4
            FIRST(price, 3) IS NULL                                 | 1,4
            LAST(B.price, 1) IS NULL OR B.price > LAST(B.price, 1)  | 1,6
            B.price = LAST(price, 1) + 1                            | 1,5
            B.price > PREV(B.price)                                 | 1,6
            PREV(price, 2) IS NULL AND PREV(A.price) IS NULL        | 1,3
            B.ts < A.ts + INTERVAL '3' SECOND                       | 1,4
            """)
    void aConditionCountsTheRowThatItTests(String condition, String match) {
        assertThat(prices(1, 2, 3, 4, 8, 7)
                        .run(measuring(SPAN + "PATTERN (A B+ C) DEFINE A AS price = 1, B AS " + condition)))
                .containsExactly(match);
    }

    @Test
    void resultsBeginWithThePartitionAsItIsWritten() {
        Queries trades = Queries.over("trades", Trades.SCHEMA, "1,A,1,5", "2,B,9,5", "3,A,2,6", "4,A,3,5", "5,B,8,5");
        String sql =
                "SELECT * FROM trades MATCH_RECOGNIZE (PARTITION BY SIZE, symbol ORDER BY ts MEASURES up.price - low.price AS rise"
                        + " ONE ROW PER MATCH PATTERN (low up) DEFINE UP AS Up.price > LOW.price) AS m WHERE m.rise > 0";
        assertThat(trades.endless().run(sql)).containsExactly("5,A,2");
        assertThat(trades.key(sql).columns())
                .map(name -> name.toLowerCase(Locale.ROOT))
                .containsExactly("size", "symbol");
    }

    @Test
    void aWindowTakesMatchesThatHaveWaited() {
        String sql = "WITH dips AS ("
                + measuring("MATCH_ROWTIME() AS t" + PAST + "PATTERN (A B+ C) WITHIN INTERVAL '6' SECOND" + DIP)
                + ") SELECT window_start, COUNT(*) FROM TABLE(TUMBLE(TABLE dips, DESCRIPTOR(t), INTERVAL '1' SECOND)) GROUP BY window_start, window_end";
        Queries trades = prices(9, 5, 4, 6, 7, 8, 2, 8).endless().outOfOrder(Duration.ZERO);
        assertThat(trades.run(sql)).containsExactly("4,1", "8,1");
        assertThat(trades.late(sql)).isEmpty();
    }

    @Test
    void aDivisionByZeroIsWarnedOf() {
        Queries trades = prices(0, 4, 8);
        assertThat(trades.run(measuring(SPAN + "PATTERN (A B) DEFINE B AS B.price / A.price > 1")))
                .containsExactly("2,3");
        assertThat(trades.warnings()).anyMatch(warning -> warning.contains("division by zero"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            A.price AS p ALL ROWS PER MATCH PATTERN (A B)                   # Use ONE ROW PER MATCH
            A.price AS p PATTERN (A B+)                                     # cannot end with the greedy variable B
            A.price AS p PATTERN (A? B*?)                                   # no rows at all
            A.price AS p PATTERN (A B{0})                                   # allows no rows
            A.price AS p PATTERN (A B a)                                    # twice
            A.price AS p PATTERN (A | B)                                    # use OR in DEFINE
            A.price AS p PATTERN ((A B)+ C)                                 # no repeated group
            A.price AS p PATTERN (^A B)                                     # anchors
            A.price AS p PATTERN (A B) SUBSET U = (A, B)                    # SUBSET
            A.price AS p PATTERN (B)                                        # pattern variable 'A'
            A.prize AS p PATTERN (A B)                                      # prize
            A.price AS p, B.price AS p PATTERN (A B)                        # another name
            A.price AS p AFTER MATCH SKIP TO FIRST A PATTERN (A B)          # SKIP TO NEXT ROW
            A.price AS p PATTERN (A B) WITHIN INTERVAL '1' MONTH            # days or less
            SUM(A.price + B.price) AS p PATTERN (A B)                       # several variables
            SUM(A.symbol) AS p PATTERN (A B)                                # 'symbol' is text
            SUM(LAST(A.price)) AS p PATTERN (A B)                           # cannot hold one another
            COUNT(DISTINCT A.price) AS p PATTERN (A B)                      # DISTINCT
            MEDIAN(A.price) AS p PATTERN (A B)                              # keep its values
            LAST(A.price, 100) AS p PATTERN (A B)                           # from 0 to 99
            NEXT(A.price) AS p PATTERN (A B)                                # Add a variable
            CLASSIFIER() AS p PATTERN (A B)                                 # CLASSIFIER
            A.price AS p PATTERN (A+ B)                                     # Add WITHIN
            MATCH_ROWTIME() AS p PATTERN (A? B)                             # Add WITHIN
            """)
    void whatCannotRunIsRefusedWithAdvice(String clauses, String advice) {
        assertThat(prices(1).endless().refusal(measuring(clauses + " DEFINE B AS price > 0")))
                .hasMessageContaining(advice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                          | event time alone
            ORDER BY ts DESC            | event time alone
            ORDER BY ts, size           | event time alone
            ORDER BY size               | ORDER BY
            PARTITION BY ts ORDER BY ts | state_ttl
            """)
    void rowsAreOrderedByEventTimeInKeysThatRecur(String clauses, String advice) {
        String sql = "SELECT * FROM trades MATCH_RECOGNIZE (" + clauses
                + " MEASURES A.price AS p PATTERN (A B) DEFINE B AS price > 0)";
        assertThat(prices(1).endless().refusal(sql)).hasMessageContaining(advice);
    }

    @Test
    void conditionsAndMeasuresAllocateNothingForARow() {
        int rows = 40_000;
        Pipeline pipeline = Pipeline.create();
        Source source =
                pipeline.source("trades", Trades.SCHEMA, EventTime.of("ts").outOfOrder(Duration.ZERO));
        long[] matches = {0};
        Sql.create()
                .table("trades", source, "ts")
                .query(
                        "dips",
                        measuring("A.symbol AS s, AVG(B.price) AS mean, LAST(B.size, 1) AS n PATTERN (A B{1,5} C)" + DIP
                                + " AND SUM(size) > 0"),
                        QuerySettings.defaults())
                .rows()
                .to("out", row -> matches[0]++);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        TimestampColumn time = Trades.SCHEMA.timestamp("ts");
        TextColumn symbol = Trades.SCHEMA.text("symbol");
        DecimalColumn price = Trades.SCHEMA.decimal("price");
        Int64Column size = Trades.SCHEMA.int64("size");
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.boundedLane(source, "feed").writer();
            long before = 0;
            for (int i = 0; i < 2 * rows; i++) {
                before = i == rows ? threads.getCurrentThreadAllocatedBytes() : before;
                writer.set(time, i).set(symbol, "A").set(price, i * 7L % 10).set(size, 1);
                writer.append();
            }
            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(rows);
            assertThat(matches[0]).isGreaterThan(rows / 4);
        }
    }

    /** A condition within CASE has no shortcut. Sizes include nulls and the edges of a word, where the shortcut must give up. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "B.size > A.size",
                "B.size <= 0 OR A.price <> B.price",
                "B.price * 1.5 >= A.price + 0.25 AND B.ts > A.ts",
                "B.price - A.size < 2",
                "B.price * B.size = A.price * A.size",
                "SUM(price) - 0.5 * B.size > 3",
                "A.size * 1.0 + B.size < B.price"
            })
    void aConditionGivesTheSameInWordsAsInGeneral(String condition) {
        Random random = new Random(1);
        List<String> sizes = List.of("", "0", "1", "2", "-3", "9223372036854775807", "-9223372036854775807");
        Queries trades = Queries.over(
                "trades",
                Trades.SCHEMA,
                IntStream.range(0, 300)
                        .mapToObj(i ->
                                i + ",A," + random.nextInt(8) / 2.0 + "," + sizes.get(random.nextInt(sizes.size())))
                        .toArray(String[]::new));
        String pattern = SPAN + "PATTERN (A B) DEFINE B AS ";
        assertThat(trades.run(measuring(pattern + condition)))
                .isNotEmpty()
                .isEqualTo(trades.run(measuring(pattern + "CASE WHEN " + condition + " THEN 1 ELSE 0 END = 1")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        A? B+ C        | 1,3
        A?? B+ C       | 0,4
        A{1,3}? B{2,} C | 1,3
        A+? B? C       | 3,1
        A+? B+? C      | 1,3
        """)
    void rowsThatFitTwoVariablesAreSharedOutAsInTheStandard(String pattern, String rows) {
        assertThat(prices(1, 1, 1, 1, 9)
                        .run(measuring("COUNT(A.price) AS a, COUNT(B.price) AS b" + PAST + "PATTERN (" + pattern
                                + ") DEFINE A AS price = 1, B AS price = 1, C AS price = 9")))
                .containsExactly(rows);
    }
}
