package io.millrace.cli;

import static io.millrace.cli.VendorFiles.bars;
import static io.millrace.cli.VendorFiles.follow;
import static io.millrace.cli.VendorFiles.run;
import static io.millrace.cli.VendorFiles.spell;
import static io.millrace.cli.VendorFiles.text;
import static io.millrace.cli.VendorFiles.words;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a job has made of its rows survives a restart and a replay. */
class FileMeaningResumeTest {
    private static final int ROWS = 3_000;
    private static final long START_MILLIS = 1_709_546_400_000L;

    @TempDir
    Path dir;

    /**
     * Seeded trades are written newest first among quotes, with equal times in any order, and with sizes as running totals. The run is stopped
     * by an unreadable row. It must end with the bars of the same trades written plainly.
     */
    @ParameterizedTest
    @CsvSource({"1, 0", "2, 1", "3, 3"})
    void disguisedTradesGiveTheBarsOfPlainOnesAcrossARestart(long seed, int workers) throws IOException {
        Random random = new Random(seed);
        List<String> plain = new ArrayList<>();
        List<List<String>> byTime = new ArrayList<>();
        Map<String, Long> totals = new HashMap<>();
        for (int id = 0; id < ROWS; id++) {
            if (id == 0 || random.nextInt(4) == 0) {
                byTime.add(new ArrayList<>());
            }
            String time = Long.toString(START_MILLIS + 700L * byTime.size());
            String symbol = "X," + (char) ('A' + random.nextInt(3));
            int price = 1 + random.nextInt(99);
            int size = 1 + random.nextInt(9);
            plain.add(time + "," + symbol.replace(',', '.') + "," + price + ","
                    + (totals.containsKey(symbol) ? size : ""));
            List<String> equal = byTime.get(byTime.size() - 1);
            equal.add(time + ",trade," + id + "," + symbol + "," + price + ","
                    + totals.merge(symbol, (long) size, Long::sum));
            equal.add(time + ",quote,," + symbol + ",0,");
            Collections.shuffle(equal, random);
        }
        Collections.reverse(byTime);
        List<String> lines =
                new ArrayList<>(byTime.stream().flatMap(List::stream).toList());
        lines.add(0, "time,type,trade_id,root,class,price,volume");
        lines.add(START_MILLIS + ",quote,,X,A,0,");
        plain.add(0, "time,symbol,price,size");
        String expected = run("bars", Files.write(dir.resolve("plain.csv"), plain), "--every 10s")
                .results();

        int broken = IntStream.range(ROWS, lines.size())
                .filter(line -> lines.get(line).contains("trade"))
                .findFirst()
                .orElseThrow();
        String whole = lines.set(broken, lines.get(broken) + "x");
        Path file = Files.write(dir.resolve("x.csv"), lines);
        Path run = dir.resolve("run");
        Path out = dir.resolve("out.csv");
        String options =
                "--every 10s --where \"type = 'trade'\" --symbol root,class --size-is running --strict --workers "
                        + workers;
        Object[] command = {"bars", file, options, "--dir", run, "--out", out};
        assertThat(run(command).err()).contains("line " + (broken + 1), "Mend the row");

        lines.set(broken, whole);
        Files.write(file, lines);
        assertThat(run(command).err()).contains("Resuming", "0 rejected");
        assertThat(out).hasContent(expected);
        assertThat(run(command).err()).contains("already finished");
        assertThat(run("replay", run).results()).isEqualTo(expected);
        assertThat(follow("--size-is running", "bars", run, "--every 10s").results())
                .isEqualTo(expected);
    }

    private Path fedInTwoRuns(String header, String first, String second, String options) {
        Path out = dir.resolve("out.csv");
        Object[] command = words("bars - --every 10s", options, "--dir", dir.resolve("run"), "--out", out);
        Outcome.fed(text(header + "~" + first), command).results();
        Outcome.fed(text(header + "~" + second), command).results();
        assertThat(out).hasContent(run("replay", dir.resolve("run")).results());
        return out;
    }

    @Test
    void aRunningTotalGoesOnInTheNextPipe() throws IOException {
        Path out = fedInTwoRuns(
                "time,price,volume", "@01,1,500~@02,1,503~@11,1,504", "@12,1,510~@21,1,517", "--size-is running");
        assertThat(spell(Files.readString(out))).isEqualTo("stdin 1/1/1/1 3 2; stdin 1/1/1/1 7 2; stdin 1/1/1/1 7 1");
    }

    @Test
    void aKeptSideGoesOnInTheNextPipe() throws IOException {
        Path out = fedInTwoRuns("time,bid,ask", "@01,10,12~@11,,14", "@21,,16", "--price mid --empty-side keep");
        assertThat(spell(Files.readString(out)))
                .isEqualTo("stdin 11/11/11/11 - 1; stdin 12/12/12/12 - 1; stdin 13/13/13/13 - 1");
    }

    @Test
    void aConditionOnRolesAloneLeavesEveryRowInTheJournal() throws IOException {
        Path file = new VendorFiles(dir).write("x.csv", "time,timestamp_kind,price,qty~@01,a,1,1~@02,a,2,5");
        assertThat(bars(run("bars", file, "--every 1m --where \"size > 1\" --dir", dir.resolve("run"))))
                .isEqualTo("x 2/2/2/2 5 1");
        assertThat(bars(run("bars", dir.resolve("run"), "--every 1m"))).isEqualTo("x 1/2/1/2 6 2");
    }

    @Test
    void aLiveJobGoesOnPastADoubtfulRowAndTakesTheAdviceInItsDirectory() {
        Object[] command = {"bars - --every 1m --dir", dir.resolve("run")};
        Outcome.fed(text("time,price,size~@01,1,1"), command).results();
        assertThat(Outcome.fed(text("time,price,size~@02,1,-2"), command).err())
                .contains("1 rejected", "--size-is signed");

        Outcome advised = Outcome.fed(
                text("time,price,size~@03,1,-4"), "bars - --every 1m --size-is signed --dir", dir.resolve("run"));
        assertThat(spell(advised.out())).as(advised.err()).isEqualTo("stdin 1/1/1/1 5 2");
    }

    @Test
    void aConditionOnOtherColumnsMayBeAddedToALiveJobAndNotToAFileThatIsRead() throws IOException {
        String header = "time,type,price,size~";
        String where = "--where \"type = 'trade'\"";
        Path run = dir.resolve("run");
        Outcome.fed(text(header + "@01,trade,1,1"), "bars - --every 1m --dir", run)
                .results();
        Outcome advised = Outcome.fed(
                text(header + "@02,quote,9,9~@03,trade,2,1"), words("bars - --every 1m", where, "--dir", run));
        assertThat(bars(advised)).isEqualTo("stdin 1/2/1/2 2 2").isEqualTo(bars(run("replay", run)));

        Object[] command = {
            "bars",
            new VendorFiles(dir).write("x.csv", header + "@01,trade,1,1"),
            "--every 1m --dir",
            dir.resolve("other")
        };
        run(command).results();
        run(Stream.concat(Stream.of(command), Stream.of(where)).toArray()).assertRefused(1, "other reading options");
    }
}
