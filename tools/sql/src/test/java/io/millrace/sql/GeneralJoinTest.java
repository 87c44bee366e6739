package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.row.Column;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import io.millrace.sql.query.QuerySettings;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins with no bound in time, outer joins and subqueries give DuckDB's table, on files and on feeds. */
class GeneralJoinTest {
    private static final Schema A = Schema.builder()
            .timestamp("ts")
            .text("k", 4)
            .int64("x")
            .timestamp("expires")
            .build();
    private static final Schema B =
            Schema.builder().timestamp("ts").text("k", 12).int64("x").build();
    private static final Schema SECTORS =
            Schema.builder().text("k", 8).text("sector", 8).build();
    private static final String[] SECTOR_ROWS = {"k1,tech", "k2,tech", "k2,bank", "k9,oil", ",none"};
    private static final String[] A_ROWS = rows(1, true);
    private static final String[] B_ROWS = rows(2, false);

    private static final String[] BUSY_LEFTS = busyRows(3, 1500);
    private static final String[] BUSY_RIGHTS = busyRows(4, 300);
    private static Connection duck;

    private static String[] busyRows(int seed, int count) {
        Random random = new Random(seed);
        return IntStream.range(0, count)
                .mapToObj(
                        i -> i + ",k" + random.nextInt(9) + "," + (random.nextInt(50) == 0 ? "" : random.nextInt(400)))
                .toArray(String[]::new);
    }

    private static String[] rows(int seed, boolean expires) {
        Random random = new Random(seed);
        return IntStream.range(0, 24)
                .mapToObj(i -> i + "," + (random.nextInt(7) == 0 ? "" : "k" + (seed + random.nextInt(4))) + ","
                        + (random.nextInt(9) == 0 ? "" : random.nextInt(12))
                        + (expires ? "," + (i + random.nextInt(9)) : ""))
                .toArray(String[]::new);
    }

    @BeforeAll
    static void load() throws SQLException {
        duck = DriverManager.getConnection("jdbc:duckdb:");
        load("a", A, A_ROWS);
        load("b", B, B_ROWS);
        load("s", SECTORS, SECTOR_ROWS);
        load("c", B, BUSY_LEFTS);
        load("d", B, BUSY_RIGHTS);
    }

    private static void load(String table, Schema schema, String[] lines) throws SQLException {
        String values = Stream.of(lines)
                .map(line -> schema.columns().stream()
                        .map(column -> {
                            String cell = line.split(",", -1)[column.index()];
                            return cell.isEmpty()
                                    ? "NULL"
                                    : column instanceof TextColumn
                                            ? "'" + cell + "'"
                                            : column instanceof TimestampColumn ? "epoch_ms(" + cell + "000)" : cell;
                        })
                        .collect(Collectors.joining(",", "(", ")")))
                .collect(Collectors.joining(","));
        String names = schema.columns().stream().map(Column::name).collect(Collectors.joining(","));
        try (Statement statement = duck.createStatement()) {
            statement.execute("CREATE TABLE %s AS SELECT * FROM (VALUES %s) v(%s)".formatted(table, values, names));
        }
    }

    @AfterAll
    static void close() throws SQLException {
        duck.close();
    }

