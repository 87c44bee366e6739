package io.millrace.cli;

import static io.millrace.cli.ChangingJob.trades;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes jobs in their directories. {@code -Dmillrace.upgrades=N} runs more seeds. */
class UpgradeCommandTest {
    private static final String VOLUMES =
            "SELECT window_start, symbol, SUM(size) AS volume FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(time), INTERVAL '1' MINUTE)) %s GROUP BY window_start, window_end, symbol";

    @TempDir
    Path dir;

    static IntStream seeds() {
        return IntStream.rangeClosed(1, Integer.getInteger("millrace.upgrades", 2));
    }

    private Path at(String name) {
        return dir.resolve(name);
    }

    private Outcome stored(String stdin, Object... words) {
        return Outcome.fed(
                stdin,
                Stream.concat(Stream.of(words), Stream.of("--dir", at("run"))).toArray());
    }

    /** Leaves a job in mid-run, with its windows open. */
    private void stopAfter(String rows, Object... words) {
        Outcome stopped = stored(
                rows + "unreadable\n",
                Stream.concat(Stream.of(words), words[0].equals("run") ? Stream.empty() : Stream.of("--strict"))
                        .toArray());
        assertThat(stopped.err()).contains("the row has 1 field");
        assertThat(stopped.exit()).isEqualTo(1);
    }

    private Path job(String source, String... queries) throws IOException {
        StringBuilder text = new StringBuilder("sources:\n  t: {strict: true, " + source + "}\nqueries:\n");
        for (int i = 0; i < queries.length; i += 2) {
            text.append("  %s:\n    to: %s.csv\n    sql: |\n      %s\n"
                    .formatted(queries[i].substring(0, 1), queries[i], queries[i + 1]));
        }
        return Files.writeString(at("job.yaml"), text);
    }

