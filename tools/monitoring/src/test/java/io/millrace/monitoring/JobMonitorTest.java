package io.millrace.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.millrace.Aggregates;
import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.EventTime;
import io.millrace.Flow;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.WindowResults;
import io.millrace.Windows;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.HealthCheck;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.diagnostic.SettingNames;
import io.millrace.error.MillraceException;
import io.millrace.extension.Sink;
import io.millrace.monitoring.JobMonitor.View;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A real server over a real engine, as a program that embeds them has it. */
class JobMonitorTest {
    private static final Schema TRADE =
            Schema.builder().timestamp("time").text("symbol", 8).int64("size").build();
    private static final TimestampColumn TIME = TRADE.timestamp("time");
    private static final TextColumn SYMBOL = TRADE.text("symbol");
    private static final Int64Column SIZE = TRADE.int64("size");
    private static final List<String> SYMBOLS =
            IntStream.range(0, 30).mapToObj(i -> "S" + i).toList();

    private final JobMonitor job = new JobMonitor("test", ZoneOffset.UTC, SettingNames.KEYS);
    private final Pipeline pipeline = Pipeline.create();
    private final Source trades =
            pipeline.source("trades", TRADE, EventTime.of("time").outOfOrder(Duration.ZERO));
    private int sent;

    /** A hundred trades to a second, of each symbol in turn. */
    private void send(RowWriter writer, int rows) {
        for (int end = sent + rows; sent < end; sent++) {
            writer.set(TIME, sent * 10_000_000L)
                    .set(SYMBOL, SYMBOLS.get(sent % SYMBOLS.size()))
                    .set(SIZE, sent)
                    .append();
        }
        writer.flush();
    }

    private StatusServer serve() {
        return StatusServer.start(job, HttpAddress.loopback(0));
    }

    @Test
    void aFailedJobIsUnhealthySaysWhyAndKeepsItsMetrics() {
        trades.to("out", row -> {
            throw new IOException("the disk is full");
        });
        EngineBuilder builder = Engine.builder(pipeline).workers(0);
        job.starting(pipeline, builder);
        try (StatusServer server = serve();
                Engine engine = builder.start()) {
            assertThat(Reply.get(server, "/health").status()).as("recovering").isEqualTo(503);
            assertThat(Reply.get(server, "/metrics").body())
                    .contains("millrace_rows_total 0.0", "quantile=\"0.5\"} NaN");
            job.running(engine);
            assertThatThrownBy(() -> send(engine.writer(trades), 1)).isInstanceOf(MillraceException.class);

            Reply health = Reply.get(server, "/health");
            assertThat(health.status()).isEqualTo(503);
            assertThat(health.body()).contains("\"failed\"", "the disk is full");
            assertThat(Reply.get(server, "/metrics").body())
                    .contains("millrace_status{state=\"failed\"} 1.0", "millrace_rows_total");
            job.stopping();
            assertThat(Reply.get(server, "/health").status()).isEqualTo(503);
        }
    }

    @Test
    void aServerOnLoopbackAnswersToTheNameThatItWasGivenAndNoOther() throws IOException {
        InetAddress named = InetAddress.getByAddress(
                "desk.invalid", InetAddress.getLoopbackAddress().getAddress());
        try (StatusServer server = StatusServer.listen(job, "desk.invalid", new InetSocketAddress(named, 0))) {
            assertThat(List.of("desk.invalid:9400", "DESK.invalid", "localhost", "desk-invalid", "desk.invalid.other"))
                    .map(host -> Reply.get(server, "/metrics", host).status())
                    .containsExactly(200, 200, 200, 403, 403);
        }
    }

    @Test
    void aJobThatStartsOverIsNotHealthyMeanwhile() {
        try (StatusServer server = serve()) {
            job.stopping();
            job.waitingFor(Message.text("a scan of the input"));

            assertThat(Reply.get(server, "/health").status()).isEqualTo(503);
            assertThat(Reply.get(server, "/health").body()).contains("starting");
        }
    }

    @Test
    void aStoppingJobIsHealthyAndTakesNoQuestions() {
        try (StatusServer server = serve()) {
            job.stopping();

            assertThat(Reply.get(server, "/health").status()).isEqualTo(200);
            assertThat(Reply.get(server, "/state").body()).contains("it is stopping");
        }
    }

    @Test
    void anyEngineIsServedInOneLineUntilAfterItHasFinished() {
        trades.to("out", row -> {});
        try (Engine engine = Engine.builder(pipeline).start();
                StatusServer server = StatusServer.start(engine, 0)) {
            assertThat(Reply.get(server, "/health"))
                    .isEqualTo(new Reply(200, "{\"state\":\"running\",\"failure\":null,\"problems\":[]}\n"));
            assertThat(Reply.get(server, "/status.json").body()).contains("To change that, set directory.");
            send(engine.writer(trades), 7);
            engine.finish();

            assertThat(Reply.get(server, "/status.json").body())
                    .contains("\"state\":\"finished\"", "\"rows\":7,\"results\":7");
            assertThat(Reply.get(server, "/metrics").body()).contains("millrace_results_total{output=\"out\"} 7.0");
        }
    }

