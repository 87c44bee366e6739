package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.row.Schema;
import org.junit.jupiter.api.Test;

/** Queries that Calcite's own conversion cannot take as they are. */
class ConversionTest {
    private final Queries trades = Queries.over(
            "trades",
            Schema.builder().timestamp("ts").text("symbol", 4).int64("size").build(),
            "1,A,1",
            "2,B,2",
            "3,B,5",
            "4,C,7",
            "5,A,");

    @Test
    void aConditionThatNeverHoldsGivesNoRows() {
        assertThat(trades.run("SELECT symbol, COUNT(*) FROM trades GROUP BY symbol HAVING 'a' IS NULL"))
                .isEmpty();
        assertThat(trades.run("SELECT COUNT(*) FROM (SELECT SUM(size) FROM trades HAVING FALSE)"))
                .containsExactly("0");
    }

    @Test
    void constantsMayBeSelectedFromASingleRow() {
        assertThat(trades.run("SELECT size FROM trades WHERE size IN (SELECT 5 FROM (SELECT SUM(size) FROM trades))"))
                .containsExactly("5");
    }

    @Test
    void anAggregateWithinOverMayHaveAnInList() {
        assertThat(trades.run("SELECT symbol, RANK() OVER (ORDER BY COUNT(*) FILTER (WHERE size IN (1, 2, 5)) DESC),"
                        + " SUM(SUM(CASE WHEN size NOT IN (1, 2) THEN size END)) OVER () FROM trades GROUP BY symbol"))
                .containsExactlyInAnyOrder("B,1,12", "A,2,12", "C,3,12");
    }
}
