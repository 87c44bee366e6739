package io.millrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.jobs.Job;
import io.millrace.jobs.JobHost;
import io.millrace.jobs.JobOutcome;
import io.millrace.jobs.JobProgress;
import io.millrace.jobs.JobSpec;
import io.millrace.jobs.spec.SettingTexts;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs that stand by for each other in this process. */
class StandbyJobTest {
    private static final String HEADER = "time,symbol,price,size\n";
    private static final String ROWS = "SELECT symbol, COUNT(*) AS n FROM t GROUP BY symbol";
    private static final String COUNTS =
            "SELECT window_start, COUNT(*) AS n FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(\"time\"), INTERVAL '1' MINUTE)) GROUP BY window_start, window_end";

    @TempDir
    Path dir;

    private final List<Job> jobs = new ArrayList<>();
    private final List<String> said = new CopyOnWriteArrayList<>();

    @AfterEach
    void stopAll() {
        Collections.reverse(jobs);
        jobs.forEach(Job::close);
    }

    private static String row(int minute) {
        return "2025-01-06T09:3" + minute + ":05Z,A,10,1\n";
    }

    /** @param settings keys and values in turn */
    private Job start(String sql, String input, String... settings) {
        Map<String, List<String>> texts = new HashMap<>(Map.of(
                "dir",
                List.of(dir.resolve("run").toString()),
                "out",
                List.of(dir.resolve("out.csv").toString()),
                "standby",
                List.of("true")));
        for (int i = 0; i < settings.length; i += 2) {
            texts.put(settings[i], List.of(settings[i + 1]));
        }
        Job job = Job.start(JobSpec.ofSql(sql, Map.of("t", List.of(input)), new SettingTexts(texts)), new JobHost() {
            @Override
            public void report(Diagnostic diagnostic) {
                said.add(diagnostic.message().toString());
            }
        });
        jobs.add(job);
        return job;
    }

    private Job follow(String sql, String... settings) throws IOException {
        Path feed = dir.resolve("feed.csv");
        if (!Files.exists(feed)) {
            Files.writeString(feed, HEADER + row(0));
        }
        return start(
                sql,
                feed.toString(),
                Stream.concat(Stream.of("follow", "true"), Stream.of(settings)).toArray(String[]::new));
    }

    private void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - deadline)
                    .as("the wait, after %s", said)
                    .isNegative();
            LockSupport.parkNanos(2_000_000);
        }
    }

    private void awaitSaid(String words) {
        await(() -> said.stream().anyMatch(message -> message.contains(words)));
        said.removeIf(message -> message.contains(words));
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private void send(int port, String text) throws IOException {
        awaitSaid("Listening on");
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write(text.getBytes(UTF_8));
        }
    }

    @Test
    void theSameSettingsTakeOverThePortsOfTheInputAndOfThePage() throws IOException {
        int input = freePort();
        int page = freePort();
        Job active = start(ROWS, "tcp://" + input, "http", "" + page);
        awaitSaid("this one is the active one");
        Job standby = start(ROWS, "tcp://" + input, "http", "" + page);
        awaitSaid("the status page waits for the takeover");
        send(input, HEADER + row(0) + row(1));
        awaitSaid("ready to take over");
        await(() -> active.progress().rows() == 2);
        assertThat(standby.progress().phase()).isEqualTo(JobProgress.Phase.STANDING_BY);

        active.close();
        send(input, HEADER + row(1) + row(2));

        await(() -> standby.progress().rows() == 4 && standby.statusPage().isPresent());
        assertThat(Served.get(page, "/health").json().has("standby")).isFalse();
        standby.close();
        assertThat(dir.resolve("out.csv")).content().hasLineCount(5).contains("A,1,", "A,2,", "A,3,", "A,4,");
        assertThat(said).noneMatch(message -> message.contains("given up"));
    }

    @Test
    void itsPageSaysThatItStandsByAndAStopLeavesTheActiveRunAlone() throws IOException {
        int input = freePort();
        Job active = start(COUNTS, "tcp://" + input);
        awaitSaid("this one is the active one");
        Job standby = start(COUNTS, "tcp://" + input, "http", "0");
        int page = standby.statusPage().orElseThrow().port();
        await(() -> Served.get(page, "/health").json().has("standby"));
        JsonNode cold = Served.get(page, "/health").json();
        assertThat(cold.at("/standby/warm").asBoolean()).isFalse();
        assertThat(cold.at("/problems/0/kind").asText()).isEqualTo("standby_cold");

        send(input, HEADER + row(0));
        await(() -> Served.get(page, "/status.json").json().at("/totals/rows").asInt() == 1);
        await(() -> Served.get(page, "/metrics").body().contains("millrace_standby_warm 1.0"));
        assertThat(MetricNames.served(Served.get(page, "/metrics").body(), MetricNames.OF_STANDBY))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(MetricNames.inManual(MetricNames.OF_STANDBY));

        Served.Reply health = Served.get(page, "/health");
        assertThat(health.status()).isEqualTo(200);
        assertThat(health.body())
                .contains("\"state\":\"standby\"", "\"problems\":[]", "\"entriesBehind\":", "\"behindMs\":");
        assertThat(standby.stop()).isFalse();
        assertThat(standby.await().ending()).isEqualTo(JobOutcome.Ending.ABANDONED);
        assertThat(active.progress().phase()).isEqualTo(JobProgress.Phase.READING);
    }

    @Test
    void whenTheActiveRunFinishesItHasNothingToDo() throws IOException {
        String limited = "SELECT symbol FROM t LIMIT 2";
        Job active = follow(limited);
        await(() -> active.progress().rows() == 1);
        Job standby = follow(limited);
        awaitSaid("ready to take over");

        Files.writeString(dir.resolve("feed.csv"), row(1), StandardOpenOption.APPEND);

        assertThat(active.await().ending()).isEqualTo(JobOutcome.Ending.FINISHED);
        assertThat(standby.await().ending()).isEqualTo(JobOutcome.Ending.FINISHED_EARLIER);
        assertThat(dir.resolve("out.csv")).hasContent("symbol\nA\nA\n");
    }

    @Test
    void anotherJobIsRefusedAtOnceAndNotAtTheTakeover() throws IOException {
        Job active = follow(COUNTS);
        await(() -> active.progress().rows() == 1);

        assertThatThrownBy(follow(ROWS)::await).hasMessageContaining("another job");
    }

    @Test
    void itNeedsADirectory() {
        Outcome.of("bars --every 1m --standby", Outcome.EXAMPLE).assertRefused(2, "--standby needs --dir");
    }

    @Test
    void withAnUpgradeItWaitsColdAndThenTheOldJobCannotStandBy() throws IOException {
        Job active = follow(COUNTS);
        await(() -> active.progress().rows() == 1);
        Path upgraded = dir.resolve("upgraded.csv");
        Job changed = follow(ROWS, "upgrade", "true", "out", upgraded.toString());
        awaitSaid("Standing by");
        active.close();
        await(() -> changed.progress().rows() == 1);

        assertThat(upgraded).content().contains("A,1,");
        assertThatThrownBy(follow(COUNTS)::await).hasMessageContaining("another job");
    }
}
