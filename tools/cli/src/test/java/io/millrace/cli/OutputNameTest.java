package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputNameTest {
    @TempDir
    Path dir;

    @ParameterizedTest
    @ValueSource(strings = {"x.csv.bz2", "x.tar.gz", "x.ZIP"})
    void anOutputNamedForAnotherCompressionIsRefusedBeforeAnythingIsWritten(String name) {
        Path file = dir.resolve(name);
        for (String option : List.of("--out", "--late", "--rejects")) {
            Outcome.of("bars", Outcome.EXAMPLE, "--every 1m --out-of-order 0s", option, file)
                    .assertRefused(2, name, ".gz or ");
        }
        Outcome.of("generate --rows 1 --out", file).assertRefused(2, name, ".gz or ");
        assertThat(dir).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"x.jsonl", "x.NDJSON", "x.json"})
    void aNameForJsonGetsJsonLinesFromEveryCommand(String name) throws IOException {
        Path file = dir.resolve(name);
        Path run = dir.resolve("run");
        Path job = Files.writeString(
                dir.resolve("job.yaml"),
                "sources: {t: {from: run}}\nqueries: {q: {sql: SELECT * FROM t, to: " + name + "}}");
        String trades = "time,symbol,price\n2025-01-06T09:30:00Z,A,1\n2025-01-06T09:30:01Z,A,none\n";
        Path input = Files.writeString(dir.resolve("t.csv"), trades);
        Outcome.of("bars", input, "--every 1m --rejects /dev/null --dir", run).results();
        for (Object[] command : new Object[][] {
            {"bars", input, "--every 1m --rejects /dev/null --out", file},
            {"bars", input, "--every 1m --rejects", file},
            {"replay", run, "--rejects /dev/null --out", file},
            {"journal dump", run, "--out", file},
            {"generate --rows 1 --out", file},
            {"run", job}
        }) {
            Outcome.of(command).results();
            assertThat(file).content().startsWith("{\"").endsWith("}\n");
            Files.delete(file);
        }
    }

    @Test
    void theFormatThatIsAskedForWinsOverTheName() {
        Path file = dir.resolve("x.jsonl");
        Outcome.of("top", Outcome.EXAMPLE, "--every 1m --format csv --out", file)
                .results();
        assertThat(file).content().startsWith("window_start,");
    }
}
