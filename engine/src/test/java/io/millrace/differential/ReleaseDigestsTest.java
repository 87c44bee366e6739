package io.millrace.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds seeded jobs to the digests that the release gave. Each line of {@code release-digests.txt} is one that {@link
 * DifferentialMain} printed there.
 */
class ReleaseDigestsTest {
    static Stream<String> recordedLines() throws IOException {
        try (InputStream in = ReleaseDigestsTest.class.getResourceAsStream("release-digests.txt")) {
            return new String(in.readAllBytes(), UTF_8).lines().filter(line -> !line.startsWith("#"));
        }
    }

    @ParameterizedTest
    @MethodSource("recordedLines")
    void aSeededJobGivesTheResultsOfTheReleaseInTheSameOrder(String recorded) {
        long seed = Long.parseLong(recorded.substring(0, recorded.indexOf(' ')));
        Scenario scenario = new Scenario(seed);
        RunSettings settings = RunSettings.forSeed(seed);

        String digest = scenario.run(settings).digest();

        assertThat(seed + " " + digest)
                .as(
                        "%s. To see the lines that differ, run engine/differential 44b1e72 %d%n%s%n",
                        settings, seed, String.join("\n", scenario.description()))
                .isEqualTo(recorded);
    }
}