    @Test
    void aFailureThatOnlyTheServerHasSeenIsStillThrownByClose() {
        // Otherwise publish itself could be the first to see the failure.
        Semaphore published = new Semaphore(0);
        trades.to("out", row -> {
            published.acquireUninterruptibly();
            throw new IOException("the disk is full");
        });
        Engine engine = Engine.builder(pipeline).workers(1).start();
        try (StatusServer server = StatusServer.start(engine, 0)) {
            engine.writer(trades).set(TIME, 0).set(SYMBOL, "A").set(SIZE, 1).publish();
            published.release();
            while (!Reply.get(server, "/health").body().contains("failed")) {
                Thread.onSpinWait();
            }
        }
        assertThatThrownBy(engine::close).hasMessageContaining("the disk is full");
    }

    @Test
    void closingWaitsForAPageThatIsBetweenTwoRequests() {
        StatusServer server = serve();
        job.waitingFor(Message.text("its input"));
        assertThat(Reply.get(server, "/status.json?page=one").body()).contains("Waiting for its input.");
        job.failed(new MillraceException(Message.of("Give {}.", Setting.MEMORY.to("1g")), null));
        CompletableFuture<Void> closed = CompletableFuture.runAsync(server::close);

        assertThat(Reply.get(server, "/status.json?page=one").body())
                .contains("\"state\":\"failed\",\"failure\":\"Give memory: 1g.\"");
        closed.join();
    }

    @Test
    void aPageIsToldThatItsServerClosesWhileTheJobGoesOn() {
        StatusServer server = serve();
        assertThat(Reply.get(server, "/status.json?page=one").body()).contains("\"isLast\":false");
        CompletableFuture<Void> closed = CompletableFuture.runAsync(server::close);

        assertThat(Reply.get(server, "/status.json?page=one").body()).contains("\"isLast\":true");
        closed.join();
    }

    @Test
    void theLastTwentyMessagesAreShownOnceEach() {
        IntStream.range(0, 50).forEach(i -> job.accept(Diagnostic.ofRun(Diagnostic.Kind.NOTE, "Note {}.", i / 2)));
        try (StatusServer server = serve()) {
            assertThat(Reply.get(server, "/status.json").body())
                    .containsOnlyOnce("Note 24.")
                    .contains("Note 5.")
                    .doesNotContain("Note 4.");
        }
    }

    @Test
    void anOutageOfAWatchedSinkIsAProblemWhileItLasts() {
        AtomicReference<Diagnostic> outage =
                new AtomicReference<>(Diagnostic.of(Diagnostic.Kind.OUTAGE, "broker", Message.text("It is down.")));
        class Remote implements Sink<Row>, HealthCheck {
            @Override
            public void accept(Row row) {}

            @Override
            public Optional<Diagnostic> check() {
                return Optional.ofNullable(outage.get());
            }
        }
        trades.to("out", job.watch("out", new Remote(), TRADE, View.TABLE, /* canUpdate= */ false));
        try (StatusServer server = serve();
                Engine engine = Engine.builder(pipeline).start()) {
            job.running(engine);
            assertThat(Reply.get(server, "/health").body())
                    .contains("[{\"kind\":\"outage\",\"subject\":\"broker\",\"message\":\"It is down.\"}]");
            assertThat(Reply.get(server, "/metrics").body()).contains("millrace_problems 1.0");

            outage.set(null);
            assertThat(Reply.get(server, "/health").body()).contains("\"problems\":[]");
        }
    }

    @ParameterizedTest
    @EnumSource(View.class)
    void keepingTheLatestResultsAllocatesNothingForARow(View view) {
        WindowResults volumes = trades.keyBy("symbol")
                .window(Windows.tumbling(Duration.ofSeconds(1)))
                .aggregate(Aggregates.sum("size").as("volume"));
        Flow results = view == View.RANKING ? volumes.top(20, "volume") : volumes.sortedByKey();
        results.to("rows", job.watch("rows", row -> {}, results.schema(), view, /* canUpdate= */ true));
        results.toBatches("batches", job.watch("batches", batch -> {}, results.schema(), view, /* canUpdate= */ true));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Engine engine = Engine.builder(pipeline).workers(0).start()) {
            RowWriter writer = engine.writer(trades);
            send(writer, 10_000);
            long resultsBefore = engine.stats().results("rows");
            long bytesBefore = threads.getCurrentThreadAllocatedBytes();
            send(writer, 100_000);
            long bytes = threads.getCurrentThreadAllocatedBytes() - bytesBefore;

            // The smallest object takes 16 bytes.
            assertThat(bytes).isLessThan(engine.stats().results("rows") - resultsBefore);
        }
    }
}
