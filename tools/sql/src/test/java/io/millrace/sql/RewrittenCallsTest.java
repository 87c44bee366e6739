package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Millrace leaves some calls for Calcite to rewrite, which it must do in every clause. */
class RewrittenCallsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT symbol FROM trades WHERE # IS NULL",
                "SELECT COUNT(#) FILTER (WHERE # > 1) FROM trades GROUP BY # HAVING MAX(#) > 1",
                "SELECT SUM(#) OVER w FROM trades WINDOW w AS (PARTITION BY # ORDER BY ts) QUALIFY LAG(#) OVER (ORDER BY ts) > 0",
                "SELECT a.symbol FROM trades a JOIN (SELECT ts, symbol FROM trades) b ON a.ts = b.ts AND (# > 1 OR b.symbol = 'C')",
                "SELECT SUM(#)" + Trades.MINUTES + "WHERE # > 1" + Trades.BY_SYMBOL
            })
    void nullIfIsItsCaseExpression(String sql) {
        assertThat(Trades.queries().run(sql.replace("#", "NULLIF(size, 5)")))
                .isNotEmpty()
                .isEqualTo(Trades.queries().run(sql.replace("#", "CASE WHEN size = 5 THEN NULL ELSE size END")));
    }
}
