package io.millrace.cli;

import static io.millrace.cli.Outcome.EXAMPLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import io.millrace.JournalSummary;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectoryTest {
    @TempDir
    Path dir;

    private Path trades;
    private Path run;
    private Path out;

    @BeforeEach
    void copyTheExample() throws IOException {
        trades = Files.copy(EXAMPLE, dir.resolve("my trades.csv"));
        run = dir.resolve("run");
        out = dir.resolve("out.csv");
    }

    private Outcome top(String options) {
        return Outcome.of("top", trades, options, "--dir", run, "--out", out);
    }

    @Test
    void replayGivesTheSameBytesWithoutTheInputAndTouchesNothing() throws IOException {
        top("--every 30s -n 3 --by turnover --zone Asia/Kolkata --format jsonl --out-of-order 1s")
                .results();
        Files.delete(trades);
        Map<Path, String> before = fingerprints();

        for (int workers = 0; workers <= 3; workers++) {
            assertThat(Outcome.of("replay", run, "--workers", workers).results())
                    .contains("+05:30\",\"rank\":3,")
                    .isEqualTo(Files.readString(out));
        }
        Outcome.of("replay", run, "--out", run.resolve("again.csv")).assertRefused(2, "lies within");
        assertThat(fingerprints()).isEqualTo(before);
    }

    @Test
    void anEarlierRunIsAnInputToAnotherJob() {
        top("--every 1m").results();
        assertThat(Outcome.of("bars", run, "--every 10s").results())
                .isEqualTo(Outcome.of("bars", trades, "--every 10s").results());
    }

    @Test
    void aFinishedRunLeavesItsOutputAsItIs() throws IOException {
        top("--every 1m").results();
        Files.writeString(out, "edited");
        Outcome again = top("--every 60s --workers 2");
        assertThat(again.results()).isEmpty();
        assertThat(again.err()).contains("already finished");
        assertThat(out).hasContent("edited");
    }

    @Test
    void aRunThatDiedBeforeItsLastResultsWereOutWritesThemOnResuming() throws IOException {
        top("--every 1m").results();
        String whole = Files.readString(out);
        deleteNewestCheckpoint();
        Files.writeString(out, whole.substring(0, 100));

        assertThat(top("--every 1m").err()).contains("Resuming");
        assertThat(out).hasContent(whole);
    }

    @Test
    void aRunThatFailedMidwayResumesToTheSameBytes() throws IOException {
        List<String> lines = new ArrayList<>(Files.readAllLines(trades));
        lines.add(1500, "unreadable");
        Files.write(trades, lines);
        String job = "--every 10s --out-of-order 0s";
        top(job + " --strict").assertRefused(1, "line 1501");
        assertThat(Outcome.of("replay", run).err()).contains("has not finished");

        assertThat(top(job + " --workers 3").exit()).isEqualTo(3);
        assertThat(out).hasContent(Outcome.of("top", EXAMPLE, job).results());
    }

    @Test
    void anotherJobIsRefusedWithWhatDiffers() throws IOException {
        top("--every 1m").results();
        String whole = Files.readString(out);
        top("--every 5m --size size").assertRefused(1, "--every was 1m and is now 5m", "--size was not given");
        Outcome.of("bars", trades, "--every 1m --dir", run).assertRefused(1, "was top and is now bars");
        Outcome.of("top", EXAMPLE, "--every 1m --dir", run).assertRefused(1, "input 1 was " + trades);
        assertThat(out).hasContent(whole);
    }

    @Test
    void aChangedInputIsRefusedWhetherOrNotTheRunFinished() throws IOException {
        top("--every 1m").results();
        String whole = Files.readString(out);
        Files.writeString(
                trades, Outcome.of("generate --rows 2200 --symbols 12 --seed 2").results());
        top("--every 1m").assertRefused(1, trades.toString());
        deleteNewestCheckpoint();
        assertThat(top("--every 1m").exit()).isEqualTo(1);
        assertThat(out).hasContent(whole);
    }

    @Test
    void aMistakeDoesNotClaimTheDirectory() {
        top("--every 1m --size lots").assertRefused(2, "lots");
        Outcome.of("top", trades, "--every 1m --dir", trades).assertRefused(2, "is a file");
        assertThat(top("--every 5m").exit()).isZero();
    }

    @Test
    void anEditedOrNewerJobFileIsRefused() throws IOException {
        top("--every 1m").results();
        Path file = run.resolve("job.properties");
        String stored = Files.readString(file);
        Files.writeString(file, stored.replace("=1m", "=2m"));
        Outcome.of("replay", run).assertRefused(1, "has changed");
        Files.writeString(file, stored.replace("millrace-job=2", "millrace-job=3"));
        Outcome.of("replay", run).assertRefused(1, "version 3");
    }

    @Test
    void journalCommandsDescribeDumpAndVerify() throws IOException {
        top("--every 1m").results();
        assertThat(Outcome.of("journal info", run).results())
                .contains("2,200 rows, 0 rejected", "--every 1m", "has ended");
        assertThat(Outcome.of("journal dump", run).results()).isEqualTo(Files.readString(EXAMPLE));
        assertThat(Outcome.of("journal dump --entries", run).results())
                .startsWith("sequence,clock,type,source,lane,rows,rejected,watermark,quiet_ns\n")
                .endsWith(",finish,,,0,0,,\n");
        assertThat(Outcome.of("journal verify", run).results()).contains("is sound: 2,200 rows");
        Outcome.of("journal verify", dir).assertRefused(1, "holds no journal");
    }

    @Test
    void aFlippedByteFailsVerifyAndReplay() throws IOException {
        top("--every 1m").results();
        Path file = JournalSummary.of(run).files().get(0).path();
        String symbol = Files.readAllLines(trades).get(1).split(",", -1)[1];
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer head = ByteBuffer.allocate(4 << 20);
            channel.read(head);
            int at = new String(head.array(), StandardCharsets.ISO_8859_1).lastIndexOf(symbol);
            channel.write(ByteBuffer.wrap(new byte[] {'?'}), at);
        }

        Outcome verify = Outcome.of("journal verify", run);
        assertThat(verify.exit()).isEqualTo(1);
        assertThat(verify.err()).contains("damaged", file.getFileName().toString());
        Outcome.of("replay", run).assertRefused(1, file.getFileName().toString());
    }

    private void deleteNewestCheckpoint() throws IOException {
        List<Checkpoint> checkpoints = Checkpoints.list(run);
        Files.delete(checkpoints.get(checkpoints.size() - 1).path());
    }

    private Map<Path, String> fingerprints() throws IOException {
        Map<Path, String> fingerprints = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(dir)) {
            for (Path path : paths.toList()) {
                fingerprints.put(path, Files.size(path) + " " + Files.getLastModifiedTime(path));
            }
        }
        return fingerprints;
    }
}
