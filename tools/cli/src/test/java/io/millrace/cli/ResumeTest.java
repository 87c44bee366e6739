package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs that stop midway, and the commands that look after their directories. */
class ResumeTest {
    /** Spares a run the scan, which would meet the fault that is meant to stop it midway. */
    private static final String TYPES = "--type symbol=text(16) --type price=decimal(18,4) --type size=decimal(18,0)";

    @TempDir
    Path dir;

    private RoughTrades trades;
    private Path run;
    private Path files;
    private Path out;

    @BeforeEach
    void generate() throws IOException {
        trades = RoughTrades.generate(dir.resolve("trades.csv"), 20_000);
        run = dir.resolve("run");
        files = dir.resolve("files");
        out = files.resolve("out");
    }

    private Outcome job(String query, Object... more) throws IOException {
        List<Object> options = new ArrayList<>(List.of("--dir", run));
        options.addAll(List.of(more));
        return Outcome.of(trades.command(query, files, options.toArray()));
    }

    /** Leaves a checkpoint within the input, by a quote that is not closed there for the time being. */
    private void stopAt(int percent, Object... command) throws IOException {
        byte[] whole = Files.readAllBytes(trades.file());
        String part = new String(whole, 0, whole.length / 100 * percent, StandardCharsets.UTF_8);
        Files.writeString(trades.file(), part.substring(0, part.lastIndexOf('\n') + 1) + "\"open\nline\n");
        List<Object> words = new ArrayList<>(List.of(command));
        words.add(TYPES);
        Outcome stopped = Outcome.of(words.toArray());
        assertThat(stopped.err()).contains("never closed");
        assertThat(run.resolve("checkpoints"))
                .as("the fault lies beyond the sample")
                .exists();
        Files.write(trades.file(), whole);
    }

    private void stopJobMidway(String query) throws IOException {
        stopAt(50, trades.command(query, files, "--dir", run));
    }

    private Outcome resume(String query, Object... more) throws IOException {
        return job(query + " " + TYPES, more);
    }

    private static Outcome replay(Path run, Object... options) {
        return Outcome.of(
                Stream.concat(Stream.of("replay", run, "--rejects /dev/null --late /dev/null"), Stream.of(options))
                        .toArray());
    }

