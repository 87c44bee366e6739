package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a message advises while a job runs works in that job's directory. */
class ChangedOptionsTest {
    private static final String HEADER = "time,symbol,price,size\n";
    private static final String FIRST =
            "2025-01-06T09:30:01Z,A,10.25,1\n2025-01-06T09:30:02Z,A,10.5,2\n2025-01-06T09:30:04Z,A,11,2\n";
    private static final String BARS = "bars - --every 3s";

    @TempDir
    Path dir;

    private Outcome job(String rows, String command) {
        return Outcome.fed(
                HEADER + rows,
                command,
                "--dir",
                dir.resolve("run"),
                "--out",
                dir.resolve("out"),
                "--rejects",
                dir.resolve("rejects"));
    }

    private void assertOutputIs(String expected) {
        assertThat(dir.resolve("out")).content().isEqualTo(expected);
        assertThat(Outcome.of("replay", dir.resolve("run"), "--rejects /dev/null")
                        .results())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ' ',
            value = {
                "symbol=text(4) BTC-PERPETUAL,12,1",
                "price=decimal(6,2) A,0.000001234567,1",
                "price=decimal(6,2) A,50000000000,1",
                "size=int64 A,12,0.5"
            })
    void theTypeThatARejectAdvisesTakesSuchRowsFromThenOn(String narrow, String values) throws IOException {
        String row = "2025-01-06T09:30:05Z," + values + "\n";
        job(FIRST + row, BARS + " --type " + narrow).results();
        String advised = BARS + " --type "
                + Files.readString(dir.resolve("rejects")).replaceFirst("(?s).*--type '([^']*)'.*", "$1");

        assertThat(job(FIRST + row, advised).err()).contains("holds only for new ones", "send them alone");

        Outcome widened = job(row, advised);
        widened.results();
        assertThat(widened.err()).contains("rebuilt from the journal");
        assertOutputIs(Outcome.fed(HEADER + FIRST + row, advised).results());

        String later = row.replace(":05Z", ":08Z");
        assertThat(job(later, BARS).err()).doesNotContain("rebuilt");
        assertOutputIs(Outcome.fed(HEADER + FIRST + row + later, advised).results());
    }

