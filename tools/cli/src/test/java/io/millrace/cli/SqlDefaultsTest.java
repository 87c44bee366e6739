package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What SQL makes of plain inputs when no option is given. */
class SqlDefaultsTest {
    private static final String HEADER = "time,symbol,price,size\n";
    private static final String TURNOVER = "SELECT symbol, SUM(price * size) AS turnover FROM t GROUP BY symbol";
    private static final String BY_MINUTE =
            " FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(time), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end";

    @TempDir
    Path dir;

    /** A trade a second, each given as its price and size. */
    private static String trades(String... cells) {
        return tradesFrom(0, cells);
    }

    private static String tradesFrom(int second, String... cells) {
        return IntStream.range(0, cells.length)
                .mapToObj(i -> Instant.parse("2024-03-04T10:00:01Z").plusSeconds(second + i) + ",XX," + cells[i] + "\n")
                .collect(Collectors.joining("", HEADER, ""));
    }

    private Path file(String text) throws IOException {
        return Files.writeString(dir.resolve("trades.csv"), text);
    }

    private Outcome onFile(String sql, String text, Object... options) throws IOException {
        return Outcome.of(Stream.concat(
                        Stream.of("sql", new Word(sql), new Word("t=" + file(text))), Stream.of(options))
                .toArray());
    }

    private Outcome inTwoParts(String first, String later, Object... words) throws IOException {
        return SlowPipe.feed(Files.createTempDirectory(dir, "run"), first, later, words);
    }

    private Outcome onPipe(String sql, String text, Object... options) {
        return Outcome.fed(
                text,
                Stream.concat(Stream.of("sql", new Word(sql), "t=-"), Stream.of(options))
                        .toArray());
    }

    @Test
    void inferredWholeNumbersDoNotDivideAsIntegers() throws IOException {
        String sql =
                "SELECT SUM(price * size) / SUM(size) AS vwap, SUM(price * size) DIV SUM(size) AS cut, COUNT(*) / 4 AS n, 7 / 2 AS seven"
                        + BY_MINUTE;
        String trades = trades("10,150", "11,50");

        assertThat(onFile(sql, trades).results())
                .isEqualTo("vwap,cut,n,seven\n10.25,10,0,3\n")
                .isEqualTo(onPipe(sql, trades).results());
        assertThat(onFile(sql, trades, "--type price=bigint --type size=bigint").results())
                .endsWith("\n10,10,0,3\n");
        assertThat(onPipe("SELECT trade_id / 2 AS half FROM t", "trade_id,x\n7,a\n")
                        .results())
                .isEqualTo("half\n3.5\n");
    }

    @Test
    void anInferredWholeNumberServesWhereAnIntegerIsNeeded() throws IOException {
        String sql =
                "SELECT TIMESTAMPADD(SECOND, size, time) AS a, SUBSTRING(symbol FROM size FOR size) AS b, ROUND(price, size) AS c, POSITION('X' IN symbol FROM size) AS d FROM t";

        assertThat(onFile(sql, trades("10.567,2")).results())
                .isEqualTo("a,b,c,d\n2024-03-04T10:00:03Z,X,10.57,2\n")
                .isEqualTo(onPipe(sql, trades("10.567,2")).results());
    }

    @ParameterizedTest
    @ValueSource(strings = {"N/A", "#N/A", "NA", "null", "NULL", "None", "\\N", "-", "NaN"})
    void aMarkerOfNoValueIsNull(String marker) throws IOException {
        assertThat(onFile(TURNOVER, trades("10,1", marker + ",2", "12,3")).results())
                .isEqualTo("symbol,turnover\nXX,46\n");
        assertThat(onPipe(
                                "SELECT COUNT(price) AS n, MAX(price) AS high" + BY_MINUTE,
                                trades(marker + ",2", "9,1", "12,3"))
                        .results())
                .isEqualTo("n,high\n2,12\n");
    }

    @Test
    void aMarkerIsANullSizeInBarsAndStaysAWordAmongWords() throws IOException {
        assertThat(Outcome.of("bars", file(trades("10,1", "11,N/A", "12,3")), "--every 1m")
                        .results())
                .endsWith(",XX,10,12,10,12,4,11.5,3\n");
        assertThat(Outcome.of("bars", file(trades("10,N/A")), "--every 1m").results())
                .endsWith(",XX,10,10,10,10,,,1\n");
        assertThat(onFile("SELECT * FROM t", "symbol,venue,open\nNA,None,true\n7,X,N/A\n")
                        .results())
                .isEqualTo("symbol,venue,open\nNA,None,true\n7,X,\n");
        assertThat(onFile("SELECT CAST(price AS INT) AS p FROM t WHERE price <> 'N/A'", trades("10,1", "N/A,2"))
                        .results())
                .isEqualTo("p\n10\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT SUM(fee) AS n FROM t",
                "SELECT SUM(f) AS n FROM (SELECT COALESCE(x, x) AS f FROM (SELECT fee AS x FROM t))"
            })
    void anotherWordAmongNumbersIsNamedWithItsLine(String sql) throws IOException {
        Outcome outcome = onFile(sql, "symbol,fee\nA,1\nA,halted\nA,2.5\n", "--dir", dir.resolve("run"));

        assertThat(outcome.exit()).isEqualTo(3);
        assertThat(outcome.out()).isEqualTo("n\n3.5\n");
        assertThat(outcome.err()).contains("line 3", "'halted'");
    }

