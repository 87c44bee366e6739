package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Correlation, beta and their relatives in SQL, against DuckDB. */
class StatisticsTest {
    private static final String CALLS =
            "CORR(price, size) # AS r, COVAR_SAMP(price, size) # AS sample, COVAR_POP(price, size) # AS population, REGR_SLOPE(price, size) # AS beta";

    @TempDir
    Path dir;

    /** Expects the same rows from both, with the numbers after the first cell equal to nine digits. */
    private void assertSame(String ours, String duckDbs) {
        Path results = dir.resolve("results.parquet");
        Outcome.of("sql", new Word(ours), new Word("t=" + Outcome.EXAMPLE), "--workers 2 --out", results)
                .results();
        List<String> actual = DuckDb.run("SELECT * FROM {} ORDER BY ALL", results);
        List<String> expected =
                DuckDb.run("WITH t AS (FROM {}) SELECT * FROM (" + duckDbs + ") ORDER BY ALL", Outcome.EXAMPLE);
        assertThat(actual).hasSizeGreaterThan(10).hasSameSizeAs(expected);
        for (int row = 0; row < actual.size(); row++) {
            String[] cells = actual.get(row).split(",", -1);
            String[] wanted = expected.get(row).split(",", -1);
            assertThat(cells[0]).isEqualTo(wanted[0]);
            for (int cell = 1; cell < wanted.length; cell++) {
                if (wanted[cell].equals("null") || wanted[cell].equals("NaN")) {
                    assertThat(cells[cell]).as(expected.get(row)).isEqualTo("null");
                } else {
                    double number = Double.parseDouble(wanted[cell]);
                    assertThat(Double.parseDouble(cells[cell]))
                            .as(expected.get(row))
                            .isCloseTo(number, within(1e-9 * Math.max(1, Math.abs(number))));
                }
            }
        }
    }

    @Test
    void groupsHaveDuckDbsFigures() {
        String select = "SELECT symbol, " + CALLS.replace("#", "");
        assertSame(
                select + ", ARG_MAX(price, time) AS latest, ARG_MIN(size, time) AS earliest FROM t GROUP BY symbol",
                select + ", ARG_MAX(price, time), ARG_MIN(size, time) FROM t GROUP BY symbol");
    }

    @Test
    void soDoRollingFrames() {
        String sql = "SELECT symbol, ROW_NUMBER() OVER (PARTITION BY symbol ORDER BY time) AS n, "
                + CALLS.replace("#", "OVER (PARTITION BY symbol ORDER BY time ROWS 19 PRECEDING)") + " FROM t";
        assertSame(sql, sql);
    }

    @Test
    void anExponentialAverageIsItsRecurrence() {
        assertSame(
                "SELECT symbol, LAST_VALUE(ema) AS ema FROM (SELECT time, symbol, EMA(price, 0.25) OVER (PARTITION BY symbol ORDER BY time) AS ema FROM t) GROUP BY symbol",
                "SELECT symbol, list_reduce(list(price ORDER BY time), lambda mean, next: 0.75 * mean + 0.25 * next) FROM t GROUP BY symbol");
    }

    @Test
    void anExponentialAverageNeedsOverAndNoFrame() {
        Word table = new Word("t=" + Outcome.EXAMPLE);
        Outcome.of("sql", new Word("SELECT EMA(price, 0.5) FROM t"), table).assertRefused(2, "EMA needs OVER");
        Outcome.of("sql", new Word("SELECT EMA(price, 0.5) OVER (ORDER BY time ROWS 3 PRECEDING) FROM t"), table)
                .assertRefused(2, "no frame");
    }
}
