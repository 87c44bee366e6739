package io.millrace.cli;

import static io.millrace.cli.Child.FLAGS;
import static io.millrace.cli.Outcome.EXAMPLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.millrace.cli.render.Messages;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a process of its own can show. */
class ProcessTest {

    @TempDir
    Path dir;

    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void endTheProcesses() {
        started.forEach(Process::destroyForcibly);
    }

    @Test
    void withoutTheJvmFlagsTheEngineSaysWhichToAdd() throws Exception {
        Process process = start("-Xshare:auto", "top", EXAMPLE, "--every 1m --dir", dir.resolve("run"));
        assertThat(process.waitFor()).isEqualTo(1);
        assertThat(stderr()).contains("--add-exports", "java.base/sun.nio.ch").doesNotContain("\tat ");
    }

    @Test
    void aClosedPipeEndsTheCommandQuietly() throws Exception {
        Process process = start(FLAGS, "generate --rows 1000000000");
        try (BufferedReader out = process.inputReader(StandardCharsets.UTF_8)) {
            assertThat(out.readLine()).isEqualTo("time,symbol,price,size");
        }
        assertThat(process.waitFor()).isZero();
        assertThat(stderr()).isEmpty();
    }

    @Test
    void aLiveRunKeepsOthersOutStopsOnASignalAndResumes() throws Exception {
        Path run = dir.resolve("run");
        Path out = Files.writeString(dir.resolve("out.csv"), "precious");
        String job = "top - --every 1m --dir";
        Process process = start(FLAGS, job, run);
        process.getOutputStream().write("""
                time,symbol,price,size
                2025-01-06T09:00:59Z,A,1,1
                2025-01-06T09:01:05Z,A,1,2
                """.getBytes(StandardCharsets.UTF_8));
        process.getOutputStream().flush();
        BufferedReader results = process.inputReader(StandardCharsets.UTF_8);
        assertThat(results.readLine()).startsWith("window_start");
        assertThat(results.readLine()).endsWith(",1,A,1");

        Outcome.of(job, run, "--out", out).assertRefused(1, "Another run is using");
        assertThat(out).hasContent("precious");

        // Process.destroy would also close stdin, and so end the input.
        process.toHandle().destroy();
        assertThat(process.waitFor()).isZero();
        assertThat(results.readLine()).isNull();
        assertThat(stderr()).hasLineCount(2).contains("Run it again to resume", "2 rows read");

        assertThat(Outcome.fed("time,symbol,price,size\n2025-01-06T09:01:06Z,A,1,4\n", job, run)
                        .results())
                .as("the header, and no result from before the stop")
                .startsWith("window_start")
                .hasLineCount(2)
                .endsWith(",1,A,6\n");
    }

    @Test
    void sigtermCheckpointsWithWindowsOpenAndTheFilesEndWholeThoughASecondRunTriedToJoin() throws Exception {
        RoughTrades trades = RoughTrades.generate(dir.resolve("trades.csv"), 20_000);
        Path run = dir.resolve("run");
        Path files = dir.resolve("files");
        RoughTrades piped = new RoughTrades(Path.of("-"));
        Object[] command = piped.command("bars", files, "--dir", run, "--checkpoint-every 0s");
        String whole = Files.readString(trades.file());
        String half = whole.substring(0, whole.indexOf('\n', whole.length() / 2) + 1);

        try (Child child = Child.start(FLAGS, dir.resolve("stderr"), command)) {
            child.process().getOutputStream().write(half.getBytes(StandardCharsets.UTF_8));
            child.process().getOutputStream().flush();
            child.await(() -> files.resolve("out").toFile().length() > 1000);
            Outcome.fed(whole, command).assertRefused(1, "Another run is using " + run);
            child.process().toHandle().destroy();
            assertThat(child.process().waitFor()).as(child.err()).isZero();
        }
        long results = Files.readAllLines(files.resolve("out")).size() - 1L;
        assertThat(Outcome.of("checkpoint show", run).results())
                .contains("not finished", "slots of state", "results: " + Messages.count(results, "row"));

        Outcome.fed(whole, command).results();
        Outcome.fed(whole, piped.command("bars", dir.resolve("undisturbed"))).results();
        RoughTrades.assertSameFiles(files, dir.resolve("undisturbed"));
    }

    @Test
    void aFailureEndsALiveRunWhoseInputIsSilent() throws Exception {
        assumeTrue(Files.isWritable(Path.of("/dev/full")));
        Process process = start(FLAGS, "bars - --every 1s --out /dev/full --dir", dir.resolve("run"));
        process.getOutputStream().write("time,price\n1736154001,1\n1736154009,1\n".getBytes(StandardCharsets.UTF_8));
        process.getOutputStream().flush();
        assertThat(process.waitFor()).isEqualTo(1);
        assertThat(stderr()).contains("Cannot write /dev/full");
    }

    @Test
    void aSignalEndsACommandThatReadsAJournalWithoutFailure() throws Exception {
        Path trades = dir.resolve("trades.csv");
        Path run = dir.resolve("run");
        Outcome.of("generate --rows 30000 --out", trades).results();
        Outcome.of("bars", trades, "--every 1s --dir", run).results();
        for (String command : List.of("replay", "journal dump")) {
            // The output is far more than a pipe holds, so the command cannot finish first.
            Process process = start(FLAGS, command, run);
            assertThat(process.inputReader(StandardCharsets.UTF_8).readLine()).contains("symbol");
            process.toHandle().destroy();
            assertThat(process.waitFor()).as(command).isZero();
            assertThat(stderr()).hasLineCount(1).contains("Stopped before the end");
        }
    }

    private Process start(String jvmFlags, Object... words) throws IOException {
        Process process = Child.start(jvmFlags, dir.resolve("stderr"), words).process();
        started.add(process);
        return process;
    }

    private String stderr() throws IOException {
        return Files.readString(dir.resolve("stderr"));
    }
}
