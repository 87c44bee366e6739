package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Directories that commands of each released version left half-way must go on. That holds the stored job to its format, and
 * the commands and the SQL planner to the names and descriptions that their operators have in checkpoints.
 */
class StoredJobsTest {
    private static final int HALF = 100;

    private static final Map<String, List<String>> JOBS = Map.of(
            "bars", List.of("bars", "-", "--every", "1m", "--slide", "30s", "--where", "size > 1"),
            "top", List.of("top", "-", "--every", "1m", "-n", "2", "--zone", "Asia/Kolkata"),
            "ranked", List.of("sql", """
                    SELECT * FROM (
                      SELECT *, ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY volume DESC) AS place
                      FROM (SELECT window_start, window_end, symbol, SUM(size) AS volume
                            FROM TABLE(TUMBLE(TABLE trades, DESCRIPTOR(time), INTERVAL '1' MINUTE))
                            GROUP BY window_start, window_end, symbol))
                    WHERE place <= 2""", "trades=-"),
            "rolling", List.of("sql", """
                    SELECT time, symbol, SUM(size) OVER (PARTITION BY symbol ORDER BY time ROWS 3 PRECEDING) AS volume
                    FROM trades""", "trades=-"));

    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(ints = 1)
    void jobsStoredByEachVersionResume(int version) throws IOException {
        unzip(getClass().getResourceAsStream("stored-jobs-" + version + ".zip"));
        assertEachResumes();
    }

    /** Also leaves in {@code target} the fixture to add when a format has a new version. */
    @Test
    void jobsStoredTodayResume() throws IOException {
        for (String job : JOBS.keySet()) {
            Outcome stopped = run(job, trades(0, HALF) + "unreadable\n", "--strict", "--dir", dir.resolve(job));
            assertThat(stopped.exit()).as(stopped.err()).isEqualTo(1);
        }
        zip(Outcome.ROOT.resolve("tools/cli/target/stored-jobs.zip"));
        assertEachResumes();
    }

    /** The release wrote the directory, and the results of a whole run beside it. */
    @Test
    void aJobThatWasStoredWithDecimalQuotientsKeepsThem() throws IOException {
        unzip(getClass().getResourceAsStream("stored-quotients-1.zip"));
        Word query = new Word(Files.readString(dir.resolve("query.sql")));
        String whole = Files.readString(dir.resolve("whole.csv"));

        String resumed = Outcome.fed(trades(HALF, 2 * HALF), "sql", query, "trades=- --dir", dir.resolve("run"))
                .results();

        assertThat(resumed).hasLineCount(13);
        assertThat(whole).endsWith(resumed.substring(resumed.indexOf('\n')));
        assertThat(Outcome.of("replay", dir.resolve("run")).results()).isEqualTo(whole);
    }

    /** The release wrote the directory. Its trades are of Monday, 6 January. */
    @Test
    void aJobThatWasStoredWithWeeksFromThursdayKeepsThem() throws IOException {
        unzip(getClass().getResourceAsStream("stored-weeks-1.zip"));
        Word query = new Word(Files.readString(dir.resolve("query.sql")));
        String whole = "window_start,n\n2025-01-02T00:00:00Z,200\n";

        Outcome resumed = Outcome.fed(trades(HALF, 2 * HALF), "sql", query, "trades=- --dir", dir.resolve("run"));

        assertThat(resumed.results()).isEqualTo(whole);
        assertThat(Outcome.of("replay", dir.resolve("run")).results()).isEqualTo(whole);
    }

