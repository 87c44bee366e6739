package io.millrace.cli.command;

import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.cli.option.Option;
import io.millrace.cli.render.Exit;
import io.millrace.cli.render.Messages;
import io.millrace.cli.render.ProgressLine;
import io.millrace.cli.render.Stopwatch;
import io.millrace.connectors.RowOutput;
import io.millrace.connectors.spelling.Format;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.SettingTexts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Writes a synthetic market. */
record GenerateCommand(Shell shell) {
    private static final Option ROWS = new Option("rows", "N", "How many trades (default: 100000).");
    private static final Option SYMBOLS = new Option("symbols", "N", "How many symbols (default: 100).");
    private static final Option RATE = new Option("rate", "R", "Trades in a second of event time (default: 100).");
    private static final Option SEED = new Option("seed", "S", "Which market (default: 1).");
    private static final Option OUT = new Option("out", "FILE", "Write here and not to stdout.");

    Command command() {
        return new Command(
                        "generate",
                        "Write a plausible synthetic market as CSV. The same options give the same bytes.",
                        "millrace generate --rows 1000000 --symbols 500 | millrace top - --every 1m")
                .options(ROWS, SYMBOLS, RATE, SEED, OUT)
                .doing(given -> generate(given.options()));
    }

    private int generate(SettingTexts options) throws IOException {
        long rows = options.whole(ROWS.setting(), 100_000);
        double rate = options.number(RATE.setting(), 100);
        Market market = Market.of(options.whole(SYMBOLS.setting(), 100), rate, options.whole(SEED.setting(), 1));
        if (rows < 0) {
            throw new SettingException("--rows must be 0 or more.");
        } else if (rows / rate > Market.MAX_SECONDS) {
            throw new SettingException("At this rate the trades would go on past the year 2262. Raise --rate.");
        }
        Path out = options.path(OUT.setting());
        RowOutput output = shell.listing(out, null, List.of());
        Pipeline pipeline = Pipeline.create();
        Source trades = pipeline.source("trades", Market.TRADE, EventTime.of("time"));
        trades.toBatches("results", (out == null ? output.format(Format.CSV) : output).batches(Market.TRADE));
        Stopwatch stopwatch = new Stopwatch();
        AtomicBoolean stopped = new AtomicBoolean();
        shell.signals().onSignal(() -> {
            stopped.set(true);
            return true;
        });
        long written = 0;
        try (Engine engine = Engine.builder(pipeline).workers(0).start();
                ProgressLine progress = new ProgressLine(shell.messages())) {
            // In a pipeline, the line belongs to the command that reads these rows.
            if (out != null || !shell.redirections().out().isEmpty()) {
                progress.show(() ->
                        ProgressLine.rows(engine.stats().rows(), engine.stats().rows(), rows));
            }
            RowWriter writer = engine.writer(trades);
            for (; written < rows && !stopped.get(); written++) {
                market.next(writer);
                writer.append();
            }
            writer.flush();
            engine.finish();
        }
        shell.messages().say(Messages.count(written, "row") + " generated " + stopwatch.pace(written));
        return Exit.OK;
    }
}
