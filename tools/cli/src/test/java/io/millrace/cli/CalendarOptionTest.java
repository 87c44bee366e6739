package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalendarOptionTest {
    private static final Path NEW_YORK = Outcome.ROOT.resolve("examples/calendars/new-york.yaml");

    @TempDir
    Path dir;

    private Path trades;

    /** Around Thanksgiving, in New York's time: before an open, at a close, on the holiday, and after an early close. */
    @BeforeEach
    void writeTrades() throws IOException {
        trades = Files.writeString(
                dir.resolve("t.csv"),
                Stream.of(
                                "11-27T09:29",
                                "11-27T09:30",
                                "11-27T15:59",
                                "11-27T16:00",
                                "11-28T10:00",
                                "11-29T12:45",
                                "11-29T13:30",
                                "12-02T10:30")
                        .map(time -> "2024-" + time + ":00,A,1,1\n")
                        .collect(Collectors.joining("", "time,symbol,price,size\n", "")));
    }

    /** Each bar's bounds and its last column. */
    private static List<String> windows(Outcome outcome) {
        return outcome.results()
                .lines()
                .skip(1)
                .map(line -> line.replaceAll("2024-|:00-05:00", "").replaceAll(",A,(.*,)?", " "))
                .toList();
    }

    private Outcome bars(String options) {
        return Outcome.of("bars", trades, options, "--calendar", NEW_YORK);
    }

    @Test
    void aSessionIsOneBarInTheCalendarsZoneAndOtherRowsAreCountedAsFiltered() {
        Outcome sessions = bars("--every session");
        assertThat(windows(sessions))
                .containsExactly("11-27T09:30,11-27T16:00 2", "11-29T09:30,11-29T13:00 1", "12-02T09:30,12-02T16:00 1");
        assertThat(sessions.err()).contains("8 rows read, 0 late, 0 rejected, 4 filtered; 3 results");
        assertThat(bars("--every session --zone UTC --input-zone America/New_York")
                        .results())
                .contains("2024-11-27T14:30:00Z,2024-11-27T21:00:00Z");
        assertThat(windows(bars("--every session --closed right"))).contains("11-27T09:30,11-27T16:00 3");
        assertThat(bars("--every-trades 2").err()).contains("4 filtered; 2 results");
    }

    @Test
    void barsAreCutAtTheCloseAndFilledOnlyWhileTheMarketIsOpen() {
        assertThat(windows(bars("--every 3h --fill")))
                .startsWith(
                        "11-27T09:30,11-27T12:30 1",
                        "11-27T12:30,11-27T15:30 0",
                        "11-27T15:30,11-27T16:00 1",
                        "11-29T09:30,11-29T12:30 0",
                        "11-29T12:30,11-29T13:00 1",
                        "12-02T09:30,12-02T12:30 1");
    }

    @Test
    void weeksMonthsAndTheClosedSideNeedNoCalendar() {
        String zone = "--zone America/New_York";
        assertThat(windows(Outcome.of("bars", trades, zone, "--every 1w")))
                .containsExactly("11-25T00:00,12-02T00:00 7", "12-02T00:00,12-09T00:00 1");
        assertThat(windows(Outcome.of("bars", trades, zone, "--every 1mo")))
                .startsWith("11-01T00:00:00-04:00,12-01T00:00 7");
        assertThat(windows(Outcome.of("bars", trades, zone, "--every 1m --closed right")))
                .contains("11-27T15:59,11-27T16:00 1");
        assertThat(Outcome.of("top", trades, zone, "--every 1w").results()).hasLineCount(3);
    }

    @Test
    void theCalendarIsStoredWithTheJobAndCannotChange() throws IOException {
        Path own = Files.copy(NEW_YORK, dir.resolve("own.yaml"));
        Path run = dir.resolve("run");
        Object[] command = {"bars", trades, "--every session --closed right --calendar", own, "--dir", run};
        String first = Outcome.of(command).results();
        Files.writeString(own, "# A comment changes nothing.\n", StandardOpenOption.APPEND);
        assertThat(Outcome.of(command).err()).contains("already finished");
        Files.writeString(own, Files.readString(own).replace("2027-12-24", "2027-12-24, 2028-01-17, 2028-02-21"));
        Outcome.of(command).assertRefused(1, "--calendar has gained '2028-01-17 closed' and 1 more", "give --upgrade");
        Files.delete(own);
        assertThat(Outcome.of("replay", run).results()).isEqualTo(first);
    }

    @Test
    void sqlAndJobFilesFollowIt() throws IOException {
        String query =
                "SELECT window_start, window_end, symbol, COUNT(*) AS n FROM TABLE(TRADING_DAY(TABLE t, DESCRIPTOR(\"time\")))"
                        + " GROUP BY window_start, window_end, symbol";
        List<String> sessions = windows(bars("--every session"));
        assertThat(windows(Outcome.of("sql", new Word(query), "t=" + trades, "--calendar", NEW_YORK)))
                .isEqualTo(sessions);
        Files.copy(NEW_YORK, dir.resolve("own.yaml"));
        Path job = Files.writeString(
                dir.resolve("job.yaml"),
                "calendar: own.yaml\ndir: run\nsources:\n  t:\n    from: t.csv\nqueries:\n  q:\n    sql: " + query);
        assertThat(windows(Outcome.of("run", job))).isEqualTo(sessions);
        Files.delete(dir.resolve("own.yaml"));
        assertThat(windows(Outcome.of("replay", dir.resolve("run")))).isEqualTo(sessions);
        Outcome.of("run", job).assertRefused(2, "job.yaml, line 1", "own.yaml does not exist");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            zone: Mars~hours: 09:30-16:00                                       | line 1: 'Mars' is no time zone
            zone: UTC                                                           | needs the key 'hours'
            zone: UTC~hours: [9-16]                                             | line 2:
            zone: UTC~hours: 09:30-16:00~days: [mon-fri]                        | line 3: 'mon-fri' is no day
            zone: UTC~hours: 09:30-16:00~close: []                              | line 3: There is no key 'close' here. The nearest is 'closed'
            zone: UTC~hours: 09:30-16:00~closed:~- 2024-01-01~- 2024-02-30      | line 5: '2024-02-30' is no date
            zone: UTC~hours: 09:30-16:00~special:~  2024-01-02: []              | line 4:
            zone: UTC~hours: 09:30-16:00~special: {2024-01-03: [15:00-10:00]}   | line 3:
            zone: UTC~hours: [09:30-16:00                                       | This is not YAML
            zone: UTC~hours:\u00a0x~days: [mon]                                  | no-break space
            time,price                                                          | This is no calendar
            """)
    void aMistakeInTheFileIsShownAtItsLine(String yaml, String message) throws IOException {
        Path file = Files.writeString(dir.resolve("c.yaml"), yaml.replace('~', '\n'));
        Outcome.of("bars - --every 1m --calendar", file).assertRefused(2, "c.yaml, line", message);
    }

    @Test
    void conflictingOptionsAreRefused() {
        Outcome.of("bars - --every session").assertRefused(2, "--every session needs --calendar FILE");
        Outcome.of("bars - --every 1w --slide 1d").assertRefused(2, "--slide", "--every 1w");
        Outcome.of("bars - --gap 1m --closed right").assertRefused(2, "--closed goes with --every");
        Outcome.of("bars - --every 0mo").assertRefused(2, "longer than 0");
        bars("--every 1h --slide 1m").assertRefused(2, "--slide cannot go with --calendar");
        bars("--every 1h --offset 1m").assertRefused(2, "--offset cannot go with --calendar");
        Outcome.of("sql", new Word("SELECT * FROM t"), "t=" + trades, "--calendar", NEW_YORK)
                .assertRefused(2, "--calendar would do nothing");
        bars("--every 2d").assertRefused(2, "give session, 1w or 1mo");
    }
}
