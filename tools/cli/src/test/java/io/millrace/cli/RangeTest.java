package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A range of event time gives what the same rows would give alone, and a join its partners from beyond. */
class RangeTest {
    private static final Instant START = Instant.parse("2025-01-06T09:30:00Z");

    @TempDir
    Path dir;

    private final Random random = new Random(1);

    /** Rows about a second apart and a little out of order. New symbols keep appearing. */
    private Path write(String name, String header, int rows) throws IOException {
        StringBuilder text = new StringBuilder(header + "\n");
        for (int row = 0; row < rows; row++) {
            text.append(START.plusSeconds(row + random.nextInt(3)))
                    .append(",S")
                    .append(random.nextInt(3 + row / 9000))
                    .append(',')
                    .append(1 + random.nextInt(500))
                    .append(',')
                    .append(501 + random.nextInt(500))
                    .append('\n');
        }
        return Files.writeString(dir.resolve(name), text);
    }

    /** The header, and the lines whose first cell is a time in the range. */
    private static String within(String csv, Instant since, Instant until) {
        return csv.lines()
                .filter(line -> {
                    String first = line.substring(0, line.indexOf(','));
                    return !first.endsWith("Z")
                            || (!Instant.parse(first).isBefore(since)
                                    && Instant.parse(first).isBefore(until));
                })
                .collect(Collectors.joining("\n", "", "\n"));
    }

    @Test
    void everyKindOfInputAndCommandGivesTheRowsInRange() throws IOException {
        Path text = write("t.csv", "time,symbol,price,size", 120_000);
        Path run = dir.resolve("run");
        Path parquet = dir.resolve("t.parquet");
        Outcome.of("bars --every 1m", text, "--dir", run).results();
        DuckDb.run("COPY (FROM {}) TO {} (ROW_GROUP_SIZE 8192)", text, parquet);

        for (int round = 0; round < 4; round++) {
            Instant since = START.plusSeconds(round == 0 ? -5 : random.nextInt(119_000));
            Instant until = since.plusSeconds(1 + random.nextInt(round == 1 ? 200_000 : 3_000));
            String range = "--since " + since + " --until " + until;
            String rows = within(Files.readString(text), since, until);
            String bars = Outcome.of("bars --every 1m", Files.writeString(dir.resolve("part.csv"), rows))
                    .results();
            for (Path input : List.of(text, parquet, run)) {
                assertThat(Outcome.of("bars --every 1m", input, range).results())
                        .as("%s %s", input, range)
                        .isEqualTo(bars);
            }
            assertThat(Outcome.of("replay", run, range).results()).isEqualTo(bars);
            assertThat(Outcome.of("journal dump", run, range).results()).isEqualTo(rows);
        }
    }

    @Test
    void entriesOfAJournalOutsideTheRangeAreNotRead() throws IOException {
        Path run = dir.resolve("run");
        Outcome.of("generate --symbols 3 --rate 10 --rows 300000 --out", dir.resolve("t.csv"))
                .results();
        Outcome.of("bars --every 1m", dir.resolve("t.csv"), "--dir", run).results();
        Object[] late = {"bars --every 1m --since 2025-01-06T21:00", run};
        String bars = Outcome.of(late).results();
        try (Stream<Path> files = Files.list(run.resolve("journal"));
                FileChannel journal = FileChannel.open(
                        files.filter(file -> file.toString().endsWith(".cq4"))
                                .sorted()
                                .findFirst()
                                .orElseThrow(),
                        StandardOpenOption.WRITE)) {
            journal.write(ByteBuffer.wrap("damage".getBytes(UTF_8)), 700_000);
        }

        assertThat(Outcome.of(late).results()).hasSizeGreaterThan(1000).isEqualTo(bars);
        assertThat(Outcome.of("bars --every 1m", run).exit()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "asof",
                "asof --tolerance 5s",
                "SELECT * FROM t WHERE EXISTS (SELECT 1 FROM q WHERE q.time BETWEEN t.time - INTERVAL '150' SECOND AND t.time - INTERVAL '140' SECOND) ORDER BY ALL",
                "SELECT t.time, q.bid FROM q RIGHT JOIN t ON q.time BETWEEN t.time - INTERVAL '9' SECOND AND t.time - INTERVAL '7' SECOND ORDER BY 1, 2",
                "SELECT t.time, q.ask FROM t LEFT JOIN q ON t.price = q.bid ORDER BY 1, 2",
                "SELECT t.time, q.ask FROM q RIGHT JOIN t ON t.price = q.bid AND q.time < t.time ORDER BY 1, 2",
                "SELECT t.*, q.bid FROM t LEFT ASOF JOIN q MATCH_CONDITION t.time >= q.time ON t.symbol = q.symbol",
                "SELECT t.*, q.bid FROM t, q WHERE t.symbol = q.symbol AND q.time BETWEEN t.time - INTERVAL '9' SECOND AND t.time + INTERVAL '7' SECOND",
                "SELECT a.*, b.price AS later FROM t a JOIN t b ON b.time BETWEEN a.time + INTERVAL '20' SECOND AND a.time + INTERVAL '22' SECOND",
                "SELECT t.*, b.high FROM t ASOF JOIN (SELECT window_end, MAX(bid) AS high FROM TABLE(TUMBLE(TABLE q, DESCRIPTOR(time), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end) b MATCH_CONDITION t.time >= b.window_end ON TRUE"
            })
    void aJoinHasItsPartnersFromBeyondTheRange(String query) throws IOException {
        Path trades = write("t.csv", "time,symbol,price,size", 600);
        Path quotes = write("q.csv", "time,symbol,bid,ask", 600);
        List<Object> command = query.startsWith("asof")
                ? List.of(query, trades, quotes)
                : List.of("sql", new Word(query), new Word("t=" + trades), new Word("q=" + quotes));
        Function<List<Object>, String> run = more -> Outcome.of(
                        Stream.concat(command.stream(), more.stream()).toArray())
                .results();
        Instant since = START.plusSeconds(200);
        Instant until = START.plusSeconds(300);
        String range = "--since " + since + " --until " + until;

        String expected = within(run.apply(List.of("--dir", dir.resolve("whole"))), since, until);

        assertThat(expected.lines().count()).isGreaterThan(90);
        assertThat(run.apply(List.of(range, "--dir", dir.resolve("part")))).isEqualTo(expected);
        assertThat(Outcome.of("replay", dir.resolve("part")).results()).isEqualTo(expected);
        assertThat(Outcome.of("replay", dir.resolve("whole"), range).results()).isEqualTo(expected);
    }

