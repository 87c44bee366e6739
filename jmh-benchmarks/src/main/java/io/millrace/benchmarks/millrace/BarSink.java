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
import java.util.stream.Stream;

/** Reads every column of each bar into a checksum. */
final class BarSink implements Sink<Row> {
    private final TimestampColumn start;
    private final TimestampColumn end;
    private final TextColumn symbol;
    private final DecimalColumn[] decimals;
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
        decimals = Stream.of("open", "high", "low", "close", "volume", "turnover")
                .map(schema::decimal)
                .toArray(DecimalColumn[]::new);
        count = schema.int64("count");
    }

    @Override
    public void accept(Row bar) {
        checksum.field(bar.get(start)).field(bar.get(end)).field(symbols.word(letters, bar.get(symbol, letters, 0)));
        for (DecimalColumn decimal : decimals) {
            checksum.field(bar.unscaled(decimal));
        }
        checksum.field(bar.get(count)).endResult();
    }
}
