package io.millrace.benchmarks.millrace;

import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.Symbols;
import io.millrace.extension.Sink;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;

/** Reads every column of each bar into a checksum. */
final class BarSink implements Sink<Row> {
    private final TimestampColumn start;
    private final TimestampColumn end;
    private final TextColumn symbol;
    private final DecimalColumn open;
    private final DecimalColumn high;
    private final DecimalColumn low;
    private final DecimalColumn close;
    private final DecimalColumn volume;
    private final DecimalColumn turnover;
    private final Int64Column count;
    private final byte[] letters = new byte[Symbols.COLUMN_BYTES];
    private final Checksum checksum;
    private final SymbolReader symbols;

    /** Turns a symbol's letters into the {@linkplain Symbols#word(int) word} that stands for its key in a checksum. */
    @FunctionalInterface
    interface SymbolReader {
        long word(byte[] utf8, int length);
    }

    BarSink(Schema schema, Checksum checksum) {
        this(schema, checksum, Symbols::word);
    }

    BarSink(Schema schema, Checksum checksum, SymbolReader symbols) {
        this.symbols = symbols;
        this.checksum = checksum;
        start = schema.timestamp("window_start");
        end = schema.timestamp("window_end");
        symbol = schema.text("symbol");
        open = schema.decimal("open");
        high = schema.decimal("high");
        low = schema.decimal("low");
        close = schema.decimal("close");
        volume = schema.decimal("volume");
        turnover = schema.decimal("turnover");
        count = schema.int64("count");
    }

    @Override
    public void accept(Row bar) {
        checksum.field(bar.get(start)).field(bar.get(end)).field(symbols.word(letters, bar.get(symbol, letters, 0)));
        checksum.field(bar.unscaled(open))
                .field(bar.unscaled(high))
                .field(bar.unscaled(low))
                .field(bar.unscaled(close));
        checksum.field(bar.unscaled(volume))
                .field(bar.unscaled(turnover))
                .field(bar.get(count))
                .endResult();
    }
}
