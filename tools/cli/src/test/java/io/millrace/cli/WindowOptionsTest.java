package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Times are written here without their day and hour, which are always the same. */
class WindowOptionsTest {
    private static final String HOUR = "2025-01-06T09:";
    private static final String TRADES = """
            30:05Z,B,10,1
            30:10Z,A,2,100
            30:40Z,A,4,100
            31:10Z,A,3,50
            33:20Z,B,12,3
            """;

    @TempDir
    Path dir;

    private Path file(String rows) throws IOException {
        return Files.writeString(
                dir.resolve("trades.csv"),
                rows.lines()
                        .map(row -> row.contains("T") ? row : HOUR + row)
                        .collect(Collectors.joining("\n", "time,symbol,price,size\n", "\n")));
    }

    /** The results without their header, once they are found the same on 0 and 3 workers and in replay. */
    private String results(String command, String rows) throws IOException {
        Path trades = file(rows);
        Path run = Files.createTempDirectory(dir, "run");
        String results = Outcome.of(command, trades, "--workers 0").results();
        assertThat(Outcome.of(command, trades, "--workers 3 --dir", run).results())
                .isEqualTo(results);
        assertThat(Outcome.of("replay", run).results()).isEqualTo(results);
        return results.substring(results.indexOf('\n') + 1).replace(HOUR, "");
    }

    @Test
    void aSlideOfTheWholeSizeOverlapsNothingAndCanBeFilled() {
        String rows = "time,symbol,price,size\n2025-01-06T09:30:00Z,A,2,1\n2025-01-06T09:32:00Z,A,3,1\n";
        assertThat(Outcome.fed(rows, "bars - --every 1m --slide 1m --fill").results())
                .contains("2025-01-06T09:31:00Z,2025-01-06T09:32:00Z,A,2,2,2,2,0,,0\n");
    }

    @Test
    void slidingWindowsOverlap() throws IOException {
        assertThat(results("bars --every 1m --slide 30s", TRADES)).isEqualTo("""
                29:30Z,30:30Z,A,2,2,2,2,100,2,1
                29:30Z,30:30Z,B,10,10,10,10,1,10,1
                30:00Z,31:00Z,A,2,4,2,4,200,3,2
                30:00Z,31:00Z,B,10,10,10,10,1,10,1
                30:30Z,31:30Z,A,4,4,3,3,150,3.666666666667,2
                31:00Z,32:00Z,A,3,3,3,3,50,3,1
                32:30Z,33:30Z,B,12,12,12,12,3,12,1
                33:00Z,34:00Z,B,12,12,12,12,3,12,1
                """);
        assertThat(results("top -n 1 --every 4m --slide 2m", TRADES)).isEqualTo("""
                28:00Z,32:00Z,1,A,250
                30:00Z,34:00Z,1,A,250
                32:00Z,36:00Z,1,B,3
                """);
    }

    @Test
    void anOffsetShiftsWindowsEitherWay() throws IOException {
        String expected = """
                29:45Z,30:45Z,1,A,200
                29:45Z,30:45Z,2,B,1
                30:45Z,31:45Z,1,A,50
                32:45Z,33:45Z,1,B,3
                """;
        assertThat(results("top --every 1m --offset -15s", TRADES)).isEqualTo(expected);
        assertThat(results("top --every 1m --offset 45s", TRADES)).isEqualTo(expected);
    }

    @Test
    void fillKeepsBarsFlatAtThePreviousClose() throws IOException {
        assertThat(results("bars --every 1m --fill", TRADES)).isEqualTo("""
                30:00Z,31:00Z,A,2,4,2,4,200,3,2
                30:00Z,31:00Z,B,10,10,10,10,1,10,1
                31:00Z,32:00Z,A,3,3,3,3,50,3,1
                31:00Z,32:00Z,B,10,10,10,10,0,,0
                32:00Z,33:00Z,A,3,3,3,3,0,,0
                32:00Z,33:00Z,B,10,10,10,10,0,,0
                33:00Z,34:00Z,A,3,3,3,3,0,,0
                33:00Z,34:00Z,B,12,12,12,12,3,12,1
                """);
    }

    @Test
    void sessionsEndAfterTheGap() throws IOException {
        assertThat(results("bars --gap 45s", TRADES)).isEqualTo("""
                30:05Z,30:50Z,B,10,10,10,10,1,10,1
                30:10Z,31:55Z,A,2,4,2,3,250,3,3
                33:20Z,34:05Z,B,12,12,12,12,3,12,1
                """);
    }

