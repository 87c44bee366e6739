package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.render.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On default settings a pipe loses no row to one bad time or to its order, and rows that count in no result are kept. */
class LeftOutRowsTest {
    private static final String HEADER = "time,symbol,price,size\n";
    private static final Instant OPEN = Instant.parse("2025-01-06T09:30:00Z");
    private static final String LATE_ROW = "2025-01-06T09:30:00Z,LATE,1,1";

    /** Ninety seconds of rows, then one that is late and one that is unreadable. */
    private static final String ROUGH = rows(90, i -> row(i, "A")) + LATE_ROW + "\n2025-01-06T09:32:00Z,A,oops,1\n";

    /** Three symbols' five minutes, one symbol after another. */
    private static final String BY_SYMBOL = rows(900, i -> row(i % 300, "S" + i / 300));

    @TempDir
    Path dir;

    private static String row(long second, String symbol) {
        return OPEN.plusSeconds(second) + "," + symbol + ",10,1\n";
    }

    private static String rows(int count, IntFunction<String> row) {
        return IntStream.range(0, count).mapToObj(row).collect(Collectors.joining("", HEADER, ""));
    }

    private Path file(String text) throws IOException {
        return Files.writeString(dir.resolve("trades.csv"), text);
    }

    private static String found(String pattern, String text) {
        Matcher matcher = Pattern.compile(pattern).matcher(text);
        assertThat(matcher.find()).as(text).isTrue();
        return matcher.group(1);
    }

    private static String closingLine(Outcome outcome) {
        return outcome.err().lines().reduce((earlier, later) -> later).orElseThrow();
    }

    @Test
    void oneOrTwoRowsTenMinutesAheadCostAPipeNoOtherRow() throws IOException {
        String rows = rows(601, i -> row(i == 6 || i == 200 || i == 201 ? i + 600 : i, "A"));
        String expected = Outcome.of("bars", file(rows), "--every 10s").results();

        assertThat(Outcome.fed(rows, "bars - --every 10s --dir", dir.resolve("run"))
                        .results())
                .isEqualTo(expected);
        assertThat(Outcome.of("replay", dir.resolve("run"), "--workers 3").results())
                .isEqualTo(expected);
    }

    @Test
    void withoutADirectoryTheyGoToFilesThatAreNamed() throws IOException {
        Outcome outcome = Outcome.fed(ROUGH, "bars - --every 1m");

        assertThat(outcome.resultsLackingRows()).doesNotContain("LATE");
        Path late = Path.of(found("Late rows go to (.*)", outcome.err()));
        Path rejects = Path.of(found("Unreadable rows go to (.*)", outcome.err()));
        assertThat(Files.readAllLines(late)).containsExactly("time,symbol,price,size,reason", LATE_ROW + ",late");
        assertThat(Files.readAllLines(rejects)).hasSize(2).last().asString().contains("oops");
        assertThat(closingLine(outcome)).contains(late.toString(), rejects.toString());
    }

    @Test
    void noFileIsMadeWhereNoRowIsLeftOutOrFilesWereAskedFor() {
        Outcome clean = Outcome.fed(rows(90, i -> row(i, "A")), "bars - --every 1m");
        Outcome asked = Outcome.fed(
                ROUGH, "bars - --every 1m --late", dir.resolve("late"), "--rejects", dir.resolve("rejects"));

        for (Outcome outcome : List.of(clean, asked)) {
            assertThat(outcome.results()).isNotEmpty();
            assertThat(outcome.err()).doesNotContain("go to", "left out");
        }
    }

    @Test
    void withADirectoryTheClosingLineGivesACommandThatWritesThem() throws IOException {
        Outcome outcome = Outcome.fed(ROUGH, "bars - --every 1m --dir", dir.resolve("run"));
        outcome.resultsLackingRows();

        assertThat(Outcome.of(found("left out: millrace (.*)", closingLine(outcome)))
                        .results())
                .isEmpty();
        assertThat(dir.resolve("run-late.csv")).content(UTF_8).contains(LATE_ROW);
        assertThat(dir.resolve("run-rejects.csv")).content(UTF_8).contains("oops");
    }

    @Test
    void eachSourceOfAJobFileGetsSuchACommand() throws IOException {
        file(ROUGH);
        Path job = Files.writeString(dir.resolve("job.yaml"), """
                dir: run
                sources:
                  a: {from: trades.csv, type: {price: "DECIMAL(9,2)"}}
                  b: {from: trades.csv, type: {price: "DECIMAL(9,2)"}}
                queries:
                  united: {sql: SELECT price FROM a UNION ALL SELECT price FROM b}
                """);
        Outcome outcome = Outcome.of("run", job);
        outcome.resultsLackingRows();

        for (String command :
                found("left out: millrace (.*)", closingLine(outcome)).split("; millrace ", -1)) {
            Outcome.of(command).results();
        }
        assertThat(dir.resolve("run-a.rejects.csv")).content(UTF_8).contains("oops");
        assertThat(dir.resolve("run-b.rejects.csv")).content(UTF_8).contains("oops");
    }