    private void assertWhole(String query) throws IOException {
        Path undisturbed = dir.resolve("undisturbed");
        Outcome.of(trades.command(query, undisturbed)).results();
        RoughTrades.assertSameFiles(files, undisturbed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl", "table"})
    void everyFormatGoesOnAfterAStopAndLosesWhatWasAppendedMeanwhile(String format) throws IOException {
        String query = "bars --format " + format;
        stopJobMidway(query);
        Files.writeString(out, "ahead of the journal\n".repeat(50_000), StandardOpenOption.APPEND);

        Outcome resumed = resume(query, "--workers 2");
        assertThat(resumed.results()).isEmpty();
        assertThat(resumed.err()).contains("Resuming", "Recovered").containsOnlyOnce("Warning");
        assertWhole(query);
        replay(run, "--out", dir.resolve("again")).results();
        assertThat(dir.resolve("again")).hasSameBinaryContentAs(out);
    }

    @Test
    void aFileThatIsMissingShortOrChangedIsLeftAloneAndAReplayMendsIt() throws IOException {
        stopJobMidway("bars");
        byte[] written = Files.readAllBytes(out);
        String wayOn = "'millrace replay " + run + " --out " + out + "'";

        Files.delete(out);
        assertThat(resume("bars").err()).contains(out + " is missing", wayOn);
        assertThat(out).doesNotExist();

        Files.write(out, Arrays.copyOf(written, 100));
        assertThat(resume("bars").err()).contains("has only 100 bytes", wayOn);
        assertThat(out).hasSize(100);

        written[written.length - 3] ^= 1;
        Files.write(out, written);
        Outcome changed = resume("bars");
        assertThat(changed.exit()).isEqualTo(1);
        assertThat(changed.err()).contains("has other contents", wayOn);
        assertThat(out).hasBinaryContent(written);

        replay(run, "--out", out).results();
        resume("bars").results();
        assertWhole("bars");
    }

    @Test
    void pruningKeepsWhatARunNeedsButEndsTheOfferOfAReplay() throws IOException {
        // Each start begins a journal file, and leaves a checkpoint.
        for (int percent : List.of(60, 70, 80)) {
            stopAt(percent, trades.command("bars", files, "--dir", run));
        }
        assertThat(Outcome.of("journal prune", run).results()).contains("Deleted");

        Path moved = Files.move(out, dir.resolve("moved"));
        assertThat(resume("bars").err())
                .contains("has been pruned", "--savepoint")
                .doesNotContain("millrace replay");
        Files.move(moved, out);
        resume("bars").results();
        assertWhole("bars");
    }

    @Test
    void aFileCanBeNeitherDroppedNorAddedOnceItsOutputHasHadRows() throws IOException {
        Object[] bare = {"bars", trades.file(), "--every 1s --out-of-order 100ms", "--dir", run};
        stopAt(
                50,
                Stream.concat(Stream.of(bare), Stream.of("--out", dir.resolve("bars")))
                        .toArray());

        assertThat(Outcome.of(Stream.concat(Stream.of(bare), Stream.of(TYPES)).toArray())
                        .err())
                .contains("has gone to a file so far");
        Files.createDirectories(files);
        Files.move(dir.resolve("bars"), out);
        assertThat(resume("bars").err()).contains("would lack the rows so far");
        assertThat(files.resolve("late")).doesNotExist();
    }

    @Test
    void aFullDiskStopsTheRunWhichThenResumesWhole() throws IOException {
        Path full = Path.of("/dev/full");
        assumeTrue(Files.isWritable(full));
        Files.createSymbolicLink(Files.createDirectories(files).resolve("out"), full);
        job("bars").assertRefused(1, "Cannot write " + out, "make room");

        Files.delete(out);
        job("bars").results();
        assertWhole("bars");
    }

    @Test
    void aSavepointGoesOnElsewhereWithTheRestOfTheResults() throws IOException {
        stopJobMidway("bars");
        Outcome.of("checkpoint save", run, "noon").results();
        Outcome.of("checkpoint save", run, "a/b").assertRefused(2, "cannot name a savepoint");
        assertThat(Outcome.of("checkpoint list", run).results()).contains(",checkpoint,", "noon,savepoint,");
        Path savepoint = Files.move(run.resolve("savepoints/noon"), dir.resolve("moved"));
        assertThat(Outcome.of("checkpoint show", savepoint).results()).contains("read to line", "not finished");

        Path later = dir.resolve("later");
        Object[] options = {TYPES, "--savepoint", savepoint, "--dir", dir.resolve("other")};
        Outcome.of(trades.command("top", later, options)).assertRefused(1, "was bars and is now top");
        Outcome.of(trades.command("bars", later, options)).results();
        String rest = Files.readString(later.resolve("out"));
        assertThat(replay(dir.resolve("other")).results()).isEqualTo(rest);

        String first = Files.readString(out);
        resume("bars").results();
        assertThat(out).content().isEqualTo(first + rest.substring(rest.indexOf('\n') + 1));
    }

    @Test
    void aReplayCutInTwoAtATimeGivesEveryResultOnce() throws IOException {
        stopJobMidway("bars --format jsonl");
        List<Checkpoint> checkpoints = Checkpoints.list(run);
        Instant cut =
                Instant.EPOCH.plusNanos(checkpoints.get(checkpoints.size() - 1).clockNanos() + 1);
        String first = Files.readString(out);
        resume("bars --format jsonl").results();
        Outcome.of("checkpoint show", run, "nothing").assertRefused(1, "no checkpoint or savepoint 'nothing'");

        assertThat(replay(run, "--to", cut, "--speed 1000x").results()).isEqualTo(first);
        assertThat(replay(run, "--from 2020-01-01").results()).isEqualTo(Files.readString(out));
        assertThat(replay(run, "--to 2020-01-01T09:30").err()).contains("No result lies in that range");
        replay(run, "--from noon").assertRefused(2, "is no time");
        replay(run, "--speed 0x").assertRefused(2, "is no speed");
    }

    @Test
    void aDamagedSnapshotFailsVerifyAndRecoveryPassesOverIt() throws IOException {
        stopJobMidway("bars");
        assertThat(Outcome.of("journal repair", run).results()).contains("needs repair");
        assertThat(Outcome.of("journal prune", run, "--retain 7d").results()).contains("No file can go");
        Path snapshot;
        try (Stream<Path> all = Files.list(run.resolve("checkpoints"))) {
            snapshot = all.filter(file -> file.toString().endsWith(".snapshot"))
                    .max(Path::compareTo)
                    .orElseThrow();
        }
        byte[] bytes = Files.readAllBytes(snapshot);
        bytes[bytes.length / 2] ^= 1;
        Files.write(snapshot, bytes);

        Outcome verify = Outcome.of("journal verify", run);
        assertThat(verify.exit()).isEqualTo(1);
        assertThat(verify.err()).contains(snapshot.getFileName().toString());
        assertThat(resume("bars").err()).contains("passes over");
        assertWhole("bars");
    }

    @Test
    void storageOptionsNeedADirectoryAndAClearUnit() throws IOException {
        for (String option : List.of("--sync", "--retain 7d", "--checkpoint-every 1s", "--savepoint x")) {
            Outcome.of("bars", trades.file(), "--every 1s", option).assertRefused(2, "needs --dir");
        }
        job("bars", "--retain 10m").assertRefused(2, "600s or 10mb");
        job("bars", "--savepoint", dir.resolve("none")).assertRefused(1, "no savepoint");
        job("bars", "--retain 10g --sync --checkpoint-every 0s").results();
        assertWhole("bars");
    }
}
