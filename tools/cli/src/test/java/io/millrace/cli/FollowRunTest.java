package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Commands that follow the journal of another, or warm up from it. */
@Timeout(120)
class FollowRunTest {
    private static final String HEADER = "time,symbol,price,size\n";
    private static final String BARS = "bars --every 1m";

    @TempDir
    Path dir;

    /** A row a second, from one second of the morning up to another. */
    private static String rows(int from, int to, String cents) {
        return IntStream.range(from, to)
                .mapToObj(second -> Instant.parse("2025-01-06T09:00:00Z").plusSeconds(second) + ",S" + second % 3 + ","
                        + (100 + second % 17) + cents + ",1\n")
                .collect(Collectors.joining());
    }

    private static String rows(int from, int to) {
        return rows(from, to, ".25");
    }

    private static CompletableFuture<Outcome> inBackground(Object... words) {
        return CompletableFuture.supplyAsync(() -> Outcome.of(words), task -> new Thread(task).start());
    }

    @Test
    void followersOfAProcessThatIsKilledAndRestartedEndWithItsBytes() throws IOException {
        Path run = dir.resolve("run");
        Path out = dir.resolve("bars.csv");
        Path seen = dir.resolve("seen.csv");
        CompletableFuture<Outcome> replay = inBackground("replay --follow", run, "--out", seen);
        CompletableFuture<Outcome> job;
        try (Child writer = Child.start(Child.FLAGS, dir.resolve("stderr"), BARS, "- --dir", run, "--out", out)) {
            writer.await(() -> Files.exists(run.resolve("job.lock")));
            job = inBackground(BARS, "--follow", run);
            writer.process().getOutputStream().write((HEADER + rows(0, 400)).getBytes(UTF_8));
            writer.process().getOutputStream().flush();
            writer.await(() -> replay.isDone() || seen.toFile().length() > 1000);
        }
        assertThat(replay).isNotDone();
        Outcome.fed(HEADER + rows(0, 900), BARS, "- --dir", run, "--out", out).results();
        replay.join().results();
        assertThat(seen).hasSameBinaryContentAs(out).content().hasLineCount(46);
        assertThat(job.join().results()).isEqualTo(Files.readString(out));
    }

    @Test
    void aFollowingJobTakesItsEndBackWhenTheRunDoes() throws IOException {
        Path run = dir.resolve("run");
        Path out = dir.resolve("bars.csv");
        Path own = dir.resolve("own.csv");
        Object[] following = {BARS, "--follow", run, "--dir", dir.resolve("follower"), "--out", own};
        // The last line is cut short, so it is a row only until the pipe goes on.
        Outcome.fed(HEADER + rows(0, 200).strip(), BARS, "- --dir", run, "--out", out)
                .results();
        Outcome.of(following).results();
        assertThat(own).hasSameBinaryContentAs(out);
        assertThat(Outcome.of(following).err()).contains("already finished");

        Outcome.fed(HEADER + rows(0, 500), BARS, "- --dir", run, "--out", out).results();
        Outcome.of(following).results();
        assertThat(own).hasSameBinaryContentAs(out).content().hasLineCount(28);
    }

    @Test
    void aFollowingJobRefusesAnotherJournalInThePlaceOfItsOwn() throws IOException {
        Path run = dir.resolve("run");
        Object[] following = {BARS, "--follow", run, "--dir", dir.resolve("follower"), "--out", dir.resolve("own.csv")};
        Outcome.fed(HEADER + rows(0, 200), BARS, "- --dir", run).results();
        Outcome.of(following).results();
        Files.move(run, dir.resolve("moved"));
        Outcome.fed(HEADER + rows(0, 500), BARS, "- --dir", run).results();
        assertThat(Outcome.of(following).err()).contains("is not the one that this job has read");
    }

    @Test
    void aWarmedJobHasEarlierDaysInItsStateAndNotInItsOutput() throws IOException {
        String query =
                "SELECT time, symbol, SUM(price) OVER (PARTITION BY symbol ORDER BY time ROWS 150 PRECEDING) AS total FROM t";
        // The days' prices need other types.
        List<String> days = List.of(rows(0, 300, ".125"), rows(300, 600, "000"), rows(600, 900, ".5"));
        Path job = dir.resolve("job.yaml");
        String yaml =
                "sources:\n  t:\n    from: day.csv\nqueries:\n  totals:\n    sql: " + query + "\n    to: totals.csv\n";
        Files.writeString(job, yaml);
        Files.writeString(dir.resolve("day.csv"), HEADER + String.join("", days));
        Outcome.of("run", job).results();
        List<String> whole = Files.readAllLines(dir.resolve("totals.csv"));
        List<String> expected =
                Stream.concat(whole.stream().limit(1), whole.stream().skip(601)).toList();
        for (int day = 0; day < 3; day++) {
            Files.writeString(dir.resolve("day.csv"), HEADER + days.get(day));
            Outcome.of("run", job, "--dir", dir.resolve("day-" + day)).results();
        }

        Outcome.of(
                        "run",
                        job,
                        "--dir",
                        dir.resolve("by-flag"),
                        "--warm-up",
                        dir.resolve("day-0"),
                        "--warm-up",
                        dir.resolve("day-1"))
                .results();
        assertThat(Files.readAllLines(dir.resolve("totals.csv"))).hasSize(301).isEqualTo(expected);

        Files.writeString(job, "dir: by-key\nwarm_up: [day-0, day-1]\n" + yaml);
        Outcome.of("run", job).results();
        Files.move(dir.resolve("day-0"), dir.resolve("gone"));
        assertThat(Outcome.of("replay", dir.resolve("by-key")).results().lines())
                .isEqualTo(expected);
        assertThat(Outcome.of("run", job).err()).contains("already finished");
    }

    @Test
    void whatCannotBeWarmedIsRefused() throws IOException {
        Path trades = Files.writeString(dir.resolve("trades.csv"), HEADER + rows(0, 10));
        Path sectors = Files.writeString(dir.resolve("sectors.csv"), "symbol,sector\nS1,oil\n");
        assertThat(Outcome.of(BARS, trades, "--warm-up", dir).err()).contains("--warm-up needs --dir");
        assertThat(Outcome.of(BARS, trades, "--dir", dir.resolve("new"), "--warm-up", dir.resolve("none"))
                        .err())
                .contains("does not exist");
        Word query = new Word("SELECT time, sector FROM t JOIN s ON t.symbol = s.symbol");
        Outcome.of("sql", query, new Word("t=" + trades), new Word("s=" + sectors), "--dir", dir.resolve("old"))
                .results();
        assertThat(Outcome.of(
                                "sql",
                                query,
                                new Word("t=" + trades),
                                new Word("s=" + sectors),
                                "--dir",
                                dir.resolve("next"),
                                "--warm-up",
                                dir.resolve("old"))
                        .err())
                .contains("Leave out --warm-up");
    }
}
