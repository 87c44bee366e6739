package io.millrace.cli;

import static io.millrace.cli.Outcome.EXAMPLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.cli.command.TemporaryDirectory;
import io.millrace.cli.render.Exit;
import io.millrace.monitoring.HttpAddress;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpTest {
    static final String HEADER = "time,symbol,price,size\n";

    private static final String BARS = "bars - --every 1m --out-of-order 0s";

    /** Two bars close, B's second stays open, one row is late and one unreadable. */
    private static final String TRADES = HEADER + """
            2025-01-06T09:00:55Z,A,10.50,1
            2025-01-06T09:00:56Z,B,20,2
            2025-01-06T09:00:57Z,A,11,3
            2025-01-06T09:01:04Z,B,21,4
            2025-01-06T09:00:58Z,A,12,5
            """;

    private static final String UNREADABLE = "2025-01-06T09:01:05Z,A,much,5\n";
    private static final String LABEL = "\\w+=\"([^\"\\\\\\n]|\\\\[\"\\\\n])*\"";
    private static final String METRICS_LINE =
            "# (HELP|TYPE) millrace_\\w+ .+|millrace_\\w+(\\{" + LABEL + "(," + LABEL + ")*})? (NaN|[-\\d.E]+)";

    @TempDir
    Path dir;

    @Test
    void aJobIsStartingUntilItsFirstLineAndItsPortIsFreeAfterItsEnd() throws IOException {
        try (Served job = new Served(BARS)) {
            assertThat(job.get("/health").status()).isEqualTo(503);
            assertThat(job.get("/health").body())
                    .isEqualTo("{\"state\":\"starting\",\"failure\":null,\"problems\":[]}\n");
            assertThat(job.get("/metrics").body())
                    .contains("millrace_status{state=\"starting\"} 1.0")
                    .doesNotContain("rows");
            assertThat(job.get("/state?key=A").status()).isEqualTo(503);
            assertThat(job.get("/status.json").json().get("title").asText()).isEqualTo("bars - --every 1m");

            job.send(TRADES);
            assertThat(job.await(() -> job.get("/health"), reply -> reply.status() == 200)
                            .body())
                    .contains("running");
            assertThat(job.end().resultsLackingRows())
                    .isEqualTo(Outcome.fed(TRADES, BARS).resultsLackingRows());
            assertThatThrownBy(() -> job.get("/health")).hasCauseInstanceOf(ConnectException.class);
        }
    }

    @Test
    void metricsCountAKnownInputUnderTheNamesThatTheManualLists() throws IOException {
        try (Served job =
                new Served(BARS, "--workers 2 --dir", dir.resolve("run"), "--backup", dir.resolve("backup"))) {
            job.send(TRADES);
            job.rowsAfter(2);
            job.send(UNREADABLE);
            job.awaitStatus(status -> status.at("/totals/rejected").asInt() == 1
                    && status.at("/totals/late").asInt() == 1);
            assertThat(job.get("/state?key=A").status())
                    .as("all workers have caught up")
                    .isEqualTo(200);

            Served.Reply metrics = job.get("/metrics");
            assertThat(metrics.headers()).contains("text/plain; version=0.0.4");
            assertThat(metrics.body().lines())
                    .allMatch(line -> line.matches(METRICS_LINE))
                    .contains(
                            "millrace_status{state=\"running\"} 1.0",
                            "millrace_rows_total 5.0",
                            "millrace_late_rows_total 1.0",
                            "millrace_rejected_rows_total 1.0",
                            "millrace_results_total{output=\"results\"} 2.0",
                            "millrace_step_rows_in_total{kind=\"window\",step=\"bars\"} 5.0",
                            "millrace_step_rows_out_total{kind=\"window\",step=\"bars\"} 2.0",
                            "millrace_step_late_rows_total{kind=\"window\",step=\"bars\"} 1.0",
                            "millrace_step_state_slots{kind=\"window\",step=\"bars\"} 1.0",
                            "millrace_step_watermark_timestamp_seconds{kind=\"source\",step=\"trades\"} 1.736154064E9",
                            "millrace_ring_capacity_entries 256.0");
            assertThat(MetricNames.served(metrics.body(), ""))
                    .containsExactlyInAnyOrderElementsOf(MetricNames.inManual("millrace_").stream()
                            .filter(name -> !name.startsWith(MetricNames.OF_STANDBY)
                                    && !name.startsWith(MetricNames.OF_PARAMETERS))
                            .toList());
        }
    }

    @Test
    void stateShowsAKeysOpenWindowAndExplainsEachMistake() throws IOException {
        try (Served job = new Served(BARS, "--zone Asia/Kolkata")) {
            job.send(TRADES);
            job.rowsAfter(2);

            JsonNode answer = job.get("/state?operator=bars&key=B").json();
            assertThat(answer.at("/state/0/part").asText()).isEqualTo("window");
            assertThat(answer.at("/state/0/values").toString())
                    .contains("\"window_start\":\"2025-01-06T14:31:00+05:30\"", "\"close\":\"21\"", "\"volume\":\"4\"");
            assertThat(job.get("/state?key=B").json()).isEqualTo(answer);
            assertThat(job.get("/state?key=Z").body())
                    .isEqualTo("{\"operator\":\"bars\",\"key\":[\"Z\"],\"state\":[]}\n");
            assertRefused(job.get("/state?operator=candles&key=B"), 404, "'candles'", "are bars (symbol).");
            assertRefused(job.get("/state"), 400, "bars", "symbol");
            assertRefused(job.get("/state?key=A&key=B"), 400, "bars (symbol)", "a key for each");
            assertRefused(job.get("/state?symbol=A"), 400, "key=VALUE");
            assertRefused(job.get("/state?key=" + "A".repeat(5000)), 400, "symbol");
            assertThat(job.get("/state?key=%zz").status()).isEqualTo(400);
        }
    }

    @Test
    void aTotalOverAllRowsHasStateUnderNoKey() throws IOException {
        try (Served job = new Served("sql", new Word("SELECT SUM(size) AS volume FROM trades"), "trades=-")) {
            job.send(TRADES);
            job.awaitStatus(status -> status.at("/totals/rows").asInt() == 5
                    && status.get("state").asText().equals("running"));

            assertThat(job.get("/state").body()).contains("\"operator\":\"results-group\"", "\"volume\":\"15\"");
        }
    }

    @Test
    void aJoinShowsTheQuotesThatItKeeps() throws IOException {
        Path quotes =
                Files.writeString(dir.resolve("quotes.csv"), "time,symbol,bid,ask\n2025-01-06T09:00:00Z,A,9.75,11\n");
        try (Served job = new Served("asof -", quotes, "--out-of-order 0s")) {
            job.send(TRADES);

            assertThat(job.await(() -> job.get("/state?key=A").body(), state -> state.contains("9.75")))
                    .contains("\"operator\":\"asof\"");
        }
    }

    private static void assertRefused(Served.Reply reply, int status, String... parts) {
        assertThat(reply.status()).as(reply.body()).isEqualTo(status);
        assertThat(reply.json().get("error").asText()).contains(parts);
    }

    @Test
    void onlyReadsOfKnownRoutesByALoopbackNameAreAnswered() throws IOException {
        try (Served job = new Served(BARS)) {
            for (String file : List.of("/", "/status.js", "/status.css", "/uPlot.iife.min.js", "/uPlot.min.css")) {
                Served.Reply reply = job.get(file);
                assertThat(reply.status()).as(file).isEqualTo(200);
                assertThat(reply.headers()).contains("default-src 'none'", "nosniff");
                assertThat(reply.body()).isNotEmpty();
            }
            for (String host : List.of("localhost", "LOCALHOST:1", "[::1]:80", "127.0.0.1")) {
                Served.Reply head = Served.request(job.port, "HEAD /", host);
                assertThat(head.status()).as(host).isEqualTo(200);
                assertThat(head.body()).isEmpty();
            }
            for (String host : List.of("elsewhere.invalid", "localhost.invalid", "127.0.0.1.invalid:80")) {
                assertRefused(Served.request(job.port, "GET /status.json", host), 403, "--http");
            }
            for (String method : List.of("POST", "PUT", "DELETE")) {
                assertRefused(Served.request(job.port, method + " /state", "localhost"), 405, "read-only");
            }
            assertRefused(job.get("/Routes.class"), 404, "/metrics");
        }
    }

    @Test
    void oddSymbolsAndFileNamesStayTextInJsonAndMetrics() throws IOException {
        String symbol = "<b>\"é\\\u0001\t&</b>";
        Path file = Files.writeString(dir.resolve("a\"b\\c\nd.csv"), HEADER + "2025-01-06T08:00:00Z,A,1,1\n");
        try (Served job = new Served("bars", file, "- --every 1m --out-of-order 0s")) {
            String cell = '"' + symbol.replace("\"", "\"\"") + '"';
            job.send(HEADER + "2025-01-06T09:00:55Z," + cell + ",1,1\n2025-01-06T09:01:01Z," + cell + ",2,1\n");

            job.rowsAfter(2);
            assertThat(job.rows("?symbol=" + URLEncoder.encode(symbol, UTF_8)).get(0))
                    .contains("," + symbol + ",");
            assertThat(job.get("/state?key=" + URLEncoder.encode(symbol, UTF_8))
                            .json()
                            .at("/state/0/values/symbol")
                            .asText())
                    .isEqualTo(symbol);
            assertThat(job.get("/metrics").body().lines()).allMatch(line -> line.matches(METRICS_LINE));
        }
    }

    @Test
    void aBlockedOutputAndStalledClientsHoldUpNeitherHealthNorTheEnd() throws Exception {
        CountDownLatch reached = new CountDownLatch(1);
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        OutputStream stuck = new OutputStream() {
            @Override
            public void write(int oneByte) {
                if (oneByte == 'A') {
                    reached.countDown();
                    released.join();
                }
            }
        };
        List<Socket> stalled = new ArrayList<>();
        try (Served job = Served.writingTo(stuck, BARS)) {
            job.send(TRADES);
            reached.await();
            for (int i = 0; i < 10; i++) {
                stalled.add(new Socket(InetAddress.getLoopbackAddress(), job.port));
                stalled.get(i).getOutputStream().write("GET /hea".getBytes(UTF_8));
            }
            assertRefused(job.get("/state?key=B"), 503, "too far behind");
            assertThat(job.get("/health").status()).isEqualTo(200);
            assertThat(job.get("/metrics").body()).contains("millrace_rows_total");
            assertThat(job.get("/status.json").json().at("/history/rowsPerSecond"))
                    .isNotEmpty();

            released.complete(true);
            assertThat(job.end().exit()).isEqualTo(Exit.ROWS_LEFT_OUT);
        } finally {
            for (Socket socket : stalled) {
                socket.close();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"bars --every 1m", "bars --every-trades 7", "top --every 1m --slide 10s --by turnover"})
    void theOutputIsTheSameWithAServer(String command) {
        assertThat(Outcome.of(command, EXAMPLE, "--http 0").results())
                .isEqualTo(Outcome.of(command, EXAMPLE).results());
    }

    @Test
    void aJobResumesWithAnotherAddressOrNone() throws IOException {
        Path input = Files.writeString(dir.resolve("trades.csv"), TRADES);
        Path out = dir.resolve("bars.csv");
        Object[] job = {"bars", input, "--every 1m --out-of-order 0s --out", out, "--dir", dir.resolve("run")};
        Function<String, Outcome> with = options ->
                Outcome.of(Stream.concat(Arrays.stream(job), Stream.of(options)).toArray());

        with.apply("--http 0").resultsLackingRows();
        String written = Files.readString(out);
        assertThat(with.apply("--workers 2").err()).contains("already finished");
        // Without its checkpoints the job is recovered from its journal alone.
        new TemporaryDirectory(dir.resolve("run/checkpoints")).close();
        assertThat(with.apply("--http localhost:0").err()).contains("Resuming", "http://localhost:");
        assertThat(out).hasContent(written);
    }

    @Test
    void aPacedReplayIsServedWhileItRuns() throws IOException {
        Path run = dir.resolve("run");
        try (Served job = new Served(BARS, "--dir", run)) {
            job.send(TRADES);
            job.rowsAfter(2);
        }
        try (Child replay = Child.start(
                Child.FLAGS, Files.createTempFile(dir, "stderr", ""), "replay", run, "--speed 0.00001x --http 0")) {
            replay.await(() -> Served.portIn(replay.err()).isPresent());
            int port = Served.portIn(replay.err()).orElseThrow();
            replay.await(() -> Served.get(port, "/health").status() == 200);

            assertThat(Served.get(port, "/metrics").body())
                    .contains("millrace_rows_total")
                    .doesNotContain("millrace_journal_bytes");
            assertRefused(Served.get(port, "/state?key=A"), 503, "replay");
        }
    }

    @Test
    void aTakenPortIsRefusedBeforeAnyFileIsTouched() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Outcome.of(
                            "bars",
                            EXAMPLE,
                            "--every 1m --out",
                            dir.resolve("bars.csv"),
                            "--dir",
                            dir.resolve("run"),
                            "--http " + taken.getLocalPort())
                    .assertRefused(1, "127.0.0.1:" + taken.getLocalPort(), "in use", "port 0");
            assertThat(dir).isEmptyDirectory();

            Path file = Files.writeString(dir.resolve("job.yaml"), """
                    http: %d
                    sources: {trades: {from: '%s'}}
                    queries: {all: {sql: SELECT * FROM trades}}
                    """.formatted(taken.getLocalPort(), EXAMPLE));
            Outcome.of("run", file).assertRefused(1, "millrace: http cannot listen", "in use");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"web", "65536", "localhost", "localhost:", "http://localhost:1", "::1:80"})
    void whatIsNoAddressIsAMistake(String address) {
        Outcome.of("bars", EXAMPLE, "--every 1m --http " + address).assertRefused(2, "--http", "localhost:9400");
    }

    @Test
    void onlyAnAddressThatOthersCanReachGetsAWarning() {
        assertThat(HttpAddress.parse("0.0.0.0:9400")
                        .warning()
                        .orElseThrow()
                        .message()
                        .toString())
                .contains("no authentication");
        assertThat(List.of("9400", ":9400", "127.0.0.2:9400", "[::1]:9400"))
                .allMatch(text -> HttpAddress.parse(text).warning().isEmpty());
    }
}
