package io.millrace.sql;

import static io.millrace.sql.Trades.BY_SYMBOL;
import static io.millrace.sql.Trades.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sql.query.SqlException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
    private static final String BARS =
            "(SELECT window_start, window_end, symbol, SUM(size) AS volume" + MINUTES + BY_SYMBOL + ")";

    /** A {@code ^} marks the place that the refusal must give. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "SELECT size AS open, size AS time, ^prise FROM trades | Did you mean 'price'?",
                "`SELECT size\nFROM trades t\n\tWHERE t.^zzzzzz > 1` | The columns are ts, symbol, price, size.",
                "SELECT size FROM ^trade | Did you mean 'trades'?",
                "SELECT ^VWAPP(price, size) FROM trades | Did you mean 'VWAP'?",
                "SELECT ^WAVG(price, size) FROM trades | no function 'WAVG' here. Use VWAP",
                "SELECT symbol, 1 + ^regr_r2(price, size) FROM trades | no function 'regr_r2' here. docs/reference/sql.md lists",
                "SELECT ^EMA(price, 20) OVER (ORDER BY ts) FROM trades | The alpha of EMA must be a constant above 0",
                "SELECT ^RSI(price) FROM trades | no function 'RSI' here. docs/reference/sql.md lists",
                "SELECT ^REGR_SXX(price, size) FROM trades | REGR_SXX is not supported",
                "SELECT ^MODE(price) FROM trades | MODE is not supported",
                "SELECT ^symbol * 2 FROM trades | 'symbol' is text",
                "SELECT ^window_start FROM trades | It comes from a window",
                "SELECT size FROM trades WHERE ^GROUP | cannot be read",
                "SELECT size FROM trades ORDER BY ^size | Add LIMIT",
                "SELECT size FROM trades t WHERE size > ^(SELECT size FROM trades WHERE symbol = t.symbol) | one row",
                "^SELECT 1 | Add FROM",
                "^-- nothing | empty",
                "SELECT ^'size FROM trades | never closed",
                "SELECT ^ts - ts FROM trades | TIMESTAMPDIFF",
                "SELECT ROW_NUMBER() OVER w AS n" + MINUTES + BY_SYMBOL
                        + "WINDOW w AS ^(PARTITION BY window_end ORDER BY SUM(size)) | after OVER",
                "SELECT size FROM trades WHERE symbol = ^'A | never closed",
                "SELECT size FROM trades WHERE symbol = ^\"A\" | price, size. Text goes in 'single' quotes.",
                "SELECT ^last(price) FROM trades | LAST_VALUE",
                "SELECT ^IIF(price > 10, 1, 0) FROM trades | Use IF",
                "SELECT ^ts - 5 FROM trades | INTERVAL '5' SECOND",
                "SELECT size FROM trades WHERE ^ts > 2 | TIMESTAMP '2024",
                "SELECT symbol, ^TWAP(price) FROM trades GROUP BY symbol | OVER (PARTITION BY symbol",
                "SELECT ^COUNT(DISTINCT ts) FROM trades | Count in a window",
                "SELECT ^DISTINCT ts + INTERVAL '1' HOUR, symbol FROM trades | state_ttl",
                "SELECT t.ts FROM trades t ^JOIN trades q ON TRUE JOIN trades r ON r.ts = t.ts | keep every row",
                "SELECT t.ts FROM trades t JOIN (SELECT a.ts FROM trades a ^JOIN trades b ON b.size > 1) q ON q.ts = t.ts | keep every row",
                "SELECT t.ts FROM trades t ^JOIN (SELECT symbol FROM trades GROUP BY symbol) q ON TRUE JOIN trades r ON r.ts = t.ts | state_ttl",
                "^DELETE FROM trades | Only SELECT",
                "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE trades, DESCRIPTOR(^tss), INTERVAL '1' MINUTE)) GROUP BY window_end | Did you mean 'ts'?",
                "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE trades, DESCRIPTOR(^size), INTERVAL '1' MINUTE)) GROUP BY window_end | Use 'ts'.",
                "SELECT COUNT(*) FROM TABLE(HOP(TABLE trades, DESCRIPTOR(ts), INTERVAL '1' DAY, ^INTERVAL '1' MONTH)) GROUP BY window_end | days or less",
                "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE trades, DESCRIPTOR(ts), INTERVAL '1' DAY, FILL => ^1)) GROUP BY window_end | TRUE or FALSE",
                "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE trades, DESCRIPTOR(ts), INTERVAL '1' DAY, CLOSED => ^'both')) GROUP BY window_end | 'left' or 'right'",
                "SELECT COUNT(*) FROM TABLE(^BARS(TABLE trades, DESCRIPTOR(ts), 5)) GROUP BY window_end | COUNT_BARS, VOLUME_BARS",
                "SELECT COUNT(*) FROM TABLE(COUNT_BARS(TABLE trades, DESCRIPTOR(ts), ^2.5)) GROUP BY window_end | whole number",
                "SELECT COUNT(*) FROM TABLE(^COUNT_BARS(TABLE trades, DESCRIPTOR(ts), 2)) GROUP BY window_end, symbol | COUNT_BARS(TABLE t PARTITION BY symbol",
                "SELECT COUNT(*) FROM TABLE(VOLUME_BARS(TABLE trades, DESCRIPTOR(ts), ^size, 2)) GROUP BY window_end | DESCRIPTOR(size)",
                "SELECT COUNT(*) FROM TABLE(VOLUME_BARS(TABLE trades, DESCRIPTOR(ts), DESCRIPTOR(^sise), 2)) GROUP BY window_end | Did you mean 'size'?",
                "SELECT COUNT(*) FROM TABLE(^VOLUME_BARS(TABLE trades, DESCRIPTOR(ts), DESCRIPTOR(symbol), 2)) GROUP BY window_end | int64 or decimal column",
                "SELECT COUNT(*) FROM TABLE(^VOLUME_BARS(TABLE trades, DESCRIPTOR(ts), DESCRIPTOR(size), 0)) GROUP BY window_end | above 0",
                "SELECT COUNT(*) FROM TABLE(^TUMBLE(TABLE trades, DESCRIPTOR(ts), INTERVAL '0' SECOND)) GROUP BY window_end | size of a window",
                "SELECT COUNT(*) FROM TABLE(HOP(TABLE trades, DESCRIPTOR(ts), ^INTERVAL '1' HOUR, INTERVAL '1' MINUTE)) GROUP BY window_end | slide first",
                "SELECT COUNT(*) FROM TABLE(^SESSION(TABLE trades, DESCRIPTOR(ts), INTERVAL '1' HOUR)) GROUP BY window_end, symbol | PARTITION BY symbol",
                "SELECT ^price" + MINUTES + BY_SYMBOL + "| Add it to GROUP BY",
                "SELECT ^APPROX_QUANTILE(size, 99)" + MINUTES + BY_SYMBOL + "| from 0 to 1",
                "SELECT * FROM " + BARS
                        + " QUALIFY ^ROW_NUMBER() OVER (PARTITION BY symbol ORDER BY volume) > 1 | bound the rank",
            })
    void aRefusalSaysWhereAndWhatWouldWork(String marked, String advice) {
        SqlException refusal = Trades.queries().endless().refusal(marked.replace("^", ""));
        List<String> before =
                marked.substring(0, marked.indexOf('^') + 1).lines().toList();
        assertThat(refusal.problem()).as(marked).contains(advice);
        assertThat(List.of(refusal.line(), refusal.column()))
                .as(marked)
                .containsExactly(before.size(), before.get(before.size() - 1).length());
    }

    @Test
    void aBoundedInputMayKeepEveryTime() {
        assertThat(Trades.queries().run("SELECT COUNT(DISTINCT ts) FROM trades"))
                .containsExactly("6");
    }
}
