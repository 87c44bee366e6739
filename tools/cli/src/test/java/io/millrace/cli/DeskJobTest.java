package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job file with two outputs, of which one reads the other. */
class DeskJobTest {
    private static final String JOB = """
            dir: run/desk
            checkpoint_every: 10s
            sources:
              trades:
                from: trades.csv
                columns:
                  ts: TIMESTAMP
                  symbol: VARCHAR(16)
                  price: DECIMAL(18,4)
                  size: BIGINT
                time: ts
                out_of_order: 2s
                late: late.csv
            queries:
              bars:
                to: bars.csv
                sql: |
                  SELECT window_start, window_end, symbol,
                         FIRST_VALUE(price) AS open, LAST_VALUE(price) AS close, SUM(size) AS volume
                  FROM TABLE(TUMBLE(TABLE trades, DESCRIPTOR(ts), INTERVAL '1' MINUTE))
                  GROUP BY window_start, window_end, symbol
              busiest:
                to: busiest.csv
                sql: |
                  SELECT * FROM (
                    SELECT window_start, symbol, volume,
                           ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY volume DESC) AS place
                    FROM bars)
                  WHERE place <= 5
            """;
    /** The job with a second source, whose rows correct each other. */
    private static final String WIDE_JOB = JOB.replace("queries:\n", """
              fills:
                from: trades.csv
                columns: {ts: TIMESTAMP, symbol: VARCHAR(16), price: "DECIMAL(18,4)", size: BIGINT}
                out_of_order: 2s
                id: size
                cancel: MOD(price * 100, 7) = 0
                correct_within: 5m
                late: late-fills.csv
            queries:
            """);

    /** More queries for the job that is killed, so that its checkpoints hold each kind of state. */
    private static final Map<String, String> WIDE_QUERIES = new TreeMap<>(Map.ofEntries(
            Map.entry("corrected", """
                    SELECT time_bucket(INTERVAL '5 minutes', ts), symbol, MAX(price), SUM(size) FROM fills GROUP BY 1, 2"""),
            Map.entry("cumulated", """
                    SELECT window_end, symbol, SUM(DISTINCT size), COUNT(DISTINCT price) FILTER (WHERE size > 50)
                    FROM TABLE(CUMULATE(TABLE trades, DESCRIPTOR(ts), INTERVAL '10' MINUTE, INTERVAL '1' HOUR))
                    GROUP BY window_start, window_end, symbol"""),
            Map.entry("joined", """
                    SELECT a.window_end, a.symbol, b.window_end, b.symbol
                    FROM (SELECT * FROM bars WHERE open < close) a FULL JOIN (SELECT * FROM bars WHERE open > close) b
                    ON a.volume = b.volume AND a.close = b.open"""),
            Map.entry("sought", """
                    SELECT ts, symbol FROM trades WHERE price IN (SELECT MAX(close) FROM bars GROUP BY symbol)"""),
            Map.entry("largest", """
                    SELECT *, RANK() OVER (PARTITION BY symbol ORDER BY size DESC) AS place FROM trades QUALIFY place <= 20"""),
            Map.entry("latest", """
                    SELECT * FROM trades QUALIFY ROW_NUMBER() OVER (PARTITION BY symbol, size ORDER BY ts DESC) = 1"""),
            Map.entry("shares", """
                    SELECT window_end, symbol, SUM(volume) OVER (PARTITION BY window_end),
                           LEAD(close) OVER (PARTITION BY symbol ORDER BY window_end)
                    FROM bars"""),
            Map.entry("sorted", "SELECT * FROM bars ORDER BY volume DESC, symbol"),
            Map.entry("limited", "SELECT * FROM trades LIMIT 500 OFFSET 15000"),
            Map.entry("reversals", """
                    SELECT * FROM trades MATCH_RECOGNIZE (
                      PARTITION BY symbol ORDER BY ts
                      MEASURES A.ts AS began, SUM(B.size) AS bought, C.price AS price
                      PATTERN (A B{3,} C) WITHIN INTERVAL '5' MINUTE
                      DEFINE B AS B.price > A.price, C AS C.price < AVG(B.price))"""),
            Map.entry("books", """
                    WITH levels AS (SELECT ts, symbol, MOD(price * 100, 2) = 0 AS side, price, size FROM trades)
                    SELECT ts, bid_price, ask_size_2
                    FROM TABLE(ORDER_BOOK(TABLE levels PARTITION BY symbol, DEPTH => 2, ONLY_CHANGES => TRUE))"""),
            Map.entry("markouts", """
                    SELECT t.ts, a.price - t.price, b.price - t.price
                    FROM (SELECT * FROM trades WHERE size > 200) t
                    LEFT ASOF JOIN trades a MATCH_CONDITION t.ts + INTERVAL '10' SECOND >= a.ts ON t.symbol = a.symbol
                    LEFT ASOF JOIN trades b MATCH_CONDITION t.ts + INTERVAL '5' MINUTE >= b.ts ON t.symbol = b.symbol""")));

    private static final String LATE_ROW = "2025-01-06T14:30:01Z,OLD,1.5,7";

    @TempDir
    Path dir;

    private Path job(String name, int rows) throws IOException {
        Path home = Files.createDirectory(dir.resolve(name));
        String trades = Outcome.of("generate --symbols 40 --rate 5 --seed 3 --rows " + rows)
                .results();
        Files.writeString(home.resolve("trades.csv"), trades.replaceFirst("time", "ts") + LATE_ROW + "\n");
        return Files.writeString(home.resolve("job.yaml"), JOB);
    }