    @Test
    void aWordThatIsAllThatAFeedHasShownOfAColumnIsNamedWithItsLine() throws IOException {
        Outcome outcome = inTwoParts(
                "ts,price\n2024-03-04T10:00:01Z,halted\n",
                "2024-03-04T10:00:02Z,2\n",
                "sql",
                new Word("SELECT price * 2 AS n FROM t"),
                "t=-");

        assertThat(outcome.exit()).isEqualTo(3);
        assertThat(outcome.out()).isEqualTo("n\n4\n");
        assertThat(outcome.err()).contains("line 2", "'halted'");
    }

    @Test
    void aFeedsColumnsThatBeginEmptyAreComparedAsNumbers() throws IOException {
        Outcome outcome = inTwoParts(
                "ts,lim,stop\n2024-03-04T10:00:01Z,N/A,N/A\n",
                "2024-03-04T10:00:02Z,9,10\n2024-03-04T10:00:03Z,100,20\n",
                "sql",
                new Word("SELECT lim FROM t WHERE lim > stop"),
                "t=-");

        assertThat(outcome.results()).isEqualTo("lim\n100\n");
    }

    @Test
    void aWordInAPriceCostsItsRowOnlyIfTheQueryNeedsANumber() throws IOException {
        String rows = "symbol,price\nA,9\nA,halt\nA,10\n";

        assertThat(onFile("SELECT COUNT(*) AS n FROM t", rows).results()).isEqualTo("n\n3\n");
        Outcome highest = onFile("SELECT MAX(price) AS n FROM t", rows);
        assertThat(highest.exit()).isEqualTo(3);
        assertThat(highest.out()).isEqualTo("n\n10\n");
    }

    @Test
    void aColumnOfCodesKeepsItsRowsUntilTheAdvisedTypeIsGiven() throws IOException {
        String codes = "symbol,code\nA,9\nA,T\nA,12\n";
        Outcome outcome = onFile("SELECT code FROM t", codes);

        assertThat(outcome.results()).isEqualTo("code\n9\nT\n12\n");
        assertThat(outcome.err()).contains("'T' on line 3", "--type 'code=decimal(18,0)'");
        assertThat(onFile(
                                "SELECT MAX(code) AS n FROM t",
                                codes,
                                "--type code=decimal(18,0) --rejects",
                                dir.resolve("rejects.csv"))
                        .results())
                .isEqualTo("n\n12\n");
    }

    @Test
    void noRowsGiveNoResults() throws IOException {
        String sql =
                "SELECT fee * 2 AS a, sent + INTERVAL '1' SECOND AS b, UPPER(side) AS c FROM t WHERE maker AND MOD(lot, 2) = 0 AND rank > 1";
        String header = "time,fee,sent,side,maker,lot,rank\n";

        assertThat(onFile(TURNOVER, HEADER).results()).isEqualTo("symbol,turnover\n");
        assertThat(onFile(sql, header).results())
                .isEqualTo("a,b,c\n")
                .isEqualTo(onPipe(sql, header).results());
    }

    @Test
    void aFeedTakesTinyAndHugeNumbersInItsMiddle() throws IOException {
        String first = trades("10.5,100", "11,50");
        String later = tradesFrom(2, "0.000001234567,50000000000", "60000.25,50000000000", "0.000001234567,0.00000001")
                .substring(HEADER.length());
        Path whole = file(first + later);
        Word sql = new Word(
                "SELECT price * size AS a, price * price AS b, size * size AS c, price * price * size AS d, size / 8 AS e FROM t");

        for (String command : List.of("bars", "top --by turnover")) {
            assertThat(inTwoParts(first, later, command, "- --every 1m").results())
                    .isEqualTo(Outcome.of(command, whole, "--every 1m").results());
        }
        assertThat(Outcome.of("top", whole, "--every 1m --by turnover").results())
                .contains(",3000012500063328.35000000000001234567");
        assertThat(inTwoParts(first, later, "sql", sql, "t=-").results())
                .isEqualTo(Outcome.of("sql", sql, new Word("t=" + whole)).results())
                .contains("\n61728.35,0.000000000001524155677489,2500000000000000000000,0.07620778387445,6250000000\n");

        Path quotes =
                Files.writeString(dir.resolve("quotes.csv"), "time,symbol,bid,ask\n2024-03-04T10:00:00Z,XX,10,11\n");
        assertThat(inTwoParts(first, later, "asof -", quotes).results())
                .hasLineCount(6)
                .isEqualTo(Outcome.of("asof", whole, quotes).results());
    }

