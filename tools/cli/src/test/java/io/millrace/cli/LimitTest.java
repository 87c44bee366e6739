package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitTest {
    @TempDir
    Path dir;

    /** Its last price has more decimals than a sample of the first rows shows. */
    private Word trades() throws IOException {
        String rows = IntStream.range(0, 60_000)
                .mapToObj(id -> "2025-01-06T10:00:00Z," + id + ",1.5\n")
                .collect(Collectors.joining());
        return new Word("t="
                + Files.writeString(
                        dir.resolve("t.csv"), "ts,id,price\n" + rows + "2025-01-06T10:00:01Z,60000,2.1234567890123\n"));
    }

    @Test
    void aLimitGivesTheFirstRowsAndTheStepsAfterItFinish() throws IOException {
        assertThat(Outcome.of("sql", new Word("SELECT id, price FROM t LIMIT 2 OFFSET 1"), trades())
                        .results())
                .isEqualTo("id,price\n1,1.5\n2,1.5\n");
        assertThat(Outcome.of("sql", new Word("SELECT SUM(id) AS s FROM (SELECT * FROM t LIMIT 4)"), trades())
                        .results())
                .isEqualTo("s\n6\n");
    }

    @Test
    void aRowThatIsWiderThanTheSampleRepeatsNoResult() throws IOException {
        assertThat(Outcome.of("sql", new Word("SELECT id, price FROM t WHERE MOD(id, 60000) = 0 LIMIT 2"), trades())
                        .results())
                .isEqualTo("id,price\n0,1.5\n60000,2.1234567890123\n");
    }

    @Test
    @Timeout(60)
    void aLimitEndsAJobWhoseInputNeverDoesAndItStaysFinished() throws IOException {
        Path out = dir.resolve("out.csv");
        Object[] command = {
            "sql",
            new Word("SELECT id FROM t LIMIT 2"),
            trades(),
            "--follow --out-of-order 0s --dir",
            dir.resolve("job"),
            "--out",
            out
        };
        Outcome.of(command).results();
        assertThat(out).hasContent("id\n0\n1\n");
        assertThat(Outcome.of(command).err()).contains("already finished");
        assertThat(out).hasContent("id\n0\n1\n");
    }

    @ParameterizedTest
    @Timeout(60)
    @ValueSource(
            strings = {
                "SELECT DISTINCT id DIV 3 AS k FROM t LIMIT 2",
                "SELECT id DIV 3 AS k FROM t GROUP BY id DIV 3 LIMIT 2",
                "WITH d AS (SELECT DISTINCT id DIV 3 AS k, price FROM t) SELECT DISTINCT k FROM d WHERE k < 9 LIMIT 2",
                "SELECT id DIV 3 AS k FROM t UNION SELECT 0 FROM t LIMIT 2"
            })
    void aLimitEndsWithTheFirstDifferentRows(String sql) throws IOException {
        Word query = new Word(sql);
        assertThat(Outcome.of("sql", query, trades(), "--follow").results()).isEqualTo("k\n0\n1\n");
        assertThat(Outcome.of("sql", query, trades()).results()).isEqualTo("k\n0\n1\n");
    }
}
