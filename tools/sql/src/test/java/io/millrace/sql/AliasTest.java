package io.millrace.sql;

import static io.millrace.sql.Trades.BY_SYMBOL;
import static io.millrace.sql.Trades.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The answers are DuckDB's, wherever it takes the query. */
class AliasTest {
    private final Queries signed =
            Queries.over("trades", Trades.SCHEMA, "1,A,1,100", "2,A,2,-300", "3,B,3,0", "4,B,4,300");

    @Test
    void anInputColumnWinsOverAnAliasInQualify() {
        assertThat(signed.run("SELECT ABS(size) AS size FROM trades QUALIFY SUM(size) OVER (ORDER BY ts) < 0"))
                .containsExactly("300", "0");
        assertThat(signed.run(
                        "SELECT ABS(size) AS size FROM trades QUALIFY COUNT(*) OVER (ORDER BY ts) > 0 AND size < 0"))
                .containsExactly("300");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SUM(size)", "size"})
    void aTopNMayNameItsSumAfterTheColumn(String order) {
        assertThat(signed.run("SELECT symbol, SUM(size) AS size" + MINUTES + BY_SYMBOL
                        + "QUALIFY ROW_NUMBER() OVER (PARTITION BY window_start, window_end ORDER BY " + order
                        + " DESC) = 1"))
                .containsExactly("B,300");
    }

    @Test
    void anInputColumnWinsOverAnAliasInGroupBy() {
        assertThat(signed.run("SELECT ABS(size) AS size, COUNT(*) FROM trades GROUP BY size"))
                .containsExactly("100,1", "300,1", "0,1", "300,1");
        assertThat(signed.run("SELECT ABS(size) AS size, COUNT(*) FROM trades GROUP BY 1"))
                .containsExactly("100,1", "300,2", "0,1");
        assertThat(signed.run("SELECT ABS(size) AS lot, COUNT(*) FROM trades GROUP BY lot"))
                .containsExactly("100,1", "300,2", "0,1");
    }

    @Test
    void inHavingAKeyWinsOverAnAliasAndAnAliasOverAnyOtherColumn() {
        assertThat(signed.run("SELECT ABS(size) AS size FROM trades GROUP BY size HAVING size < 0"))
                .containsExactly("300");
        assertThat(signed.run("SELECT SUM(size) AS size FROM trades GROUP BY symbol HAVING size < 0"))
                .containsExactly("-200");
        assertThat(
                        signed.run(
                                "SELECT SUM(size) AS size FROM trades GROUP BY symbol HAVING COUNT(*) FILTER (WHERE size = 0) = 1"))
                .containsExactly("300");
    }
}
