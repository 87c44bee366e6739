package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the command says and leaves behind when a query's state would not fit. */
class SqlStateTest {
    @TempDir
    Path dir;

    @Test
    void aQueryWhoseStateWouldGrowIsRefusedWithNothingStoredOrWritten() throws IOException {
        Path run = dir.resolve("run");
        Path out = Files.writeString(dir.resolve("out.csv"), "earlier\n");
        String rows = "ts,id\n2025-01-06T10:00:00Z,1\n";
        Object[] command = {
            "sql", new Word("SELECT COUNT(*) AS n FROM t GROUP BY CAST(ts AS VARCHAR)"), "t=- --dir", run, "--out", out
        };

        Outcome refused = Outcome.fed(rows, command);

        assertThat(refused.exit()).isEqualTo(2);
        assertThat(refused.err()).contains("made from event time");
        assertThat(out).hasContent("earlier");
        assertThat(run).isDirectoryNotContaining(file -> !file.toString().endsWith("lock"));
        Outcome.fed(
                        rows,
                        Stream.concat(Stream.of(command), Stream.of("--state-ttl 1h"))
                                .toArray())
                .results();
        assertThat(out).content().endsWith("1,result\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT * FROM t ORDER BY id DESC | With LIMIT",
                "SELECT id, COUNT(*) FROM t GROUP BY id | each different key",
                "SELECT * FROM t ORDER BY id DESC LIMIT 99000 | smaller LIMIT",
                "SELECT ts, SUM(id) OVER (ORDER BY id DESC) FROM t | whole partitions"
            })
    void stateThatNoWatermarkFreesGetsNoAdviceOnOrder(String sql, String advice) throws IOException {
        String rows = IntStream.range(0, 100_000)
                .mapToObj(id -> "2025-01-06T10:00:00Z," + id + "\n")
                .collect(Collectors.joining());
        Word table = new Word("t=" + Files.writeString(dir.resolve("t.csv"), "ts,id\n" + rows));

        assertThat(Outcome.of("sql", new Word(sql), table, "--memory 1m").err())
                .contains("--memory", "--state rocksdb", advice)
                .doesNotContain("--out-of-order");
    }
}
