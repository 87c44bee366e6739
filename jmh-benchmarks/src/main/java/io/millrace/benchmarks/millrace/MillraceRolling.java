package io.millrace.benchmarks.millrace;

import io.millrace.Aggregates;
import io.millrace.Flow;
import io.millrace.Rolling;
import io.millrace.Source;
import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.RollingAverages;
import io.millrace.benchmarks.rig.Trades;
import java.util.List;

/** Each trade with its symbol's VWAP over a span of time, and its average price over a number of rows. */
public final class MillraceRolling implements MillraceQuery {
    @Override
    public void apply(Source trades, Checksum checksum) {
        Rolling vwap = Rolling.overTime(
                RollingAverages.VWAP_SPAN, Aggregates.vwap("price", "size").decimals(Trades.SCALE));
        Rolling average = Rolling.overRows(
                RollingAverages.AVERAGE_ROWS, Aggregates.average("price").decimals(Trades.SCALE));
        Flow rolled = trades.keyBy("symbol").rolling(vwap.as("vwap"), average.as("average"));
        List<String> columns = List.of("symbol", "time", "price", "size", "vwap", "average");
        rolled.toBatches("rolled", new ChecksumSink(rolled, columns, checksum));
    }
}
