package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlCommandTest {
    private static final String TRADES = """
            Timestamp,Ticker,Price,Qty,Venue
            2025-01-06T10:00:01Z,A,10.5,100,N
            2025-01-06T10:00:02Z,B,20,5,Q
            2025-01-06T10:01:03Z,A,11,300,Q
            2025-01-06T10:00:04Z,A,12,1,N
            """;
    private static final Word VOLUMES = new Word(
            "SELECT Ticker, SUM(Qty) AS volume FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(Timestamp), INTERVAL '1' MINUTE))"
                    + " WHERE Ticker = 'A' GROUP BY window_start, window_end, Ticker");

    @TempDir
    Path dir;

    private Path trades() throws IOException {
        return Files.writeString(dir.resolve("trades.csv"), TRADES);
    }

    @Test
    void aQuerySeesTheFilesOwnColumnsWithInferredTypes() throws IOException {
        assertThat(Outcome.of(
                                "sql",
                                new Word("SELECT Ticker, Price * Qty AS turnover FROM t WHERE Venue = 'N'"),
                                new Word("t=" + trades()))
                        .results())
                .isEqualTo("Ticker,turnover\nA,1050\nA,12\n");
    }

    @Test
    void aResultThatCanUpdateHasAKindAndReplaysToTheSameBytes() {
        // It takes three rows for a leap of a minute to be believed.
        String rows = TRADES.replace("300,Q\n", "300,Q\n" + "2025-01-06T10:01:03Z,B,20,5,Q\n".repeat(2));
        String results = Outcome.fed(rows, "sql", VOLUMES, "t=- --out-of-order 0s --allowed-lateness 5m --dir", dir)
                .results();

        assertThat(results).isEqualTo("Ticker,volume,kind\nA,100,result\nA,101,update\nA,300,result\n");
        assertThat(Outcome.of("replay", dir).results()).isEqualTo(results);
    }

    @Test
    void byTheIngestClockATableGainsAColumnToWindowBy() {
        Word count = new Word(
                "SELECT SUM(n) AS n FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ingest_time), INTERVAL '1' DAY)) GROUP BY window_start, window_end");

        assertThat(Outcome.fed("n\n7\n", "sql", count, "t=- --clock ingest").results())
                .isEqualTo("n\n7\n");
    }

    @Test
    void mistakesAreRefusedWithTheirPlace() throws IOException {
        Outcome.of("sql", new Word("SELECT Venu FROM t"), new Word("t=" + trades()))
                .assertRefused(2, "line 1, column 8", "Venu");
        Outcome.of("sql", VOLUMES, trades()).assertRefused(2, "NAME=INPUT");
        Outcome.of("bars", trades(), "--every 1m --where", new Word("price > nope"))
                .assertRefused(2, "--where", "column 9", "nope");
    }

    @Test
    void aValueThatCannotBeComputedIsExplainedWithoutAJavaClass() throws IOException {
        Outcome outcome = Outcome.of(
                "sql", new Word("SELECT CAST(Price * 10 AS TINYINT) AS x FROM t"), new Word("t=" + trades()));

        assertThat(outcome.err())
                .contains("Ticker=B", "column 'x'", "does not fit TINYINT")
                .doesNotContain("Exception");
    }

    @Test
    void whereChoosesTheTradesOfBarsAndIsPartOfTheJob() throws IOException {
        Object[] command = {"bars", trades(), "--every 1h --dir", dir.resolve("run"), "--where", new Word("size >= 100")
        };
        String results = Outcome.of(command).results();

        assertThat(results).hasLineCount(2).contains(",A,10.5,11,10.5,11,400,10.875,2\n");
        assertThat(Outcome.of("replay", dir.resolve("run")).results()).isEqualTo(results);
        command[5] = new Word("size >= 1");
        Outcome.of(command).assertRefused(1, "--where was size >= 100 and is now size >= 1");
    }

    @Test
    void whereChoosesTheTradesOfAsOfAndLeavesItsQuotes() throws IOException {
        Path quotes =
                Files.writeString(dir.resolve("quotes.csv"), "time,symbol,bid,ask\n2025-01-06T10:00:00Z,B,19,21\n");

        assertThat(Outcome.of("asof", trades(), quotes, "--where", new Word("price > 15"))
                        .results()
                        .lines())
                .containsExactly(
                        "time,symbol,price,size,quote_time,bid,ask",
                        "2025-01-06T10:00:02Z,B,20,5,2025-01-06T10:00:00Z,19,21");
    }

    @Test
    void barsWithoutWhereLoadsNeitherCalciteNorYaml() throws IOException {
        Path log = dir.resolve("classes");
        try (Child child = Child.start(
                Child.FLAGS + " -Xlog:class+load:file=" + log,
                dir.resolve("stderr"),
                "bars",
                trades(),
                "--every 1m --dir",
                dir.resolve("run"),
                "--out",
                dir.resolve("bars.csv"))) {
            assertThat(child.process().onExit().join().exitValue())
                    .as(child.err())
                    .isZero();
        }
        assertThat(Files.readAllLines(log))
                .anyMatch(line -> line.contains("io.millrace.jobs.Wiring"))
                .noneMatch(line -> line.contains("org.apache.calcite") || line.contains("org.snakeyaml"));
    }

    @Test
    void aQueryMayBeginWithAComment() {
        assertThat(Outcome.of(
                                "sql",
                                new Word("-- all\nSELECT COUNT(*) AS n FROM t"),
                                new Word("t=" + Outcome.EXAMPLE),
                                new Word("--where=size\n> 0"))
                        .results())
                .isEqualTo("n\n2200\n");
    }

    @Test
    void aTableThatNoQueryReadsGetsAWarning() {
        Outcome outcome = Outcome.of(
                "sql",
                new Word("SELECT COUNT(*) FROM T"),
                new Word("t=" + Outcome.EXAMPLE),
                new Word("u=" + Outcome.EXAMPLE));
        assertThat(outcome.exit()).isZero();
        assertThat(outcome.err()).containsOnlyOnce("Warning").contains("No query reads 'u'");
    }

    @Test
    void explainShowsOnlyTheStepsThatLeadToResults() {
        Word query = new Word(
                "SELECT symbol, COUNT(*) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(time), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end, symbol");
        assertThat(Outcome.of("sql", query, new Word("t=" + Outcome.EXAMPLE), "--explain")
                        .results()
                        .lines()
                        .filter(line -> !line.startsWith(" ")))
                .containsExactly("source 't'", "window 'results-window'", "map 'map'", "sink 'results'");
    }
}
