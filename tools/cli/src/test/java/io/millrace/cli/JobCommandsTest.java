package io.millrace.cli;

import static io.millrace.cli.Outcome.EXAMPLE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobCommandsTest {
    private static final String HEADER = "time,symbol,price,size\n";
    private static final String TRADES = HEADER + """
            2025-01-06T09:00:01Z,B,10.50,100
            2025-01-06T09:00:02Z,A,2,300
            2025-01-06T09:00:30Z,B,11.25,50
            2025-01-06T09:01:05Z,A,3,1
            """;
    private static final String BARS = """
            window_start,window_end,symbol,open,high,low,close,volume,vwap,trades
            2025-01-06T09:00:00Z,2025-01-06T09:01:00Z,A,2,2,2,2,300,2,1
            2025-01-06T09:00:00Z,2025-01-06T09:01:00Z,B,10.5,11.25,10.5,11.25,150,10.75,2
            2025-01-06T09:01:00Z,2025-01-06T09:02:00Z,A,3,3,3,3,1,3,1
            """;
    private static final String STRAGGLER = "2025-01-06T09:00:59.5Z,A,9,7\n";
    private static final String UNREADABLE = "2025-01-06T09:01:06Z,A,oops,1\n";

    @TempDir
    Path dir;

    private Path file(String text) throws IOException {
        return Files.writeString(dir.resolve("trades.csv"), text);
    }

    @Test
    void barsGoToStdoutAndOneSummaryLineToStderr() throws IOException {
        Outcome bars = Outcome.of("bars", file(TRADES), "--every 1m");
        assertThat(bars.results()).isEqualTo(BARS);
        assertThat(bars.err())
                .matches("4 rows read, 0 late, 0 rejected; 3 results in [\\d.]+ s \\([\\d,]+ rows/s\\)\n");
    }

    @ParameterizedTest
    @CsvSource({"volume, 'A,300'", "turnover, 'B,1612.5'", "trades, 'B,2'"})
    void topRanksByTheMeasureUnderItsOwnName(String measure, String winner) throws IOException {
        assertThat(Outcome.of("top", file(TRADES), "--every 1m -n 1 --by", measure)
                        .results())
                .hasLineCount(3)
                .startsWith("window_start,window_end,rank,symbol," + measure
                        + "\n2025-01-06T09:00:00Z,2025-01-06T09:01:00Z,1," + winner + "\n");
    }

    @Test
    void stdinAndGzipGiveWhatAPlainFileGives() throws IOException {
        Path gzip = dir.resolve("trades.csv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(gzip))) {
            out.write(TRADES.getBytes(StandardCharsets.UTF_8));
        }
        assertThat(Outcome.of("bars", gzip, "--every 1m").results()).isEqualTo(BARS);
        assertThat(Outcome.fed(TRADES, "bars - --every 1m").results()).isEqualTo(BARS);
    }

    @Test
    void everyNumberOfWorkersGivesTheSameBytes() {
        for (String job : List.of("bars --every 10s", "top --every 10s --out-of-order 0s")) {
            String inline = Outcome.of(job, EXAMPLE, "--workers 0").results();
            assertThat(inline.lines()).hasSizeGreaterThan(200);
            for (int workers = 1; workers <= 3; workers++) {
                assertThat(Outcome.of(job, EXAMPLE, "--workers", workers).results())
                        .isEqualTo(inline);
            }
        }
    }

    @Test
    void aTerminalGetsATableUnlessAFormatOrAFileIsNamed() throws IOException {
        Path trades = file(TRADES);
        assertThat(Outcome.onTerminal("top", trades, "--every 1m").results())
                .startsWith("window_start          window_end");
        assertThat(Outcome.onTerminal("top", trades, "--every 1m --format jsonl")
                        .results())
                .startsWith("{\"window_start\"");
        assertThat(Outcome.onTerminal("bars", trades, "--every 1m --out", dir.resolve("out"))
                        .results())
                .isEmpty();
        assertThat(dir.resolve("out")).hasContent(BARS);
    }

    @Test
    void theZoneSpellsTheOutputAndReadsTimesWithNoOffset() throws IOException {
        assertThat(Outcome.of("top", file(TRADES.replace("Z,", ",")), "--every 30m --zone Asia/Kolkata")
                        .results())
                .contains("\n2025-01-06T09:00:00+05:30,2025-01-06T09:30:00+05:30,1,A,301\n");
    }

    @Test
    void readingOptionsReachTheReader() throws IOException {
        Outcome bars = Outcome.of(
                "bars",
                file("34200000,x,1825000,100\n"),
                "--every 1m --columns at,_,cost,lots --time at --price cost --size lots --time-format ms",
                "--date 2013-10-07 --input-zone America/New_York --price-factor 0.0001 --name IBM");
        assertThat(bars.results())
                .endsWith("\n2013-10-07T13:30:00Z,2013-10-07T13:31:00Z,IBM,182.5,182.5,182.5,182.5,100,182.5,1\n");
    }

    @Test
    void aBatchTakesRowsInAnyOrder() throws IOException {
        assertThat(Outcome.of("bars", file(TRADES + STRAGGLER), "--every 1m").results())
                .contains(",A,2,9,2,9,307,");
    }

    @Test
    void lateRowsAreReportedAndKeptAndAreNoFailure() throws IOException {
        Path late = dir.resolve("late.csv");
        Outcome bars = Outcome.of("bars", file(TRADES + STRAGGLER), "--every 1m --out-of-order 2s --late", late);
        assertThat(bars.results()).isEqualTo(BARS);
        assertThat(bars.err())
                .contains("Warning: 1 row came too late", "--out-of-order", "5 rows read, 1 late")
                .containsOnlyOnce("Warning");
        assertThat(late)
                .content()
                .hasLineCount(2)
                .startsWith("time,symbol,price,size,reason\n" + STRAGGLER.strip() + ",");
    }

    @Test
    void unreadableRowsWithNoFileShowTheFirstFewAndExit3() throws IOException {
        Outcome bars = Outcome.of("bars", file(TRADES + UNREADABLE.repeat(7)), "--every 1m");
        assertThat(bars.exit()).isEqualTo(3);
        assertThat(bars.out()).isEqualTo(BARS);
        assertThat(bars.err())
                .contains("line 6, column price", "line 10,", "--rejects", "7 rejected")
                .doesNotContain("line 11");
    }

    @Test
    void unreadableRowsThatAreKeptAreNoFailure() throws IOException {
        Path rejects = dir.resolve("rejects.csv");
        assertThat(Outcome.of("bars", file(TRADES + UNREADABLE), "--every 1m --rejects", rejects)
                        .results())
                .isEqualTo(BARS);
        assertThat(rejects).content().hasLineCount(2).contains(",6,price,", UNREADABLE.strip());
    }

    @Test
    void strictStopsAtAnUnreadableRow() throws IOException {
        Outcome.of("bars", file(TRADES + UNREADABLE), "--every 1m --strict").assertRefused(1, "line 6", "oops");
    }

    @Test
    void aBatchThatStartsOverSaysEverythingOnce() throws IOException {
        Path trades = file(HEADER + UNREADABLE + "2025-01-06T09:00:01Z,A,1,1\n".repeat(200_000)
                + "2025-01-06T09:00:02Z," + "W".repeat(300) + ",1.000000000001,1\n");
        Outcome bars = Outcome.of("bars", trades, "--every 1m");
        assertThat(bars.out()).hasLineCount(3).containsOnlyOnce("window_start").contains("W,1.000000000001,");
        assertThat(bars.err()).containsOnlyOnce("line 2,").contains("200,002 rows read, 0 late, 1 rejected");
    }

    @Test
    void anOverflowNamesTheColumnAndTheKey() throws IOException {
        String huge = "2025-01-06T09:00:01Z,BIG,1," + "9".repeat(38) + "\n";
        Outcome.of("top", file(HEADER + huge + huge), "--every 1m").assertRefused(1, "volume", "BIG");
    }

    @Test
    void aFullBudgetNamesTheOptionsThatHelp() {
        Path trades = dir.resolve("many.csv");
        Outcome.of("generate --rows 150000 --symbols 1000 --rate 10 --out", trades)
                .results();
        Outcome.of("bars", trades, "--every-trades 1 --memory 2m")
                .assertRefused(1, "2m", "--memory", "--out-of-order 0s");
        Outcome sorted =
                Outcome.of("bars", trades, "--every-trades 1 --memory 2m --out-of-order 0s --out", dir.resolve("out"));
        assertThat(sorted.exit()).as(sorted.err()).isZero();
    }

    @Test
    void anOutputThatIsAnInputOrAnotherOutputIsRefusedUntouched() throws IOException {
        Path trades = file(TRADES);
        Path out = Files.writeString(dir.resolve("out.csv"), "precious");
        Outcome.of("bars", trades, "--every 1m --out", out, "--rejects", trades).assertRefused(2, "destroy the input");
        Outcome.of("bars", trades, "--every 1m --out", out, "--late", out).assertRefused(2, "Two outputs");
        Outcome.of("bars", trades, "--every 1m --out", out, "--late", dir.resolve("no/late"))
                .assertRefused(1, "directory");
        Outcome.of("bars", trades, "--every 1m --price cost --out", out).assertRefused(2, "cost");
        assertThat(trades).hasContent(TRADES);
        assertThat(out).hasContent("precious");
    }

    @Test
    void aStackTraceComesOnlyWithDebug() {
        Outcome.of("bars", dir.resolve("none.csv"), "--every 1m").assertRefused(1, "none.csv");
        assertThat(Outcome.of("bars", dir.resolve("none.csv"), "--every 1m --debug")
                        .err())
                .contains("\tat io.millrace");
    }
}
