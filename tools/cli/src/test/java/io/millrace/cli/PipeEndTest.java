package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import io.millrace.InputEnd;
import io.millrace.cli.command.Shell;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With a directory, the end of a pipe is provisional. */
class PipeEndTest {
    private static final String HEADER = "time,symbol,price,size\n";
    private static final String FIRST = "2025-01-06T09:30:01Z,A,10,1\n2025-01-06T09:30:04Z,A,11,2\n";
    private static final String LINE = "2025-01-06T09:30:05Z,A,12,345\n";
    private static final String TORN = "2025-01-06T09:30:05Z,A,12,3";
    private static final String REST = "2025-01-06T09:30:05Z,A,13,4\n2025-01-06T09:30:08Z,B,14,5\n";
    private static final String BARS = "bars - --every 3s";

    @TempDir
    Path dir;

    private Outcome job(String stdin, String query, Object... more) {
        return Outcome.fed(
                stdin,
                Stream.concat(Stream.of(query, "--dir", dir.resolve("run")), Stream.of(more))
                        .toArray());
    }

    private Outcome toFiles(String stdin, String query) {
        return job(stdin, query, "--out", dir.resolve("out"), "--rejects", dir.resolve("rejects"));
    }

    private void assertOutputIsOf(String unbroken, String query) {
        Outcome.fed(unbroken, query, "--out", dir.resolve("unbroken"), "--rejects /dev/null")
                .results();
        assertThat(dir.resolve("out")).hasSameTextualContentAs(dir.resolve("unbroken"));
        Outcome.of("replay", dir.resolve("run"), "--out", dir.resolve("replayed"), "--rejects /dev/null")
                .results();
        assertThat(dir.resolve("replayed")).hasSameBinaryContentAs(dir.resolve("unbroken"));
        Outcome.of("journal verify", dir.resolve("run")).results();
    }

    @ParameterizedTest
    @ValueSource(strings = {BARS, BARS + " --format table", "top - --every 3s --format jsonl --workers 2"})
    void theLastWindowsAreWrittenAndNewRowsGoOnFromBeforeThem(String query) {
        toFiles(HEADER + FIRST, query).results();
        assertOutputIsOf(HEADER + FIRST, query);

        toFiles(HEADER + LINE, query).results();
        toFiles(HEADER + REST, query).results();
        assertOutputIsOf(HEADER + FIRST + LINE + REST, query);
    }

    @Test
    void stdoutGetsTheLastWindowsAgainComplete() {
        assertThat(job(HEADER + FIRST, BARS).results()).hasLineCount(3);
        String unbroken = Outcome.fed(HEADER + FIRST + REST, BARS).results();
        assertThat(job(HEADER + REST, BARS).results()).isEqualTo(unbroken.replaceFirst("(?m)^2025.*\n", ""));
    }

    @Test
    void aFeedThatCameInPartsIsNotTakenAgainFromItsStart() {
        toFiles(HEADER + FIRST, BARS).results();
        toFiles(HEADER + LINE, BARS).results();
        assertThat(toFiles(HEADER + FIRST + LINE + REST, BARS).err()).contains("very first row", "only the new rows");

        toFiles(HEADER + REST, BARS).results();
        assertOutputIsOf(HEADER + FIRST + LINE + REST, BARS);
    }

    @Test
    void aGreetingDoesNotMakeAFeedSeemSentAgain() {
        String greeting = "{\"type\":\"subscribed\"}\n";
        String trade = "{\"type\":\"trade\",\"time\":\"2025-01-02T10:0%d:00Z\",\"price\":1}\n";
        String first = trade.replace("%d", "1");
        String second = trade.replace("%d", "2");
        String third = trade.replace("%d", "3");
        toFiles(greeting + first, BARS).results();
        toFiles(greeting + second, BARS).results();
        toFiles(greeting + second + third, BARS).results();
        assertOutputIsOf(greeting + first + second + third, BARS);
    }

    @Test
    void aFeedThatIsSentAgainAndEndsShortChangesNothing() {
        toFiles(HEADER + FIRST + LINE, BARS).results();
        assertThat(toFiles(HEADER + FIRST, BARS).err()).contains("ended before line", "Nothing has changed");

        toFiles(HEADER + FIRST + LINE + REST, BARS).results();
        assertOutputIsOf(HEADER + FIRST + LINE + REST, BARS);
    }

    @Test
    void aPipeThatBringsNothingNewLeavesTheEndAsItIs() {
        job(HEADER + FIRST + TORN, BARS).results();
        for (String stdin : List.of("", HEADER, HEADER + FIRST, HEADER + FIRST + TORN)) {
            Outcome again = job(stdin, BARS);
            assertThat(again.results()).isEmpty();
            assertThat(again.err()).contains("already finished");
        }
    }

