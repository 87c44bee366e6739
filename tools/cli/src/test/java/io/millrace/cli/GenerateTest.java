package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GenerateTest {
    @Test
    void theExampleFileIsWhatTheDocumentedCommandGives() throws IOException {
        String command = "generate --rows 2200 --symbols 12 --rate 5 --seed 1";
        assertThat(Outcome.ROOT.resolve("docs/reference/command-line.md"))
                .content(StandardCharsets.UTF_8)
                .contains(command);
        assertThat(Outcome.of(command).results()).isEqualTo(Files.readString(Outcome.EXAMPLE));
        assertThat(Outcome.of(command + "1").results()).isNotEqualTo(Files.readString(Outcome.EXAMPLE));
    }

    @Test
    void tradesComeInOrderAtTheRateAndFavourAFewSymbols() {
        List<String[]> trades = Outcome.of("generate --rows 6000 --symbols 50 --rate 100")
                .results()
                .lines()
                .skip(1)
                .map(line -> line.split(",", -1))
                .toList();
        List<Instant> times =
                trades.stream().map(cells -> Instant.parse(cells[0])).toList();
        Collection<Long> counts = trades.stream()
                .collect(Collectors.groupingBy(cells -> cells[1], Collectors.counting()))
                .values();

        assertThat(times).hasSize(6000).isSorted();
        assertThat(Duration.between(times.get(0), times.get(5999)).toMillis()).isBetween(59_900L, 60_000L);
        assertThat(counts).hasSize(50);
        assertThat(Collections.max(counts)).isGreaterThan(20 * Collections.min(counts));
    }

    @ParameterizedTest
    @ValueSource(strings = {"--rows -1", "--symbols 0", "--rate 0", "--rate NaN", "--rate 1e-9"})
    void anImpossibleMarketIsRefused(String option) {
        Outcome.of("generate", option).assertRefused(2, option.substring(0, option.indexOf(' ')));
    }
}
