package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.row.Schema;
import io.millrace.sql.query.QuerySettings;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys that are made from the time of an endless input, wherever they hide. */
class GrowingStateTest {
    private static final Schema TICK =
            Schema.builder().timestamp("ts").text("symbol", 40).int64("size").build();
    private static final String NEAR = "b.symbol = a.symbol AND b.ts BETWEEN a.ts - INTERVAL '1' SECOND AND a.ts";

    private static Queries ticks() {
        return Queries.over("t", TICK, "1,a,5", "2,a,6")
                .named("stamped", "SELECT ts, symbol, size, CAST(ts AS VARCHAR) || symbol AS stamp FROM t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT stamp, COUNT(*) FROM stamped GROUP BY stamp",
                "WITH s AS (SELECT UPPER(stamp) AS k FROM stamped WHERE size > 0) SELECT DISTINCT k FROM s",
                "SELECT k, COUNT(*) FROM (SELECT symbol AS k FROM t UNION ALL SELECT stamp FROM stamped) GROUP BY k",
                "SELECT COUNT(*) FROM t GROUP BY CASE WHEN size > 5 THEN symbol ELSE CAST(ts AS VARCHAR) END",
                "SELECT COUNT(*) FROM t GROUP BY DATE_FORMAT(ts, 'yyyy-MM-dd HH:mm:ss.SSS')",
                "SELECT b.ts, COUNT(*) FROM t a JOIN t b ON " + NEAR + " GROUP BY b.ts",
                "SELECT b.stamp, COUNT(*) FROM t a, stamped b WHERE " + NEAR + " GROUP BY b.stamp",
                "SELECT COUNT(*) FROM (SELECT LAG(ts) OVER (PARTITION BY symbol ORDER BY ts) AS previous FROM t) GROUP BY previous",
                "SELECT stamp, SUM(n) FROM (SELECT stamp, COUNT(*) AS n FROM TABLE(TUMBLE(TABLE stamped, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_start, stamp) GROUP BY stamp",
                "SELECT SUM(size) OVER (PARTITION BY stamp ORDER BY ts) FROM stamped",
                "SELECT began, COUNT(*) FROM t MATCH_RECOGNIZE (PARTITION BY symbol ORDER BY ts MEASURES A.ts AS began PATTERN (A B) WITHIN INTERVAL '5' SECOND DEFINE B AS B.size > A.size) GROUP BY began",
                "SELECT * FROM t QUALIFY ROW_NUMBER() OVER (PARTITION BY symbol, EXTRACT(EPOCH FROM ts) ORDER BY ts) = 1",
                "SELECT * FROM stamped QUALIFY ROW_NUMBER() OVER (PARTITION BY stamp ORDER BY size DESC) <= 2",
                "SELECT a.size FROM stamped a ASOF JOIN stamped b MATCH_CONDITION a.ts >= b.ts ON a.stamp = b.stamp"
            })
    void suchAKeyNeedsATimeToLiveUnlessTheInputEnds(String sql) {
        assertThat(ticks().endless().refusal(sql).problem()).contains("made from event time", "state_ttl");
        assertThat(ticks().run(sql)).isNotEmpty();
        assertThat(ticks().endless()
                        .settings(QuerySettings.defaults().stateTtl(Duration.ofHours(1)))
                        .run(sql))
                .isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT COUNT(*) FROM t GROUP BY DATE_FORMAT(ts, 'yyyy-MM-dd')",
                "SELECT COUNT(*) FROM t GROUP BY CASE WHEN ts > TIMESTAMP '1970-01-01 00:00:01' THEN 'late' ELSE 'early' END",
                "SELECT ts, stamp, COUNT(*) FROM stamped GROUP BY ts, stamp",
                "SELECT SUM(size) OVER (PARTITION BY stamp ORDER BY ts RANGE INTERVAL '1' MINUTE PRECEDING) FROM stamped",
                "SELECT a.size FROM stamped a JOIN stamped b ON a.stamp = b.stamp AND " + NEAR,
                "SELECT b.symbol, COUNT(*) FROM t a, t b WHERE " + NEAR + " GROUP BY b.symbol"
            })
    void aKeyThatRecursOrIsFreedNeedsNone(String sql) {
        assertThat(ticks().endless().run(sql)).isNotEmpty();
    }
}