    @Test
    void aDirectoryOfTheFirstReleaseCanBeWidened() throws IOException {
        try (ZipInputStream zip = new ZipInputStream(getClass().getResourceAsStream("stored-jobs-1.zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Files.createDirectories(dir.resolve(entry.getName()).getParent());
                Files.copy(zip, dir.resolve(entry.getName()));
            }
        }
        Path run = dir.resolve("bars");
        String journaled = Outcome.of("journal dump", run).results();
        String published = Outcome.of("replay", run).results();

        String row = "2025-01-06T14:33:19Z,S1,0.000001234567,50000000000\n";
        String resumed = Outcome.fed(
                        HEADER + row,
                        "bars - --every 1m --slide 30s --where",
                        new Word("size > 1"),
                        "--dir",
                        run,
                        "--type price=decimal(38,12) --type size=decimal(24,8) --type symbol=text(60)")
                .results();

        assertThat(resumed).contains(",S1,", ",0.000001234567,0.000001234567,500000000");
        assertThat(Outcome.of("journal dump", run).results()).startsWith(journaled);
        String replayed = Outcome.of("replay", run).results();
        assertThat(replayed).endsWith(resumed.substring(resumed.indexOf('\n'))).hasLineCount((int)
                (published.lines().count() + resumed.lines().count() - 1));
        assertThat(replayed).startsWith(published);
    }

    @Test
    void lateRowsAreAdvisedAnUpgradeAndAlsoCountInAnotherDirectory() {
        String rows = FIRST + "2025-01-06T09:30:02Z,A,9,7\n";
        assertThat(job(rows, BARS).err()).contains("--out-of-order", "give --upgrade");
        assertThat(Outcome.of("bars", dir.resolve("run"), "--every 3s --out-of-order 5s --dir", dir.resolve("next"))
                        .results())
                .isEqualTo(Outcome.fed(HEADER + rows, BARS, "--out-of-order 5s").results());
        assertThat(Outcome.fed(HEADER, BARS, "--out-of-order 5s --upgrade --dir", dir.resolve("run"))
                        .results())
                .isEqualTo(Outcome.fed(HEADER + rows, BARS, "--out-of-order 5s").results());
    }

    @Test
    void aQueryThatIsPlannedInAnotherWayForTheWiderTypesGoesOn() {
        Word sql = new Word(
                "SELECT window_start, SUM(size) AS volume, SUM(price * size) AS turnover"
                        + " FROM TABLE(TUMBLE(TABLE trades, DESCRIPTOR(time), INTERVAL '3' SECOND)) GROUP BY window_start, window_end, symbol");
        Object[] storage = {"--dir", dir.resolve("run"), "--out", dir.resolve("out")};
        Function<String, Object[]> command =
                types -> Stream.concat(Stream.of("sql", sql, "trades=-", types), Stream.of(storage))
                        .toArray();
        Outcome.fed(HEADER + FIRST, command.apply("--type size=int64 --type price=decimal(8,2)"))
                .results();
        Outcome.fed(
                        HEADER + "2025-01-06T09:30:05Z,A,0.00001,1.5\n",
                        command.apply("--type size=decimal(18,4) --type price=decimal(38,20)"))
                .results();
        assertOutputIs(
                "window_start,volume,turnover\n2025-01-06T09:30:00Z,3,31.25\n2025-01-06T09:30:03Z,3.5,22.000015\n");
    }

    @Test
    void aReplaySaysThatAWiderTypeMayHaveChangedItsResultsAndACutFileHasAnotherWayOn() throws IOException {
        String sql = "sql SELECT/**/size/2/**/AS/**/half/**/FROM/**/t t=- --type size=";
        job(FIRST, sql + "int64").results();
        assertThat(Outcome.of("replay", dir.resolve("run")).err()).doesNotContain("changed");
        job("2025-01-06T09:30:05Z,A,12,3\n", sql + "decimal(18,2)").results();
        assertThat(dir.resolve("out")).content().isEqualTo("half\n0\n1\n1\n1.5\n");
        assertThat(Outcome.of("replay", dir.resolve("run")).err()).contains("has been changed since it began");

        Files.writeString(dir.resolve("out"), "half\n");
        String row = "2025-01-06T09:30:06Z,A,12,5\n";
        assertThat(job(row, sql + "decimal(18,2)").err())
                .contains("no replay can write it anew", "checkpoint save", "--savepoint");
        Outcome.of("checkpoint save", dir.resolve("run"), "cut").results();
        assertThat(Outcome.fed(
                                HEADER + row,
                                sql + "decimal(18,2) --dir",
                                dir.resolve("next"),
                                "--savepoint",
                                dir.resolve("run/savepoints/cut"))
                        .results())
                .isEqualTo("half\n2.5\n");
    }

    @Test
    void aValueThatDoesNotFitAColumnWhichNoQueryReadsCostsNoRowUnlessAJournalWouldLoseIt() throws IOException {
        String first = "time,price,code\n2025-01-06T09:30:01Z,10,12\n";
        String later = "2025-01-06T09:30:02Z,11,12B\n2025-01-06T09:30:03Z,12,0.0000000000000000000001\n";
        Word unread = new Word("SELECT price * 2 AS p FROM t");
        Outcome whole = inTwoParts(first, later, unread);
        assertThat(whole.results()).isEqualTo("p\n20\n22\n24\n");
        assertThat(whole.err()).contains("no query reads 'code'", "'12B'");
        for (String read : List.of("*", "t.*, price AS p", "CODE")) {
            assertThat(inTwoParts(first, later, new Word("SELECT " + read + " FROM t"))
                            .resultsLackingRows())
                    .hasLineCount(2);
        }
        assertThat(SlowPipe.feed(dir.resolve("run"), first, later, "sql", unread, "t=-")
                        .resultsLackingRows())
                .hasLineCount(2);
    }

    private static Outcome inTwoParts(String first, String later, Word query) throws IOException {
        try (KafkaRun run = new KafkaRun("sql", query, "t=-")) {
            run.send(first.strip());
            run.awaitOut("2"); // Each first result has this digit, and no header has.
            run.send(later.strip());
            return run.endInput();
        }
    }

    @Test
    void aNarrowerTypeIsRefusedAndTheJobGoesOnAsItWas() {
        String row = "2025-01-06T09:30:05Z,A,12,1\n";
        job(FIRST, BARS + " --type price=decimal(6,2)").results();
        job(row, BARS + " --type price=decimal(6,1)").assertRefused(1, "was decimal(6,2) and is now decimal(6,1)");
        assertThat(job(row, BARS + " --type price=decimal(6,5)").err()).contains("has the value 10.25");

        job(row, BARS + " --type price=decimal(6,2)").results();
        assertOutputIs(Outcome.fed(HEADER + FIRST + row, BARS + " --type price=decimal(6,2)")
                .results());
    }

    @Test
    void anIdleTimeAndAHintForTheReaderCanBeAdded() {
        job(FIRST, BARS).results();
        job("06/01/2025 09:30:05,A,12,1\n", BARS).assertRefused(2, "--date-order dmy");

        job("06/01/2025 09:30:05,A,12,1\n", BARS + " --date-order dmy --idle 1h")
                .results();
        assertOutputIs(Outcome.fed(HEADER + FIRST + "2025-01-06T09:30:05Z,A,12,1\n", BARS)
                .results());
        job(FIRST, BARS + " --date-order mdy --idle 2h").assertRefused(1, "--date-order was", "--idle was");
    }
}
