package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.cli.render.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A batch whose windows would not all fit in memory closes them early, and writes the bytes that it would with memory to spare. */
class LargeBatchTest {
    private static final String TIGHT = "--memory 12m";

    @TempDir
    static Path folder;

    private static List<String> lines;

    @BeforeAll
    static void generate() {
        lines = Outcome.of("generate --rows 120000 --symbols 300 --rate 300")
                .results()
                .lines()
                .toList();
    }

    private static Path file(String name, List<String> rows) throws IOException {
        return Files.write(
                folder.resolve(name),
                Stream.concat(Stream.of(lines.get(0)), rows.stream()).toList());
    }

    private static List<String> rows() {
        return new ArrayList<>(lines.subList(1, lines.size()));
    }

    private static void assertSameInLittleMemory(Object... words) {
        String roomy = Outcome.of(words).results();
        String tight = Outcome.of(
                        Stream.concat(Stream.of(words), Stream.of(TIGHT)).toArray())
                .results();
        assertThat(roomy.lines().count()).isGreaterThan(50_000);
        assertThat(tight.equals(roomy)).as("the same bytes").isTrue();
    }

    @Test
    void rowsInAnyOrderNeedAllTheirWindowsAtOnce() throws IOException {
        List<String> rows = rows();
        Collections.shuffle(rows, new Random(1));
        Outcome.of("bars", file("shuffled.csv", rows), "--every 100ms", TIGHT).assertRefused(Exit.FAILED, "budget");
    }

    @Test
    void aNearlySortedFileNeedsOnlyItsOpenWindows() throws IOException {
        List<String> rows = rows();
        for (int from = 0; from < rows.size(); from += 3000) {
            Collections.shuffle(rows.subList(from, from + 3000), new Random(from));
        }
        assertSameInLittleMemory("bars", file("nearly.csv", rows), "--every 100ms");
    }

    @Test
    void filesOfDifferentTimesMayBeNamedInAnyOrder() throws IOException {
        Path later = file("later.csv", rows().subList(60_000, 120_000));
        assertSameInLittleMemory(
                "bars", later, file("earlier.csv", rows().subList(0, 60_000)), "--every 100ms --workers 2");
    }

    @Test
    void aWiderRowNearTheEndDoublesNoResult() throws IOException {
        List<String> rows = rows();
        rows.set(119_000, rows.get(119_000).replaceFirst(",[A-Z]+,", ",A_SYMBOL_LONGER_THAN_ANY_BEFORE,"));
        assertSameInLittleMemory("bars", file("wider.csv", rows), "--every 100ms");
    }

    @Test
    void aJoinHoldsOnlyTheRowsThatWait() throws IOException {
        List<String> quotes = rows().stream()
                .map(row -> row.replaceFirst(",([\\d.]+),\\d+$", ",$1,$1"))
                .toList();
        Path file = Files.write(
                folder.resolve("quotes.csv"),
                Stream.concat(Stream.of("time,symbol,bid,ask"), quotes.stream()).toList());
        assertSameInLittleMemory("asof", file("trades.csv", rows()), file);
    }

    @Test
    void aReplayGivesTheBytesOfTheRun() throws IOException {
        Path run = folder.resolve("run");
        Path trades = file("journaled.csv", rows());
        String bars =
                Outcome.of("bars", trades, "--every 100ms --dir", run, TIGHT).results();
        assertThat(bars.equals(Outcome.of("bars", trades, "--every 100ms").results()))
                .as("as the batch")
                .isTrue();
        assertThat(bars.equals(Outcome.of("replay", run).results()))
                .as("as the replay")
                .isTrue();
    }
}
