package io.millrace.benchmarks.millrace;

import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Flow;
import io.millrace.Join;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.Feed;
import io.millrace.benchmarks.rig.Job;
import io.millrace.benchmarks.rig.Quotes;
import io.millrace.benchmarks.rig.Symbols;
import io.millrace.benchmarks.rig.Trades;
import io.millrace.extension.Sink;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.nio.file.Path;
import java.util.function.Function;

/** Joins trades with quotes, which come through a source and a writer of their own. */
public record MillraceAsOf(Trades trades, MillraceSettings settings) implements Job {
    private static final Schema QUOTE = Schema.builder()
            .timestamp("time")
            .text("symbol", Symbols.COLUMN_BYTES)
            .decimal("bid", TradeWriter.DIGITS, Trades.SCALE)
            .decimal("ask", TradeWriter.DIGITS, Trades.SCALE)
            .build();

    @Override
    public boolean prunesJournal() {
        return settings.prunesJournal();
    }

    @Override
    public double journalBytesPerRow(Path directory) {
        return JournalSize.bytesPerRow(directory);
    }

    @Override
    public long run(Feed feed, Path directory) {
        Checksum checksum = new Checksum();
        Pipeline pipeline = Pipeline.create();
        Source tradeSource = TradeWriter.source(pipeline);
        Source quoteSource =
                pipeline.source("quotes", QUOTE, EventTime.of("time").outOfOrder(Trades.OUT_OF_ORDER));
        Flow joined = tradeSource
                .keyBy("symbol")
                .join(quoteSource.keyBy("symbol"), Join.asOf().prefix("quote_"));
        joined.to("joined", sink(joined.schema(), checksum));
        try (Engine engine = settings.start(pipeline, directory)) {
            Function<RowWriter, TickWriter> writers = settings.symbols().prepare(engine, trades);
            TradeWriter tradeWriter = new TradeWriter(trades, writers.apply(engine.writer(tradeSource)));
            TickWriter quoteWriter = writers.apply(engine.writer(quoteSource));
            for (long first = feed.claim(); first != Feed.END; first = feed.claim()) {
                appendBlock(first, tradeWriter, quoteWriter);
            }
            tradeWriter.flush();
            quoteWriter.flush();
            engine.finish();
        }
        return checksum.value();
    }

    private void appendBlock(long first, TradeWriter tradeWriter, TickWriter quoteWriter) {
        for (long row = first; row < first + Feed.BLOCK_ROWS; row++) {
            long draw = trades.draw(row);
            if (Quotes.isQuote(Trades.size(draw))) {
                long bid = Trades.price(draw);
                quoteWriter.append(
                        Trades.timeNanos(row, draw), trades.key(draw), bid, Quotes.ask(bid, Trades.size(draw)));
            } else {
                tradeWriter.append(row, draw, trades.key(draw));
            }
        }
    }

    private static Sink<Row> sink(Schema schema, Checksum checksum) {
        TextColumn symbol = schema.text("symbol");
        TimestampColumn time = schema.timestamp("time");
        DecimalColumn price = schema.decimal("price");
        DecimalColumn size = schema.decimal("size");
        TimestampColumn quoteTime = schema.timestamp("quote_time");
        DecimalColumn bid = schema.decimal("bid");
        DecimalColumn ask = schema.decimal("ask");
        byte[] letters = new byte[Symbols.COLUMN_BYTES];
        return row -> checksum.field(Symbols.word(letters, row.get(symbol, letters, 0)))
                .field(row.get(time))
                .field(row.unscaled(price))
                .field(row.unscaled(size))
                .field(row.get(quoteTime))
                .field(row.unscaled(bid))
                .field(row.unscaled(ask))
                .endResult();
    }
}
