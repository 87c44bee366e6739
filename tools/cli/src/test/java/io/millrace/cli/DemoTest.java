package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.cli.command.DemoCommand;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DemoTest {
    @TempDir
    Path dir;

    @Test
    void theDemoShowsALiveMarketAndLeavesNothingAfterASignal() throws Exception {
        Path temporary = Files.createDirectory(dir.resolve("tmp"));
        try (Child demo =
                Child.start(Child.FLAGS + " -Djava.io.tmpdir=" + temporary, dir.resolve("stderr"), "demo --http 0")) {
            demo.await(() -> demo.err().contains("Ctrl-C"));
            int port = Served.portIn(demo.err()).orElseThrow();
            demo.await(() -> {
                LockSupport.parkNanos(100_000_000);
                return !Served.get(port, "/status.json")
                        .json()
                        .at("/results/1/rows")
                        .isEmpty();
            });

            JsonNode status = Served.get(port, "/status.json").json();
            assertThat(status.get("results").findValuesAsText("view")).containsExactly("candles", "ranking");
            assertThat(Instant.parse(status.at("/results/0/rows/0/0").asText()))
                    .isBetween(Instant.now().minusSeconds(600), Instant.now());
            assertThat(status.at("/totals/journalBytes").asLong()).isPositive();
            assertThat(Served.get(port, "/state").body()).contains("bars (symbol), top (symbol)");
            assertThat(temporary).isDirectoryContaining("glob:**/millrace-demo-*");

            demo.process().toHandle().destroy();
            assertThat(demo.process().waitFor()).as(demo.err()).isZero();
            assertThat(temporary).isDirectoryNotContaining("glob:**/millrace-demo-*");
        }
    }

    @Test
    void itTakesAFreePortOnlyIfNoneWasAskedForAndEndsWhenTold() throws IOException {
        try (ServerSocket taken = new ServerSocket()) {
            try {
                taken.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), DemoCommand.USUAL_PORT));
                Outcome.of("demo --http " + DemoCommand.USUAL_PORT).assertRefused(1, "in use");
            } catch (BindException e) {
                // Someone is running the demo, which takes the port just as well.
            }
            Outcome demo = Outcome.of("demo --for 250ms --rate 400");

            assertThat(demo.results()).isEmpty();
            assertThat(Served.portIn(demo.err()).orElseThrow()).isNotEqualTo(DemoCommand.USUAL_PORT);
            assertThat(demo.err()).contains("100 rows generated");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--symbols 0", "--rate 0", "--for 0s"})
    void anImpossibleMarketIsAMistake(String option) {
        Outcome.of("demo " + option).assertRefused(2, option.substring(0, option.indexOf(' ')));
    }
}