    @Test
    void thresholdsCloseWindowsAndTheUnfinishedOnesComeLast() throws IOException {
        assertThat(results("bars --every-trades 2", TRADES)).isEqualTo("""
                30:10Z,30:40.000000001Z,A,2,4,2,4,200,3,2
                30:05Z,33:20.000000001Z,B,10,12,10,12,4,11.5,2
                31:10Z,31:10.000000001Z,A,3,3,3,3,50,3,1
                """);
        assertThat(results("bars --every-volume 100.5", TRADES)).isEqualTo("""
                30:10Z,30:40.000000001Z,A,2,4,2,4,200,3,2
                31:10Z,31:10.000000001Z,A,3,3,3,3,50,3,1
                30:05Z,33:20.000000001Z,B,10,12,10,12,4,11.5,2
                """);
        assertThat(results("bars --every-turnover 2e2", TRADES)).isEqualTo("""
                30:10Z,30:10.000000001Z,A,2,2,2,2,100,2,1
                30:40Z,30:40.000000001Z,A,4,4,4,4,100,4,1
                31:10Z,31:10.000000001Z,A,3,3,3,3,50,3,1
                30:05Z,33:20.000000001Z,B,10,12,10,12,4,11.5,2
                """);
    }

    @Test
    void aRowWithinTheAllowedLatenessUpdatesItsBarAndAllRanks() throws IOException {
        String rows = TRADES + "31:20Z,B,11,70\n";
        String options = " --every 1m --out-of-order 0s --allowed-lateness 2m";
        assertThat(results("bars" + options, rows)).isEqualTo("""
                30:00Z,31:00Z,A,2,4,2,4,200,3,2,result
                30:00Z,31:00Z,B,10,10,10,10,1,10,1,result
                31:00Z,32:00Z,A,3,3,3,3,50,3,1,result
                31:00Z,32:00Z,B,11,11,11,11,70,11,1,update
                33:00Z,34:00Z,B,12,12,12,12,3,12,1,result
                """);
        assertThat(results("top" + options, rows)).isEqualTo("""
                30:00Z,31:00Z,1,A,200,result
                30:00Z,31:00Z,2,B,1,result
                31:00Z,32:00Z,1,A,50,result
                31:00Z,32:00Z,1,B,70,update
                31:00Z,32:00Z,2,A,50,update
                33:00Z,34:00Z,1,B,3,result
                """);
    }

    @Test
    void aLateRowThatLengthensASessionRetractsIt() throws IOException {
        assertThat(results("bars --gap 45s --out-of-order 0s --allowed-lateness 5m", TRADES + "30:15Z,B,8,1\n"))
                .isEqualTo("""
                        30:05Z,30:50Z,B,10,10,10,10,1,10,1,result
                        30:10Z,31:55Z,A,2,4,2,3,250,3,3,result
                        30:05Z,30:50Z,B,10,10,10,10,1,10,1,retract
                        30:05Z,31:00Z,B,10,10,8,8,2,9,2,update
                        33:20Z,34:05Z,B,12,12,12,12,3,12,1,result
                        """);
    }

    @Test
    void theKindIsTheLastColumnOfEveryFormat() throws IOException {
        Path trades = file(TRADES);
        String command = "top --every 1h --out-of-order 0s --allowed-lateness 0s --format ";
        assertThat(Outcome.of(command + "csv", trades).results()).contains(",volume,kind\n", ",250,result\n");
        assertThat(Outcome.of(command + "jsonl", trades).results()).contains("\"volume\":250,\"kind\":\"result\"}\n");
        assertThat(Outcome.of(command + "table", trades).results())
                .containsPattern("volume +kind\n")
                .containsPattern("250 +result\n");
    }