    private Path wideJob(String name) throws IOException {
        StringBuilder job = new StringBuilder(WIDE_JOB);
        WIDE_QUERIES.forEach((query, sql) -> job.append("  %1$s:\n    to: %1$s.csv\n    sql: |\n".formatted(query))
                .append(sql.indent(6)));
        return Files.writeString(job(name, 50_000), job);
    }

    private static List<String> cells(String csv, int... columns) {
        return csv.lines()
                .map(line -> line.split(",", -1))
                .map(row ->
                        Arrays.stream(columns).mapToObj(column -> row[column]).collect(Collectors.joining(",")))
                .toList();
    }

    private static String read(Path job, String name) throws IOException {
        return Files.readString(job.resolveSibling(name));
    }

    @Test
    void itGivesWhatBarsAndTopGiveAndKeepsTheLateRow() throws IOException {
        Path job = job("desk", 3000);
        assertThat(Outcome.of("run", job).results()).isEmpty();

        Path trades = job.resolveSibling("trades.csv");
        String bars = Outcome.of("bars", trades, "--every 1m --out-of-order 2s --late", dir.resolve("late.csv"))
                .results();
        String top = Outcome.of("top", trades, "--every 1m --out-of-order 2s --late", dir.resolve("late.csv"))
                .results();
        assertThat(read(job, "bars.csv").lines()).containsExactlyInAnyOrderElementsOf(cells(bars, 0, 1, 2, 3, 6, 7));
        assertThat(read(job, "busiest.csv").lines())
                .hasSize(51)
                .containsExactlyElementsOf(cells(top.replace("rank", "place"), 0, 3, 4, 2));
        assertThat(read(job, "late.csv").lines())
                .containsExactly("ts,symbol,price,size,query,reason", LATE_ROW + ",bars,late");
    }

    @Test
    void itEndsAsAnUndisturbedRunAfterKillsAndReplaysToTheSameBytes() throws IOException {
        Path calm = wideJob("calm");
        Path killed = wideJob("killed");
        Outcome.of("run", calm).results();
        long wholeBytes = Files.size(calm.resolveSibling("bars.csv"));

        for (int kill = 1; kill <= 2; kill++) {
            long atBytes = wholeBytes * kill / 5;
            try (Child child = Child.start(
                    Child.FLAGS, dir.resolve("stderr"), "run", killed, "--checkpoint-every 20ms --workers " + kill)) {
                child.await(() -> killed.resolveSibling("bars.csv").toFile().length() > atBytes);
                assertThat(child.kill()).as(child.err()).isEqualTo(128 + 9);
            }
        }
        assertThat(Outcome.of("run", killed).err()).contains("Resuming", "100,002 rows read");

        Path run = killed.resolveSibling("run/desk");
        List<String> outputs = Stream.concat(Stream.of("bars", "busiest", "late"), WIDE_QUERIES.keySet().stream())
                .map(name -> name + ".csv")
                .toList();
        for (String output : outputs) {
            assertThat(read(calm, output).lines()).as(output).hasSizeGreaterThan(1);
            assertThat(Files.mismatch(killed.resolveSibling(output), calm.resolveSibling(output)))
                    .as(output)
                    .isEqualTo(-1);
        }
        Files.delete(killed.resolveSibling("trades.csv"));
        Files.delete(killed);
        assertThat(Outcome.of("replay", run, "--query bars --workers 2 --source trades --late", dir.resolve("late.csv"))
                        .results())
                .isEqualTo(read(calm, "bars.csv"));
        assertThat(Outcome.of("replay", run, "--query busiest --source trades --late", dir.resolve("late.csv"))
                        .results())
                .isEqualTo(read(calm, "busiest.csv"));
        assertThat(Outcome.of("replay", run, "--source trades --late -").results())
                .isEqualTo(read(calm, "late.csv"));
        Outcome.of("replay", run).assertRefused(2, "bars", "busiest", "--query");
    }

    @Test
    void aChangedJobIsRefusedWithWhatDiffersAndRunningKeysMayChange() throws IOException {
        Path job = job("desk", 500);
        Outcome.of("run", job).results();
        String busiest = read(job, "busiest.csv");

        Files.writeString(job, JOB.replace("<= 5", "<= 6").replace("order: 2s", "order: 3s"));
        Outcome.of("run", job)
                .assertRefused(
                        1,
                        "busiest: sql, at its line 5, was \"WHERE place <= 5\" and is now \"WHERE place <= 6\"",
                        "trades: out_of_order was 2s and is now 3s");
        Files.writeString(job, JOB.replace("(18,4)", "(18,3)"));
        Outcome.of("run", job).assertRefused(1, "price was decimal(18,4) and is now decimal(18,3)");

        Files.writeString(job, "# A remark\nworkers: 2\n" + JOB.replace("order: 2s", "order: 2000ms"));
        assertThat(Outcome.of("run", job).err()).contains("already finished");
        assertThat(read(job, "busiest.csv")).isEqualTo(busiest);
    }

    @Test
    void aFlagWinsOverItsKey() throws IOException {
        Path job = job("desk", 500);
        Outcome.of("run", job, "--dir", dir.resolve("elsewhere")).results();

        assertThat(dir.resolve("elsewhere/job.properties")).exists();
        assertThat(job.resolveSibling("run")).doesNotExist();
    }

    @Test
    void explainShowsTheOperatorsAndTouchesNothing() throws IOException {
        Path job = job("desk", 10);

        assertThat(Outcome.of("run", job, "--explain").results()).contains("bars", "busiest", "symbol", "worker");
        assertThat(dir.resolve("desk").toFile().list()).containsExactlyInAnyOrder("job.yaml", "trades.csv");
    }
}