    private Map<Path, String> files() throws IOException {
        try (Stream<Path> all = Files.walk(dir)) {
            return all.filter(Files::isRegularFile)
                    .collect(Collectors.toMap(
                            file -> file,
                            file -> file.toFile().length() + " " + file.toFile().lastModified()));
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aJobThatIsUpgradedTwiceHasTheOutputsOfTheLastRunFromTheStart(int seed) throws IOException {
        Random random = new Random(seed * 7919L);
        ChangingJob job = ChangingJob.first(random);
        int sent = 0;
        for (int generation = 1; generation <= 2; generation++) {
            int until = sent + 1 + random.nextInt(400);
            Object[] command = {"run", job.writeIn(dir, "-"), "--upgrade --workers", random.nextInt(3)};
            if (random.nextBoolean()) {
                stopAfter(trades(sent, until), command);
            } else {
                stored(trades(sent, until), command).results();
            }
            sent = until;
            job = job.next(random, generation);
        }
        stored(trades(sent, 1000), "run", job.writeIn(dir, "-"), "--upgrade").results();

        Outcome.fed(trades(0, 1000), "run", job.writeIn(at("whole"), "-")).results();
        job.assertOutputs(dir, at("whole"));
        assertThat(at(job.files().get("bars")))
                .hasContent(Outcome.of("replay", at("run"), "--query bars").results());
    }

    @Test
    void aChangedPresetIsRefusedUntilItHasTheFlagAndANewOutput() throws IOException {
        stopAfter(trades(0, 300), "top - --every 1m --out", at("old.csv"));
        String old = Files.readString(at("old.csv"));
        Map<Path, String> before = files();

        assertThat(stored("", "top - --every 2m --upgrade --explain --out", at("old.csv"))
                        .results())
                .containsPattern("kept +source +trades")
                .containsPattern("rebuilt +operator +top ")
                .contains("needs a new output");
        assertThat(files()).isEqualTo(before);
        stored(trades(300, 600), "top - --every 2m --out", at("new.csv"))
                .assertRefused(1, "--every was 1m", "give --upgrade");
        stored(trades(300, 600), "top - --every 2m --upgrade --out", at("old.csv"))
                .assertRefused(1, "'results' has changed", "old.csv has been written before");
        stored(trades(300, 600), "top - --every 2m --upgrade --out", at("new.csv"))
                .results();

        assertThat(at("old.csv")).hasContent(old);
        assertThat(at("new.csv"))
                .hasContent(Outcome.fed(trades(0, 600), "top - --every 2m").results());
    }

    @Test
    void aFinishedJobGainsAQueryAndAColumnThatItsFileAlwaysHad() throws IOException {
        Files.writeString(at("t.csv"), trades(0, 300));
        stored(
                        "",
                        "run",
                        job(
                                "from: t.csv, columns: {time: TIMESTAMP, size: BIGINT}",
                                "a",
                                "SELECT SUM(size) AS s FROM t"))
                .results();
        Path changed = job(
                "from: t.csv, columns: {time: TIMESTAMP, symbol: VARCHAR, size: BIGINT}",
                "b",
                "SELECT COUNT(*) AS n, COUNT(symbol) AS named FROM t",
                "a",
                "select sum(size) as s from t");

        assertThat(stored("", "run", changed, "--upgrade").err()).contains("kept a; new b");
        assertThat(at("b.csv")).hasContent("n,named\n300,0\n");
        assertThat(stored("", "run", changed).err()).contains("already finished");
    }

    @Test
    void aFeedsNewColumnIsNullInOldRowsAndOtherOutputsGoOn() throws IOException {
        String moving = ChangingJob.QUERIES.get("moving").replace(" N)", " 1)").replace("trades", "t");
        stopAfter(trades(0, 200), "run", job("from: '-'", "a", VOLUMES.formatted(""), "m", moving));
        Path changed = job("from: '-'", "a", VOLUMES.formatted(""), "m", moving, "v", "SELECT venue FROM t");
        String wider = trades(200, 400).replace("\n", ",X\n").replaceFirst(",X", ",venue");

        stored(wider, "run", changed, "--upgrade").results();

        assertThat(Files.readAllLines(at("v.csv")))
                .hasSize(401)
                .filteredOn("X"::equals)
                .hasSize(200);
        assertThat(at("a.csv"))
                .hasContent(Outcome.fed(trades(0, 400), "sql", new Word(VOLUMES.formatted("")), "t=-")
                        .results());
        assertThat(at("m.csv"))
                .hasContent(Outcome.fed(trades(0, 400), "sql", new Word(moving), "t=-")
                        .results());
    }

    @Test
    void aSourcesConditionAndReadingOptionsAreUpstreamOfItsQueries() throws IOException {
        String query = VOLUMES.formatted("");
        stopAfter(trades(0, 200), "run", job("from: '-', where: size > 5", "a", query));

        assertThat(stored("", "run", job("from: '-', where: SIZE>5", "a", query), "--upgrade --explain")
                        .results())
                .doesNotContain("rebuilt");
        stored(trades(200, 300), "run", job("from: '-', where: size > 50", "a", query), "--upgrade")
                .assertRefused(1, "needs a new output");
        for (String zone : List.of("Europe/London", "Europe/Lisbon")) {
            String source = "from: '-', where: size > 5, input_zone: " + zone;
            assertThat(stored("", "run", job(source, "a", query), "--upgrade --explain")
                            .results())
                    .contains("is now " + zone, "needs a new output");
            assertThat(stored(trades(0, 0), "run", job(source, "a" + zone.substring(7), query), "--upgrade")
                            .err())
                    .contains("rebuilt a", "stay as they were read");
        }
    }

    @Test
    void aSourceWidensAColumnAndAReferenceTableComesWithItsQuery() throws IOException {
        String query = VOLUMES.formatted("WHERE size > 5");
        stopAfter(trades(0, 200), "run", job("from: '-', type: {size: BIGINT, symbol: VARCHAR(2)}", "a", query));
        Files.writeString(at("s.csv"), "symbol,sector\nS0,Oil\n");
        Path changed = job(
                "from: '-', type: {size: 'DECIMAL(30,2)', symbol: VARCHAR(8)}}\n  s: {from: s.csv",
                "a",
                query,
                "j",
                "SELECT time, sector FROM t JOIN s USING (symbol)");

        assertThat(stored(trades(200, 400), "run", changed, "--upgrade").err()).contains("kept a; new j");

        assertThat(at("a.csv"))
                .hasContent(Outcome.fed(trades(0, 400), "sql", new Word(query), "t=-")
                        .results());
        assertThat(Files.readAllLines(at("j.csv")))
                .hasSize(1
                        + (int) trades(0, 400)
                                .lines()
                                .filter(row -> row.contains("S0"))
                                .count());
    }

    @Test
    void aLateFileChangesWithItsQueriesAndAnUnchangedResultMayGetANewFile() throws IOException {
        String source = "from: '-', out_of_order: 0s, late: ";
        String rows = trades(200, 400) + "2025-01-06T14:30:00Z,S0,1\n";
        stopAfter(trades(0, 200), "run", job(source + "late.csv", "a", VOLUMES.formatted("")));
        String[] queries = {"a2", VOLUMES.formatted(""), "b", VOLUMES.formatted("WHERE size < 9")};

        stored(rows, "run", job(source + "late.csv", queries), "--upgrade")
                .assertRefused(1, "late.csv has been written before");
        stored(rows, "run", job(source + "late2.csv", queries), "--upgrade").results();

        Path whole =
                Files.copy(at("job.yaml"), Files.createDirectory(at("whole")).resolve("job.yaml"));
        Outcome.fed(trades(0, 400) + "2025-01-06T14:30:00Z,S0,1\n", "run", whole)
                .results();
        for (String file : List.of("a2.csv", "b.csv", "late2.csv")) {
            assertThat(at(file)).hasSameTextualContentAs(at("whole").resolve(file));
        }
    }

    @Test
    void aParameterOfAnotherTypeChangesTheStepsThatReadIt() throws IOException {
        Word query = new Word("SELECT SUM(size / :lot) AS lots FROM t");
        stopAfter(trades(0, 200), "sql", query, "t=- --param lot=7 --out", at("a.csv"));
        stored(trades(200, 400), "sql", query, "t=- --param lot=7.0 --upgrade --out", at("a.csv"))
                .assertRefused(1, "needs a new output");
        stored(trades(200, 400), "sql", query, "t=- --param lot=7.0 --upgrade --out", at("b.csv"))
                .results();
        assertThat(at("b.csv"))
                .hasContent(Outcome.fed(trades(0, 400), "sql", query, "t=- --param lot=7.0")
                        .results());
    }

    @Test
    void aReplayOfAWarmedJobThatWasUpgradedSaysThatItMayDiffer() {
        stopAfter(trades(0, 100), "top - --every 1m");
        Object[] next = {"top - --upgrade --dir", at("next"), "--warm-up", at("run")};
        Outcome.fed(
                        trades(100, 200),
                        Stream.concat(Stream.of(next), Stream.of("--every 1m")).toArray())
                .results();
        assertThat(Outcome.fed(
                                trades(200, 400),
                                Stream.concat(Stream.of(next), Stream.of("--every 2m"))
                                        .toArray())
                        .err())
                .contains("withheld");
        assertThat(Outcome.of("replay", at("next")).err()).contains("has been changed since it began");
    }

    @Test
    void anUnchangedResultMayGetANewQueueWhichIsFilledUnlessItAppends() throws IOException {
        String all = "SELECT size FROM t";
        stopAfter(trades(0, 200), "run", job("from: '-'", "a", all));
        Path changed = job("from: '-'", "a", all, "b", all);
        String text = Files.readString(changed);
        Files.writeString(changed, text.replace("a.csv", "chronicle://" + at("queue") + "?append"));
        assertThat(stored("", "run", changed, "--upgrade --explain").results()).containsPattern("kept +output +a ");
        Files.writeString(changed, text.replace("a.csv", "chronicle://" + at("queue")));
        assertThat(stored(trades(200, 300), "run", changed, "--upgrade").err()).contains("rebuilt a", "600 results");
    }

    @Test
    void filesThatHaveBeenReadCannotBeReadInAnotherWay() throws IOException {
        Path file = Files.writeString(at("t.csv"), trades(0, 10));
        stored("", "top", file, "--every 1m").results();

        stored("", "top", file, "--every 1m --upgrade --input-zone Asia/Tokyo")
                .assertRefused(1, "--input-zone was UTC", "--upgrade cannot change that");
        stored("", "top", Files.copy(file, at("u.csv")), "--every 1m --upgrade")
                .assertRefused(1, "input 1 was", "--upgrade cannot change that");
    }

    @Test
    void theNewJobIsInForceOnceItsCheckpointIsThoughTheKillLeftTheOldOnesFile() throws IOException {
        stopAfter(trades(0, 200), "top - --every 1m");
        byte[] old = Files.readAllBytes(at("run/job.properties"));
        stopAfter(trades(200, 300), "top - --every 2m --upgrade");
        Files.move(at("run/job.properties"), at("run/job.1.properties"));
        Files.write(at("run/job.properties"), old);

        stored(trades(300, 400), "top - --every 1m").assertRefused(1, "--every was 2m");
        stored(trades(300, 400), "top - --every 2m").results();

        assertThat(at("run/job.1.properties")).doesNotExist();
        assertThat(Outcome.of("replay", at("run")).results())
                .isEqualTo(Outcome.fed(trades(0, 400), "top - --every 2m").results());
    }

    @ParameterizedTest
    @ValueSource(strings = {"--every session", "--gap 10m"})
    void aCalendarGainsAHolidayToComeAndNotAPastOne(String windows) throws IOException {
        String calendar = "zone: UTC\nhours: ['09:00-17:00']\nclosed: [%s]\n";
        Object[] command = {"bars - --upgrade", windows, "--calendar", at("days.yaml"), "--out", at("bars.csv")};
        IntFunction<String> day = date -> "2025-01-%02dT10:00:00Z,A,1,1\n".formatted(date);
        String header = "time,symbol,price,size\n";
        Files.writeString(at("days.yaml"), calendar.formatted("2025-01-01"));
        stopAfter(header + day.apply(6) + day.apply(7), command);

        Files.writeString(at("days.yaml"), calendar.formatted("2025-01-01, 2025-01-07"));
        stored(header + day.apply(8), command).assertRefused(1, "needs a new output");
        Files.writeString(at("days.yaml"), calendar.formatted("2025-01-01, 2025-01-08"));
        stored(header + day.apply(8) + day.apply(9), command).results();

        assertThat(Files.readAllLines(at("bars.csv")))
                .map(line -> line.substring(0, 10))
                .containsExactly("window_sta", "2025-01-06", "2025-01-07", "2025-01-09");
    }
}