    @Test
    void daysFollowTheZoneAcrossBothClockChanges() throws IOException {
        assertThat(results("top --every 1d --zone America/New_York", """
                2024-03-10T04:59:59Z,A,1,1
                2024-03-10T05:00:00Z,A,1,2
                2024-03-11T03:59:59Z,A,1,4
                2024-03-11T04:00:00Z,A,1,8
                """)).isEqualTo("""
                2024-03-09T00:00:00-05:00,2024-03-10T00:00:00-05:00,1,A,1
                2024-03-10T00:00:00-05:00,2024-03-11T00:00:00-04:00,1,A,6
                2024-03-11T00:00:00-04:00,2024-03-12T00:00:00-04:00,1,A,8
                """);
        assertThat(results("bars --every 1d --zone America/New_York --offset -7h", """
                2024-11-02T21:00:00Z,A,1,1
                2024-11-03T21:59:59Z,A,3,1
                2024-11-03T22:00:00Z,A,5,1
                """))
                .isEqualTo("""
                2024-11-02T17:00:00-04:00,2024-11-03T17:00:00-05:00,A,1,3,1,3,2,2,2
                2024-11-03T17:00:00-05:00,2024-11-04T17:00:00-05:00,A,5,5,5,5,1,5,1
                """);
    }

    @Test
    void eachReasonForSettingARowAsideIsKeptAndGetsItsOwnAdvice() throws IOException {
        Path trades = file("1677-09-21T00:13:00Z,A,1,1\n" + TRADES + """
                2200-01-01T00:00:00Z,A,1,1
                30:00Z,A,1,1
                32:50Z,A,1,1
                """);
        Path late = dir.resolve("late.csv");
        Path run = dir.resolve("run");
        Outcome bars = Outcome.of(
                "bars --every 1m --slide 30s --out-of-order 0s --max-ahead 1d", trades, "--late", late, "--dir", run);
        assertThat(bars.results()).contains(HOUR + "33:30Z,A,1,");
        assertThat(late).hasContent("""
                time,symbol,price,size,reason
                1677-09-21T00:13:00Z,A,1,1,out_of_range
                2200-01-01T00:00:00Z,A,1,1,too_far_ahead
                2025-01-06T09:30:00Z,A,1,1,late
                """);
        assertThat(bars.err())
                .containsPattern("1 row came too late.*--out-of-order or --allowed-lateness")
                .containsPattern("1 row came partly late.*--out-of-order")
                .containsPattern("1 row lay too far ahead.*--max-ahead")
                .containsPattern("1 row would have had windows beyond.*--time-format")
                .contains("9 rows read, 3 late")
                .hasLineCount(6);

        Path again = dir.resolve("again.csv");
        Outcome.of("replay", run, "--workers 3 --late", again).results();
        assertThat(again).hasSameBinaryContentAs(late);
    }

    @Test
    void aPipeIsGuardedAgainstBadClocksUnlessThatIsTurnedOff() throws IOException {
        String rows = Files.readString(file(TRADES + "2200-01-01T00:00:00Z,A,1,1\n"));
        Outcome guarded = Outcome.fed(rows, "bars - --every 1m");
        assertThat(guarded.resultsLackingRows()).doesNotContain("2200");
        assertThat(guarded.err()).contains("--max-ahead off").doesNotContain("--out-of-order");

        Path run = dir.resolve("run");
        String open = Outcome.fed(rows, "bars - --every 1m --max-ahead off --dir", run)
                .results();
        assertThat(open).contains("2200-01-01T00:01:00Z");
        assertThat(Outcome.of("replay", run).results()).isEqualTo(open);
    }

    @Test
    void optionsThatCanDoNothingForAFileSaySo() throws IOException {
        String command = "bars --every 1m --idle 5s --allowed-lateness 1m";
        Path trades = file(TRADES);
        assertThat(Outcome.of(command, trades).err())
                .contains("--idle does nothing", "--allowed-lateness does nothing");
        assertThat(Outcome.of(command, trades, "--out-of-order 0s").err()).doesNotContain("--allowed-lateness");
        assertThat(Outcome.fed(Files.readString(trades), command, "-").err()).doesNotContain("Warning");
    }

