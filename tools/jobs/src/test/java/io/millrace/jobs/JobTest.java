package io.millrace.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.spelling.ReadOption;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Setting;
import io.millrace.error.DirectoryInUseException;
import io.millrace.error.JobChangedException;
import io.millrace.jobs.spec.Execution;
import io.millrace.jobs.spec.Measure;
import io.millrace.jobs.spec.OutputSpec;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SettingTexts;
import io.millrace.jobs.spec.SourceSpec;
import io.millrace.jobs.spec.Storage;
import io.millrace.jobs.spec.Timing;
import io.millrace.jobs.spec.Windowing;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs as a program runs them. The command's tests cover what they compute. */
class JobTest {
    private static final String HEADER = "time,symbol,price,size\n";
    private static final String FIRST = "2025-01-06T09:30:01Z,A,10,1\n2025-01-06T09:30:02Z,B,20,5\n";
    private static final String LATER = "2025-01-06T09:30:30Z,A,12,3\n2025-01-06T09:31:05Z,A,11,2\n";
    private static final Windowing MINUTES = Windowing.every(Duration.ofMinutes(1));

    @TempDir
    Path dir;

    /** A host whose stdin the test writes. */
    private static final class Host implements JobHost {
        final List<Diagnostic> diagnostics = new CopyOnWriteArrayList<>();
        final PipedOutputStream stdin = new PipedOutputStream();
        private final PipedInputStream in = new PipedInputStream(stdin);

        Host(String first) throws IOException {
            stdin.write(first.getBytes(StandardCharsets.UTF_8));
        }

        @Override
        public void report(Diagnostic diagnostic) {
            diagnostics.add(diagnostic);
        }

        @Override
        public StandardStreams streams() {
            return new StandardStreams(in, null, OutputStream.nullOutputStream(), false, List.of(), List.of());
        }
    }

    private SourceSpec file(String name, String text) throws IOException {
        return SourceSpec.of(Files.writeString(dir.resolve(name), text).toString());
    }

    private JobSpec into(String name, JobSpec spec) {
        return spec.writing(Query.RESULTS, OutputSpec.to(dir.resolve(name).toString()));
    }

    private String results(JobSpec spec) throws IOException {
        try (Job job = Job.start(into("out.csv", spec))) {
            assertThat(job.await().ending()).isEqualTo(JobOutcome.Ending.FINISHED);
        }
        return Files.readString(dir.resolve("out.csv"));
    }

    private static void awaitRows(Job job, long rows) {
        for (int tries = 0; job.progress().rows() < rows; tries++) {
            assertThat(tries).isLessThan(30_000);
            LockSupport.parkNanos(1_000_000);
        }
    }

    @Test
    void thePresetsRunFromJava() throws IOException {
        SourceSpec trades = file("t.csv", HEADER + FIRST + LATER);
        assertThat(results(JobSpec.bars(MINUTES, trades.where("symbol = 'A'")).in(ZoneOffset.ofHours(1))))
                .contains("2025-01-06T10:30:00+01:00,2025-01-06T10:31:00+01:00,A,10,12,10,12,4,11.5,2\n")
                .doesNotContain(",B,");
        assertThat(results(JobSpec.top(1, Measure.TURNOVER, MINUTES, trades).with(Execution.DEFAULT.onWorkers(2))))
                .contains(",1,B,100\n", ",1,A,22\n");
        SourceSpec quotes = file("q.csv", "time,symbol,buy,ask\n2025-01-06T09:30:10Z,A,9,13\n")
                .with(ReadOption.BID, "buy");
        assertThat(results(JobSpec.asOf(trades, quotes))).contains("A,10,1,,,\n", "A,12,3,2025-01-06T09:30:10Z,9,13\n");
    }

