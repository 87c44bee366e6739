package io.millrace.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sql.query.ColumnUses;
import io.millrace.sql.query.ColumnUses.Use;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnUsesTest {
    @Test
    void eachColumnHasTheKindThatItIsUsedAsEvenThroughAnotherQuery() {
        ColumnUses uses = Sql.columnUses(List.of(
                "SELECT size AS n, MAX(price), HOUR(ts), note FROM t WHERE buy AND venue LIKE 'N%'",
                "SELECT SUM(n) FROM q"));

        assertThat(uses.of("SIZE")).contains(Use.NUMBER);
        assertThat(uses.of("price")).contains(Use.ORDERED);
        assertThat(uses.of("ts")).contains(Use.TIME);
        assertThat(uses.of("buy")).contains(Use.TRUTH);
        assertThat(uses.of("venue")).contains(Use.TEXT);
        assertThat(uses.of("note")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT t.\"NOTE\" FROM t",
                "SELECT a FROM t JOIN u USING (note)",
                "SELECT CASE WHEN a THEN note END FROM t",
                "SELECT COUNT(*) OVER (PARTITION BY note ORDER BY ts) FROM t",
                "SELECT a FROM TABLE(SESSION(TABLE t PARTITION BY note, DESCRIPTOR(ts), INTERVAL '1' MINUTE))",
                "SELECT a FROM t ASOF JOIN u MATCH_CONDITION t.note >= u.ts ON t.a = u.a",
                "SELECT a FROM t QUALIFY ROW_NUMBER() OVER (ORDER BY note) = 1",
                "SELECT c, b FROM t AS x(a, b, c)",
                "SELECT * // all\nFROM t",
                "SELECT a, t.* FROM t",
                "SELECT a FROM t NATURAL JOIN u",
                "TABLE t",
                "SELECT a FROM u UNION ALL TABLE t",
                "WITH x (a, b) AS (TABLE t) SELECT b FROM x",
                "SELECT a FROM"
            })
    void aColumnMayBeReadByNameOrWithoutIt(String sql) {
        assertThat(Sql.columnUses(List.of(sql)).mayRead("note")).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT a * b, COUNT(*) FROM t",
                "SELECT 'note' FROM t -- note",
                "SELECT notes FROM t AS x",
                "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' MINUTE)) GROUP BY window_end"
            })
    void aColumnThatNothingReadsIsKnownToBeUnread(String sql) {
        assertThat(Sql.columnUses(List.of(sql)).mayRead("note")).isFalse();
    }
}
