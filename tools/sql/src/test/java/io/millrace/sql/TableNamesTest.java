package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableNamesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "select * from Q",
                "SELECT * FROM /* the bars */ \"q\"",
                "SELECT a AS \"it's\" FROM q WHERE b = 'x'",
                "SELECT * FROM t AS a, q",
                "SELECT * FROM (SELECT * FROM t WHERE n > 1) a, q",
                "SELECT * FROM (q JOIN t ON q.n = t.n)",
                "SELECT * FROM t ASOF JOIN q MATCH_CONDITION q.ts <= t.ts ON t.n = q.n",
                "SELECT * FROM TABLE(TUMBLE(TABLE q, DESCRIPTOR(ts), INTERVAL '1' MINUTE))",
                "SELECT n FROM t WHERE n > 1 UNION ALL SELECT n FROM q",
                "WITH q (n) AS (SELECT n FROM q) SELECT * FROM q",
                "SELECT * FROM (WITH q AS (SELECT * FROM t) SELECT * FROM q) a JOIN q ON a.n = q.n",
                "SELECT n) FROM q"
            })
    void aTableIsFoundWhereverItIsRead(String sql) {
        assertThat(Sql.tablesIn(sql)).contains("q");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT n, q FROM t q GROUP BY n, q",
                "SELECT ' FROM q' FROM t -- JOIN q",
                "SELECT n AS \"from q\" FROM t",
                "SELECT TRIM(BOTH 'X' FROM q), EXTRACT(HOUR FROM q) FROM t",
                "SELECT n IS DISTINCT FROM q FROM t WHERE n IS NOT DISTINCT FROM q",
                "SELECT * FROM t JOIN u USING (n, q)",
                "WITH q AS (SELECT * FROM t) SELECT * FROM q",
                "WITH a AS (SELECT * FROM t), q (n) AS (SELECT n FROM a), b AS (SELECT * FROM q) SELECT * FROM b"
            })
    void theSameWordElsewhereIsNoTable(String sql) {
        assertThat(Sql.tablesIn(sql)).doesNotContain("q");
    }
}
