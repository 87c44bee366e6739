package io.millrace.sql;

import static io.millrace.sql.Trades.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LimitsTest {
    private final Queries trades = Trades.queries();

    private static String joined(int count, String separator, IntFunction<String> term) {
        return IntStream.range(0, count).mapToObj(term).collect(Collectors.joining(separator));
    }

    private static String nested(int depth, String before, String after) {
        return before.repeat(depth) + "size" + after.repeat(depth);
    }

    private static String symbol(int number) {
        return number == 7_777 ? "'C'" : "'S" + number + "'";
    }

    @Test
    void aWatchlistOfTenThousandSymbolsWorks() {
        assertThat(trades.run(
                        "SELECT price FROM trades WHERE symbol IN (" + joined(10_000, ", ", LimitsTest::symbol) + ")"))
                .containsExactly("30");
        assertThat(trades.run("SELECT price FROM trades WHERE " + joined(10_000, " OR ", i -> "symbol = " + symbol(i))))
                .containsExactly("30");
    }

    @Test
    void longListsKeepTheirPrecedenceAndTheirBounds() {
        String never = joined(250, " OR ", i -> "size = " + (100 + i) + " AND price > 0");
        String always = joined(250, " AND ", i -> i % 101 == 100 ? "size BETWEEN 0 AND 9" : "NOT size = " + (100 + i));

        assertThat(trades.run("SELECT " + never + " a, " + never + " OR " + always
                        + " AND size = 1 OR size = 2 b, CASE WHEN " + never + " THEN FALSE WHEN " + always
                        + " THEN TRUE END FROM trades WHERE " + always + " AND size < 7"))
                .containsExactly("false,false,true", "false,true,true", "false,false,true", "false,true,true");
    }

    @Test
    void longListsOfOtherKindsWork() {
        assertThat(trades.run("SELECT price FROM trades WHERE " + joined(2_000, " AND ", i -> "size <> " + (i + 2))))
                .containsExactly("10");
        assertThat(trades.run(
                        "SELECT CASE symbol " + joined(2_000, " ", i -> "WHEN " + symbol(7_000 + i) + " THEN " + i)
                                + " END FROM trades WHERE price = 30"))
                .containsExactly("777");
        assertThat(trades.run("SELECT " + joined(490, " + ", i -> "size") + " FROM trades WHERE price = 10"))
                .containsExactly("490");
        assertThat(trades.run("SELECT " + nested(99, "ABS(", ")") + ", " + nested(99, "(", " + 1)") + ", "
                        + nested(8, "NULLIF(", ", 0)") + " FROM trades WHERE price = 10"))
                .containsExactly("1,100,1");
    }

    static Stream<Arguments> pastALimit() {
        String doubling = joined(
                21, ", ", i -> "q" + (i + 1) + " AS (SELECT * FROM q" + i + " UNION ALL SELECT * FROM q" + i + ")");
        return Stream.of(
                Arguments.of("200,000 terms", "SELECT " + nested(28, "NULLIF(", ", 0)") + " FROM trades"),
                Arguments.of("200,000 terms", "SELECT " + nested(28, "COALESCE(", " + 1, 0)") + " FROM trades"),
                Arguments.of(
                        "200,000 terms",
                        "SELECT " + nested(28, "CASE ", " WHEN 1 THEN 2 WHEN 2 THEN 1 END") + " FROM trades"),
                Arguments.of(
                        "200,000 terms", "SELECT " + nested(28, "CAST(", " BETWEEN 0 AND 1 AS INT)") + " FROM trades"),
                Arguments.of(
                        "200,000 terms",
                        "SELECT SUM(size) FROM " + "(SELECT window_end, size + size AS size FROM ".repeat(40)
                                + MINUTES.substring(" FROM".length()) + ")".repeat(40) + " GROUP BY window_end"),
                Arguments.of("1,000 times", "WITH q0 AS (SELECT * FROM trades), " + doubling + " SELECT * FROM q21"),
                Arguments.of("over 100 deep", "SELECT " + nested(5_000, "(", ")") + " FROM trades"),
                Arguments.of("over 500 operators", "SELECT " + joined(2_000, " + ", i -> "size") + " FROM trades"),
                Arguments.of(
                        "over 500 operators", "SELECT size FROM trades WHERE " + "NOT ".repeat(2_000) + "size = 1"),
                Arguments.of(
                        "100,000 words",
                        "SELECT size FROM trades WHERE size IN (" + joined(60_000, ",", Integer::toString) + ")"),
                Arguments.of("1,000,000 characters", "SELECT size FROM trades -- " + "x".repeat(1_000_000)));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("pastALimit")
    void sqlPastALimitIsRefusedWithThatLimit(String limit, String sql) {
        assertThat(trades.refusal(sql).problem()).contains(limit);
    }

    @Test
    void namedQueriesThatEachReadTheLastTwiceAreRefused() {
        trades.named("q0", "SELECT * FROM trades");
        for (int i = 0; i < 21; i++) {
            trades.named("q" + (i + 1), "SELECT * FROM q" + i + " UNION ALL SELECT * FROM Q" + i);
        }

        assertThat(trades.refusal("SELECT * FROM q21").problem()).contains("1,000 times");
    }

    @Test
    void nestedCallsWorkInNamedQueriesAsAdvised() {
        trades.named("q0", "SELECT * FROM trades");
        for (int i = 0; i < 7; i++) {
            trades.named("q" + (i + 1), "SELECT " + nested(4, "NULLIF(", ", 5)") + " AS size FROM q" + i);
        }

        assertThat(trades.run("SELECT size FROM q7")).containsExactly("", "1", "", "2", "7", "9");
    }
}
