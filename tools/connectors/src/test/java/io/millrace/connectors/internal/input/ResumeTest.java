package io.millrace.connectors.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Checkpoints;
import io.millrace.connectors.input.InputException;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.internal.file.StreamSource;
import io.millrace.connectors.internal.layout.TypePolicy;
import io.millrace.connectors.internal.pump.LaneFeed;
import io.millrace.connectors.spelling.ReadOption;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.error.MillraceException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResumeTest {
    private static final String HEADER = "time,symbol,price,size\n";

    @TempDir
    Path folder;

    private static String lines(String symbol, int from, int to, int stepSeconds) {
        StringBuilder csv = new StringBuilder();
        for (int i = from; i < to; i++) {
            csv.append(1_700_000_000L + (long) i * stepSeconds + "," + symbol + "," + i + ",1\n");
        }
        return csv.toString();
    }

    private InputSource file(String name, String text) throws IOException {
        return InputSources.of(Files.writeString(folder.resolve(name), text));
    }

    private static InputSource pipe(String text) {
        return new StreamSource("stdin", new ByteArrayInputStream(text.getBytes(UTF_8)));
    }

    private boolean run(Reading reading) {
        return reading.run(engine -> engine.directory(folder.resolve("run")).batchRows(100));
    }

    private Reading journaled(Reading reading) {
        return reading.replay(folder.resolve("run"));
    }

    /** A restarted engine gives only the rows after these. */
    private long checkpointedRows() {
        return Checkpoints.list(folder.resolve("run")).stream()
                .mapToLong(checkpoint -> checkpoint.results().getOrDefault("rows", 0L))
                .max()
                .orElse(0);
    }

    private void stopEarly(Reading reading) {
        reading.afterRow = count -> reading.reader.stop();
        assertThat(run(reading)).isFalse();
    }

    @Test
    void theInputFurthestBehindGetsEachTurn() throws IOException {
        int turn = LaneFeed.TURN_RECORDS;
        Reading reading = new Reading(
                        file("a", HEADER + lines("A", 0, 2 * turn, 10)), file("b", HEADER + lines("B", 0, 3 * turn, 1)))
                .run();

        assertThat(String.join(
                        "",
                        reading.rows.stream().map(row -> row.substring(21, 22)).toList()))
                .isEqualTo("A".repeat(turn) + "B".repeat(3 * turn) + "A".repeat(turn));
    }

    @Test
    void aRunThatFailsAfterAnyEntryResumesToTheSameRowsInTheSameOrder() throws IOException {
        Path earlier = folder.resolve("earlier");
        new Reading(file("c", HEADER + lines("C", 0, 1500, 4))).run(engine -> engine.directory(earlier));
        String packed = HEADER + lines("B", 0, 700, 2) + "\nbad\r\n\r\n"
                + lines("B", 700, 3000, 2).strip();
        InputSource[] inputs = {
            file("a", HEADER + lines("A", 0, 2 * LaneFeed.TURN_RECORDS, 3)),
            InputSources.of(Files.write(folder.resolve("b"), Reading.gzip(packed))),
            InputSources.of(earlier)
        };
        Reading whole = new Reading(inputs).run();
        TypePolicy stored = Reading.stored(whole.reader.schema());

        Random random = new Random(1);
        for (int last = 1; last < whole.rows.size(); last += 101 + random.nextInt(300)) {
            long failing = last - checkpointedRows();
            Reading broken = new Reading(ReadOptions.NONE, stored, inputs);
            broken.afterRow = count -> {
                if (count == failing) {
                    throw new IllegalStateException("power cut");
                }
            };
            assertThatThrownBy(() -> run(broken)).isInstanceOf(MillraceException.class);
        }
        Reading resumed = new Reading(ReadOptions.NONE, stored, inputs);

        assertThat(run(resumed)).isTrue();
        assertThat(List.copyOf(journaled(resumed).rows)).hasSize(6548).isEqualTo(List.copyOf(whole.rows));
        assertThat(resumed.rejects).hasSize(1).containsExactlyElementsOf(whole.rejects);
    }

    @Test
    void anInputThatDiffersFromTheJournalIsRefused() throws IOException {
        String csv = HEADER + lines("A", 0, 2000, 1);
        stopEarly(new Reading(file("a", csv)));

        assertRefused(new Reading(file("a", csv.replace("A,500,", "A,501,"))), "differs on or before line 1025");
        assertRefused(new Reading(file("a", HEADER + lines("A", 0, 1000, 1))), "differs");
        assertRefused(new Reading(file("a", csv), file("b", csv)), "from 1 inputs, not 2");
        ReadOptions shifted = ReadOptions.NONE.with(ReadOption.INPUT_ZONE, ZoneOffset.ofHours(1));
        assertRefused(new Reading(shifted, Reading.SCANNED, file("a", csv)), "other reading options");

        Reading moved = new Reading(file("moved", csv + lines("A", 2000, 2100, 1)));
        assertThat(run(moved)).isTrue();
        assertThat(journaled(moved).rows).hasSize(2100).doesNotHaveDuplicates();
    }

    @Test
    void aFinishedRunTakesTheSameFileAgainAndRefusesOneThatHasGrown() throws IOException {
        String csv = HEADER + lines("A", 0, 10, 1);
        run(new Reading(file("a", csv)));
        Reading again = new Reading(file("a", csv));

        assertThat(run(again)).isTrue();
        assertThat(journaled(again).rows).hasSize(10);
        assertRefused(new Reading(file("a", csv + lines("A", 10, 11, 1))), "line 12 is new");
    }

    @Test
    void aStrictRunStopsAtTheRowAndGoesOnOnceItIsMended() throws IOException {
        String csv = HEADER + lines("A", 0, 20, 1);
        ReadOptions strict = ReadOptions.NONE.with(ReadOption.STRICT, true);
        Reading stopped = new Reading(strict, Reading.SCANNED, file("a", csv.replace("A,7,", "A,seven,")));
        assertRefused(stopped, "line 9, column 'price': 'seven'");
        assertThat(stopped.rows).hasSize(7);

        Reading mended = new Reading(strict, Reading.SCANNED, file("a", csv));

        assertThat(run(mended)).isTrue();
        assertThat(journaled(mended).rows).hasSize(20).doesNotHaveDuplicates();
    }

    @Test
    void aPipeThatIsSentAgainIsNotDoubled() {
        String csv = HEADER + lines("A", 0, 2000, 1);
        stopEarly(new Reading(pipe(csv)));
        assertRefused(new Reading(pipe(csv.replace("A,500,", "A,501,"))), "differs");
        Reading resumed = new Reading(pipe(csv));

        assertThat(run(resumed)).isTrue();
        assertThat(journaled(resumed).rows).hasSize(2000).doesNotHaveDuplicates();
    }

    @Test
    void aPipeWithNewRowsGoesOnAfterTheJournaledOnes() {
        Reading first = new Reading(pipe(HEADER + lines("A", 0, 10, 1)));
        stopEarly(first);
        Reading resumed = new Reading(pipe(HEADER + lines("A", 10, 15, 1)));

        assertThat(run(resumed)).isTrue();
        assertThat(journaled(resumed).rows).hasSize(15).doesNotHaveDuplicates();
    }

    private void assertRefused(Reading reading, String message) {
        assertThatThrownBy(() -> run(reading))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message);
    }
}
