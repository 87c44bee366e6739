package io.millrace.s3.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Backup;
import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.extension.BackupStore;
import io.millrace.jobs.Job;
import io.millrace.jobs.JobHost;
import io.millrace.jobs.JobOutcome;
import io.millrace.jobs.JobSpec;
import io.millrace.jobs.spec.OutputSpec;
import io.millrace.jobs.spec.Query;
import io.millrace.jobs.spec.SettingTexts;
import io.millrace.jobs.spec.SourceSpec;
import io.millrace.jobs.spec.Storage;
import io.millrace.jobs.spec.Windowing;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that back up to a real server. */
class S3BackupTest {
    private static final int ROWS = 3000;
    private static Server server;

    private final List<Diagnostic> said = new CopyOnWriteArrayList<>();

    @TempDir
    Path temporary;

    @BeforeAll
    static void startServer(@TempDir Path empty) throws Exception {
        server = new Server(empty.resolve("none"));
    }

    @AfterAll
    static void stopServer() throws IOException {
        server.close();
    }

    @AfterEach
    void mendServer() {
        server.toFail.set(0);
        server.toCut.set(0);
        server.settings.forEach(System::setProperty);
    }

    /** Runs the job over stdin, in a process that can be killed. */
    static final class Bars {
        private Bars() {}

        public static void main(String[] args) {
            Job.start(spec(Path.of(args[0]), args[1])).await();
        }
    }

    private static JobSpec spec(Path disk, String prefix) {
        return JobSpec.ofPreset(
                "bars",
                List.of(List.of("-")),
                new SettingTexts(Map.of(
                        "every", List.of("1m"),
                        "out", List.of(disk.resolve("bars.csv").toString()),
                        "dir", List.of(disk.resolve("run").toString()),
                        "checkpoint_every", List.of("50ms"),
                        "backup", List.of(address(prefix)))));
    }

    private static String address(String prefix) {
        return "s3://" + Server.BUCKET + "/" + prefix;
    }

    private static byte[] trades(int from, int to) {
        StringBuilder text = new StringBuilder(from == 0 ? "time,symbol,price,size\n" : "");
        for (int row = from; row < to; row++) {
            text.append(Instant.ofEpochSecond(1_736_155_800 + row))
                    .append(",S" + row % 7 + "," + (100 + row % 13) + "," + (1 + row % 5) + "\n");
        }
        return text.toString().getBytes(UTF_8);
    }

    private JobOutcome run(JobSpec spec, int rows) {
        return Job.start(spec, new JobHost() {
                    @Override
                    public void report(Diagnostic diagnostic) {
                        said.add(diagnostic);
                    }

                    @Override
                    public StandardStreams streams() {
                        return new StandardStreams(
                                new ByteArrayInputStream(trades(0, rows)),
                                null,
                                OutputStream.nullOutputStream(),
                                false,
                                List.of(),
                                List.of());
                    }
                })
                .await();
    }

    private Path disk(String name) throws IOException {
        return Files.createDirectory(temporary.resolve(name));
    }

    /** Restores a backup on a new disk, sends the whole feed again, checks the results, and returns how many rows it had. */
    private long restoreAndFinish(String prefix) throws IOException {
        Path disk = disk("new");
        Backup.at(address(prefix)).restore(disk.resolve("run"));
        long recovered = run(spec(disk, prefix), ROWS).recovered();
        Path undisturbed = temporary.resolve("undisturbed.csv");
        run(
                JobSpec.bars(Windowing.every(Duration.ofMinutes(1)), SourceSpec.of("-"))
                        .writing(Query.RESULTS, OutputSpec.to(undisturbed.toString())),
                ROWS);
        assertThat(disk.resolve("bars.csv")).hasSameBinaryContentAs(undisturbed);
        return recovered;
    }

    private static BackupStore store(String prefix) {
        return new S3Provider().open(URI.create(address(prefix)));
    }

