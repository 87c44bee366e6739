package io.millrace.benchmarks.latency;

import io.millrace.Aggregates;
import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.EventTime;
import io.millrace.Flow;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.Trigger;
import io.millrace.WaitStrategy;
import io.millrace.Windows;
import io.millrace.benchmarks.millrace.MillraceJob;
import io.millrace.benchmarks.rig.Symbols;
import io.millrace.benchmarks.rig.Trades;
import io.millrace.extension.Sink;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A journaled global window with an early result for each row, through the public API.
 *
 * @param settings changes the engine's default settings
 */
record PacedMillrace(UnaryOperator<EngineBuilder> settings) implements PacedJob {
    private static final Schema TRADE = Schema.builder()
            .timestamp("time")
            .text("symbol", Symbols.COLUMN_BYTES)
            .int64("size")
            .int64("due")
            .build();
    private static final TimestampColumn TIME = TRADE.timestamp("time");
    private static final TextColumn SYMBOL = TRADE.text("symbol");
    private static final Int64Column SIZE = TRADE.int64("size");
    private static final Int64Column DUE = TRADE.int64("due");

    /** With an interval of zero, there is no checkpoint between the start and the end. */
    static PacedMillrace spinning(int workers, Duration checkpointInterval) {
        return new PacedMillrace(builder -> builder.workers(workers)
                .waitStrategy(WaitStrategy.SPIN)
                .checkpointEvery(checkpointInterval)
                .retainBytes(MillraceJob.RETENTION_BYTES));
    }

    @Override
    public void run(Pacer pacer, Arrivals arrivals, Path directory) {
        runInto(schema -> sink(schema, arrivals), pacer, directory);
    }

    /** The same job, with another sink for its results. */
    void runInto(Function<Schema, Sink<Row>> sinks, Pacer pacer, Path directory) {
        Pipeline pipeline = Pipeline.create();
        Source trades = pipeline.source("trades", TRADE, EventTime.of("time"));
        Flow totals = trades.keyBy("symbol")
                .window(Windows.global())
                .early(Trigger.everyRow())
                .aggregate(
                        Aggregates.count().as("trades"),
                        Aggregates.sum("size").as("volume"),
                        Aggregates.max("due").as("due"));
        totals.to("totals", sinks.apply(totals.schema()));
        try (Engine engine =
                settings.apply(Engine.builder(pipeline).directory(directory)).start()) {
            RowWriter writer = engine.writer(trades);
            byte[] letters = new byte[Symbols.BYTES];
            long row = 0;
            for (long due = pacer.await(); due != Pacer.END; due = pacer.await()) {
                publish(row++, due, letters, writer);
            }
        }
    }

    private static void publish(long row, long dueNanos, byte[] letters, RowWriter writer) {
        long draw = Arrivals.TRADES.draw(row);
        Symbols.spell(Arrivals.TRADES.key(draw), letters);
        writer.set(TIME, Trades.earliestNanos(row))
                .set(SYMBOL, letters, 0, Symbols.BYTES)
                .set(SIZE, Trades.size(draw))
                .set(DUE, dueNanos)
                .publish();
    }

    private static Sink<Row> sink(Schema schema, Arrivals arrivals) {
        Int64Column due = schema.int64("due");
        TextColumn symbol = schema.text("symbol");
        Int64Column trades = schema.int64("trades");
        Int64Column volume = schema.int64("volume");
        byte[] letters = new byte[Symbols.COLUMN_BYTES];
        return row -> arrivals.accept(
                row.get(due), Symbols.word(letters, 0, row.get(symbol, letters, 0)), row.get(trades), row.get(volume));
    }
}