    @Test
    void aTableWithNoTimeIsReadWholeInADirectoryAndItsReplay() throws IOException {
        Word query = new Word("SELECT time, sector FROM s JOIN t USING (symbol)");
        Word trades = new Word("t=" + write("t.csv", "time,symbol,price,size", 60));
        Word sectors = new Word("s=" + Files.writeString(dir.resolve("s.csv"), "symbol,sector\nS0,Banks\nS1,Oil\n"));
        Instant since = START.plusSeconds(30);
        String expected = within(
                Outcome.of("sql", query, trades, sectors, "--dir", dir.resolve("whole"))
                        .results(),
                since,
                Instant.MAX);

        assertThat(expected).contains("Banks", "Oil");
        assertThat(Outcome.of("sql", query, trades, sectors, "--since", since, "--dir", dir.resolve("part"))
                        .results())
                .isEqualTo(expected);
        assertThat(Outcome.of("replay", dir.resolve("whole"), "--since", since).results())
                .isEqualTo(expected);
    }

    @Test
    void rowsWithAWrongClockCloseNothingThoughTheyAreAfterTheRange() {
        String feed = "time,symbol,price,size\n2025-01-06T10:00:00Z,A,1,1\n" + "2099-01-01T00:00:00Z,A,9,1\n".repeat(3)
                + "2025-01-06T10:00:05Z,A,2,1\n";
        assertThat(Outcome.fed(feed, "bars - --every 1m --until 2025-01-07").results())
                .endsWith(",A,1,2,1,2,2,1.5,2\n");
    }

    @Test
    void theFirstRunningSizeInRangeHasItsEarlierTotal() throws IOException {
        Path file = Files.writeString(
                dir.resolve("t.csv"),
                "time,symbol,price,size\n2025-01-06T09:30:00Z,A,1,100\n2025-01-06T09:31:00Z,A,2,130\n");
        assertThat(Outcome.of("bars --every 1h --size-is running --since 2025-01-06T09:31", file)
                        .results())
                .endsWith(",A,2,2,2,2,30,2,1\n");
    }

    @Test
    void aJobFileTakesARangeInItsZoneAndAnOptionWins() throws IOException {
        write("t.csv", "time,symbol,price,size", 600);
        Path job = Files.writeString(dir.resolve("job.yaml"), """
        zone: Asia/Tokyo
        sources:
          t: {from: t.csv, since: 2025-01-06T18:35}
        queries:
          first: {sql: SELECT MIN(FLOOR(time TO MINUTE)) AS first FROM t}
        """);
        assertThat(Outcome.of("run", job).results()).contains("18:35:00+09:00");
        assertThat(Outcome.of("run", job, "--since 2025-01-06T18:37").results()).contains("18:37:00+09:00");
    }

    @Test
    void aRangeThatCanHoldNothingOrHoldsNothingIsNamed() {
        Outcome.of("bars --every 1m --since 2025-01-07 --until 2025-01-06", Outcome.EXAMPLE)
                .assertRefused(2, "--since must be before --until");
        Outcome.of("bars --every 1m --since yesterday", Outcome.EXAMPLE).assertRefused(2, "--since", "no time");
        assertThat(Outcome.of("bars --every 1m --since 2100-01-01", Outcome.EXAMPLE)
                        .err())
                .contains("No row has a time at or after 2100-01-01");
    }
}