    @Test
    void aJobThatIsKilledAmidFailedAndHalfDoneUploadsAndLosesItsDiskEndsWithTheRightResults() throws Exception {
        Path disk = disk("lost");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC"));
        command.addAll(List.of(System.getProperty("millrace.jvmFlags").split(" ", -1)));
        server.settings.forEach((key, value) -> command.add("-D" + key + "=" + value));
        command.addAll(
                List.of("-cp", System.getProperty("java.class.path"), Bars.class.getName(), disk.toString(), "killed"));
        Path log = temporary.resolve("log");
        Process job = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try (BackupStore store = store("killed")) {
            Feed feed = new Feed(job, log);
            feed.until(() -> feed.sent >= 200 && store.list("points").size() >= 2);
            server.toFail.set(3);
            server.toCut.set(3);
            feed.until(() -> server.toFail.get() + server.toCut.get() == 0);
            Set<String> before = store.list("points").keySet();
            feed.until(() -> Collections.disjoint(before, store.list("points").keySet()));
            server.toCut.set(1000);
            feed.until(() -> server.toCut.get() < 1000);
        } finally {
            job.destroyForcibly().waitFor();
        }
        server.toCut.set(0);
        assertThat(log)
                .content()
                .contains("Cannot back up to s3://desk/killed", "has caught up")
                .doesNotContain(Server.KEY_ID, Server.SECRET);
        FileUtils.deleteDirectory(disk.toFile());

        assertThat(restoreAndFinish("killed")).isGreaterThanOrEqualTo(200);
        assertThat(said).noneMatch(diagnostic -> diagnostic.kind() == Diagnostic.Kind.BACKUP_BEHIND);
        Path again = disk("again").resolve("run");
        Backup.at(address("killed")).restore(again);
        assertThat(Checkpoints.list(again)).last().matches(Checkpoint::finished);
    }

    /** Sends a process rows, slowly enough never to run out. */
    private static final class Feed {
        private final Process job;
        private final Path log;
        int sent;

        Feed(Process job, Path log) {
            this.job = job;
            this.log = log;
        }

        void until(Callable<Boolean> condition) throws Exception {
            while (!condition.call()) {
                assertThat(job.isAlive()).as(Files.readString(log)).isTrue();
                int rows = sent == 0 ? 200 : 1;
                job.getOutputStream().write(trades(sent, sent + rows));
                job.getOutputStream().flush();
                sent += rows;
                Thread.sleep(60);
            }
        }
    }

    @Test
    void aBackupAndItsRestoreSeeBeyondTheFirstThousandObjects() throws IOException {
        Path disk = disk("first");
        run(spec(disk, "many"), 1000);
        List<String> others = new ArrayList<>();
        for (int i = 0; i < 1010; i++) {
            // These come before the backup's own in a listing, and are not its to remove.
            others.add("many/pieces/" + i);
            others.add("many/points/0-" + i);
        }
        String orphan = "many/pieces/zzz.0.1.0123456789abcdef";
        Stream.concat(others.stream(), Stream.of(orphan))
                .forEach(name -> server.blobs.putBlob(
                        Server.BUCKET,
                        server.blobs.blobBuilder(name).payload(new byte[1]).build()));

        assertThatThrownBy(() -> run(spec(disk("other"), "many"), 10)).hasMessageContaining("another run");
        assertThat(restoreAndFinish("many")).isEqualTo(1000);
        assertThat(server.blobs.blobExists(Server.BUCKET, orphan)).isFalse();
        assertThat(others).allMatch(name -> server.blobs.blobExists(Server.BUCKET, name));
    }

    @Test
    void aJobThatFinishedInAnOutageCompletesItsBackupWhenItIsRunAgain() throws IOException {
        Path disk = disk("first");
        server.toFail.set(Integer.MAX_VALUE);
        assertThat(run(spec(disk, "late/a b"), 500).ending()).isEqualTo(JobOutcome.Ending.FINISHED);
        assertThat(said)
                .anyMatch(diagnostic -> diagnostic.message().toString().contains("ends with its backup behind"));
        server.toFail.set(0);
        assertThat(run(spec(disk, "late/a b"), 500).ending()).isEqualTo(JobOutcome.Ending.FINISHED_EARLIER);
        assertThat(restoreAndFinish("late/a b")).isEqualTo(500);
    }

    @ParameterizedTest
    @CsvSource({
        "desk, aws.secretAccessKey, made-up-wrongly, refuses the signature",
        "desk, aws.accessKeyId, MADEUPWRONGLY, does not know the key",
        "desk, aws.endpointUrlS3, http://MADEUP:made-up secret@127.0.0.1:1, AWS_ENDPOINT_URL",
        "absent, aws.region, us-east-1, no such bucket"
    })
    void aMistakeInTheSettingsRefusesANewRunAndShowsNoKey(String bucket, String setting, String value, String advice) {
        System.setProperty(setting, value);
        Path dir = temporary.resolve("run");
        JobSpec spec = spec(temporary, "unused").with(Storage.in(dir).with(Backup.at("s3://" + bucket + "/wrong")));
        assertThatThrownBy(() -> run(spec, 10)).hasMessageContaining(advice).satisfies(failure -> {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            assertThat(trace.toString()).doesNotContain("MADEUP", "made-up");
        });
        assertThat(dir).doesNotExist();
    }
}
