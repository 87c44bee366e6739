package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.row.Schema;
import io.millrace.sql.query.QuerySettings;
import io.millrace.sql.query.SqlException;
import io.millrace.sql.query.TableRange;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AsOfJoinTest {
    private static final Schema TICK =
            Schema.builder().timestamp("ts").text("symbol", 8).int64("n").build();

    private static final String MARKOUTS = """
            SELECT t.n, a.n, b.n, c.n FROM t
            LEFT ASOF JOIN q a MATCH_CONDITION t.ts + INTERVAL '4' SECOND >= a.ts ON t.symbol = a.symbol
            %s JOIN q b MATCH_CONDITION t.ts - INTERVAL '1' SECOND >= b.ts ON b.symbol = t.symbol
            LEFT ASOF JOIN q c MATCH_CONDITION %s""";

    private final Queries tables = Queries.over("t", TICK, "10,a,1", "12,a,2", "12,b,3", "12,,4")
            .and(
                    "q",
                    TICK,
                    "7,a,70",
                    "10,a,100",
                    "10,a,101",
                    "14,a,140",
                    "14,a,141",
                    "16,a,160",
                    "13,b,130",
                    "12,,120");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        t.ts + INTERVAL '4' SECOND >= q.ts   |                                          | 141 160 130 -
        q.ts - INTERVAL '4' SECOND <= t.ts   |                                          | 141 160 130 -
        t.ts + INTERVAL '4' SECOND > q.ts    |                                          | 101 141 130 -
        q.ts < t.ts - INTERVAL '2' SECOND    |                                          | 70 70 - -
        t.ts <= q.ts                         |                                          | 100 140 130 -
        (q.ts >= t.ts)                       |                                          | 100 140 130 -
        t.ts < q.ts                          |                                          | 140 140 130 -
        q.ts > t.ts + INTERVAL '2' SECOND    |                                          | 140 160 - -
        NEAREST(t.ts, q.ts)                  |                                          | 101 101 130 -
        nearest(q.ts, t.ts + INTERVAL '1' SECOND) |                                     | 101 140 130 -
        t.ts >= q.ts                         | AND q.ts >= t.ts - INTERVAL '1' SECOND   | 101 - - -
        t.ts >= q.ts                         | AND q.n < 101                            | 100 100 - -
        t.ts < q.ts                          | AND q.ts <= t.ts + INTERVAL '2' SECOND   | - 140 130 -
        t.ts <= q.ts                         | AND q.ts BETWEEN t.ts AND t.ts + INTERVAL '1' SECOND | 100 - 130 -
        NEAREST(t.ts, q.ts) | AND q.ts BETWEEN t.ts - INTERVAL '1' SECOND AND t.ts + INTERVAL '1' SECOND | 101 - 130 -
        """)
    void eachMatchConditionFindsItsRow(String match, String more, String found) {
        String sql = "SELECT q.n FROM t %s JOIN q MATCH_CONDITION " + match + " ON t.symbol = q.symbol "
                + Objects.toString(more, "");
        List<String> expected = List.of(found.replace("-", "").split(" ", -1));
        assertThat(tables.run(sql.formatted("LEFT ASOF"))).isEqualTo(expected);
        assertThat(tables.run(sql.formatted("ASOF")))
                .isEqualTo(expected.stream().filter(n -> !n.isEmpty()).toList());
    }

    @Test
    void joinsThatDifferOnlyInTheirOffsetsAreOneOperator() {
        String plain = "t.ts >= c.ts ON t.symbol = c.symbol";
        assertThat(tables.run(MARKOUTS.formatted("LEFT ASOF", plain)))
                .containsExactly("1,141,70,101", "2,160,101,101", "3,130,,", "4,,,");
        assertThat(tables.run(MARKOUTS.formatted("ASOF", plain))).containsExactly("1,141,70,101", "2,160,101,101");
        assertThat(operators(MARKOUTS.formatted("ASOF", plain))).isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        t.ts > c.ts ON t.symbol = c.symbol                                | 70 101
        t.ts <= c.ts ON t.symbol = c.symbol                               | 100 140
        t.ts >= c.ts ON TRUE                                              | 101 120
        t.ts >= c.ts ON t.symbol = c.symbol AND c.n < 100                 | 70 70
        t.ts >= c.ts ON b.n = c.n                                         | 70 101
        t.ts + INTERVAL '4' SECOND >= c.ts ON t.symbol = c.symbol         | 141 160
        """)
    void aJoinThatDiffersInMoreHasItsOwn(String third, String found) {
        String[] n = found.split(" ", -1);
        assertThat(tables.run(MARKOUTS.formatted("ASOF", third)))
                .containsExactly("1,141,70," + n[0], "2,160,101," + n[1]);
        assertThat(operators(MARKOUTS.formatted("ASOF", third))).isEqualTo(2);
    }

    /** Each join offers the late rows of its two inputs. */
    private static int operators(String query) {
        return catalog().query("query", query, QuerySettings.defaults()).late().size() / 2;
    }

    private static Sql catalog() {
        Pipeline pipeline = Pipeline.create();
        Sql sql = Sql.create();
        for (String table : List.of("t", "q")) {
            sql.boundedTable(table, pipeline.source(table, TICK, EventTime.of("ts")), "ts");
        }
        return sql;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        t.ts + INTERVAL '30' SECOND >= c.ts ON t.symbol = c.symbol                   |     | 230
        t.ts <= c.ts ON t.symbol = c.symbol                                          |     |
        t.ts <= c.ts ON t.symbol = c.symbol AND c.ts <= t.ts + INTERVAL '9' SECOND   |     | 209
        """)
    void theRightInputIsReadAsFarAsAnyJoinReaches(String third, Long since, Long until) {
        assertRange(MARKOUTS.formatted("ASOF", third), since, until);
    }

    @Test
    void aToleranceOrADirectionLimitsHowFarBackItIsRead() {
        String join = "SELECT q.n FROM t ASOF JOIN q MATCH_CONDITION ";
        assertRange(join + "t.ts - INTERVAL '5' SECOND <= q.ts ON TRUE", 95L, null);
        assertRange(join + "t.ts - INTERVAL '5' SECOND >= q.ts ON q.ts >= t.ts - INTERVAL '7' SECOND", 93L, 200L);
    }

    private static void assertRange(String query, Long since, Long until) {
        Sql sql = catalog();
        sql.range("q", new TableRange(Instant.ofEpochSecond(100), Instant.ofEpochSecond(200)));
        sql.query("query", query, QuerySettings.defaults());
        assertThat(sql.rangeToRead("q"))
                .isEqualTo(new TableRange(
                        since == null ? Instant.MIN : Instant.ofEpochSecond(since),
                        until == null ? Instant.MAX : Instant.ofEpochSecond(until)));
    }

    @Test
    void aJoinForProcessingTimeTakesTheLastRowToArrive() {
        Queries quotesFirst =
                Queries.over("q", TICK, "20,a,1", "5,a,2", "5,,3").and("t", TICK, "1,a,7", "2,b,8", "3,,9");
        assertThat(quotesFirst.run(
                        "SELECT * FROM t LEFT JOIN q FOR SYSTEM_TIME AS OF PROCTIME() ON t.symbol = q.symbol"))
                .containsExactly("1,a,7,5,a,2", "2,b,8,,,", "3,,9,,,");
        quotesFirst.endless().named("timeless", "SELECT symbol, n FROM q");
        assertThat(quotesFirst.run(
                        "SELECT * FROM t JOIN timeless FOR SYSTEM_TIME AS OF proctime() AS r ON t.symbol = r.symbol"))
                .containsExactly("1,a,7,a,2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        JOIN q FOR SYSTEM_TIME AS OF FLOOR(t.ts TO DAY) ON t.symbol = q.symbol                 | PROCTIME()
        RIGHT JOIN q FOR SYSTEM_TIME AS OF PROCTIME() ON t.symbol = q.symbol                   | [LEFT] JOIN
        JOIN q FOR SYSTEM_TIME AS OF PROCTIME() ON t.ts > q.ts                                 | goes by arrival
        ASOF JOIN q MATCH_CONDITION NEAREST(t.n, q.n) ON TRUE                                  | NEAREST
        ASOF JOIN q MATCH_CONDITION NEAREST(t.ts) ON TRUE                                      | NEAREST
        ASOF JOIN q MATCH_CONDITION NEAREST(t.ts, q.ts) ON q.ts <= t.ts + INTERVAL '1' SECOND  | same span
        ASOF JOIN q MATCH_CONDITION t.ts >= q.ts ON q.ts <= t.ts - INTERVAL '1' SECOND         | how far it looks
        ASOF JOIN q MATCH_CONDITION t.ts + INTERVAL '1' MONTH >= q.ts ON TRUE                  | event times
        ASOF JOIN q MATCH_CONDITION t.ts >= q.ts ON t.n < q.n                                  | in WHERE
        """)
    void aJoinThatCannotRunIsRefusedWithAdvice(String join, String advice) {
        SqlException refusal = tables.refusal("SELECT * FROM t\n" + join);
        assertThat(refusal.problem()).contains(advice);
        assertThat(refusal.line()).isEqualTo(2);
    }
}
