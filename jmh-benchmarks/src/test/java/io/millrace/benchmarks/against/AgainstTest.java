package io.millrace.benchmarks.against;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.benchmarks.rig.Feed;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AgainstTest {
    private static final String CSV = """
            time,symbol,price,size,exchange
            2026-01-05T10:01:30Z,INFY,1500,20,NSE
            2026-01-05T10:00:00Z,TCS,3512.55,100,BSE
            2026-01-05T10:00:10Z,TCS,,100,BSE
            """;

    @TempDir
    Path directory;

    private Ticks ticks(String csv) throws IOException {
        return CsvTicks.read(Files.writeString(Files.createTempFile(directory, "ticks", ".csv"), csv));
    }

    private Outcome run(Query query, Ticks ticks, long rows) throws IOException {
        Duration forEver = Duration.ofDays(1);
        return Program.run(
                query, ticks, new Feed(10_000, rows, forEver, forEver), Files.createTempDirectory(directory, "run"));
    }

    @ParameterizedTest
    @EnumSource
    void runsOfAnyLengthAgreeUnlessTheirInputDiffers(Query query) throws IOException {
        Outcome shorter = run(query, ticks(CSV), 110_000);
        Outcome longer = run(query, ticks(CSV), 200_000);

        assertThat(shorter.checkedRows()).isEqualTo(100_000);
        assertThat(longer.checkedRows()).isEqualTo(200_000);
        assertThat(shorter.agreesWith(Outcome.parse(longer.toLines()))).isTrue();
        assertThat(shorter.agreesWith(run(query, ticks(CSV.replace("TCS", "TCT")), 100_000)))
                .isFalse();
    }

    @Test
    void generatedTicksLoopWithoutLateRows() throws Exception {
        Path file = directory.resolve("ticks");
        Ticks.generated().write(file);

        assertThat(run(Query.TWO_KEYS, Ticks.read(file), 800_000).checksums()).hasSize(4);
    }

    @Test
    void csvIsSortedAndScaledAndLosesItsIncompleteRows() throws IOException {
        Ticks ticks = ticks(CSV);

        assertThat(ticks.prices).containsExactly(351255, 150000);
        assertThat(ticks.sizes).containsExactly(100, 20);
        assertThat(ticks.venues[0]).asString(StandardCharsets.UTF_8).isEqualTo("BSE");
        assertThat(ticks.shiftNanos).isEqualTo(Duration.ofMinutes(2).toNanos());
    }

    @Test
    void csvWithoutASizeIsRefused() {
        assertThatThrownBy(() -> ticks(CSV.replace("size", "lots")))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("size");
    }

    @Test
    void tableGivesTheRatioAndSaysWhetherChecksumsAgree() {
        Pairing pairing = new Pairing("job");
        pairing.addRound(new Outcome(2e6, List.of(7L, 8L)), new Outcome(5e6, List.of(7L, 8L, 9L)));
        assertThat(pairing.line()).contains(" 2.50 ", "agree over 200,000 rows");

        pairing.addRound(new Outcome(2e6, List.of(7L, 8L)), new Outcome(5e6, List.of(7L, 1L)));
        assertThat(pairing.line()).contains("DIFFER");
    }
}