    /**
     * The release wrote the directories, each with a stray copy of every join. In a union, the second query's join has another name now.
     * Each is resumed twice, so that the checkpoint after the upgrade is read too.
     */
    @ParameterizedTest
    @CsvSource({"join, memory", "union, memory", "union, rocksdb"})
    void aJobThatWasStoredWithStrayJoinsResumesWithoutThem(String job, String state) throws IOException {
        unzip(getClass().getResourceAsStream("stored-stray-joins-1.zip"));
        Word query = new Word(Files.readString(dir.resolve(job + ".sql")));
        Path run = dir.resolve(job + "-" + state);
        String whole = Files.readString(dir.resolve(job + ".csv"));
        Object[] command = {"sql", query, "trades=- --strict --state", state, "--dir", run};

        Outcome first = Outcome.fed(trades(HALF, HALF + 3) + "unreadable\n", command);
        Outcome second = Outcome.fed(trades(HALF + 3, 2 * HALF), command);

        assertThat(first.err()).contains("goes on after " + HALF + " rows").doesNotContain("passes over");
        assertThat(second.err())
                .contains("goes on after " + (HALF + 3) + " rows")
                .doesNotContain("passes over");
        assertThat(whole)
                .endsWith(first.out().substring(first.out().indexOf('\n'))
                        + second.results().substring(second.out().indexOf('\n') + 1));
        assertThat(Outcome.of("replay", run).results()).isEqualTo(whole);
    }

    /** The release's checkpoints say nothing of filters and expressions, so the stored SQL must. */
    @Test
    void aJobOfTheReleaseIsUpgradedByItsStoredSql() throws IOException {
        unzip(getClass().getResourceAsStream("stored-jobs-1.zip"));
        String sql = JOBS.get("ranked").get(1);
        Word respelled = new Word(sql.replace("SELECT", "select "));
        Word filtered = new Word(sql.replace("GROUP BY", "WHERE size > 5 GROUP BY"));
        Path run = dir.resolve("ranked");

        assertThat(Outcome.of("sql", respelled, "trades=- --upgrade --explain --dir", run)
                        .results())
                .contains("kept")
                .doesNotContain("rebuilt");
        assertThat(Outcome.fed(trades(HALF, 2 * HALF), "sql", filtered, "trades=- --upgrade --dir", run)
                        .results())
                .isEqualTo(Outcome.fed(trades(0, 2 * HALF), "sql", filtered, "trades=-")
                        .results());
    }

    private void assertEachResumes() {
        for (String job : JOBS.keySet()) {
            String whole = run(job, trades(0, 2 * HALF)).results();
            Outcome resumed = run(job, trades(HALF, 2 * HALF), "--dir", dir.resolve(job));

            assertThat(resumed.err())
                    .contains("goes on after " + HALF + " rows")
                    .doesNotContain("passes over");
            assertThat(whole).as(job).hasSizeGreaterThan(resumed.results().length());
            assertThat(whole)
                    .as(job)
                    .endsWith(resumed.out().substring(resumed.out().indexOf('\n')));
            assertThat(Outcome.of("replay", dir.resolve(job)).results()).as(job).isEqualTo(whole);
        }
    }

    private static Outcome run(String job, String stdin, Object... options) {
        Stream<Object> words = JOBS.get(job).stream().map(Word::new);
        return Outcome.fed(stdin, Stream.concat(words, Stream.of(options)).toArray());
    }

    private static String trades(int from, int until) {
        return IntStream.range(from, until)
                .mapToObj(i -> Instant.parse("2025-01-06T14:30:00Z").plusSeconds(2L * i) + ",S" + i % 3 + ","
                        + (100 + i % 7) + ".25," + (1 + i * i % 11) + "\n")
                .collect(Collectors.joining("", "time,symbol,price,size\n", ""));
    }

    private void zip(Path file) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file));
                Stream<Path> paths = Files.walk(dir)) {
            for (Path path : paths.filter(Files::isRegularFile).sorted().toList()) {
                zip.putNextEntry(new ZipEntry(dir.relativize(path).toString().replace('\\', '/')));
                Files.copy(path, zip);
            }
        }
    }

    private void unzip(InputStream in) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(in)) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path file = dir.resolve(entry.getName());
                if (!entry.isDirectory()) {
                    Files.createDirectories(file.getParent());
                    Files.copy(zip, file);
                }
            }
        }
    }
}
