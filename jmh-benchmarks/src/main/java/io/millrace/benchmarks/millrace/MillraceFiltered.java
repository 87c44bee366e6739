package io.millrace.benchmarks.millrace;

import io.millrace.Flow;
import io.millrace.Source;
import io.millrace.benchmarks.rig.Checksum;
import io.millrace.benchmarks.rig.MixedSymbols;
import io.millrace.benchmarks.rig.Symbols;
import io.millrace.benchmarks.rig.Trades;
import io.millrace.sql.Sql;
import io.millrace.sql.query.QuerySettings;
import java.math.BigDecimal;
import java.time.Duration;

/**
 * Tumbling bars behind a filter and a computed column, in SQL, for trades with {@link MixedSymbols}.
 *
 * @param size whole seconds
 * @param minSize the least size, unscaled, of a trade that counts
 */
public record MillraceFiltered(int keys, Duration size, long minSize) implements MillraceQuery {
    private static final String BARS = """
            WITH kept AS (
                SELECT time, symbol, price, size, price * size AS notional FROM trades WHERE size >= %s)
            SELECT window_start, window_end, symbol,
                   FIRST_VALUE(price) AS open, MAX(price) AS high, MIN(price) AS low, LAST_VALUE(price) AS close,
                   SUM(size) AS volume, SUM(notional) AS turnover, COUNT(*) AS "count"
            FROM TABLE(TUMBLE(TABLE kept, DESCRIPTOR(time), INTERVAL '%s' SECOND))
            GROUP BY window_start, window_end, symbol
            """;

    @Override
    public void apply(Source trades, Checksum checksum) {
        String query = BARS.formatted(BigDecimal.valueOf(minSize, Trades.SCALE).toPlainString(), size.toSeconds());
        Flow bars = Sql.create()
                .table("trades", trades, "time")
                .query("bars", query, QuerySettings.defaults())
                .rows();
        MixedSymbols symbols = new MixedSymbols(keys);
        ChecksumSink.SymbolReader reader = (utf8, offset, length) -> Symbols.word(symbols.key(utf8, offset, length));
        bars.toBatches(MillraceBars.SINK, new ChecksumSink(bars, ChecksumSink.BAR, checksum, reader));
    }
}
