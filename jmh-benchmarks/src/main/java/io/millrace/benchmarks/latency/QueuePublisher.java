package io.millrace.benchmarks.latency;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.millrace.benchmarks.rig.Symbols;
import io.millrace.benchmarks.rig.Trades;
import io.millrace.connectors.RowOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.wire.DocumentContext;
import net.openhft.chronicle.wire.Wire;

/** The process that puts each symbol's count and volume in a queue after every row. */
enum QueuePublisher {
    /** Counts in two arrays, and appends the same fields with Chronicle's own wire. */
    ONE_HOP("One Chronicle hop"),
    NO_WORKER("Millrace, no worker"),
    DEFAULT_WORKER("Millrace, default settings");

    final String title;

    QueuePublisher(String title) {
        this.title = title;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        QueueTrial trial = QueueTrial.of(arguments);
        while (Files.notExists(trial.readyMark())) {
            Thread.sleep(10);
        }
        Pacer pacer = Pacer.withoutWaiting(trial.laps());
        switch (valueOf(arguments[0])) {
            case ONE_HOP -> appendPlainly(pacer, trial);
            case NO_WORKER -> runJob(new PacedMillrace(builder -> builder.workers(0)), pacer, trial);
            case DEFAULT_WORKER -> runJob(new PacedMillrace(builder -> builder), pacer, trial);
        }
        Files.createFile(Path.of(arguments[arguments.length - 1]));
    }

    private static void runJob(PacedMillrace job, Pacer pacer, QueueTrial trial) {
        job.runInto(RowOutput.queue(trial.queue())::rows, pacer, trial.folder().resolve("run"));
    }

    private static void appendPlainly(Pacer pacer, QueueTrial trial) {
        byte[] letters = new byte[Symbols.BYTES];
        String[] symbols = new String[Arrivals.TRADES.keys()];
        for (int key = 0; key < symbols.length; key++) {
            Symbols.spell(key, letters);
            symbols[key] = new String(letters, UTF_8);
        }
        long[] trades = new long[symbols.length];
        long[] volumes = new long[symbols.length];
        try (ChronicleQueue queue = trial.openQueue();
                ExcerptAppender appender = queue.createAppender()) {
            long row = 0;
            for (long due = pacer.await(); due != Pacer.END; due = pacer.await()) {
                long draw = Arrivals.TRADES.draw(row++);
                int key = Arrivals.TRADES.key(draw);
                volumes[key] += Trades.size(draw);
                append(appender, symbols[key], ++trades[key], volumes[key], due);
            }
        }
    }

    private static void append(ExcerptAppender appender, String symbol, long trades, long volume, long dueNanos) {
        try (DocumentContext document = appender.writingDocument()) {
            Wire wire = requireNonNull(document.wire());
            wire.write("symbol").text(symbol);
            wire.write("trades").int64(trades);
            wire.write("volume").int64(volume);
            wire.write("due").int64(dueNanos);
        }
    }
}
