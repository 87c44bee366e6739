package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Someone else cuts, replaces, removes or closes an output of a running job. */
class DisturbedOutputTest {
    private static final String HEADER = "time,symbol,price,size\n";
    private static final String FIRST = "2025-01-06T09:30:01Z,A,10,1\n2025-01-06T09:30:04Z,A,11,2\n";
    private static final String REST = "2025-01-06T09:30:08Z,A,13,4\n";
    private static final String BARS = "bars - --every 3s";

    @TempDir
    Path dir;

    private Path out;
    private String whole;

    private interface Disturbance {
        void run() throws IOException;
    }

    @BeforeEach
    void runUndisturbed() {
        out = dir.resolve("bars.csv");
        whole = Outcome.fed(HEADER + FIRST + REST, BARS).results();
    }

    private Object[] command(boolean journaled) {
        return journaled
                ? new Object[] {BARS, "--out", out, "--dir", dir.resolve("run")}
                : new Object[] {BARS, "--out", out};
    }

    private Outcome disturbed(boolean journaled, Disturbance disturbance) throws IOException {
        try (Served job = new Served(command(journaled))) {
            job.send(HEADER + FIRST);
            job.await(() -> out.toFile().length(), length -> length > whole.indexOf('\n') + 1);
            disturbance.run();
            job.send(REST);
            return job.end();
        }
    }

    private void replace() throws IOException {
        Files.move(Files.writeString(dir.resolve("edited"), "mine\n"), out, StandardCopyOption.REPLACE_EXISTING);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFileThatIsRemovedIsWrittenAnew(boolean journaled) throws IOException {
        Outcome outcome = disturbed(journaled, () -> Files.delete(out));
        outcome.results();
        assertThat(outcome.err()).contains(out + " was moved or removed");
        assertThat(out).content().isEqualTo(whole);
    }

    @Test
    void aFileWhoseDirectoryIsRemovedIsWrittenAnew() throws IOException {
        out = Files.createDirectory(dir.resolve("results")).resolve("bars.csv");
        disturbed(false, () -> {
                    Files.delete(out);
                    Files.delete(out.getParent());
                })
                .results();
        assertThat(out).content().isEqualTo(whole);
    }

    @Test
    void aFileThatIsRotatedByItsNameIsWrittenAnew() throws IOException {
        disturbed(true, () -> {
                    Files.move(out, dir.resolve("bars.csv.1"));
                    Files.createFile(out);
                })
                .results();
        assertThat(out).content().isEqualTo(whole);
    }

    @ParameterizedTest
    @ValueSource(strings = {"was cut", "was replaced", "was added to"})
    void aJournaledJobStopsAndItsAdviceGivesTheWholeFile(String fault) throws IOException {
        Outcome stopped = disturbed(true, () -> {
            switch (fault) {
                case "was cut" -> Files.write(out, new byte[0]);
                case "was replaced" -> replace();
                default -> Files.writeString(out, "mine\n", StandardOpenOption.APPEND);
            }
        });
        assertThat(stopped.exit()).isEqualTo(1);
        assertThat(stopped.err())
                .contains(out + " " + fault, "'millrace replay " + dir.resolve("run") + " --out " + out + "'");
        assertThat(out).content().doesNotContain("\0");

        Outcome.of("replay", dir.resolve("run"), "--out", out).results();
        Outcome.fed(HEADER + FIRST + REST, command(true)).results();
        assertThat(out).content().isEqualTo(whole);
    }

    @Test
    void withoutAJournalACutFileGetsTheRestUnderItsHeader() throws IOException {
        Outcome outcome = disturbed(false, () -> {
            Files.copy(out, dir.resolve("copy"));
            Files.write(out, new byte[0]);
        });
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.err()).contains(out + " was cut");
        String header = whole.substring(0, whole.indexOf('\n') + 1);
        assertThat(out).content().startsWith(header);
        assertThat(Files.readString(dir.resolve("copy")) + Files.readString(out).substring(header.length()))
                .isEqualTo(whole);
    }

    @Test
    void withoutAJournalTheResultsGoBesideAFileThatWasReplaced() throws IOException {
        Outcome outcome = disturbed(false, this::replace);
        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(out).hasContent("mine");
        assertThat(Path.of(outcome.err().replaceFirst("(?s).*the results are in (\\S+)\\.\\s*", "$1")))
                .content()
                .isEqualTo(whole);
    }

    @Test
    void aFileOnStdoutThatIsCutIsNotPadded() throws IOException {
        try (OutputStream stdout = new FileOutputStream(out.toFile());
                Served job = Served.writingTo(stdout, BARS)) {
            job.send(HEADER + FIRST);
            long before = job.await(() -> out.toFile().length(), length -> length > 0);
            Files.write(out, new byte[0]);
            job.send(REST);
            job.end().results();
            assertThat(out).content().isEqualTo(whole.substring((int) before));
        }
    }

    @Test
    void aClosedStdoutEndsOnlyAJobThatWritesNothingElse() throws IOException {
        RoughTrades trades = RoughTrades.generate(dir.resolve("trades.csv"), 20_000);
        Path job = Files.writeString(dir.resolve("job.yaml"), """
                sources:
                  trades: {from: %s, out_of_order: 1h, rejects: /dev/null}
                queries:
                  shown: {sql: SELECT * FROM trades}
                  kept: {sql: SELECT * FROM trades, to: %s}
                """.formatted(trades.file(), out));
        Outcome.of("run", job).results();
        Path undisturbed = Files.move(out, dir.resolve("undisturbed"));

        assertThat(afterTwoLines("run", job)).contains("stdout has closed it. The job goes on", "rows read");
        assertThat(out).hasSameBinaryContentAs(undisturbed);
        assertThat(afterTwoLines("bars", trades.file(), "--every 1ms --rejects /dev/null"))
                .doesNotContain("closed", "rows read");
    }

    /** Does as {@code head -2} does, and returns stderr. */
    private String afterTwoLines(Object... words) throws IOException {
        try (Child child = Child.start(Child.FLAGS, dir.resolve("stderr"), words)) {
            try (BufferedReader lines = child.process().inputReader(UTF_8)) {
                assertThat(lines.lines().limit(2)).hasSize(2);
            }
            assertThat(child.process().onExit().join().exitValue())
                    .as(child.err())
                    .isZero();
            return child.err();
        }
    }
}