    private static List<String> ofDuckDb(String sql) throws SQLException {
        List<String> lines = new ArrayList<>();
        try (Statement statement = duck.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                List<String> cells = new ArrayList<>();
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    cells.add(Objects.toString(rows.getObject(i), ""));
                }
                lines.add(String.join(",", cells));
            }
        }
        return lines;
    }

    private static Queries tables() {
        return Queries.over("a", A, A_ROWS).and("b", B, B_ROWS).and("s", SECTORS, SECTOR_ROWS);
    }

    private static Queries feeds(Duration ttl) {
        return tables().endless()
                .outOfOrder(Duration.ZERO)
                .settings(QuerySettings.defaults().stateTtl(ttl));
    }

    /** What a consumer ends with. It upserts by the first column where that is a key, and otherwise takes out each row that is retracted. */
    private static List<String> applied(List<String> lines, boolean hasKey) {
        List<String> table = new ArrayList<>();
        for (String line : lines) {
            String row = line.replaceAll(",(retract|early|update)$", "");
            if (hasKey) {
                table.removeIf(old -> old.split(",", -1)[0].equals(row.split(",", -1)[0]));
            } else if (line.endsWith(",retract")) {
                assertThat(table.remove(row)).as(line).isTrue();
            }
            if (!line.endsWith(",retract")) {
                table.add(row);
            }
        }
        return table;
    }

    static Stream<String> queries() {
        return """
            SELECT a.x, sector FROM a JOIN s ON a.k = s.k
            SELECT a.x, sector FROM s, a WHERE UPPER(a.k) = UPPER(s.k) AND a.x > 2
            SELECT a.x, sector FROM s LEFT JOIN a ON a.k = s.k AND sector <> 'bank'
            SELECT k, a.x, sector FROM a FULL JOIN s USING (k)
            SELECT a.x, b.x FROM a, b WHERE a.x > b.x + 7
            SELECT a.k, b.k, b.x FROM a LEFT JOIN b ON a.k = b.k AND a.x = b.x WHERE b.x IS NULL OR b.x > 3
            SELECT a.k, b.k, a.x, b.x FROM a RIGHT JOIN b ON a.k = b.k AND a.x < b.x AND b.ts < a.ts
            SELECT a.k, b.k, a.x, b.x FROM a FULL JOIN b ON a.k = b.k AND a.x > 5 AND b.x > 5
            SELECT a.x, b.x FROM a FULL JOIN b ON a.x IS NOT DISTINCT FROM b.x AND b.ts > a.ts
            SELECT a.k, b.k, a.x, b.x FROM a FULL JOIN b ON a.k = b.k AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '2' SECOND JOIN s ON s.k = 'k1'
            SELECT a.x, b.x FROM a RIGHT JOIN b ON a.k = b.k AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '2' SECOND LEFT JOIN s ON s.k = a.k
            SELECT a.x, b.x, sector FROM a LEFT JOIN b ON a.x = b.x LEFT JOIN s ON s.k = b.k
            SELECT a.x, b.x, c.x FROM a LEFT JOIN b ON a.x = b.x FULL JOIN a c ON c.x = b.x + 1 AND c.k = a.k
            SELECT k, AVG(best) FROM (SELECT a.k, a.x, MAX(b.x) AS best FROM a JOIN b ON a.k = b.k AND b.ts BETWEEN a.ts AND a.expires GROUP BY a.k, a.x) GROUP BY k
            SELECT b.k, COUNT(a.x), MIN(a.x) FROM b LEFT JOIN a ON a.x = b.x GROUP BY b.k
            SELECT p.k, n, m FROM (SELECT k, COUNT(*) n FROM a GROUP BY k) p FULL JOIN (SELECT k, MAX(x) m FROM b GROUP BY k) q ON p.k = q.k
            SELECT b.k, b.x FROM b JOIN (SELECT k, MAX(x) m FROM b GROUP BY k) q ON b.k = q.k AND b.x = m
            SELECT k, x FROM a WHERE x IN (SELECT x FROM b WHERE k = 'k2') AND k <> 'k1'
            SELECT k, x FROM a WHERE (k, x) IN (SELECT k, x FROM b)
            SELECT k, x FROM (SELECT a.k, b.x, ROW_NUMBER() OVER (PARTITION BY a.k ORDER BY b.x DESC NULLS LAST) r FROM a LEFT JOIN b ON a.k = b.k AND b.ts BETWEEN a.ts AND a.expires) WHERE r = 1
            SELECT b.x, top.x FROM b LEFT JOIN (SELECT k, x FROM a QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY x, ts) <= 2) top ON top.k = b.k
            SELECT b.x, newest.x FROM (SELECT k, x FROM a QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY ts DESC) = 1) newest JOIN b ON newest.k = b.k
            SELECT k, x FROM a WHERE k NOT IN (SELECT k FROM s WHERE sector = 'tech')
            SELECT k, x FROM a WHERE x NOT IN (SELECT x FROM b WHERE b.k = a.k)
            SELECT x, x IN (SELECT x FROM b), x IN (SELECT x FROM b WHERE x > 99) FROM a
            SELECT k, x FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.x > a.x + 4) OR x = 11
            SELECT k, x FROM a WHERE NOT EXISTS (SELECT * FROM b WHERE b.k = a.k AND b.ts BETWEEN a.ts AND a.expires)
            SELECT a.x, sector FROM a, s WHERE a.k = s.k AND EXISTS (SELECT 1 FROM b WHERE b.k = s.k AND b.x = a.x)
            SELECT k, x FROM a WHERE k IN (SELECT k FROM b WHERE x IN (SELECT x + 1 FROM a) GROUP BY k HAVING COUNT(*) > 2)
            SELECT k, x FROM a WHERE x > (SELECT AVG(x) FROM b WHERE b.k = a.k)
            SELECT x, (SELECT COUNT(*) + 1 FROM b WHERE a.x = b.x), (SELECT MAX(x) FROM b) FROM a
            SELECT k, n FROM (SELECT k, SUM(x) n FROM a GROUP BY k HAVING SUM(x) > (SELECT MAX(x) FROM b))
            """.lines();
    }

    @ParameterizedTest
    @MethodSource("queries")
    void aBatchGivesEachRowOnceAndAFeedEndsWithTheSameTable(String sql) throws SQLException {
        List<String> expected = ofDuckDb(sql);
        assertThat(tables().run(sql)).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected);
        Queries feeds = feeds(Duration.ofHours(1));
        assertThat(applied(feeds.run(sql), feeds.key(sql).isUnique())).containsExactlyInAnyOrderElementsOf(expected);
    }

    /** More keys than have ids at first, with no, one or several partners, and more pairs to test than fit a batch. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT c.x, d.x, d.k FROM c LEFT JOIN d ON c.x = d.x",
                "SELECT c.x, d.x, c.k FROM c FULL JOIN d ON c.x = d.x AND c.k <> d.k",
                "SELECT c.x, d.x FROM c LEFT JOIN d ON c.k = d.k AND c.x = d.x * 2 + MOD(c.x, 2)"
            })
    void busyJoinsEndWithTheSameTable(String sql) throws SQLException {
        Queries busy = Queries.over("c", B, BUSY_LEFTS).and("d", B, BUSY_RIGHTS);
        List<String> expected = ofDuckDb(sql);
        assertThat(busy.run(sql).stream().sorted())
                .containsExactlyElementsOf(expected.stream().sorted().toList());
        Queries feeds = busy.endless()
                .outOfOrder(Duration.ZERO)
                .settings(QuerySettings.defaults().stateTtl(Duration.ofHours(1)));
        assertThat(applied(feeds.run(sql), false).stream().sorted())
                .containsExactlyElementsOf(expected.stream().sorted().toList());
    }

    @Test
    void aSubqueryOfOneRowIsAValue() throws SQLException {
        String sql = "SELECT k, (SELECT x FROM b WHERE x > 0 ORDER BY x LIMIT 1) FROM a";
        assertThat(tables().run(sql)).containsExactlyInAnyOrderElementsOf(ofDuckDb(sql));
    }

    @Test
    void aTimeToLiveIsTheMostThatTwoRowsOfFeedsMayBeApart() throws SQLException {
        String sql = "SELECT a.x, b.x FROM a LEFT JOIN b ON a.k = b.k";
        assertThat(applied(feeds(Duration.ofSeconds(3)).run(sql), false))
                .containsExactlyInAnyOrderElementsOf(ofDuckDb(sql + " AND abs(epoch(a.ts) - epoch(b.ts)) < 3"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "FOR SYSTEM_TIME AS OF a.ts", "FOR SYSTEM_TIME AS OF PROCTIME()"})
    void aFeedIsJoinedToATableWithoutATimeToLiveAndKeepsItsTime(String asOf) throws SQLException {
        Queries feed = tables().endless()
                .outOfOrder(Duration.ZERO)
                .named("j", "SELECT a.ts, x, sector FROM a LEFT JOIN s " + asOf + " ON a.k = s.k AND x > 1");
        assertThat(
                        feed.run(
                                "SELECT sector, SUM(x) FROM TABLE(TUMBLE(TABLE j, DESCRIPTOR(ts), INTERVAL '10' SECOND)) GROUP BY window_start, window_end, sector"))
                .containsExactlyInAnyOrderElementsOf(
                        ofDuckDb(
                                "SELECT sector, SUM(x) FROM a LEFT JOIN s ON a.k = s.k AND x > 1 GROUP BY epoch_ms(ts) // 10000, sector"));
    }

    @Test
    void systemTimeOfATableWithATimeIsAnAsOfJoin() throws SQLException {
        assertThat(tables().endless().run("SELECT a.x, b.x FROM a JOIN b FOR SYSTEM_TIME AS OF a.ts ON a.k = b.k"))
                .containsExactlyInAnyOrderElementsOf(
                        ofDuckDb("SELECT a.x, b.x FROM a ASOF JOIN b ON a.k = b.k AND a.ts >= b.ts"));
    }

    @Test
    void windowsJoinTheirOwnGreatestValueWithoutATimeToLive() throws SQLException {
        String windows = "TABLE(TUMBLE(TABLE b, DESCRIPTOR(ts), INTERVAL '10' SECOND))";
        String counts = "SELECT window_start, window_end, k, COUNT(*) n FROM " + windows
                + " GROUP BY window_start, window_end, k";
        String hot =
                "SELECT k, n FROM c JOIN (SELECT window_start, window_end, MAX(n) m FROM c GROUP BY window_start, window_end) g"
                        + " ON c.window_start = g.window_start AND c.window_end = g.window_end AND n >= m";
        List<String> expected = ofDuckDb(
                "SELECT k, n FROM (SELECT epoch_ms(ts) // 10000 w, k, COUNT(*) n FROM b GROUP BY ALL) QUALIFY n = MAX(n) OVER (PARTITION BY w)");
        assertThat(tables().endless().named("c", counts).run(hot)).containsExactlyInAnyOrderElementsOf(expected);
        Queries revised = tables().endless()
                .outOfOrder(Duration.ZERO)
                .settings(QuerySettings.defaults().allowedLateness(Duration.ofSeconds(5)));
        assertThat(applied(revised.named("c", counts).run(hot), false)).containsExactlyInAnyOrderElementsOf(expected);

        assertThat(
                        tables().endless()
                                .run(
                                        "SELECT k, x FROM b JOIN (SELECT window_end, MAX(x) m FROM " + windows
                                                + " GROUP BY window_start, window_end) w ON x = m AND ts BETWEEN w.window_end - INTERVAL '10' SECOND AND w.window_end"))
                .containsExactlyInAnyOrderElementsOf(
                        ofDuckDb(
                                "SELECT k, x FROM b JOIN (SELECT epoch_ms(ts) // 10000 * 10 w, MAX(x) m FROM b GROUP BY ALL) ON x = m AND epoch(ts) BETWEEN w AND w + 10"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        SELECT a.x FROM a FULL JOIN b ON a.k = b.k | state_ttl
        SELECT x FROM a WHERE x IN (SELECT x FROM b) | subquery would keep every row
        SELECT (SELECT x FROM b) FROM a | one row
        SELECT x FROM a WHERE x > ALL (SELECT x FROM b) | MIN or MAX
        SELECT x FROM a WHERE (k, x) NOT IN (SELECT k, x FROM b) | EXISTS
        SELECT x FROM a WHERE x > (SELECT MAX(x) FROM b WHERE b.ts < a.ts) | equalities alone
        SELECT x FROM a WHERE EXISTS (SELECT 1 FROM b WHERE EXISTS (SELECT 1 FROM s WHERE s.k = a.k)) | just around it
        SELECT a.x FROM a JOIN b FOR SYSTEM_TIME AS OF a.expires ON a.k = b.k | 'ts'
        """)
    void whatCannotRunIsRefusedWithAdvice(String sql, String advice) {
        assertThat(tables().endless().refusal(sql).problem()).contains(advice);
    }
}
