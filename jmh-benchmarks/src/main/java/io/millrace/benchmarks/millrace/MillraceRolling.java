package io.millrace.benchmarks.millrace;

import io.millrace.Aggregates;
import io.millrace.Flow;
import io.millrace.Rolling;
import io.millrace.Source;
import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.RollingAverages;
import io.millrace.benchmarks.rig.Symbols;
import io.millrace.benchmarks.rig.Trades;
import io.millrace.extension.Sink;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;

/** Each trade with its symbol's VWAP over a span of time, and its average price over a number of rows. */
public final class MillraceRolling implements MillraceQuery {
    @Override
    public void apply(Source trades, Checksum checksum) {
        Rolling vwap = Rolling.overTime(
                RollingAverages.VWAP_SPAN, Aggregates.vwap("price", "size").decimals(Trades.SCALE));
        Rolling average = Rolling.overRows(
                RollingAverages.AVERAGE_ROWS, Aggregates.average("price").decimals(Trades.SCALE));
        Flow rolled = trades.keyBy("symbol").rolling(vwap.as("vwap"), average.as("average"));
        rolled.to("rolled", sink(rolled.schema(), checksum));
    }

    private static Sink<Row> sink(Schema schema, Checksum checksum) {
        TextColumn symbol = schema.text("symbol");
        TimestampColumn time = schema.timestamp("time");
        DecimalColumn price = schema.decimal("price");
        DecimalColumn size = schema.decimal("size");
        DecimalColumn vwap = schema.decimal("vwap");
        DecimalColumn average = schema.decimal("average");
        byte[] letters = new byte[Symbols.COLUMN_BYTES];
        return row -> checksum.field(Symbols.word(letters, row.get(symbol, letters, 0)))
                .field(row.get(time))
                .field(row.unscaled(price))
                .field(row.unscaled(size))
                .field(row.unscaled(vwap))
                .field(row.unscaled(average))
                .endResult();
    }
}
