package io.millrace.examples;

import static io.millrace.Aggregates.count;
import static io.millrace.Aggregates.vwap;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import io.millrace.Engine;
import io.millrace.EventTime;
import io.millrace.Flow;
import io.millrace.Join;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.Windows;
import io.millrace.row.ColumnType;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Schema;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * The effective spread of each symbol and minute, weighted by size. A trade's is twice its distance from the middle of
 * the quote before it.
 */
public final class EffectiveSpread {
    private static final Schema TRADE = Schema.builder()
            .timestamp("time")
            .text("symbol", 16)
            .decimal("price", 18, 2)
            .int64("size")
            .build();
    private static final Schema QUOTE = Schema.builder()
            .timestamp("time")
            .text("symbol", 16)
            .decimal("bid", 18, 2)
            .decimal("ask", 18, 2)
            .build();
    private static final DecimalColumn PRICE = TRADE.decimal("price");
    private static final DecimalColumn BID = QUOTE.decimal("bid");
    private static final DecimalColumn ASK = QUOTE.decimal("ask");

    private EffectiveSpread() {}

    /** Prints the spreads. */
    public static void main(String[] args) {
        Pipeline pipeline = Pipeline.create();
        Source trades = pipeline.source("trades", TRADE, EventTime.of("time"));
        Source quotes = pipeline.source("quotes", QUOTE, EventTime.of("time"));
        Flow quoted = trades.keyBy("symbol")
                .join(
                        quotes.keyBy("symbol"),
                        Join.asOf().strictlyBefore().tolerance(ofSeconds(30)).prefix("quote_"));
        quoted.filter(row -> !row.isNull(BID) && !row.isNull(ASK))
                .withColumn(
                        "spread",
                        ColumnType.decimal(18, 2),
                        (row, spread) -> spread.setUnscaled(
                                Math.abs(2 * row.unscaled(PRICE) - row.unscaled(BID) - row.unscaled(ASK))))
                .keyBy("symbol")
                .window(Windows.tumbling(ofMinutes(1)))
                .aggregate(vwap("spread", "size").as("spread"), count().as("trades"))
                .to("spreads", row -> System.out.println(row));

        try (Engine engine = Engine.builder(pipeline).start()) {
            RowWriter tape = engine.writer(trades);
            RowWriter book = engine.writer(quotes);
            quote(book, "09:15:00", 3512_00, 3512_50);
            trade(tape, "09:15:10", 3512_50, 100);
            // The trade moved the book, and is judged by the quote that it met.
            quote(book, "09:15:10", 3512_50, 3513_50);
            trade(tape, "09:15:20", 3512_95, 300);
            // The last quote is too old for this one.
            trade(tape, "09:15:55", 3520_00, 500);
            engine.finish();
        }
    }

    private static void trade(RowWriter writer, String timeOfDay, long price, long size) {
        begin(writer, timeOfDay)
                .set(PRICE, price)
                .set(TRADE.int64("size"), size)
                .publish();
    }

    private static void quote(RowWriter writer, String timeOfDay, long bid, long ask) {
        begin(writer, timeOfDay).set(BID, bid).set(ASK, ask).publish();
    }

    private static RowWriter begin(RowWriter writer, String timeOfDay) {
        long epochNanos = Instant.EPOCH.until(Instant.parse("2025-01-06T" + timeOfDay + "Z"), ChronoUnit.NANOS);
        return writer.set(writer.schema().timestamp("time"), epochNanos)
                .set(writer.schema().text("symbol"), "TCS");
    }
}
