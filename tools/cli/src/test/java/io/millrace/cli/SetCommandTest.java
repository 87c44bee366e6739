package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.jobs.Job;
import io.millrace.jobs.JobSpec;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetCommandTest {
    @TempDir
    Path dir;

    private Path jobFile(String parameters) throws IOException {
        return Files.writeString(dir.resolve("job.yaml"), """
                dir: run
                http: 0
                parameters:
                  %s
                sources:
                  t:
                    from: feed.csv
                    follow: true
                    columns: {ts: TIMESTAMP, code: TEXT, size: BIGINT}
                queries:
                  large:
                    to: large.csv
                    sql: SELECT size FROM t WHERE size >= :least AND code = :code
                """.formatted(parameters.replace(";", "\n  ")));
    }

    /** Adds rows, of which the last is a result, and waits for that. */
    private void feed(int... sizes) throws IOException, InterruptedException {
        for (int size : sizes) {
            Files.writeString(
                    dir.resolve("feed.csv"), "2025-01-06T09:30:00Z,7203," + size + "\n", StandardOpenOption.APPEND);
        }
        Path out = dir.resolve("large.csv");
        while (!Files.exists(out) || !Files.readString(out).endsWith("\n" + sizes[sizes.length - 1] + "\n")) {
            Thread.sleep(5);
        }
    }

    private static String get(Job job, String route) throws IOException {
        try (InputStream in = URI.create(job.statusPage().orElseThrow().url().toString())
                .resolve("/" + route)
                .toURL()
                .openStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    @Test
    @Timeout(120)
    void aChangeReachesARunningJobAndLastsThroughARestartAndAReplay() throws Exception {
        Path run = dir.resolve("run");
        Files.writeString(dir.resolve("feed.csv"), "ts,code,size\n2025-01-06T09:30:00Z,7203,1\n");
        try (Job job = Job.start(JobSpec.load(jobFile("least: 10;code: '7203'")))) {
            feed(5, 20);
            Outcome.of("set", run, "least=1", "lest=50")
                    .assertRefused(2, "There is no parameter 'lest'. The parameters are code, least.");
            Outcome.of("set", run, "least=many").assertRefused(2, "cannot take 'many'");
            Outcome.of("set", run, "least").assertRefused(2, "not NAME=VALUE");
            assertThat(Outcome.of("set", run, "least=50").results()).startsWith("Set least=50 at journal entry ");
            feed(30, 60);
            assertThat(get(job, "metrics"))
                    .contains(
                            "millrace_parameter{name=\"least\"} 50.0",
                            "millrace_parameter_text{name=\"code\",value=\"7203\"} 1.0");
            assertThat(MetricNames.served(get(job, "metrics"), MetricNames.OF_PARAMETERS))
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(MetricNames.inManual(MetricNames.OF_PARAMETERS));
            assertThat(get(job, "status.json"))
                    .contains("{\"name\":\"least\",\"type\":\"int64\",\"value\":\"50\",\"default\":\"10\"}");
        }
        Outcome.of("set", run, "least=0").assertRefused(1, "No job is taking input");

        Job resumed = Job.start(JobSpec.load(jobFile("least: 2;code: {type: VARCHAR(64), default: 7203}")));
        try (resumed) {
            feed(40, 70);
        }
        assertThat(Outcome.of("set", run).results())
                .isEqualTo("code=7203  (text(64), default 7203)\nleast=50  (int64, default 2)\n");
        assertThat(Outcome.of("replay", run, "--workers", 2).results())
                .isEqualTo("size\n20\n60\n70\n")
                .isEqualTo(Files.readString(dir.resolve("large.csv")));
        assertThat(Outcome.of("replay", run, "--param", "least=35").results()).isEqualTo("size\n60\n40\n70\n");
        assertThat(Outcome.of("journal dump", run, "--entries").results())
                .contains(",quiet_ns,parameter,value\n")
                .containsPattern("set_parameters,.*,least,50\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            least: 0.123456789;code: A                 | For another type
            least: {type: BIGINT};code: A              | needs the key 'default'
            least: {type: BIGINT, defalt: 1};code: A   | The nearest is 'default'
            least: 1;LEAST: 2                          | already called 'LEAST'
            least: 1;cod: A                            | Did you mean 'cod'?
            """)
    void aMistakeInAJobFileIsShownAtItsLine(String parameters, String problem) throws IOException {
        Files.writeString(dir.resolve("feed.csv"), "ts,code,size\n");
        Outcome.of("run", jobFile(parameters), "--explain").assertRefused(2, problem);
    }

    @Test
    void aQueryOnTheCommandLineDeclaresItsOwn() throws IOException {
        Path rows = Files.writeString(dir.resolve("t.csv"), "symbol,size\n7203,1\n7203,2\n6758,3\n");
        Path sql = Path.of("SELECT size * :k AS x FROM t WHERE symbol = :code");

        assertThat(Outcome.of("sql", sql, Path.of("t=" + rows), "--param", "k=10", "--param", "code:text(4)=7203")
                        .results())
                .isEqualTo("x\n10\n20\n");
    }
}
