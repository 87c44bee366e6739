package io.millrace;

import static io.millrace.Ticks.fill;
import static io.millrace.Ticks.sums;
import static io.millrace.Ticks.tumbling;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.diagnostic.SettingNames;
import io.millrace.error.DamagedDataException;
import io.millrace.error.DirectoryInUseException;
import io.millrace.error.JobChangedException;
import io.millrace.error.MillraceException;
import io.millrace.error.SinkException;
import io.millrace.extension.Sink;
import io.millrace.row.Row;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A failure that a program would handle has a type, with its facts, so that no caller reads a sentence. */
class TypedFailureTest {
    @TempDir
    Path dir;

    private EngineBuilder sumsOver(long millis) {
        Pipeline pipeline = Pipeline.create();
        sums(Ticks.source(pipeline, "p", 0), tumbling(millis)).to("out", row -> {});
        return Engines.plain(pipeline, 0).directory(dir);
    }

    private void sendRowTo(Sink<Row> sink) {
        Pipeline pipeline = Pipeline.create();
        Source source = Ticks.source(pipeline, "p", 0);
        source.to("out", sink);
        try (Engine engine = Engines.plain(pipeline, 0).directory(dir).start()) {
            fill(engine.writer(source), 1, "needle", 1).publish();
        }
    }

    @Test
    void aDirectoryInUseIsNamedToAnEngineAndToARepair() {
        try (Engine first = sumsOver(10).start()) {
            assertThatThrownBy(sumsOver(10)::start)
                    .isInstanceOfSatisfying(
                            DirectoryInUseException.class,
                            e -> assertThat(first.directory()).contains(e.directory()));
            assertThatThrownBy(() -> JournalCare.repair(dir)).isInstanceOf(DirectoryInUseException.class);
        }
    }

    @Test
    void aChangedJobListsItsDifferences() {
        sumsOver(10).start().close();
        assertThatThrownBy(sumsOver(20)::start).isInstanceOfSatisfying(JobChangedException.class, e -> {
            assertThat(e.path()).isEqualTo(dir);
            assertThat(e.differences()).singleElement().asString().contains("10ms", "20ms");
        });
    }

    @Test
    void aDamagedJournalNamesItsFileAndAdvisesActions() throws IOException {
        sendRowTo(row -> {});
        Path file = JournalSummary.of(dir).files().get(0).path();
        try (RandomAccessFile bytes = new RandomAccessFile(file.toFile(), "rw")) {
            byte[] head = new byte[(int) Math.min(bytes.length(), 1 << 20)];
            bytes.readFully(head);
            bytes.seek(new String(head, StandardCharsets.ISO_8859_1).indexOf("needle"));
            bytes.write('N');
        }
        Pipeline pipeline = Pipeline.create();
        Ticks.source(pipeline, "p", 0).to("out", row -> {});
        assertThatThrownBy(() -> Engines.plain(pipeline, 0).replay(dir))
                .isInstanceOfSatisfying(DamagedDataException.class, e -> {
                    assertThat(e.path()).isEqualTo(file);
                    assertThat(e.message().settings())
                            .containsExactly(Setting.Action.VERIFY_JOURNAL, Setting.Action.REPAIR_JOURNAL);
                    assertThat(e).hasMessageNotContaining("millrace journal");
                });
    }

    @Test
    void aSinkThatCannotWriteIsNamedWithWhatItThrew() {
        IOException full = new IOException("no room");
        assertThatThrownBy(() -> sendRowTo(row -> {
                    throw full;
                }))
                .isInstanceOfSatisfying(SinkException.class, e -> {
                    assertThat(e.sink()).isEqualTo("out");
                    assertThat(e.failure()).isSameAs(full);
                });
    }

    @Test
    void theSettingsThatACauseAdvisesAreKept() {
        assertThatThrownBy(() -> sendRowTo(row -> {
                    throw new MillraceException(Message.of("Give {}.", Setting.IDLE.to("1s")), null);
                }))
                .isInstanceOfSatisfying(
                        MillraceException.class,
                        e -> assertThat(e.message().spell(SettingNames.KEYS)).endsWith("Give idle: 1s."));
    }

    @Test
    void failedArithmeticIsToldWithoutItsClass() {
        assertThatThrownBy(() -> sendRowTo(row -> {
                    throw new ArithmeticException("long overflow");
                }))
                .hasMessageContaining(": long overflow.")
                .hasMessageNotContaining("ArithmeticException");
    }
}