    @Test
    void aJobThatWasStoppedResumesAndReplaysToTheBytesOfAnUnbrokenRun() throws IOException {
        JobSpec spec =
                into("live.csv", JobSpec.bars(MINUTES, SourceSpec.of("-"))).with(Storage.in(dir.resolve("run")));
        try (Job job = Job.start(spec, new Host(HEADER + FIRST))) {
            awaitRows(job, 2);
            assertThatThrownBy(Job.start(spec, new Host(HEADER))::await).isInstanceOf(DirectoryInUseException.class);
            assertThat(job.stop()).isTrue();
            assertThat(job.await().ending()).isEqualTo(JobOutcome.Ending.STOPPED);
        }
        Host host = new Host(HEADER + LATER);
        host.stdin.close();
        JobOutcome outcome = Job.start(spec, host).await();
        assertThat(List.of(outcome.rows(), outcome.recovered(), outcome.results()))
                .containsExactly(4L, 2L, 3L);

        Job.replay(ReplaySpec.of(
                        dir.resolve("run"),
                        OutputSpec.to(dir.resolve("again.csv").toString())))
                .await();
        String whole = results(JobSpec.bars(MINUTES, file("t.csv", HEADER + FIRST + LATER)));
        assertThat(dir.resolve("live.csv")).hasContent(whole).hasSameTextualContentAs(dir.resolve("again.csv"));
    }

    @Test
    void aJobCanBeClosedWhileItWaitsForAFirstRow() throws IOException {
        Job job = Job.start(JobSpec.bars(MINUTES, SourceSpec.of("-")).with(Execution.DEFAULT.serving(0)), new Host(""));
        assertThat(job.statusPage()).isPresent();
        LockSupport.parkNanos(100_000_000);
        job.close();
        assertThat(job.await().ending()).isEqualTo(JobOutcome.Ending.ABANDONED);
        assertThat(job.statusPage()).isEmpty();
    }

    @Test
    void stoppingEndsTheWaitForAFirstRowAndAnInterruptEndsOnlyTheCallersWait() throws IOException {
        Job job = Job.start(JobSpec.bars(MINUTES, SourceSpec.of("-")), new Host(""));
        Thread.currentThread().interrupt();
        assertThatThrownBy(job::await).hasMessageContaining("interrupted");
        assertThat(Thread.interrupted()).isTrue();
        LockSupport.parkNanos(100_000_000);
        assertThat(job.stop()).isFalse();
        assertThat(job.await().ending()).isEqualTo(JobOutcome.Ending.ABANDONED);
    }

