package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.row.Schema;
import io.millrace.sql.query.QuerySettings;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunningAggregationTest {
    private static final Schema TICK =
            Schema.builder().timestamp("ts").text("symbol", 8).int64("size").build();
    private static final String TOTALS = "SELECT symbol, SUM(size) FROM t GROUP BY symbol";

    private final Queries ticks = Queries.over("t", TICK, "1,a,1", "1,a,2", "2,,4", "9,a,8");

    @Test
    void boundedInputGivesOnlyTheFinalRows() {
        assertThat(ticks.run(TOTALS)).containsExactly("a,11", ",4");
        assertThat(ticks.run("SELECT DISTINCT symbol FROM t")).containsExactly("a", "");
        assertThat(ticks.run("SELECT COUNT(*), SUM(size) FILTER (WHERE symbol = 'a'), LAST_VALUE(size) FROM t"))
                .containsExactly("4,11,8");
    }

    @Test
    void anAggregateOfNoRowsIsOneRow() {
        assertThat(ticks.run("SELECT COUNT(*), SUM(size) FROM t WHERE size > 99"))
                .containsExactly("0,");
    }

    @Test
    void endlessInputGivesAResultForEveryRow() {
        assertThat(ticks.endless().run(TOTALS))
                .containsExactly("a,1,early", "a,3,early", ",4,early", "a,11,early", "a,11", ",4");
    }

    @Test
    void anEarlyIntervalHoldsResultsBackUntilTheClockMoves() {
        assertThat(ticks.endless()
                        .settings(QuerySettings.defaults().early(Duration.ofSeconds(1)))
                        .run(TOTALS))
                .containsExactly("a,11", ",4");
    }

    @Test
    void havingRetractsAGroupThatNoLongerPasses() {
        assertThat(ticks.endless()
                        .run("SELECT symbol, SUM(size) FROM t WHERE symbol = 'a' GROUP BY symbol HAVING SUM(size) < 3"))
                .startsWith("a,1,early", "a,3,retract");
    }

    @Test
    void aGroupBeginsAnewAfterItsTimeToLive() {
        assertThat(ticks.settings(QuerySettings.defaults().stateTtl(Duration.ofSeconds(8)))
                        .run(TOTALS))
                .containsExactly("a,3", ",4", "a,8");
    }

    @Test
    void aGroupOfOneInstantIsFinalAndKeepsItsTime() {
        ticks.endless().named("fills", "SELECT symbol, ts, SUM(size) AS size FROM t GROUP BY symbol, ts");
        assertThat(ticks.run("SELECT ts, SUM(size) OVER (ORDER BY ts) FROM fills"))
                .containsExactly("1,3", "2,7", "9,15");
    }

    @Test
    void resultsCanBeAggregatedAgain() {
        String again = "SELECT MAX(total) FROM (SELECT SUM(size) AS total FROM t GROUP BY symbol)";
        assertThat(ticks.run(again)).containsExactly("11");
        assertThat(ticks.endless().run(again))
                .startsWith("1,early", "3,early", "4,early", "11,early")
                .endsWith("11");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CAST(ts AS VARCHAR)",
                "symbol || UPPER(CAST(ts AS VARCHAR))",
                "EXTRACT(EPOCH FROM ts) * 1000",
                "ts - INTERVAL '1' HOUR",
                "CAST(ts AS TIMESTAMP(3))"
            })
    void aKeyThatIsNewAtEachInstantNeedsATimeToLiveOnAnEndlessInput(String key) {
        String sql = "SELECT k, COUNT(*) FROM (SELECT " + key + " AS k, size FROM t) WHERE size > 0 GROUP BY k";
        assertThat(ticks.endless().refusal(sql).problem()).contains("state_ttl");
        assertThat(ticks.settings(QuerySettings.defaults().stateTtl(Duration.ofHours(1)))
                        .run(sql))
                .isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"EXTRACT(HOUR FROM ts)", "CAST(FLOOR(ts TO MINUTE) AS VARCHAR)"})
    void aKeyThatManyInstantsShareIsAccepted(String key) {
        assertThat(ticks.endless().run("SELECT COUNT(*) FROM t GROUP BY " + key))
                .endsWith("4");
    }
}
