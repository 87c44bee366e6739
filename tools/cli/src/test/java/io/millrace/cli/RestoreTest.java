package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.render.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Backups in a folder, and what a restored job does about the outputs that were lost with its disk. */
class RestoreTest {
    @TempDir
    Path temporary;

    private Path disk;
    private Path run;
    private Path backup;
    private List<String> lines;

    @BeforeEach
    void name() throws IOException {
        disk = Files.createDirectory(temporary.resolve("disk"));
        run = disk.resolve("run");
        backup = temporary.resolve("backup");
        lines = Files.readAllLines(Outcome.EXAMPLE);
    }

    private String feed(int rows) {
        return String.join("\n", lines.subList(0, Math.min(lines.size(), rows + 1))) + "\n";
    }

    private Outcome bars(int rows, String out, Object... more) {
        Stream<Object> words = Stream.of(
                "bars - --every 1m --out-of-order 5s --dir", run, "--backup", backup, "--out", disk.resolve(out));
        Outcome outcome =
                Outcome.fed(feed(rows), Stream.concat(words, Stream.of(more)).toArray());
        outcome.results();
        return outcome;
    }

    private String undisturbed(int rows) {
        return Outcome.fed(feed(rows), "bars - --every 1m --out-of-order 5s").results();
    }

    private void loseDiskAndRestore() throws IOException {
        FileUtils.cleanDirectory(disk.toFile());
        assertThat(Outcome.of("restore", backup, run).results()).contains("Restored ", "Start the job there");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bars.csv", "bars.csv.gz", "bars.parquet", "days/{date}.csv"})
    void aLostOutputEndsWithEveryResultOnce(String out) throws IOException {
        bars(400, out);
        bars(900, out);
        loseDiskAndRestore();
        assertThat(bars(900, out).err()).contains("being written anew");
        assertThat(rowsOf(out)).hasSameSizeAs(undisturbed(900).lines().toList());
        assertThat(bars(9999, out).err()).doesNotContain("warning");
        assertThat(rowsOf(out))
                .isEqualTo(rowsOf(Files.writeString(temporary.resolve("whole.csv"), undisturbed(9999))
                        .toString()));
    }

    private List<String> rowsOf(String out) {
        return Outcome.of(
                        "sql",
                        Path.of("SELECT window_start, symbol, volume FROM t ORDER BY 1, 2"),
                        "t=" + disk.resolve(out.replace("/{date}.csv", "")))
                .results()
                .lines()
                .toList();
    }

    @Test
    void anOutputThatSurvivedIsCutBackIfItIsAheadAndRefusedIfItIsAnother() throws IOException {
        bars(900, "bars.csv");
        Path older = temporary.resolve("older");
        FileUtils.copyDirectory(backup.toFile(), older.toFile());
        bars(1500, "bars.csv");
        FileUtils.deleteDirectory(run.toFile());
        backup = older;
        Outcome.of("restore", backup, run).results();

        Path other = Files.writeString(disk.resolve("other.csv"), "precious\n");
        assertThat(Outcome.fed(feed(9999), "bars - --every 1m --out-of-order 5s --dir", run, "--out", other)
                        .exit())
                .isEqualTo(Exit.FAILED);
        assertThat(other).hasContent("precious");
        bars(9999, "bars.csv");
        assertThat(disk.resolve("bars.csv")).hasContent(undisturbed(9999));
    }

    @Test
    void withAPrunedJournalALostOutputBeginsAnewAndSaysSo() throws IOException {
        for (int rows = 300; rows <= 900; rows += 300) {
            bars(rows, "bars.csv", "--retain 0s");
        }
        loseDiskAndRestore();
        String warning = bars(1500, "bars.csv").err();
        Matcher lost = Pattern.compile("is gone, with its (\\d+) rows.*has been pruned")
                .matcher(warning);
        assertThat(lost.find()).as(warning).isTrue();
        bars(9999, "bars.csv");
        List<String> expected = new ArrayList<>(undisturbed(9999).lines().toList());
        expected.subList(1, 1 + Integer.parseInt(lost.group(1))).clear();
        assertThat(Files.readAllLines(disk.resolve("bars.csv"))).isEqualTo(expected);
    }

    @Test
    void aJobFileBacksUpBesideItselfAndItsLostRunIsNotBegunAgain() throws IOException {
        Path job = Files.writeString(temporary.resolve("job.yaml"), """
                dir: disk/run
                backup: backup
                state: rocksdb
                sources:
                  trades: {from: "%s"}
                queries:
                  large: {sql: "SELECT * FROM trades WHERE size > 100", to: disk/large.csv}
                  totals: {sql: "SELECT symbol, SUM(size) AS size FROM trades GROUP BY symbol", to: disk/totals.parquet}
                """.formatted(Outcome.EXAMPLE));
        Outcome.of("run", job).results();
        Path kept = Files.move(disk, temporary.resolve("kept"));
        Files.createDirectory(disk);
        Outcome.of("run", job).assertRefused(Exit.FAILED, "another run", "'millrace restore'");
        Outcome.of("restore", backup, run).results();
        Outcome.of("run", job).results();
        for (String name : List.of("large.csv", "totals.parquet")) {
            assertThat(disk.resolve(name)).hasSameBinaryContentAs(kept.resolve(name));
        }
        Outcome.of("restore", backup, run).assertRefused(Exit.FAILED, "is not empty");
    }

    @Test
    void mistakesAreRefusedWithoutRepeatingAKey() throws IOException {
        String url = "s3://id:SECRET@desk/bars";
        Path job = Files.writeString(
                temporary.resolve("job.yaml"),
                "dir: run\nbackup: " + url + "\nsources: {t: {from: t.csv}}\nqueries: {q: {sql: SELECT * FROM t}}\n");
        for (Outcome refused : List.of(
                Outcome.of("bars - --every 1m --dir", run, "--backup " + url),
                Outcome.of("run", job),
                Outcome.of("restore " + url, run),
                Outcome.of("restore", run, url))) {
            assertThat(refused.exit()).isEqualTo(Exit.USAGE);
            assertThat(refused.err()).doesNotContain("SECRET");
        }
        Outcome.of("bars - --every 1m --backup", backup).assertRefused(Exit.USAGE, "--backup needs --dir");
    }
}
