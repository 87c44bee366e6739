package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateOptionTest {
    @TempDir
    static Path shared;

    private static Path trades;
    private static String expected;

    @TempDir
    Path dir;

    @BeforeAll
    static void generateMoreWindowsThanFit() throws IOException {
        trades = shared.resolve("many.csv");
        Outcome.of("generate --rows 100000 --symbols 1000 --rate 10 --out", trades)
                .results();
        // An early row at the end keeps every window open.
        Files.writeString(trades, Files.readAllLines(trades).get(1) + "\n", StandardOpenOption.APPEND);
        expected = Outcome.of("bars", trades, "--every 1s").results();
    }

    private Outcome bars(String options) {
        return Outcome.of(
                "bars",
                trades,
                "--every 1s " + options + " --dir",
                dir.resolve("run"),
                "--out",
                dir.resolve("out.csv"));
    }

    @Test
    void aJobThatPassesItsBudgetNamesTheOperatorAndResumesWithALargerOne() throws IOException {
        bars("--memory 8m").assertRefused(1, "The state of 'bars'", "8m", "--memory", "--state rocksdb");
        bars("--memory 8m --state rocksdb").assertRefused(1, "--state memory", "--dir");

        Outcome resumed = bars("--memory 128m");
        resumed.results();
        assertThat(resumed.err()).contains("Resuming");
        assertThat(Files.readString(dir.resolve("out.csv"))).isEqualTo(expected);
    }

    @Test
    void theSameJobFitsThatBudgetOnRocksDb() throws IOException {
        bars("--memory 8m --state rocksdb").results();

        assertThat(Files.readString(dir.resolve("out.csv"))).isEqualTo(expected);
        assertThat(Outcome.of("checkpoint show", dir.resolve("run")).results()).containsPattern("state +rocksdb");
        assertThat(Outcome.of("replay", dir.resolve("run")).results()).isEqualTo(expected);
    }

    @Test
    void aBudgetTooSmallForRocksDbIsRefused() {
        bars("--memory 1m --state rocksdb").assertRefused(2, "--memory", "8m");
    }
}
