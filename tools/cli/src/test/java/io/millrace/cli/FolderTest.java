package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Folders and patterns as inputs. */
class FolderTest {
    private static final String HEADER = "time,symbol,price,size\n";

    @TempDir
    Path dir;

    private Path write(String name, String text) throws IOException {
        Path file = dir.resolve(name);
        Files.createDirectories(file.getParent());
        try (OutputStream out = name.endsWith(".gz")
                ? new GZIPOutputStream(Files.newOutputStream(file))
                : Files.newOutputStream(file)) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
        return file;
    }

    private static String trade(int day, String symbol, String price) {
        return String.format("2024-01-%02dT09:30:00Z,%s,%s,1\n", day, symbol, price);
    }

    private static String day(int day, int rows) {
        StringBuilder text = new StringBuilder(HEADER);
        for (int row = 0; row < rows; row++) {
            text.append(trade(day, "S" + row % 3, day + "." + row % 100));
        }
        return text.toString();
    }

    private Outcome sql(String query, String input, Object... more) {
        List<Object> words = new ArrayList<>(List.of("sql", new Word(query), new Word("t=" + dir.resolve(input))));
        words.addAll(List.of(more));
        return Outcome.of(words.toArray());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "in | A2 A10 B C D",
                "in/*.csv | A2 A10",
                "in/a?.csv | A2",
                "in/**/*.csv | A2 A10 C D",
                "in/{b.*,sub/c.csv} | B C",
                "in/s* | C D",
                "in/a[0-5][!1].csv | A10",
                "in/*.tmp | TMP",
                "odd/*.csv | STAR"
            })
    void filesAreTakenOnceAndInNaturalOrder(String input, String symbols) throws IOException {
        Map.of(
                        "a10.csv",
                        "A10",
                        "a2.csv",
                        "A2",
                        "b.csv.gz",
                        "B",
                        "sub/c.csv",
                        "C",
                        "sub/deep/d.csv",
                        "D",
                        "e.csv.tmp",
                        "TMP",
                        ".f.csv",
                        "HIDDEN")
                .forEach((name, symbol) -> assertThatCode(() -> write("in/" + name, HEADER + trade(2, symbol, "1")))
                        .doesNotThrowAnyException());
        for (String other : List.of("_SUCCESS", "_metadata", ".a2.csv.crc", "README.md", "_temporary/0/x.csv")) {
            write("in/" + other, "no data");
        }
        write("odd/*.csv", HEADER + trade(2, "STAR", "1"));
        write("odd/other.csv", HEADER + trade(2, "OTHER", "1"));
        Files.createSymbolicLink(dir.resolve("in/sub/loop"), Path.of(".."));
        Files.createSymbolicLink(dir.resolve("in/0-latest.csv"), Path.of("a10.csv"));

        Outcome outcome = sql("SELECT symbol FROM t", input);

        assertThat(outcome.results().lines().skip(1)).containsExactly(symbols.split(" "));
        assertThat(outcome.err().contains("passed over, as no data"))
                .isEqualTo(input.equals("in") || (input.endsWith("*.csv") && input.startsWith("in")));
    }

    @Test
    void aPatternThatMatchesNothingIsRefused() {
        Outcome.of("bars --every 1m", dir.resolve("*.csv")).assertRefused(2, "No file matches");
    }

    @Test
    void foldersGiveColumnsThatTakeRolesAndServeInConditions() throws IOException {
        write("in/date=2024-01-02/symbol=BTC%2FUSD/venue=X/part-0.csv", "time,price,size\n09:30:00,5,1\n");
        write(
                "in/date=2024-01-03/symbol=A+B/venue=__HIVE_DEFAULT_PARTITION__/part-0.csv",
                "time,price,size\n09:31:00,6,1\n");
        write("in/date=2024-01-04/symbol=LOSES/venue=X/part-0.csv", "time,Symbol,price,size\n09:32:00,WINS,7,1\n");

        assertThat(Outcome.of("bars --every 1d --where", new Word("venue = 'X'"), dir.resolve("in"))
                        .results()
                        .lines()
                        .skip(1))
                .satisfiesExactly(
                        bar -> assertThat(bar).contains("2024-01-02T00", "BTC/USD"),
                        bar -> assertThat(bar).contains("2024-01-04T00", "WINS"));
        assertThat(sql("SELECT symbol, price FROM t WHERE venue IS NULL", "in").results())
                .isEqualTo("symbol,price\nA+B,6\n");
    }

    @Test
    void journalsWithOtherScalesAndWidthsAreOneInput() throws IOException {
        Path first = write("1.csv", HEADER + trade(2, "A", "1.5"));
        Path second = write("2.csv", HEADER + trade(3, "A_SYMBOL_OF_MORE_THAN_16_BYTES", "123456789.12345"));
        Outcome.of("bars --every 1m", first, "--dir", dir.resolve("runs/desk=7/mon"))
                .results();
        Outcome.of("bars --every 1m", second, "--dir", dir.resolve("runs/desk=8/tue"))
                .results();
        String bars = Outcome.of("bars --every 1d", first, second).results();

        assertThat(Outcome.of("bars --every 1d", dir.resolve("runs")).results()).isEqualTo(bars);
        assertThat(Outcome.of("bars --every 1d", dir.resolve("runs/*/{mon,tue}"))
                        .results())
                .isEqualTo(bars);
        assertThat(sql("SELECT desk + 1 AS n FROM t", "runs").results()).isEqualTo("n\n8\n9\n");
        Outcome.of("bars --every 1d", dir).assertRefused(2, "both files", "pattern");
    }

    @Test
    void aJobNeverReadsWhatItWrites() throws IOException {
        write("in/2.csv", day(2, 5));
        Path in = dir.resolve("in");
        Object[] command = {"bars --every 1d", in, "--dir", in.resolve("run"), "--out", in.resolve("run/bars.csv")};

        Outcome.of("bars --every 1d", in, "--out", in.resolve("bars.csv")).assertRefused(2, "part of the input");
        Outcome.of("bars --every 1d", in.resolve("*.csv"), "--late", in.resolve("late.csv"))
                .assertRefused(2, "part of the input");
        Outcome.of(command).results();
        assertThat(Outcome.of(command).err()).contains("already finished");
        Outcome.of("bars --every 1d", in.resolve("*.csv"), "--out", in.resolve("bars.jsonl"))
                .results();
    }

    @Test
    void aBatchResumesWithTheFilesThatItBeganWith() throws IOException {
        write("in/2.csv", day(2, 3000));
        write("in/3.csv", day(3, 3000) + trade(3, "S0", "oops"));
        Path last = write("in/4.csv", day(4, 3000));
        Object[] command = {
            "bars --every 1d --strict", dir.resolve("in"), "--dir", dir.resolve("run"), "--out", dir.resolve("bars.csv")
        };
        assertThat(Outcome.of(command).err()).contains("oops");
        write("in/3.csv", day(3, 3000) + trade(3, "S0", "3"));
        String undisturbed = Outcome.of("bars --every 1d", dir.resolve("in")).results();
        write("in/1.csv", "time,sym");
        write("in/5.csv", day(5, 10));

        Files.move(last, dir.resolve("away"));
        assertThat(Outcome.of(command).err()).contains("no longer has 4.csv");
        Files.move(dir.resolve("away"), last);
        Outcome resumed = Outcome.of(command);

        resumed.results();
        assertThat(resumed.err()).contains("1.csv and 1 more came after the job began");
        assertThat(dir.resolve("bars.csv")).hasContent(undisturbed);
        Outcome.of(command).assertRefused(1, "finished without it", "--dir");
    }

    @Test
    void hundredsOfFilesAreReadInTurnsWithFewDescriptors() throws IOException {
        List<Object> named = new ArrayList<>(List.of("bars --every 1d"));
        for (int file = 0; file < 300; file++) {
            named.add(write("in/" + file + ".csv", day(2, 1030)));
        }
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -n 256 && exec \"$@\"", "sh"));
        command.addAll(Outcome.arguments(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                Child.FLAGS,
                "-XX:TieredStopAtLevel=1 -cp",
                new Word(System.getProperty("java.class.path")),
                Main.class.getName(),
                "bars --every 1d",
                dir.resolve("in")));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();

        assertThat(process.getInputStream())
                .hasContent(Outcome.of(named.toArray()).results());
    }
}