    @Test
    void aJournalThatIsPrunedIsNotReliedOn() throws IOException {
        Outcome outcome = Outcome.fed(ROUGH, "bars - --every 1m --retain 7d --dir", dir.resolve("run"));

        assertThat(Path.of(found("Late rows go to (.*)", outcome.err())))
                .content(UTF_8)
                .contains(LATE_ROW);
    }

    @Test
    void theAdviceOnLateRowsTakesThemIn() {
        String rows = rows(90, i -> row(i, "A")) + LATE_ROW + "\n";
        assertThat(Outcome.fed(rows, "bars - --every 1m").err()).contains("--out-of-order or --allowed-lateness");

        assertThat(Outcome.fed(rows, "bars - --every 1m --out-of-order 2m").results())
                .contains("LATE");
        assertThat(Outcome.fed(rows, "bars - --every 1m --allowed-lateness 2m").results())
                .contains("LATE");
    }

    @Test
    void stdinThatIsAFileIsReadAsThatFile() throws IOException {
        Path trades = file(BY_SYMBOL);
        try (Child child = Child.startOn(trades, dir.resolve("stderr"), "bars - --every 1m")) {
            String out = new String(child.process().getInputStream().readAllBytes(), UTF_8);

            assertThat(child.process().onExit().join().exitValue())
                    .as(child.err())
                    .isZero();
            assertThat(out).isEqualTo(Outcome.of("bars", trades, "--every 1m").results());
        }
    }

    @Test
    void aPipeOfUnsortedHistoryStopsAndEitherAdviceWorksInTheSameDirectory() throws IOException {
        Path trades = file(BY_SYMBOL);
        String expected = Outcome.of("bars", trades, "--every 1m").results();
        for (String run : List.of("named", "bound")) {
            Outcome stopped = Outcome.fed(BY_SYMBOL, "bars - --every 1m --dir", dir.resolve(run));
            assertThat(stopped.exit()).isEqualTo(Exit.USAGE);
            assertThat(closingLine(stopped))
                    .contains("not sorted by time", "line 311", "Name the file", "--out-of-order 1d");
        }

        assertThat(Outcome.of("bars", trades, "--every 1m --dir", dir.resolve("named"))
                        .results())
                .isEqualTo(expected);
        assertThat(Outcome.fed(BY_SYMBOL, "bars - --every 1m --out-of-order 1d --dir", dir.resolve("bound"))
                        .results())
                .isEqualTo(expected);
    }

    @Test
    void newestFirstIsUnsortedToo() {
        assertThat(Outcome.fed(rows(300, i -> row(300 - i, "A")), "bars - --every 10s")
                        .exit())
                .isEqualTo(Exit.USAGE);
    }

    @Test
    void aJobThatLosesNoRowToTheOrderGoesOn() {
        assertThat(Outcome.fed(BY_SYMBOL, "sql", new Word("SELECT symbol FROM t"), "t=-")
                        .results())
                .hasLineCount(901);
        assertThat(Outcome.fed(BY_SYMBOL, "bars - --every 1d").results()).hasLineCount(4);
    }

    @Test
    void aFeedOfThePresentThatFallsBehindGoesOn() {
        Instant now = Instant.now();
        String rows = rows(40, i -> now.minusSeconds(i < 20 ? 0 : 300) + ",A,10,1\n");

        assertThat(Outcome.fed(rows, "bars - --every 1m").resultsLackingRows()).hasLineCount(2);
    }

    @Test
    void anOrderBookIsBuiltFromTheRowsBeforeARange() {
        String levels = "time,side,price,size\n2025-01-06T09:00:01Z,buy,7,1\n2025-01-06T09:00:02Z,buy,6,1\n";
        Word query = new Word("SELECT price, bid_price FROM TABLE(ORDER_BOOK(TABLE o))");
        assertThat(Outcome.fed(levels, "sql", query, "o=-", "--since", "2025-01-06T09:00:02Z")
                        .out())
                .isEqualTo("price,bid_price\n6,7\n");
    }

    @Test
    void whatAnOrderBookCannotApplyIsNotCalledLate() {
        String orders =
                "time,symbol,action,side,order_id,price,size\n2025-01-06T09:00:01Z,A,add,buy,1,1,1\n2025-01-06T09:00:02Z,A,cancel,buy,9,1,1\n";
        Word query = new Word(
                "SELECT bid_price FROM TABLE(ORDER_BOOK(TABLE o PARTITION BY symbol, ORDER_ID => DESCRIPTOR(order_id)))");
        assertThat(Outcome.fed(orders, "sql", query, "o=-").err())
                .contains("1 row could not be applied to the order book")
                .doesNotContain("too late");
    }
}