    @Test
    void aTornLineCountsOnlyInTheEndAndIsSetAsideIfTheJobGoesOn() throws IOException {
        toFiles(HEADER + FIRST + TORN, BARS).results();
        assertOutputIsOf(HEADER + FIRST + TORN, BARS);

        toFiles(HEADER + REST, BARS).results();
        toFiles(HEADER + "2025-01-06T09:30:09Z,A,1,1\n", BARS).results();
        assertOutputIsOf(HEADER + FIRST + REST + "2025-01-06T09:30:09Z,A,1,1\n", BARS);
        assertThat(Files.readAllLines(dir.resolve("rejects")))
                .hasSize(2)
                .last()
                .asString()
                .contains("stdin,4,", "no line break", TORN);
    }

    @Test
    void aFeedThatIsSentAgainGivesTheUnbrokenRunWhereverItBroke() throws IOException {
        String json = (FIRST + LINE + REST)
                .replaceAll(
                        "(?m)^(.*),(.*),(.*),(.*)$", "{\"time\":\"$1\",\"symbol\":\"$2\",\"price\":$3,\"size\":$4}");
        Path root = dir;
        for (String feed : List.of(HEADER + FIRST + LINE + REST, json)) {
            dir = Files.createTempDirectory(root, "feed");
            for (int end = feed.indexOf("09:30:04"); end < feed.length(); end += 13) {
                toFiles(feed.substring(0, end), BARS).results();
            }
            toFiles(feed, BARS).results();
            assertOutputIsOf(feed, BARS);
            assertThat(Files.readAllLines(dir.resolve("rejects"))).hasSize(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", HEADER, "time,sym", HEADER + "2025-01-06T09:3"})
    void aProducerThatDiedBeforeItsFirstRowCanBeStartedAgain(String sent) {
        toFiles(sent, BARS);
        toFiles(HEADER + FIRST, BARS).results();
        assertOutputIsOf(HEADER + FIRST, BARS);
    }

    @Test
    void aPipeBesideAFileGoesOnToo() throws IOException {
        Path file = Files.writeString(dir.resolve("c.csv"), HEADER + FIRST.replace(",A,", ",C,"));
        String query = "bars - " + file + " --every 1h";
        toFiles(HEADER + FIRST, query).results();
        toFiles(HEADER + REST, query).results();
        assertThat(dir.resolve("out"))
                .content()
                .hasLineCount(4)
                .contains(",A,10,13,10,13,7,", ",B,", ",C,10,11,10,11,3,");
    }

    @Test
    void aStopJournalsWhatHadBeenReadAhead() throws IOException {
        Shell[] shell = new Shell[1];
        // The first results come while most of the rows still wait to be parsed.
        OutputStream stopping = new OutputStream() {
            @Override
            public void write(int b) {
                shell[0].signals().askToStop();
            }
        };
        String rows = FIRST + LINE.repeat(5000);
        shell[0] = Outcome.shell(
                new ByteArrayInputStream((HEADER + rows).getBytes(StandardCharsets.UTF_8)),
                stopping,
                OutputStream.nullOutputStream(),
                false);
        assertThat(Main.run(
                        shell[0],
                        Outcome.arguments(BARS, "--workers 0 --dir", dir.resolve("run"))
                                .toArray(String[]::new)))
                .isZero();

        assertThat(job(HEADER + REST, BARS).err()).contains("goes on after 5,002 rows");
    }

    @Test
    void aQueryWhoseProducerDiedAtOnceCanBeStartedAgain() {
        Object[] sql = {new Word("SELECT symbol, size FROM trades"), "trades=-"};
        job("", "sql", sql);
        assertThat(job(HEADER + FIRST, "sql", sql).results()).isEqualTo("symbol,size\nA,1\nA,2\n");
    }

    @Test
    void newRowsForAJobThatHasFinishedForGoodAreRefused() {
        job(HEADER + FIRST, BARS).results();
        Checkpoint ended = Checkpoints.save(dir.resolve("run"), "ended", InputEnd.ENDED);
        Object[] next = {BARS, "--dir", dir.resolve("next"), "--savepoint", ended.path()};
        Outcome.fed(HEADER, next).results();
        Outcome.fed(HEADER + REST, next).assertRefused(1, "finished for good", "another --dir");
    }

    @Test
    void aSavepointIsOfTheStateBeforeTheEnd() {
        job(HEADER + FIRST, BARS).results();
        Outcome.of("checkpoint save", dir.resolve("run"), "noon").results();
        Outcome next = Outcome.fed(
                HEADER + REST, BARS, "--dir", dir.resolve("next"), "--savepoint", dir.resolve("run/savepoints/noon"));
        assertThat(next.results())
                .hasLineCount(3)
                .isEqualTo(job(HEADER + REST, BARS).results());
    }
}
