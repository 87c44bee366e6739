package io.millrace.cli.command;

import static java.util.Objects.requireNonNullElse;

import io.millrace.Aggregate;
import io.millrace.Aggregates;
import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.EventTime;
import io.millrace.Flow;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.Windows;
import io.millrace.cli.option.Option;
import io.millrace.cli.render.Exit;
import io.millrace.cli.render.Flags;
import io.millrace.cli.render.Messages;
import io.millrace.cli.render.Stopwatch;
import io.millrace.connectors.RowOutput;
import io.millrace.error.MillraceException;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SettingTexts;
import io.millrace.monitoring.HttpAddress;
import io.millrace.monitoring.JobMonitor;
import io.millrace.monitoring.StatusServer;
import java.io.IOException;
import java.net.BindException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Runs a live synthetic market: what {@code bars} and {@code top} compute, side by side, with results for the page alone. */
public final class DemoCommand implements Signals.Stoppable {
    public static final int USUAL_PORT = 8642;

    private static final Option HTTP = new Option(
            "http",
            "[HOST:]PORT",
            "Where to serve the page (default: " + USUAL_PORT + " on loopback, or a free port if that is in use).");
    private static final Option SYMBOLS = new Option("symbols", "N", "How many symbols (default: 12).");
    private static final Option RATE = new Option("rate", "R", "Trades in a second (default: 2000).");
    private static final Option SEED = new Option("seed", "S", "Which market (default: 1).");
    private static final Option FOR =
            new Option("for", "DURATION", "End after this long, as in 30s (default: at Ctrl-C).");
    private static final long PAUSE_NANOS = 2_000_000;
    private static final long JOURNAL_FILE_BYTES = 16 << 20;

    /** Few enough that a rate which is more than the machine can give does not put off a stop. */
    private static final int MOST_TRADES_AT_ONCE = 10_000;

    private final Shell shell;
    private volatile boolean stopped;

    DemoCommand(Shell shell) {
        this.shell = shell;
    }

    Command command() {
        return new Command(
                        "demo",
                        "Run a live synthetic market, and show it on the status page. It leaves nothing behind.",
                        "millrace demo",
                        "millrace demo --symbols 500 --rate 200000 --http 9000 --for 1m")
                .options(HTTP, SYMBOLS, RATE, SEED, FOR)
                .doing(given -> run(given.options()));
    }

    @Override
    public boolean stop() {
        stopped = true;
        return true;
    }

    @Override
    public boolean mayBeStuck() {
        return false;
    }

    private int run(SettingTexts options) throws IOException {
        long symbols = options.whole(SYMBOLS.setting(), 12);
        double rate = options.number(RATE.setting(), 2000);
        Market market = Market.of(symbols, rate, options.whole(SEED.setting(), 1));
        Duration length = requireNonNullElse(options.duration(FOR.setting()), Duration.ofNanos(Long.MAX_VALUE));
        if (length.isZero()) {
            throw new SettingException("--for must be longer than 0.");
        }
        shell.signals().onSignal(this);
        Stopwatch stopwatch = new Stopwatch();
        JobMonitor monitor = new JobMonitor(
                "demo: a synthetic market of " + Messages.count(symbols, "symbol"), ZoneOffset.UTC, Flags.NAMES);
        Pipeline pipeline = Pipeline.create();
        Source trades = wire(pipeline, monitor);
        long sent;
        try (StatusServer page = serve(monitor, options.parsed(HTTP.setting(), HttpAddress::parse));
                TemporaryDirectory directory = TemporaryDirectory.create("millrace-demo-")) {
            shell.messages().say("The status page is at " + page.address().url());
            page.address().warning().ifPresent(shell.messages()::show);
            shell.messages()
                    .say("The journal and checkpoints are in " + directory.path()
                            + " until the demo ends. Ctrl-C stops.");
            EngineBuilder builder = Engine.builder(pipeline)
                    .directory(directory.path())
                    .checkpointEvery(Duration.ofSeconds(5))
                    .journalFileBytes(JOURNAL_FILE_BYTES)
                    .retainBytes(4 * JOURNAL_FILE_BYTES)
                    .diagnostics(shell.messages()::show);
            monitor.starting(pipeline, builder);
            try (Engine engine = builder.start()) {
                monitor.running(engine);
                sent = trade(market, rate, length.toNanos(), engine.writer(trades));
                monitor.stopping();
            } catch (RuntimeException e) {
                monitor.failed(e);
                throw e;
            }
            monitor.stopped();
        }
        shell.messages().say(Messages.count(sent, "row") + " generated " + stopwatch.pace(sent));
        return Exit.OK;
    }

    private static Source wire(Pipeline pipeline, JobMonitor monitor) {
        Source trades =
                pipeline.source("trades", Market.TRADE, EventTime.of("time").outOfOrder(Duration.ofMillis(100)));
        Aggregate volume = Aggregates.sum("size").as("volume");
        Flow candles = trades.keyBy("symbol")
                .window(Windows.tumbling(Duration.ofSeconds(1)))
                .named("bars")
                .aggregate(
                        Aggregates.first("price").as("open"),
                        Aggregates.max("price").as("high"),
                        Aggregates.min("price").as("low"),
                        Aggregates.last("price").as("close"),
                        volume,
                        Aggregates.vwap("price", "size").as("vwap"),
                        Aggregates.count().as("trades"))
                .sortedByKey();
        Flow ranking = trades.keyBy("symbol")
                .window(Windows.tumbling(Duration.ofSeconds(2)))
                .named("top")
                .aggregate(volume)
                .top(10, "volume");
        candles.toBatches(
                "candles",
                monitor.watch("candles", RowOutput.discarding(), candles.schema(), JobMonitor.View.CANDLES, false));
        ranking.toBatches(
                "ranking",
                monitor.watch("ranking", RowOutput.discarding(), ranking.schema(), JobMonitor.View.RANKING, false));
        return trades;
    }

    private static StatusServer serve(JobMonitor monitor, @Nullable HttpAddress asked) {
        try {
            return StatusServer.start(monitor, asked == null ? HttpAddress.loopback(USUAL_PORT) : asked);
        } catch (IllegalArgumentException e) {
            throw new SettingException("{}", e);
        } catch (MillraceException e) {
            if (asked != null || !(e.getCause() instanceof BindException)) {
                throw e;
            }
            return StatusServer.start(monitor, HttpAddress.loopback(0));
        }
    }

    /** Sends each trade once its time has come, and returns how many there were. */
    private long trade(Market market, double rate, long lengthNanos, RowWriter writer) {
        market.openAt(Instant.now());
        long openNanos = System.nanoTime();
        long sent = 0;
        for (long nanos = 0; !stopped && nanos < lengthNanos; ) {
            nanos = Math.min(System.nanoTime() - openNanos, lengthNanos);
            long due = (long) (nanos / 1e9 * rate);
            for (long last = Math.min(due, sent + MOST_TRADES_AT_ONCE); sent < last; sent++) {
                market.next(writer);
                writer.append();
            }
            writer.flush();
            if (sent == due) {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
        return sent;
    }
}
