package io.millrace.benchmarks.against;

import io.millrace.RowWriter;
import io.millrace.benchmarks.rig.Feed;
import io.millrace.row.ColumnType;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.util.Arrays;

/** Writes ticks without end, with symbols and venues as text. One thread uses it. */
final class TickWriter {
    private static final int MIN_SYMBOL_BYTES = 16;

    private final Ticks ticks;
    private final RowWriter writer;
    private final TimestampColumn time;
    private final TextColumn symbol;
    private final TextColumn venue;
    private final DecimalColumn price;
    private final DecimalColumn size;
    private int next;
    private long shiftNanos;

    TickWriter(Ticks ticks, RowWriter writer) {
        this.ticks = ticks;
        this.writer = writer;
        Schema schema = writer.schema();
        time = schema.timestamp("time");
        symbol = schema.text("symbol");
        venue = schema.text("venue");
        price = schema.decimal("price");
        size = schema.decimal("size");
    }

    /** The columns of a source that takes these ticks. */
    static Schema schema(Ticks ticks) {
        return Schema.builder()
                .timestamp("time")
                .text("symbol", Math.max(MIN_SYMBOL_BYTES, longest(ticks.symbols)))
                .text("venue", longest(ticks.venues))
                .decimal("price", ColumnType.MAX_NARROW_DIGITS, ticks.priceScale)
                .decimal("size", ColumnType.MAX_NARROW_DIGITS, ticks.sizeScale)
                .build();
    }

    private static int longest(byte[][] texts) {
        return Arrays.stream(texts).mapToInt(text -> text.length).reduce(1, Math::max);
    }

    /** Appends the next {@link Feed#BLOCK_ROWS} rows. */
    void appendBlock() {
        for (int i = 0; i < Feed.BLOCK_ROWS; i++) {
            byte[] symbolText = ticks.symbols[next];
            byte[] venueText = ticks.venues[next];
            writer.set(time, Math.addExact(ticks.times[next], shiftNanos))
                    .set(symbol, symbolText, 0, symbolText.length)
                    .set(venue, venueText, 0, venueText.length)
                    .set(price, ticks.prices[next])
                    .set(size, ticks.sizes[next])
                    .append();
            if (++next == ticks.times.length) {
                next = 0;
                shiftNanos += ticks.shiftNanos;
            }
        }
    }

    void flush() {
        writer.flush();
    }
}
