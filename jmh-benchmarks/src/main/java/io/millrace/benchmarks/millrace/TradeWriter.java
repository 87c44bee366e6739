package io.millrace.benchmarks.millrace;

import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.benchmarks.rig.Feed;
import io.millrace.benchmarks.rig.Symbols;
import io.millrace.benchmarks.rig.Trades;
import io.millrace.row.Schema;

/** Writes generated trades to an engine. One thread uses it. */
public final class TradeWriter {
    static final int DIGITS = 18;
    private static final Schema SCHEMA = Schema.builder()
            .timestamp("time")
            .text("symbol", Symbols.COLUMN_BYTES)
            .decimal("price", DIGITS, Trades.SCALE)
            .decimal("size", DIGITS, Trades.SCALE)
            .build();

    private final Trades trades;
    private final TickWriter writer;

    /** Writes symbols as text. */
    public TradeWriter(Trades trades, RowWriter writer) {
        this(trades, new TickWriter.RowByRow(writer, SymbolSetter.ofText(trades)));
    }

    TradeWriter(Trades trades, TickWriter writer) {
        this.trades = trades;
        this.writer = writer;
    }

    /** Adds the source that takes these trades. */
    public static Source source(Pipeline pipeline) {
        return source(pipeline, "trades");
    }

    /** Adds one of several such sources. */
    public static Source source(Pipeline pipeline, String name) {
        return pipeline.source(name, SCHEMA, EventTime.of("time").outOfOrder(Trades.OUT_OF_ORDER));
    }

    /** Appends {@link Feed#BLOCK_ROWS} rows. The writer sends a batch whenever one is full. */
    public void appendBlock(long firstRow) {
        writer.appendTrades(trades, firstRow, Feed.BLOCK_ROWS);
    }

    /** Appends one row, with a key of the caller's choice. */
    public void append(long row, int key) {
        append(row, trades.draw(row), key);
    }

    void append(long row, long draw, int key) {
        writer.append(Trades.timeNanos(row, draw), key, Trades.price(draw), Trades.size(draw));
    }

    public void flush() {
        writer.flush();
    }
}
