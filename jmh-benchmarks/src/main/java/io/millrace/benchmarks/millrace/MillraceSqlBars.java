package io.millrace.benchmarks.millrace;

import io.millrace.Flow;
import io.millrace.Source;
import io.millrace.benchmarks.rig.Checksum;
import io.millrace.sql.Sql;
import io.millrace.sql.query.QuerySettings;

/** The one-minute bars of {@link MillraceBars}, asked for in SQL. */
public final class MillraceSqlBars implements MillraceQuery {
    private static final String BARS = """
            SELECT window_start, window_end, symbol,
                   FIRST_VALUE(price) AS open, MAX(price) AS high, MIN(price) AS low, LAST_VALUE(price) AS close,
                   SUM(size) AS volume, SUM(price * size) AS turnover, COUNT(*) AS "count"
            FROM TABLE(TUMBLE(TABLE trades, DESCRIPTOR(time), INTERVAL '1' MINUTE))
            GROUP BY window_start, window_end, symbol
            """;

    @Override
    public void apply(Source trades, Checksum checksum) {
        Flow bars = Sql.create()
                .table("trades", trades, "time")
                .query("bars", BARS, QuerySettings.defaults())
                .rows();
        bars.toBatches(MillraceBars.SINK, new ChecksumSink(bars, ChecksumSink.BAR, checksum));
    }
}
