package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AsOfTest {
    private static final String HEADER = "time,symbol,price,size,quote_time,bid,ask\n";

    @TempDir
    Path dir;

    /** Writes lines that are parted by spaces, with {@code @} for the start of a time. */
    private Path file(String name, String lines) throws IOException {
        return Files.writeString(dir.resolve(name), lines(lines));
    }

    private static String lines(String lines) {
        return lines.replace(' ', '\n').replace("@", "2025-01-06T09:00:") + "\n";
    }

    @Test
    void filesInAnyOrderGiveEachTradeItsQuoteInTimeOrder() throws IOException {
        Path trades = file("t.csv", "time,symbol,price,size @09Z,A,10.5,1 @02Z,A,10.25,2 @02Z,B,7,3 @05Z,A,10,4");
        Path quotes = file(
                "q.csv",
                "Ticker,Timestamp,BestBid,Offer_Price A,@02Z,10,11 A_MUCH_LONGER_SYMBOL,@01Z,1,2 A,@01Z,9,12 A,@05Z,,10.125");
        assertThat(Outcome.of("asof", trades, quotes).results())
                .isEqualTo(
                        HEADER
                                + lines(
                                        "@02Z,A,10.25,2,@02Z,10,11 @02Z,B,7,3,,, @05Z,A,10,4,@05Z,,10.125 @09Z,A,10.5,1,@05Z,,10.125"));
        assertThat(Outcome.of("asof", trades, quotes, "--before --tolerance 3s").results())
                .isEqualTo(HEADER
                        + lines("@02Z,A,10.25,2,@01Z,9,12 @02Z,B,7,3,,, @05Z,A,10,4,@02Z,10,11 @09Z,A,10.5,1,,,"));
    }

    @Test
    void markoutsTakeQuotesAtOffsetsAfterOrNearestAndReachBeyondARange() throws IOException {
        Path trades = file("t.csv", "time,symbol,price,size @02Z,A,1,1 @10Z,A,2,1 @30Z,A,3,1");
        Path quotes = file("q.csv", "time,symbol,bid,ask @01Z,A,1,1 @06Z,A,6,6 @13Z,A,13,13 @19Z,A,19,19");
        Function<String, String> middle = options -> {
            String ranged = Outcome.of(
                            "asof", trades, quotes, options, "--since 2025-01-06T09:00:10 --until 2025-01-06T09:00:11")
                    .results();
            assertThat(Outcome.of("asof", trades, quotes, options).results().lines())
                    .hasSize(4)
                    .containsAll(ranged.lines().toList());
            return ranged;
        };
        assertThat(middle.apply("--offset 5s")).isEqualTo(HEADER + lines("@10Z,A,2,1,@13Z,13,13"));
        assertThat(middle.apply("--offset -5s --tolerance 4s")).isEqualTo(HEADER + lines("@10Z,A,2,1,@01Z,1,1"));
        assertThat(middle.apply("--after --offset 4s")).isEqualTo(HEADER + lines("@10Z,A,2,1,@19Z,19,19"));
        assertThat(middle.apply("--after --tolerance 2s")).isEqualTo(HEADER + lines("@10Z,A,2,1,,,"));
        assertThat(middle.apply("--nearest --tolerance 3s")).isEqualTo(HEADER + lines("@10Z,A,2,1,@13Z,13,13"));
        assertThat(middle.apply("--offset -1s,9s"))
                .isEqualTo(
                        lines(
                                "time,symbol,price,size,quote_time_minus_1s,bid_minus_1s,ask_minus_1s,quote_time_9s,bid_9s,ask_9s @10Z,A,2,1,@06Z,6,6,@19Z,19,19"));

        for (String options : List.of("--nearest --offset 1s,5s", "--latest")) {
            Path run = Files.createTempDirectory(dir, "run");
            String first =
                    Outcome.of("asof", trades, quotes, options, "--dir", run).results();
            assertThat(Outcome.of("replay", run).results()).hasLineCount(4).isEqualTo(first);
            Outcome.of("asof", trades, quotes, "--dir", run).assertRefused(1, options.split(" ", -1)[0] + " was on");
        }
        Outcome.of("asof", trades, quotes, "--after --nearest").assertRefused(2, "--after and --nearest");
        Outcome.of("asof", trades, quotes, "--latest --offset 1s").assertRefused(2, "--offset cannot go with --latest");
        Outcome.of("asof", trades, quotes, "--offset 1m,60s").assertRefused(2, "same time twice");
    }

    @Test
    void twoFilesWithoutSymbolsAreOneInstrumentAndOptionsNameTheirColumns() throws IOException {
        Path trades = file("ibm.csv", "at,price,size @02Z,1005,1");
        Path quotes = file("book.csv", "@01Z,1000,1010");
        assertThat(Outcome.of(
                                "asof",
                                trades,
                                quotes,
                                "--time at --quote-columns when,buy,sell --quote-time when --bid buy --ask sell --price-factor 0.1")
                        .results())
                .isEqualTo(HEADER + lines("@02Z,ibm,100.5,1,@01Z,100,101"));
    }

    @Test
    void lateAndUnreadableRowsOfBothInputsAreKeptAndReplayed() throws IOException {
        Path trades = file("t.csv", "time,symbol,price,size @05Z,A,1,1 @04Z,A,2,2 @06Z,A,x,3");
        Path quotes = file("q.csv", "time,symbol,bid,ask @03Z,A,3,4 @02Z,A_LONGER_SYMBOL,5,6 @04Z,A,y,8");
        Path late = dir.resolve("late.csv");
        Path rejects = dir.resolve("rejects.csv");
        Path run = dir.resolve("run");
        Outcome first = Outcome.of(
                "asof",
                trades,
                quotes,
                "--out-of-order 0s --workers 2 --dir",
                run,
                "--late",
                late,
                "--rejects",
                rejects);
        assertThat(first.results()).isEqualTo(HEADER + lines("@05Z,A,1,1,@03Z,3,4"));
        assertThat(first.err())
                .contains("6 rows read, 2 late, 2 rejected; 1 result")
                .doesNotContain("--allowed-lateness");
        assertThat(late)
                .hasContent(lines(
                        "time,symbol,price,size,bid,ask,reason @04Z,A,2,2,,,late @02Z,A_LONGER_SYMBOL,,,5,6,late"));
        assertThat(rejects).content().hasLineCount(3).contains("t.csv,4,price", "q.csv,4,bid");

        Path again = dir.resolve("again.csv");
        assertThat(Outcome.of("replay", run, "--late", again, "--rejects", dir.resolve("r.csv"))
                        .results())
                .isEqualTo(first.out());
        assertThat(again).hasSameTextualContentAs(late);
        assertThat(Outcome.of("asof", run, run).results())
                .isEqualTo(HEADER + lines("@04Z,A,2,2,@03Z,3,4 @05Z,A,1,1,@03Z,3,4"));
        Outcome.of("asof", trades, quotes, "--out-of-order 0s --before --dir", run)
                .assertRefused(1, "--before was not given");
    }

    @Test
    void aRunThatStoppedMidwayResumesToTheSameBytes() throws IOException {
        StringBuilder tradeLines = new StringBuilder("time,symbol,price,size");
        StringBuilder quoteLines = new StringBuilder("time,symbol,bid,ask");
        for (long i = 0; i < 6000; i++) {
            String start = " " + (1_736_150_000_000L + i) + ",S" + i % 7 + "," + i + ",";
            (i % 3 == 0 ? tradeLines : quoteLines).append(start).append(i == 5000 ? "x" : "1");
        }
        Path trades = file("t.csv", tradeLines.toString());
        Path quotes = file("q.csv", quoteLines.toString());
        Path out = dir.resolve("out.csv");
        Function<String, Outcome> run = option ->
                Outcome.of("asof", trades, quotes, "--out-of-order 0s --dir", dir.resolve("run"), "--out", out, option);
        String whole = Outcome.of("asof", trades, quotes).out();

        assertThat(run.apply("--strict").exit()).isEqualTo(1);
        assertThat(Files.readAllLines(out)).hasSizeBetween(1000, 1900);
        assertThat(run.apply("--workers 3").err()).contains("Resuming", "2,000 results");
        assertThat(out).hasContent(whole);
        assertThat(run.apply("--workers 1").err()).contains("already finished");
        Files.writeString(quotes, "1736150009000,S1,1,1\n", StandardOpenOption.APPEND);
        run.apply("--workers 1").assertRefused(1, "q.csv");
    }

    @Test
    void aWideRowLateInAFileIsReadBesideAFileOrAPipe() throws IOException {
        String trades = "time,symbol,price,size @02Z,A,1,1";
        Path quotes = file("q.csv", "time,symbol,bid,ask" + " @01Z,A,1,2".repeat(30_000) + " @02Z,A,1.000000000001,2");
        String expected = HEADER + lines("@02Z,A,1,1,@02Z,1.000000000001,2");
        assertThat(Outcome.of("asof", file("t.csv", trades), quotes).results()).isEqualTo(expected);
        assertThat(Outcome.fed(lines(trades), "asof -", quotes).results()).isEqualTo(expected);
    }

    @Test
    void aRunInWhichNoTradeHasAQuoteSaysSo() throws IOException {
        String warning = "No trade has a quote";
        Path trades = file("t.csv", "time,symbol,price,size @02Z,A,1,1 @05Z,A,1,1");
        Path quotes = file("q.csv", "time,symbol,bid,ask @03Z,A,,");
        Path nameless = file("book.csv", "time,bid,ask @01Z,1,2");

        Outcome unmatched = Outcome.of("asof", trades, nameless, "--workers 2");
        assertThat(unmatched.results()).isEqualTo(HEADER + lines("@02Z,A,1,1,,, @05Z,A,1,1,,,"));
        assertThat(unmatched.err()).contains(warning, "spell their symbols").doesNotContain("--tolerance");
        assertThat(Outcome.of("asof", trades, quotes, "--tolerance 1s").err()).contains(warning, "--tolerance");

        assertThat(Outcome.of("asof", trades, nameless, "--name A").err())
                .contains("2 results")
                .doesNotContain(warning);
        assertThat(Outcome.of("asof", trades, quotes).err())
                .contains("2 results")
                .doesNotContain(warning);
        assertThat(Outcome.of("asof", file("none.csv", "time,symbol,price,size"), quotes)
                        .err())
                .contains("0 results")
                .doesNotContain(warning);
    }

    @Test
    void wrongUsageIsRefusedWithTheWayOut() throws IOException {
        Path trades = file("t.csv", "time,symbol,price,size @02Z,A,1,1");
        Outcome.of("asof", trades, trades).assertRefused(2, "no bid column", "--bid COL");
        Outcome.of("asof", trades, trades, "--before --tolerance 0s").assertRefused(2, "no quote at all");
        Outcome.of("asof - -").assertRefused(2, "only once");
        Outcome.of("asof", trades).assertRefused(2, "QUOTES");
    }

    @Test
    void aFaultInTheQuotesLayoutNamesTheirOwnOptions() throws IOException {
        Path trades = file("t.csv", "time,symbol,price,size @02Z,A,1,1");
        Outcome.of("asof", trades, file("q.csv", "@01Z,1,2"))
                .assertRefused(2, "--quote-time COL", "--quote-columns time,bid,ask");
        Outcome.of("asof", trades, file("q.csv", "time,sym,ticker,bid,ask")).assertRefused(2, "--quote-symbol COL");
        Outcome.of("asof", trades, file("q.csv", "time,bid,ask soon,1,2"))
                .assertRefused(2, "--quote-time chooses", "--time-format");
        Outcome.of("asof", trades, file("q.csv", "@01Z,1"), "--quote-columns time,bid,ask")
                .assertRefused(2, "--quote-columns names 3");
    }

    @Test
    void theDateOrderAndTheDecimalMarkSettleBothFilesAndArePartOfTheJob() throws IOException {
        Path trades = file("t.csv", "time;symbol;price;size 01/02/2025T09:00;A;1.234;1");
        Path quotes = file("q.csv", "time;symbol;bid;ask 01/02/2025T08:00;A;1.233;1.235");
        Path run = dir.resolve("run");
        Outcome.of("asof", trades, quotes).assertRefused(2, "--date-order dmy");
        Outcome.of("asof", trades, quotes, "--date-order dmy").assertRefused(2, "--decimal comma");

        assertThat(Outcome.of("asof", trades, quotes, "--date-order dmy --decimal comma --dir", run)
                        .results())
                .isEqualTo(HEADER + "2025-02-01T09:00:00Z,A,1234,1,2025-02-01T08:00:00Z,1233,1235\n");

        Outcome.of("asof", trades, quotes, "--date-order mdy --decimal point --dir", run)
                .assertRefused(1, "another job", "--date-order", "--decimal");
    }

    @Test
    void aTypeForAColumnCalledBidStillReachesThePriceOfBars() throws IOException {
        Path quotes = file("q.csv", "time,symbol,bid @01Z,A,1 @02Z,A,1.25");
        assertThat(Outcome.of("bars", quotes, "--every 1m --price bid --type bid=decimal(9,1)")
                        .err())
                .contains("1 rejected");
    }
}