    @Test
    void volumeWindowsNeedASizeColumn() {
        Outcome.fed("time,symbol,price\n", "bars - --every-volume 5").assertRefused(2, "--size");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --every 1m --slide 10s  | --every 1m --slide 20s           | --slide was 10s and is now 20s
            --every 1m              | --every 1m --offset -1s          | --offset was not given and is now -1s
            --every 1m --fill       | --every 1m                       | --fill was on
            --gap 1m                | --gap 2m                         | --gap was 1m
            --every-trades 2        | --every-volume 2                 | --every-trades was 2
            --every-turnover 1e2    | --every-turnover 100.5           | --every-turnover was 100 and
            --every 1m              | --every 1m --allowed-lateness 1s | --allowed-lateness was not
            --every 1m --idle 1s    | --every 1m --idle 2s             | --idle was 1s
            --gap 1m --max-ahead 1h | --gap 1m --max-ahead off         | --max-ahead was 1h and is now off
            --every 1m --early 1s   | --every 1m                       | --early was 1s
            --every 1m              | --every 1m --clock ingest        | --clock was not given
            --every 1h              | --every 1h --zone Asia/Kolkata   | --zone was UTC
            """)
    void everyOptionIsPartOfTheStoredJob(String first, String changed, String difference) throws IOException {
        Path trades = file(TRADES);
        Path run = dir.resolve("run");
        Outcome.of("bars", first, trades, "--dir", run).results();
        assertThat(Outcome.of("bars", first, trades, "--dir", run).err()).contains("already finished");
        Outcome.of("bars", changed, trades, "--dir", run).assertRefused(1, difference);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bars                                                 | --every 1m; or give --gap
            bars --every 1m --gap 1m                             | --every and --gap are two kinds
            bars --every-trades 1 --every-turnover 1             | --every-trades and --every-turnover
            bars --every 1m --slide 0s                           | --slide must be longer than 0
            bars --every 1m --slide 2m                           | --slide of at most --every
            bars --every 1d --slide 1ms                          | 86,400,000 windows
            bars --every 1m --slide 1s --fill                    | --fill is for windows that do not overlap
            bars --every 1m --offset -5                          | '-5' is no duration
            bars --gap 0s                                        | --gap must be longer than 0
            bars --gap 1m --slide 1s                             | --slide goes with --every
            bars --gap 1m --fill                                 | --fill goes with --every
            bars --every-trades 5 --offset 1s                    | --offset goes with --every
            bars --every-trades 0                                | no count
            bars --every-trades 1.5                              | no count
            bars --every-volume -1                               | no amount
            bars --every-turnover 1e38                           | no amount
            top --gap 1m                                         | top cannot rank the windows of --gap
            top --every-volume 1                                 | top cannot rank the windows of --every-volume
            bars --every 7m --zone Europe/London                 | --every 7m has no clear bounds in --zone
            bars --every 1d --slide 1h --zone Europe/London      | --slide 1h has no clear bounds in --zone
            bars --every 90m --zone Asia/Tokyo                   | as in --zone +09:00.
            bars --every 2h --slide 1h --zone America/New_York   | as in --zone -05:00.
            bars --every 1m --fill --allowed-lateness 1s         | --allowed-lateness cannot go with --fill
            bars --every-volume 5 --allowed-lateness 1s          | --allowed-lateness cannot go with --every-volume
            bars --gap 1m --early 1s                             | --early cannot go with --gap
            bars --every-trades 5 --early 1s                     | --early cannot go with --every-trades
            bars --every 1m --early 0s                           | --early must be longer than 0
            bars --every 1m --idle 0s                            | --idle must be longer than 0
            bars --every 1m --max-ahead never                    | or write off
            bars --every 1m --clock wall                         | --clock
            bars --every 1m --clock ingest --out-of-order 1s     | --out-of-order cannot go with --clock ingest
            bars --every 1m --clock ingest --allowed-lateness 1s | --allowed-lateness cannot go with --clock ingest
            bars --every 1m --clock ingest --idle 1s             | --idle cannot go with --clock ingest
            bars --every 1m --clock ingest --max-ahead 1s        | --max-ahead cannot go with --clock ingest
            """)
    void whatIsImpossibleIsRefusedBeforeAnyFileIsLookedAt(String command, String advice) {
        Outcome.of(command, dir.resolve("missing.csv"), "--out", dir.resolve("out"), "--dir", dir.resolve("run"))
                .assertRefused(2, advice);
        assertThat(dir).isEmptyDirectory();
    }

    @Test
    void filledBarsOfTradesWithoutSizesHaveNoVolumeEither() {
        String trades = "time,symbol,price\n2025-01-06T09:30:00Z,A,1\n2025-01-06T09:32:00Z,A,2\n";
        assertThat(Outcome.fed(trades, "bars - --every 1m --fill")
                        .results()
                        .lines()
                        .skip(1)
                        .map(bar -> bar.substring(bar.indexOf(",A,"))))
                .containsExactly(",A,1,1,1,1,,,1", ",A,1,1,1,1,,,0", ",A,2,2,2,2,,,1");
    }
}