    @Test
    void aFeedOfNumbersBeyondTwentyDigitsStillTakesFractions() throws IOException {
        assertThat(inTwoParts(
                                "symbol,wei\nA,5000000000000000000000000\n",
                                "A,0.25\n",
                                "sql",
                                new Word("SELECT wei * wei / 4 AS x FROM t WHERE wei < 1"),
                                "t=-")
                        .results())
                .isEqualTo("x\n0.015625\n");
    }

    @Test
    void aSizeOfZeroGivesNullAndAWarning() {
        Outcome outcome =
                onPipe("SELECT price / size AS each_lot, size FROM t", trades("10,4", "11,0", "12,3"), "--workers 2");

        assertThat(outcome.results()).isEqualTo("each_lot,size\n2.5,4\n,0\n4,3\n");
        assertThat(outcome.err()).contains("1 row had a division by zero");
    }

    @Test
    void aMendedQueryResumesInItsDirectory() throws IOException {
        Path out = dir.resolve("out.csv");
        Object[] options = {"--dir", dir.resolve("run"), "--out", out};
        String broken = "SELECT CAST(size AS TINYINT) AS lot FROM t";
        String trades = trades("10,4", "11,500", "12,3");
        assertThat(onPipe(broken, trades, options).exit()).isEqualTo(1);

        Outcome otherColumns = onPipe("SELECT size AS lot, price FROM t", trades, options);
        assertThat(otherColumns.exit()).isEqualTo(1);
        assertThat(otherColumns.err()).contains("another job");

        Outcome mended = onPipe(broken.replace("TINYINT", "BIGINT"), trades, options);
        assertThat(mended.exit()).as(mended.err()).isZero();
        assertThat(mended.err()).contains("TINYINT", "BIGINT");
        assertThat(out)
                .hasContent("lot\n4\n500\n3")
                .hasContent(Outcome.of("replay", dir.resolve("run")).results());
    }

    @Test
    void aFinishedDirectoryIsNotTakenForTheResultOfAnotherQuery() throws IOException {
        onFile("SELECT price + 1 AS x FROM t", trades("10,4"), "--dir", dir.resolve("run"))
                .results();

        onFile("SELECT price + 2 AS x FROM t", trades("10,4"), "--dir", dir.resolve("run"))
                .assertRefused(1, "another job", "price + 2");
    }

    @Test
    void aDirectoryKeepsTheQuotientsThatItBeganWith() {
        String sql = "SELECT price / size AS x FROM t";
        Path run = dir.resolve("run");
        assertThat(onPipe(sql, trades("10,3") + "unreadable\n", "--strict --quotient-decimals 2 --dir", run)
                        .exit())
                .isEqualTo(1);

        onPipe(sql, tradesFrom(1, "20,3"), "--quotient-decimals 4 --dir", run)
                .assertRefused(1, "--quotient-decimals was 2 and is now 4");
        assertThat(onPipe(sql, tradesFrom(1, "20,3"), "--dir", run).results()).endsWith("\n6.67\n");
        assertThat(Outcome.of("replay", run).results()).isEqualTo("x\n3.33\n6.67\n");
        onPipe(sql, HEADER, "--quotient-decimals 39").assertRefused(2, "0 to 38");
    }

    @Test
    void aJobFileHasAKeyForQuotientDecimals() throws IOException {
        file(trades("10,3"));
        Path job = Files.writeString(
                dir.resolve("job.yaml"),
                "quotient_decimals: 3\nsources: {t: {from: trades.csv}}\nqueries: {q: {sql: SELECT AVG(price) / 3 AS x FROM t}}\n");

        assertThat(Outcome.of("run", job).results()).isEqualTo("x\n3.333\n");
        assertThat(Outcome.of("run", job, "--quotient-decimals 1").results()).isEqualTo("x\n3.3\n");
    }

    @Test
    void aJobFilePastALimitIsRefusedWithThatLimit() throws IOException {
        Path job = dir.resolve("job.yaml");
        String sources = "sources: {t: {from: " + Outcome.EXAMPLE + "}}\nqueries:\n";
        IntFunction<String> chain = count -> IntStream.range(0, count)
                .mapToObj(i -> "  q" + i + ": {sql: SELECT size FROM " + (i == count - 1 ? "t" : "q" + (i + 1)) + "}\n")
                .collect(Collectors.joining("", sources, ""));

        Outcome.of("run", file(HEADER + "2024-03-04T10:00:01Z,XX,10,1\n".repeat(100_000)))
                .assertRefused(2, "2 MiB");
        Outcome.of("run", Files.writeString(job, "sources: " + "[".repeat(500_000)))
                .assertRefused(2, "line 1", "20 deep");
        Outcome.of("run", Files.writeString(job, chain.apply(1_001))).assertRefused(2, "1,000 queries");
        Outcome.of("run", Files.writeString(job, chain.apply(201))).assertRefused(2, "over 200 queries");
        assertThat(Outcome.of("run", Files.writeString(job, chain.apply(200))).results())
                .hasLineCount(2_201);
    }
}
