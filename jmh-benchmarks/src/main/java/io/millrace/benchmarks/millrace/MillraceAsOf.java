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
import io.millrace.row.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Joins trades with quotes, which come through a source and a writer of their own.
 *
 * @param join an as-of join, with any offsets
 */
public record MillraceAsOf(Trades trades, Join join, MillraceSettings settings) implements Job {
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
        Flow joined = tradeSource.keyBy("symbol").join(quoteSource.keyBy("symbol"), join);
        List<String> columns = new ArrayList<>(List.of("symbol", "time", "price", "size"));
        joined.schema().columns().stream()
                .skip(tradeSource.schema().columns().size())
                .forEach(column -> columns.add(column.name()));
        joined.toBatches("joined", new ChecksumSink(joined, columns, checksum));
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
}
