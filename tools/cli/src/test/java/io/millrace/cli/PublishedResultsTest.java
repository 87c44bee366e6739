package io.millrace.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.connectors.RowOutput;
import io.millrace.connectors.spelling.Format;
import io.millrace.row.Schema;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** After a crash, the journal's tail meets what a file has already published. */
class PublishedResultsTest {
    private static final Schema PRICES =
            Schema.builder().timestamp("time").int64("price").build();
    private static final List<Long> FEED = List.of(1L, 2L, 30L, -4L, 50_000L);

    @TempDir
    Path dir;

    private Source source;

    private EngineBuilder alerts(LongPredicate code, Format format) {
        Pipeline pipeline = Pipeline.create();
        source = pipeline.source("prices", PRICES, EventTime.of("time"));
        source.filter(row -> code.test(row.get(PRICES.int64("price"))))
                .to("alerts", RowOutput.file(out()).format(format).rows(PRICES));
        return Engine.builder(pipeline)
                .directory(dir.resolve("run"))
                .checkpointEvery(Duration.ZERO)
                .workers(0);
    }

    private Path out() {
        return dir.resolve("alerts");
    }

    /** Publishes five alerts, and fails before any checkpoint has them. */
    private String crash(Format format) throws IOException {
        try (Engine engine = alerts(price -> 1 / price < 9, format).start()) {
            RowWriter writer = engine.writer(source);
            LongConsumer publish = price -> writer.set(PRICES.timestamp("time"), 0)
                    .set(PRICES.int64("price"), price)
                    .publish();
            FEED.forEach(publish::accept);
            assertThatThrownBy(() -> publish.accept(0)).hasMessageContaining("by zero");
        }
        return Files.readString(out());
    }

    @ParameterizedTest
    @EnumSource(names = {"CSV", "JSONL", "TABLE"})
    void codeThatGivesOtherResultsStopsRecoveryAtTheFirst(Format format) throws IOException {
        String published = crash(format);
        assertThatThrownBy(() -> alerts(price -> price > 2, format).start())
                .hasMessageMatching(".*the file has '[^']*[ ,:]1}?', and the job gives '[^']*30}?'.*");
        assertThatThrownBy(
                        () -> alerts(price -> price == 1 || price == 2, format).start())
                .hasMessageMatching(".*the file has '[^']*30}?', and the job gives no more.*");
        assertThat(out()).content().isEqualTo(published);

        alerts(price -> price != 0, format).start().close();
        assertThat(out()).content().isEqualTo(published);
    }

    @Test
    void theDraftOfATableMayGetWiderColumns() throws IOException {
        String published = crash(Format.TABLE);
        Files.writeString(
                out(),
                published
                        .lines()
                        .limit(4)
                        .map(line -> line.replaceAll(" +", " ").replace("--", "-") + "\n")
                        .collect(Collectors.joining()));
        alerts(price -> price != 0, Format.TABLE).start().close();
        assertThat(out()).content().isEqualTo(published);
    }

    @Test
    void cuttingTheFileAsAdvisedPublishesTheNewResults() throws IOException {
        crash(Format.CSV);
        String advice = catchThrowable(
                        () -> alerts(price -> price > 1, Format.CSV).start())
                .getMessage();
        try (FileChannel file = FileChannel.open(out(), StandardOpenOption.WRITE)) {
            file.truncate(Long.parseLong(advice.replaceFirst(".*truncate -s (\\d+).*", "$1")));
        }
        alerts(price -> price > 1, Format.CSV).start().close();
        assertThat(out()).content().hasLineCount(4).contains("Z,2\n", "Z,30\n", "Z,50000\n");
    }

    @Test
    void afterALossOfPowerTheFileIsMadeToMatchTheJournal() throws IOException {
        String published = crash(Format.CSV);
        Files.writeString(out(), published.replace("30", "\0\0") + "of input that was lost\n");
        Files.writeString(dir.resolve("run/boot"), "an earlier boot");
        alerts(price -> price != 0, Format.CSV).start().close();
        assertThat(out()).content().isEqualTo(published);
    }
}
