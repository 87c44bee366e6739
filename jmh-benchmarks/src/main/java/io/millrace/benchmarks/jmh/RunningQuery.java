package io.millrace.benchmarks.jmh;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.Stats;
import io.millrace.benchmarks.millrace.MillraceQuery;
import io.millrace.benchmarks.millrace.TradeWriter;
import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.Feed;
import io.millrace.benchmarks.rig.Trades;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/** An engine that runs one query over generated trades, a stretch at a time. Its sources take rows in turn. */
final class RunningQuery implements AutoCloseable {
    /** Five minutes of event time, which is whole windows or slides of every query. */
    static final int STRETCH_ROWS = 3_000_000;

    private final Checksum checksum = new Checksum();
    private final Trades trades;
    private final Engine engine;
    private final TradeWriter[] writers;
    private long nextRow;
    private long checksumBeforeStretch;

    RunningQuery(MillraceQuery query, Trades trades, UnaryOperator<EngineBuilder> settings) {
        this(trades, settings, (inputs, results) -> query.apply(inputs.source(), results));
    }

    RunningQuery(Trades trades, UnaryOperator<EngineBuilder> settings, BiConsumer<Inputs, Checksum> query) {
        this.trades = trades;
        Inputs inputs = new Inputs();
        query.accept(inputs, checksum);
        engine = settings.apply(Engine.builder(inputs.pipeline())).start();
        writers = inputs.sources().stream()
                .map(engine::writer)
                .map(writer -> new TradeWriter(trades, writer))
                .toArray(TradeWriter[]::new);
    }

    long runStretch() {
        return runStretch(STRETCH_ROWS);
    }

    /** Sends so many rows, in whole blocks, waits until they are through, and returns the checksum so far. */
    long runStretch(int rows) {
        checksumBeforeStretch = checksum.value();
        for (long endRow = nextRow + rows; nextRow < endRow; nextRow += Feed.BLOCK_ROWS) {
            appendBlock();
        }
        for (TradeWriter writer : writers) {
            writer.flush();
        }
        engine.drain();
        return checksum.value();
    }

    private void appendBlock() {
        if (writers.length == 1) {
            writers[0].appendBlock(nextRow);
            return;
        }
        for (int i = 0; i < writers.length; i++) {
            for (long row = nextRow + i; row < nextRow + Feed.BLOCK_ROWS; row += writers.length) {
                writers[i].append(row, trades.key(trades.draw(row)));
            }
        }
    }

    Stats stats() {
        return engine.stats();
    }

    /** Stops the engine, and throws unless the last stretch gave results and no row was set aside as late. */
    @Override
    public void close() {
        engine.close();
        if (checksum.value() == checksumBeforeStretch) {
            throw new IllegalStateException(
                    "The last stretch of rows gave no result, so its time means nothing. The engine counted: "
                            + stats());
        }
        if (stats().late() > 0) {
            throw new IllegalStateException(
                    "Late rows passed the operator by, so its time is too low. The engine counted: " + stats());
        }
    }
}
