package io.millrace.cli;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.RowWriter;
import io.millrace.monitoring.HttpAddress;
import java.io.IOException;
import java.net.BindException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Run a live synthetic market, and show it on the status page. It leaves nothing behind.",
        footer = {"%nExample:", "  millrace demo", "  millrace demo --symbols 500 --rate 200000 --http 9000 --for 1m"})
final class DemoCommand implements Callable<Integer> {
    static final int USUAL_PORT = 8642;

    private static final long PAUSE_NANOS = 2_000_000;

    /** Few enough that a rate which is more than the machine can give does not put off a stop. */
    private static final int MOST_TRADES_AT_ONCE = 10_000;

    private static final long JOURNAL_FILE_BYTES = 16 << 20;

    private final Shell shell;
    private volatile boolean stopped;

    @Option(
            names = "--http",
            paramLabel = "[HOST:]PORT",
            converter = HttpAddresses.class,
            description = "Where to serve the page (default: " + USUAL_PORT
                    + " on loopback, or a free port if that is in use).")
    private @Nullable HttpAddress http;

    @Option(names = "--symbols", paramLabel = "N", description = "How many symbols (default: 12).")
    private int symbols = 12;

    @Option(names = "--rate", paramLabel = "R", description = "Trades in a second (default: 2000).")
    private double rate = 2000;

    @Option(names = "--seed", paramLabel = "S", description = "Which market (default: 1).")
    private long seed = 1;

    @Option(
            names = "--for",
            paramLabel = "DURATION",
            converter = Durations.class,
            description = "End after this long, as in 30s (default: at Ctrl-C).")
    private @Nullable Duration length;

    @Mixin
    final CommonOptions common = new CommonOptions();

    DemoCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException {
        Market.check(symbols, rate);
        Durations.requirePositive("--for", length);
        shell.signals().onSignal(() -> stopped = true);
        shell.signals().bePatient();
        Stopwatch stopwatch = new Stopwatch();
        long trades;
        try (Monitor monitor = listen();
                TemporaryDirectory directory = TemporaryDirectory.create("millrace-demo-")) {
            shell.messages()
                    .say("The journal and checkpoints are in " + directory.path()
                            + " until the demo ends. Ctrl-C stops.");
            trades = run(monitor, directory.path());
        }
        shell.messages().say(Messages.count(trades, "row") + " generated " + stopwatch.pace(trades));
        return Exit.OK;
    }

    private Monitor listen() {
        try {
            return listen(http == null ? HttpAddress.loopback(USUAL_PORT) : http);
        } catch (CommandException e) {
            if (http != null || !(e.getCause() instanceof BindException)) {
                throw e;
            }
            return listen(HttpAddress.loopback(0));
        }
    }

    private Monitor listen(HttpAddress address) {
        return HttpMonitor.start(
                address,
                "demo: a synthetic market of " + Messages.count(symbols, "symbol"),
                ZoneOffset.UTC,
                shell.messages());
    }

    private long run(Monitor monitor, Path directory) {
        DemoJob job = new DemoJob(monitor);
        EngineBuilder builder = Engine.builder(job.pipeline())
                .directory(directory)
                .checkpointEvery(Duration.ofSeconds(5))
                .journalFileBytes(JOURNAL_FILE_BYTES)
                .retainBytes(4 * JOURNAL_FILE_BYTES)
                .warnings(shell.messages()::warn);
        monitor.starting(job.pipeline(), builder);
        try (Engine engine = builder.start()) {
            monitor.running(engine);
            long trades = trade(engine.writer(job.trades()));
            monitor.stopping();
            return trades;
        }
    }

    /** Sends each trade once its time has come, and returns how many there were. */
    private long trade(RowWriter writer) {
        Market market = new Market(symbols, rate, seed);
        market.openAt(Instant.now());
        long openNanos = System.nanoTime();
        long lengthNanos = length == null ? Long.MAX_VALUE : length.toNanos();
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