    @Test
    void aPacedReplayCanBeClosed() throws IOException {
        Path run = dir.resolve("run");
        results(JobSpec.bars(MINUTES, file("t.csv", HEADER + FIRST)).with(Storage.in(run)));
        SettingTexts crawl = SettingTexts.NONE.with(new Setting("speed"), "0.000000001");
        Job replay = Job.replay(ReplaySpec.of(run, crawl), new Host(""));
        LockSupport.parkNanos(300_000_000);
        replay.close();
        assertThat(replay.await().ending()).isEqualTo(JobOutcome.Ending.ABANDONED);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aJobFileMayBeginWithAByteOrderMark(String encoding) throws IOException {
        String job = "\uFEFFsources:\r\n  t:\r\n    from: t.csv\r\nqueries:\r\n  q:\r\n    sql: SELECT 'é' FROM t\r\n";
        JobSpec spec = JobSpec.load(Files.writeString(dir.resolve("job.yaml"), job, Charset.forName(encoding)));
        assertThat(((Query.Sql) spec.query()).statements().get(0).sql()).isEqualTo("SELECT 'é' FROM t");
    }

    @Test
    void aChangedJobIsRefusedWithItsDifferencesInTheTermsOfJava() throws IOException {
        SourceSpec trades = file("t.csv", HEADER + FIRST);
        Storage storage = Storage.in(dir.resolve("run"));
        results(JobSpec.bars(MINUTES, trades).with(storage));
        JobSpec changed = JobSpec.bars(MINUTES, trades.with(new Timing(false, Duration.ofSeconds(2), null, null)))
                .with(storage);
        assertThatThrownBy(() -> results(changed))
                .isInstanceOfSatisfying(
                        JobChangedException.class,
                        refusal -> assertThat(refusal.differences())
                                .containsExactly("outOfOrder was not given and is now 2s"))
                .message()
                .doesNotContain("--");
    }

    @Test
    void lateRowsAreADiagnosticWithTheirCountAndTheSettingsThatHelp() throws IOException {
        SourceSpec trades = file("t.csv", HEADER + LATER + FIRST).with(new Timing(false, Duration.ZERO, null, null));
        Host host = new Host("");
        JobOutcome outcome = Job.start(JobSpec.bars(MINUTES, trades).with(Storage.in(dir.resolve("run"))), host)
                .await();
        assertThat(outcome.lacksRows()).isTrue();
        assertThat(host.diagnostics)
                .filteredOn(diagnostic -> diagnostic.kind() == Diagnostic.Kind.LATE_ROWS)
                .singleElement()
                .satisfies(late -> {
                    assertThat(late.figures()).containsEntry("rows", 2L);
                    assertThat(late.message().settings())
                            .containsExactly(Setting.OUT_OF_ORDER, Setting.ALLOWED_LATENESS);
                });
    }

    @Test
    void partsThatDoNotSuitEachOtherAreRefusedAtOnce() {
        SourceSpec trades = SourceSpec.of("t.csv");
        assertThatThrownBy(() -> JobSpec.of(new Query.AsOf(Query.Match.AT_OR_BEFORE, List.of(), null), trades))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining("needs [trades, quotes]");
        assertThatThrownBy(() -> JobSpec.bars(MINUTES, trades).writing("bars", OutputSpec.to("x.csv")))
                .hasMessageContaining("gives [results]");
        assertThatThrownBy(() ->
                        JobSpec.top(3, Measure.VOLUME, new Windowing.Sessions(Duration.ofSeconds(1), null), trades))
                .hasMessageContaining("cannot rank");
        assertThatThrownBy(() ->
                        JobSpec.of(new Query.AsOf(Query.Match.AT_OR_BEFORE, List.of(), null), trades, trades, trades))
                .hasMessageContaining("source 3");
        assertThatThrownBy(() -> JobSpec.asOf(trades, trades.settingAside(null, Path.of("r.csv"))))
                .hasMessageContaining("first source");
        assertThatThrownBy(() -> new Windowing.Threshold(Measure.TRADES, new BigDecimal("2.5"), null))
                .isInstanceOf(SettingException.class);
        SettingTexts misspelt = new SettingTexts(Map.of("every", List.of("1m"), "wher", List.of("size > 1")));
        assertThatThrownBy(() -> JobSpec.ofPreset("bars", List.of(List.of("t.csv")), misspelt))
                .hasMessageContaining("no key 'wher'");
    }

    @Test
    void aDurationThatCouldNotBeReadBackIsNotStored() throws IOException {
        Duration forever = ChronoUnit.FOREVER.getDuration();
        SourceSpec trades = file("t.csv", HEADER + FIRST);
        Storage storage = Storage.in(dir.resolve("run"));
        assertThatThrownBy(() -> results(JobSpec.bars(MINUTES, trades.with(new Timing(false, forever, null, null)))
                        .with(storage)))
                .hasMessageContainingAll("outOfOrder", "too long");
        JobSpec unlimited = JobSpec.bars(MINUTES, trades.with(new Timing(false, null, null, forever)))
                .with(storage);
        results(unlimited);
        assertThat(Job.start(into("out.csv", unlimited)).await().ending())
                .isEqualTo(JobOutcome.Ending.FINISHED_EARLIER);
    }

    @Test
    void resultsThatStdoutCannotTakeFailTheJob() throws IOException {
        JobSpec spec = JobSpec.bars(MINUTES, file("t.csv", HEADER + FIRST));
        PrintStream usual = System.out;
        try (PrintStream full = new PrintStream("/dev/full", StandardCharsets.UTF_8)) {
            System.setOut(full);
            assertThatThrownBy(Job.start(spec)::await).hasMessageContaining("stdout");
        } finally {
            System.setOut(usual);
        }
    }

    @Test
    void aRefusedSecondJobLeavesTheDirectoryLockedAgainstOtherProcesses() throws IOException {
        JobSpec spec = JobSpec.bars(MINUTES, SourceSpec.of("-")).with(Storage.in(dir.resolve("run")));
        try (Job first = Job.start(spec, new Host(HEADER + FIRST))) {
            awaitRows(first, 2);
            assertThatThrownBy(Job.start(spec, new Host(HEADER))::await).isInstanceOf(DirectoryInUseException.class);
            Object inode = Files.getAttribute(dir.resolve("run/job.lock"), "unix:ino");
            assertThat(Files.readString(Path.of("/proc/locks"))).contains(":" + inode + " ");
        }
    }
}
