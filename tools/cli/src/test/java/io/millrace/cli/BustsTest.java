package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BustsTest {
    private static final String HEADER = "time,symbol,price,size,trade_id,action\n";
    private static final String BUSTS = "--id trade_id --cancel action='bust'";
    private static final String BARS = "window_start,window_end,symbol,open,high,low,close,volume,vwap,trades";

    /** A repeat, a correction, a bust with no price, and an id that two symbols have. */
    private static final String DAY =
            lines("@00:01Z,A,10,1,1,new @00:02Z,A,99,2,2,new @00:02Z,B,5,1,2,new @00:03Z,A,11,3,3,new"
                    + " @00:03Z,A,11,3,3,new @01:10Z,A,12,1,4,new @01:20Z,A,,,2,bust @00:03Z,A,9,1,3,correct");

    private static final String FINAL_BARS = lines(
            BARS
                    + " @00:00Z,@01:00Z,A,10,10,9,9,2,9.5,2 @00:00Z,@01:00Z,B,5,5,5,5,1,5,1 @01:00Z,@02:00Z,A,12,12,12,12,1,12,1");

    @TempDir
    Path dir;

    /** Lines that are parted by spaces, with {@code @} for the start of a time. */
    private static String lines(String lines) {
        return lines.replace(' ', '\n').replace("@", "2025-01-06T09:") + "\n";
    }

    private Path file(String name, String text) throws IOException {
        return Files.writeString(dir.resolve(name), text);
    }

    @Test
    void aBatchGivesOnlyFinalBarsAndItsJournalServesLaterJobs() throws IOException {
        Path run = dir.resolve("run");
        Outcome first = Outcome.of("bars", file("t.csv", HEADER + DAY), "--every 1m", BUSTS, "--dir", run);
        assertThat(first.results()).isEqualTo(FINAL_BARS);
        assertThat(Outcome.of("replay", run, "--workers 2").results()).isEqualTo(FINAL_BARS);
        assertThat(Outcome.of("bars", run, "--every 1m", BUSTS).results()).isEqualTo(FINAL_BARS);
        Outcome.of("bars", run, "--every 1m").assertRefused(2, "--id trade_id and --cancel \"action='bust'\"");
        Outcome.of("bars", dir.resolve("t.csv"), "--every 1m --id trade_id --dir", run)
                .assertRefused(1, "--cancel was action='bust'");
    }

    @Test
    void aLiveJobUpdatesAndRetractsAndSetsAsideWhatItCannotApply() throws IOException {
        Path late = dir.resolve("late.csv");
        String more = lines(
                "@01:21Z,A,1,1,8,new @01:22Z,A,1,1,9,new @01:23Z,A,1,1,10,new @00:01Z,A,8,1,1,correct @01:30Z,B,0,-1,2,bust @01:31Z,B,,,77,bust"
                        + " @30:00Z,A,1,1,5,new @30:01Z,A,1,1,6,new @30:02Z,A,1,1,7,new @00:01Z,A,3,1,1,correct");
        Outcome live = Outcome.fed(
                HEADER + DAY + more, "bars - --every 1m --out-of-order 0s", BUSTS, "--correct-within 10m --late", late);
        assertThat(live.results())
                .startsWith(BARS + ",kind\n")
                .contains(lines("@00:00Z,@01:00Z,A,8,9,8,9,2,8.5,2,update"))
                .containsPattern("09:01:00Z,B,.*,retract");
        assertThat(live.err()).contains("1 row cancelled an id", "longer --correct-within", "2 late");
        assertThat(late)
                .hasContent(
                        lines(HEADER.strip() + ",reason @01:31Z,B,,,77,bust,unknown_id @00:01Z,A,3,1,1,correct,late"));
    }

    /** The feed of some trades, repeats, corrections and busts, and the trades that are left of it. */
    private record Tape(List<String> feed, String corrected) {
        static Tape of(long seed) {
            Random random = new Random(seed);
            List<String> feed = new ArrayList<>();
            Map<Integer, String> standing = new LinkedHashMap<>();
            long now = 1_736_154_000_000L;
            for (int next = 0; feed.size() < 600; ) {
                now += random.nextInt(1_500);
                int choice = random.nextInt(10);
                int old = next - 1 - random.nextInt(40);
                boolean isNew = choice > 3 || !standing.containsKey(old);
                int id = isNew ? next++ : old;
                String[] was = standing.getOrDefault(id, now + ",S" + random.nextInt(4))
                        .split(",", -1);
                String tail = ",9" + "0".repeat(21) + id + ",";
                if (!isNew && choice == 0) {
                    feed.add(standing.get(id));
                } else if (!isNew && choice == 1) {
                    feed.add(now + "," + was[1] + ",," + tail + "bust");
                    standing.remove(id);
                } else {
                    long time = Long.parseLong(was[0]) - (!isNew && choice == 2 ? random.nextInt(20_000) : 0);
                    standing.put(
                            id,
                            time + "," + was[1] + "," + (1 + random.nextInt(50)) + "," + (1 + random.nextInt(9)) + tail
                                    + (isNew ? "new" : "correct"));
                    feed.add(standing.get(id));
                }
            }
            return new Tape(feed, String.join("\n", standing.values()).replace("correct", "new") + "\n");
        }

        String fed(int from, int to) {
            return feed.subList(from, to).stream().collect(Collectors.joining("\n", HEADER, "\n"));
        }
    }

    /** The table of a consumer that upserts by window and symbol, or by window and rank. */
    private static List<String> upserted(String results) {
        Map<String, String> table = new TreeMap<>();
        results.lines().skip(1).forEach(line -> {
            String key = String.join(",", List.of(line.split(",", -1)).subList(0, 3));
            if (line.endsWith(",retract")) {
                table.remove(key);
            } else {
                table.put(key, line.substring(0, line.lastIndexOf(',')));
            }
        });
        return List.copyOf(table.values());
    }

    @ParameterizedTest
    @CsvSource({
        "1, bars, --every 10s",
        "2, top, --every 10s -n 2",
        "3, bars, --every 10s --where size>3",
        "4, bars, --every 20s --slide 10s --since 2025-01-06T09:01:05 --until 2025-01-06T09:05:05",
        "5, bars, --gap 4s"
    })
    void aLiveRunThatIsUpsertedEndsAsABatchOverTheCorrectedTrades(long seed, String command, String options)
            throws IOException {
        Tape tape = Tape.of(seed);
        String batch = Outcome.of(command, file("corrected.csv", HEADER + tape.corrected()), options)
                .results();
        List<String> table = batch.lines().skip(1).sorted().toList();
        assertThat(table).hasSizeGreaterThan(20);
        assertThat(Outcome.of(command, file("feed.csv", tape.fed(0, 600)), options, BUSTS)
                        .results())
                .isEqualTo(batch);

        Object[] live = {command, "-", options, BUSTS, "--correct-within 5m"};
        String whole = Outcome.fed(tape.fed(0, 600), live).results();
        assertThat(whole).contains(",update");
        assertThat(upserted(whole)).isEqualTo(table);

        // An unreadable row stops a strict run midway, and the feed then goes on.
        Path out = dir.resolve("out.csv");
        Path run = dir.resolve("run");
        List<Object> stored = new ArrayList<>(List.of(live));
        stored.addAll(List.of("--strict --dir", run, "--out", out));
        assertThat(Outcome.fed(tape.fed(0, 300) + "torn\n", stored.toArray()).exit())
                .isEqualTo(1);
        stored.add("--workers 2");
        Outcome resumed = Outcome.fed(tape.fed(300, 600), stored.toArray());
        assertThat(resumed.err()).contains("Resuming");
        assertThat(out).hasContent(whole);
        assertThat(Outcome.of("replay", run).results()).isEqualTo(whole);
    }

    @Test
    void aCorrectionThatFailsTheConditionRemovesItsTradeAndACancelNeedNotMeetIt() throws IOException {
        String rows =
                lines("time,symbol,price,size,id,reason @00:01Z,A,10,1,a,ok @00:02Z,A,11,1,b,ok @00:03Z,A,12,1,c,ok"
                        + " @00:02Z,A,11,1,b,odd @00:09Z,A,,,c,error");
        String options = "--every 1m --id ID --where reason='ok' --cancel reason='error'";
        String bar = "@00:00Z,@01:00Z,A,10,10,10,10,1,10,1";
        assertThat(Outcome.of("bars", file("t.csv", rows), options).results()).isEqualTo(lines(BARS + " " + bar));
        assertThat(upserted(Outcome.fed(rows, "bars -", options, "--correct-within 1h")
                        .results()))
                .containsExactly(lines(bar).strip());
    }

    @Test
    void idsAreTextAndRowsThatLackOneAreNeverReplaced() throws IOException {
        Path trades = file(
                "t.csv",
                lines(
                        "time,price,size,id @00:01Z,1,1,7 @00:02Z,1,1,007 @00:03Z,1,1,N/A @00:04Z,1,1,N/A @00:05Z,1,1, @00:06Z,1,1,7"));
        assertThat(Outcome.of("bars", trades, "--every 1m --id id").results()).endsWith(",5,1,5\n");
    }

    @Test
    void aKeyThatOnlyTheCancelsOfAFeedHaveIsDeclaredByItsType() throws IOException {
        String trade = "{\"time\":1736154001000,\"symbol\":\"A\",\"price\":1,\"size\":1,\"id\":%d}\n";
        String feed = IntStream.range(0, 5_000).mapToObj(trade::formatted).collect(Collectors.joining())
                + "{\"time\":1736154002000,\"symbol\":\"A\",\"id\":3,\"busted\":true}\n";
        assertThat(Outcome.fed(feed, "bars - --every 1m --id id --cancel busted --correct-within 1h --type busted=bool")
                        .results())
                .endsWith(",4999,result\n");
        Outcome.fed(feed, "bars - --every 1m --id id --cancel gone --correct-within 1h")
                .assertRefused(2, "--type KEY=TYPE");
        Outcome.fed(feed, "bars - --every 1m --id misspelt --correct-within 1h").assertRefused(2, "which --id names");
    }

    @Test
    void sqlAndJobFilesSeeTheCorrectedRows() throws IOException {
        Path trades = file("t.csv", HEADER + DAY);
        String query =
                "SELECT window_start, window_end, symbol, MAX(price) AS high FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(\"time\"), INTERVAL '1' MINUTE))"
                        + " GROUP BY window_start, window_end, symbol";
        List<String> table = lines("@00:00Z,@01:00Z,A,10 @00:00Z,@01:00Z,B,5 @01:00Z,@02:00Z,A,12")
                .lines()
                .toList();
        assertThat(Outcome.of("sql", new Word(query), "t=" + trades, BUSTS)
                        .results()
                        .lines()
                        .skip(1))
                .containsExactlyElementsOf(table);
        Tape tape = Tape.of(6);
        String live = Outcome.fed(tape.fed(0, 600), "sql", new Word(query), "t=-", BUSTS, "--correct-within 1h")
                .results();
        String batch = Outcome.of("sql", new Word(query), "t=" + file("corrected.csv", HEADER + tape.corrected()))
                .results();
        assertThat(live).contains(",update");
        assertThat(upserted(live))
                .containsExactlyInAnyOrderElementsOf(batch.lines().skip(1).toList());

        String job =
                "sources:\n  t:\n    from: t.csv\n    id: trade_id\n    cancel: %s = 'bust'\nqueries:\n  q:\n    sql: "
                        + query + "\n";
        assertThat(Outcome.of("run", file("job.yaml", job.formatted("action")))
                        .results()
                        .lines()
                        .skip(1))
                .containsExactlyElementsOf(table);
        Outcome.of("run", file("job.yaml", job.formatted("act"))).assertRefused(2, "job.yaml, line 5", "act");
    }

    @Test
    void jobsThatCannotTakeARowBackWaitForItsLastVersion() throws IOException {
        Path quotes = file("q.csv", lines("time,symbol,bid,ask @00:00Z,A,1,2"));
        String joined = lines("time,symbol,price,size,quote_time,bid,ask @00:01Z,A,10,1,@00:00Z,1,2 @00:02Z,B,5,1,,,"
                + " @00:03Z,A,9,1,@00:00Z,1,2 @01:10Z,A,12,1,@00:00Z,1,2");
        assertThat(Outcome.of("asof", file("t.csv", HEADER + DAY), quotes, BUSTS)
                        .results())
                .isEqualTo(joined);
        Outcome live = Outcome.fed(HEADER + DAY, "asof -", quotes, BUSTS, "--correct-within 5m");
        assertThat(live.results()).isEqualTo(joined);
        assertThat(live.err()).contains("lag by --correct-within 5m");
        assertThat(Outcome.fed(HEADER + DAY, "bars - --every 1m --fill", BUSTS, "--correct-within 5m")
                        .results())
                .startsWith(FINAL_BARS);
    }

    @Test
    void manyOldCorrectionsOnAPipeAreNoUnsortedHistory() {
        String feed = HEADER
                + lines("@00:00Z,A,,,x,bust @30:00Z,A,1,1,a,new @30:01Z,A,1,1,b,new @30:02Z,A,1,1,c,new"
                        + " @00:01Z,A,1,1,d,correct".repeat(30));
        assertThat(Outcome.fed(feed, "bars - --every 1h", BUSTS, "--correct-within 1h")
                        .resultsLackingRows())
                .endsWith(",4,result\n");
    }

    @Test
    void wrongUsageAndFilesWithBustsAreToldTheOptions() throws IOException {
        Path trades = file("t.csv", HEADER + DAY);
        Outcome.of("bars", trades, "--every 1m --cancel true").assertRefused(2, "--cancel needs --id COL");
        Outcome.of("bars", trades, "--every 1m --correct-within 1h")
                .assertRefused(2, "--correct-within needs --id COL");
        Outcome.of("bars - --every 1m --id trade_id").assertRefused(2, "needs --correct-within 8h");
        Outcome.of("bars", trades, "--every 1m --id nope").assertRefused(2, "'nope', which --id names");
        Outcome.of("bars", trades, "--every 1m --id trade_id --cancel nope=1").assertRefused(2, "In --cancel", "nope");
        Outcome.of("bars", trades, "--every 1m").assertRefused(2, "correct trades, give --id COL");

        String advice = "--cancel \"action = 'bust'\"";
        Path priced = file("p.csv", HEADER + lines("@00:01Z,A,10,1,1,new @00:02Z,A,10,1,1,bust"));
        Outcome.of("bars", priced, "--every 1m").assertRefused(2, advice);
        Outcome.of("bars", priced, "--every 1m --id trade_id").assertRefused(2, advice);
        Path bare = file("b.csv", HEADER + lines("@00:01Z,A,10,1,1,new @00:02Z,A,,,1,bust"));
        assertThat(Outcome.of("bars", bare, "--every 1m").err()).contains(advice);
        Outcome.of("bars", bare, "--every 1m --id trade_id").assertRefused(2, advice);
    }
}
