package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet in and out, against DuckDB and files that pyarrow wrote. */
class ParquetTest {
    private static final String TRADES = """
        (SELECT TIMESTAMP '2025-01-06 09:30:00' + to_milliseconds(i * 250) AS ts, ['A', 'BRK.B', '日本'][(1 + hash(i) % 3)::INT] AS symbol,
        ((100 + hash(i + 1) % 99900) / 100)::DECIMAL(9,2) AS price, CASE WHEN i % 97 > 0 THEN (hash(i + 2) % 200)::INT END AS size
        FROM range(9000) numbers(i))""";

    @TempDir
    Path dir;

    private Path write(String name, String select, String options) {
        Path file = dir.resolve(name);
        DuckDb.run("COPY (SELECT " + select + " FROM " + TRADES + ") TO {} " + options, file);
        return file;
    }

    private static String bars(Object... words) {
        return Outcome.of(Stream.concat(Stream.of("bars --every 1m"), Stream.of(words))
                        .toArray())
                .results();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "uncompressed | v1 | TIMESTAMP | DECIMAL(9,2) | INTEGER",
                        "snappy | v1 | TIMESTAMPTZ | DOUBLE | UBIGINT", "gzip | v2 | TIMESTAMP_NS | FLOAT | UINTEGER",
                "zstd | v2 | TIMESTAMP_MS | DECIMAL(18,6) | BIGINT", "lz4 | v1 | TIMESTAMP | DECIMAL(38,18) | UTINYINT",
                        "brotli | v2 | VARCHAR | DOUBLE | DOUBLE"
            })
    void duckDbsFilesGiveTheBarsOfTheSameRowsInCsv(
            String codec, String version, String time, String price, String size) {
        Path file = write(
                "t.parquet",
                "ts::" + time + " AS ts, symbol, price::" + price + " AS price, size::" + size + " AS size",
                "(COMPRESSION " + codec + ", PARQUET_VERSION " + version + ", ROW_GROUP_SIZE 4096)");
        String expected = bars(write("t.csv", "*", ""));
        assertThat(expected).hasLineCount(115);
        assertThat(bars(file)).isEqualTo(expected);
        assertThat(bars(file, "--dir", dir.resolve("run"))).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"int96", "delta", "pages"})
    void soDoThoseOfPyarrow(String name) {
        Path fixtures = Outcome.ROOT.resolve("tools/cli/src/test/resources/parquet");
        assertThat(bars(fixtures.resolve(name + ".parquet")))
                .hasLineCount(11)
                .isEqualTo(bars(fixtures.resolve("trades.csv")));
    }

    @Test
    void localTimesAreInTheZoneAsThoseOfTextAre() {
        // They cross the hour that New York skips.
        String select = "ts + INTERVAL 61 DAY + INTERVAL 16 HOUR + to_minutes(size // 2) AS ts, symbol, price";
        Path text = write("t.csv", select, "");
        Path parquet = write("t.parquet", select, "");
        for (String range : List.of("", " --since 2025-03-09T01:45 --until 2025-03-09T03:10")) {
            Outcome ofText = Outcome.of("bars --every 1m --zone America/New_York" + range, text);
            Outcome ofParquet = Outcome.of("bars --every 1m --zone America/New_York" + range, parquet);
            assertThat(ofParquet.resultsLackingRows())
                    .contains("T01:50:00-05:00", "T03:05:00-04:00")
                    .isEqualTo(ofText.resultsLackingRows());
            assertThat(ofParquet.err()).contains("was skipped", "--input-zone");
        }
    }

    @Test
    void aNestedColumnIsRefusedOnlyWhereItIsRead() {
        Path file = write("t.parquet", "*, [price, price] AS book", "");
        Word table = new Word("t=" + file);
        assertThat(bars(file)).hasLineCount(115);
        assertThat(Outcome.of("sql", new Word("SELECT COUNT(size) AS n FROM t"), table, "--dir", dir.resolve("run"))
                        .results())
                .isEqualTo("n\n8907\n");
        Outcome.of("sql", new Word("SELECT * FROM t"), table).assertRefused(2, "'book'", "nested");
        Outcome.of("bars --every 1m --price book", file).assertRefused(2, "'book'", "nested");
    }

    @Test
    void columnsAndRowGroupsThatAreNotNeededAreNotDecoded() throws IOException {
        Path file = dir.resolve("t.parquet");
        DuckDb.run(
                "COPY (SELECT ts + to_hours(k) AS ts, symbol, price, size FROM " + TRADES
                        + ", range(4) hours(k) ORDER BY 1) TO {} (ROW_GROUP_SIZE 4096)",
                file);
        Object[] query = {
            "sql", new Word("SELECT symbol, SUM(size) AS volume FROM t GROUP BY symbol"), new Word("t=" + file)
        };
        String volumes = Outcome.of(query).results();
        String early = bars(file, "--until 2025-01-06T10:00");
        int page = Integer.parseInt(DuckDb.run(
                        "SELECT max(data_page_offset) FROM parquet_metadata({}) WHERE path_in_schema = 'price'", file)
                .get(0));
        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, page, page + 20, (byte) -1);
        Files.write(file, bytes);

        assertThat(Outcome.of(query).results()).isEqualTo(volumes);
        assertThat(bars(file, "--until 2025-01-06T10:00")).isEqualTo(early);
        Outcome.of("bars --every 1m", file).assertRefused(1, "damaged", "'price'");
    }

    @Test
    void damageNeverShowsAsAFaultOfTheProgram() throws IOException {
        Random random = new Random(1);
        int refused = 0;
        for (String name : List.of("int96", "delta", "pages")) {
            byte[] sound = Files.readAllBytes(
                    Outcome.ROOT.resolve("tools/cli/src/test/resources/parquet/" + name + ".parquet"));
            for (int round = 0; round < Integer.getInteger("millrace.damages", 40); round++) {
                byte[] bytes = round % 10 == 0 ? Arrays.copyOf(sound, random.nextInt(sound.length)) : sound.clone();
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
                Outcome outcome =
                        Outcome.of("bars --every 1m --workers 0", Files.write(dir.resolve("t.parquet"), bytes));
                if (outcome.exit() == 1 || outcome.exit() == 2) {
                    refused++;
                    assertThat(outcome.err())
                            .as("%s, round %d", name, round)
                            .contains("t.parquet")
                            .doesNotContain("Exception", "--debug");
                }
            }
        }
        assertThat(refused).isGreaterThan(20);
    }

    @Test
    void duckDbReadsBackTheSameValues() throws IOException {
        Path input = Files.writeString(dir.resolve("t.csv"), """
        ts,name,small,wide,flag
        2025-01-06T09:30:00.123456789Z,=日本,-1.25,12345678901234567890.123456789,true
        2025-01-06T09:30:01Z,,,-0.000000001,
        """);
        Path file = dir.resolve("out.parquet");
        Outcome.of(
                        "sql",
                        new Word("SELECT *, CAST(small AS DOUBLE) AS d, CHAR_LENGTH(name) AS n FROM t"),
                        new Word("t=" + input),
                        "--type small=decimal(4,2) --type wide=decimal(30,9) --out",
                        file)
                .results();

        assertThat(DuckDb.run("SELECT name, small, wide::VARCHAR, flag, d, n FROM {}", file))
                .containsExactly(
                        "=日本,-1.25,12345678901234567890.123456789,true,-1.25,3",
                        "null,null,-0.000000001,null,null,null");
        assertThat(DuckDb.run("SELECT stats_min_value FROM parquet_metadata({}) WHERE path_in_schema = 'ts'", file)
                        .get(0))
                .startsWith("2025-01-06 09:30:00.123456");
        assertThat(Outcome.of("sql", new Word("SELECT ts FROM t"), new Word("t=" + file))
                        .results())
                .contains("00.123456789Z");
    }

    @Test
    void aRunItsReplayAndItsDumpGiveParquet() {
        Path trades = write("t.csv", "*", "");
        Path run = dir.resolve("run");
        bars(trades, "--dir", run, "--out", dir.resolve("a.parquet"));
        bars(trades, "--out", dir.resolve("a.csv"));
        Outcome.of("replay --workers 2", run, "--out", dir.resolve("b.parquet")).results();
        Outcome.of("journal dump", run, "--out", dir.resolve("rows.parquet")).results();

        assertThat(dir.resolve("b.parquet")).hasSameBinaryContentAs(dir.resolve("a.parquet"));
        String values =
                "SELECT epoch(window_start::TIMESTAMPTZ), symbol, close::DECIMAL(9,2), volume::INT, vwap::DECIMAL(20,12), trades FROM ";
        assertThat(DuckDb.run(values + "{}", dir.resolve("a.parquet")))
                .hasSize(114)
                .isEqualTo(DuckDb.run(values + "read_csv({}, types = {'vwap': 'VARCHAR'})", dir.resolve("a.csv")));
        assertThat(bars(dir.resolve("rows.parquet"))).isEqualTo(bars(trades));
    }

    @Test
    void eachDayOfTheZoneGetsACompressedFile() {
        Path trades = write("t.csv", "ts + to_hours(coalesce(size, 0) // 4) AS ts, symbol, price", "");
        Outcome.of("bars --every 1h --zone Asia/Tokyo", trades, "--out", dir.resolve("days/{date}.csv.zst"))
                .results();
        Outcome.of("bars --every 1h --zone Asia/Tokyo", trades, "--out", dir.resolve("all.csv.gz"))
                .results();

        assertThat(DuckDb.run(
                        "SELECT DISTINCT parse_filename(filename), left(window_start, 10) FROM read_csv({}, all_varchar = true, filename = true) ORDER BY 1",
                        dir.resolve("days/*")))
                .containsExactly(
                        "2025-01-06.csv.zst,2025-01-06",
                        "2025-01-07.csv.zst,2025-01-07",
                        "2025-01-08.csv.zst,2025-01-08");
        assertThat(DuckDb.run("FROM read_csv({})", dir.resolve("days/*")))
                .isEqualTo(DuckDb.run("FROM {}", dir.resolve("all.csv.gz")));
    }

    @Test
    void aRowsDayIsThatOfTheTimeThatIsWritten() {
        Path trades = write("t.csv", "*", "");
        Word table = new Word("t=" + trades);
        Outcome.of(
                        "sql",
                        new Word("SELECT ts + INTERVAL '30' DAY AS ts FROM t"),
                        table,
                        "--dir",
                        dir.resolve("run"),
                        "--out",
                        dir.resolve("later/{date}.csv"))
                .results();
        Outcome.of("journal dump", dir.resolve("run"), "--out", dir.resolve("dump/{date}.parquet"))
                .results();

        assertThat(dir.resolve("later").toFile().list()).containsExactly("2025-02-05.csv");
        String window =
                "SELECT window_end AS t, COUNT(*) AS n FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' DAY)) GROUP BY window_start, window_end";
        for (String sql : List.of(window, "SELECT ts + INTERVAL '9' DAY AS expiry, ts FROM t")) {
            Outcome.of("sql", new Word(sql), table, "--out", dir.resolve("same/{date}.csv"))
                    .results();
            assertThat(dir.resolve("same").toFile().list()).as(sql).containsExactly("2025-01-06.csv");
        }
        assertThat(dir.resolve("dump").toFile().list()).containsExactly("2025-01-06.parquet");
        Outcome.of("sql", new Word("SELECT COUNT(*) FROM t"), table, "--out", dir.resolve("{date}.csv"))
                .assertRefused(1, "no day");
        Outcome.of("bars --every 1m", trades, "--out", dir.resolve("{date}/{symbol}.csv"))
                .assertRefused(2, "{symbol}");
    }

    @Test
    void filesMayHoldAColumnInDifferentKindsOfNumber() throws IOException {
        Files.createDirectory(dir.resolve("in"));
        write("in/a.parquet", "ts, 1 AS size", "");
        write("in/b.parquet", "ts, 0.5::DOUBLE AS size", "");
        write("in/c.parquet", "ts, 0.25 AS size", "");
        assertThat(Outcome.of("sql", new Word("SELECT SUM(size) AS volume FROM t"), new Word("t=" + dir.resolve("in")))
                        .results())
                .isEqualTo("volume\n15750\n");
    }

    @Test
    void aLiveJobWritesPartsThatHoldAllItsResults() throws IOException {
        Path trades = write("t.csv", "*", "");
        Outcome.fed(Files.readString(trades), "bars - --every 1m --out", dir.resolve("live.parquet"))
                .results();
        bars(trades, "--out", dir.resolve("batch.parquet"));

        String values = "SELECT window_start, symbol, close::DOUBLE, trades FROM {}";
        assertThat(DuckDb.run(values, dir.resolve("live.parquet/*.parquet")))
                .hasSize(114)
                .isEqualTo(DuckDb.run(values, dir.resolve("batch.parquet")));
    }

    @Test
    void describeShowsTypesRolesAndRows() {
        Outcome outcome = Outcome.of(
                "describe",
                write("t.parquet", "ts AS sip_timestamp, symbol AS ticker, price, size AS qty, 1 AS other", ""));
        assertThat(outcome.results()
                        .lines()
                        .map(line -> line.replaceAll(" +", " "))
                        .toList())
                .hasSize(14)
                .startsWith(
                        "column type role",
                        "sip_timestamp timestamp time",
                        "ticker text(16) symbol",
                        "price decimal(18,2) price",
                        "qty decimal(18,0) size",
                        "other decimal(18,0)");
        assertThat(outcome.out()).contains("2025-01-06T09:30:01Z");
    }
}
