package io.millrace.connectors.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.RowWriter;
import io.millrace.Source;
import io.millrace.connectors.RowOutput;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.extension.SinkPosition;
import io.millrace.row.RowBatch;
import io.millrace.row.Schema;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Formats and transports as a program outside the module writes them. */
class OwnOutputTest {
    private static final Schema SCHEMA =
            Schema.builder().timestamp("time").int64("size").build();

    /** A header, the sizes, and a footer with their total. */
    private static final OutputFormat TOTALLED = (schema, withKind, zone, out) -> new OutputEncoder<>() {
        private final long[] sizes = new long[RowBatch.MAX_COUNT];
        private long total;

        @Override
        public void begin() {
            out.write('[');
        }

        @Override
        public void write(RowBatch batch) {
            batch.get(schema.int64("size"), sizes);
            for (int row = 0; row < batch.count(); row++) {
                total += sizes[row];
                out.write((sizes[row] + " ").getBytes(UTF_8));
            }
        }

        @Override
        public void draft() {
            out.write(("= " + total + "]").getBytes(UTF_8));
        }

        @Override
        public ByteBuffer state() {
            return ByteBuffer.allocate(Long.BYTES).putLong(0, total);
        }

        @Override
        public void resume(ByteBuffer state) {
            total = state.getLong();
        }
    };

    @TempDir
    Path dir;

    @Test
    void aFileInAProgramsFormatIsWholeAfterEachRunAndGetsEachResultOnce() {
        Path file = dir.resolve("sizes.parquet");
        run(RowOutput.file(file, TOTALLED), dir.resolve("run"), 1, 2);
        assertThat(file).hasContent("[1 2 = 3]");
        run(RowOutput.file(file, TOTALLED), dir.resolve("run"), 4);
        assertThat(file).hasContent("[1 2 4 = 7]");
    }

    @Test
    void aTransportIsOpenedAndClosedWithTheEngine() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        run(RowOutput.to("the archive", () -> new GZIPOutputStream(packed)).encodedAs(TOTALLED), null, 1, 2);
        assertThat(new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())))
                .hasContent("[1 2 = 3]");
    }

    @Test
    void aTransportThatCannotBeOpenedIsNamed() {
        RowOutput output = RowOutput.to("the archive", () -> Files.newOutputStream(dir.resolve("no/such")));
        assertThatThrownBy(() -> run(output, null))
                .cause()
                .isInstanceOf(OutputException.class)
                .hasMessageContaining("Cannot open the archive");
    }

    @Test
    void aProgramsFormatIsRefusedForRowsAndForATopic() {
        assertThatThrownBy(() -> RowOutput.file(dir.resolve("out"), TOTALLED).rows(SCHEMA))
                .hasMessageContaining("Call batches");
        assertThatThrownBy(
                        () -> RowOutput.topic("kafka://127.0.0.1:1/t", Map.of()).encodedAs(TOTALLED))
                .hasMessageContaining("cannot be written to Kafka");
    }

    @Test
    void aRunThatIsToldToOutliveItsPipesReaderNotesThatOnce() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        List<Diagnostic> told = new ArrayList<>();
        RowOutput output = RowOutput.to("the pipe", () -> Channels.newOutputStream(pipe.sink()));
        run(output.whenPipeCloses(() -> true).diagnostics(told::add), null, 1, 2, 3);
        assertThat(told)
                .singleElement()
                .extracting(Diagnostic::kind, Diagnostic::subject)
                .containsExactly(Diagnostic.Kind.NOTE, "the pipe");
    }

    @Test
    void resultsThatWentToAFileCannotBeDiscardedLater() {
        assertThatThrownBy(() -> RowOutput.discarding().open(new SinkPosition(1, new byte[20])))
                .isInstanceOfSatisfying(
                        OutputMismatchException.class,
                        e -> assertThat(e.message().settings())
                                .containsExactly(OutputSettings.OUT, OutputSettings.LATE, OutputSettings.REJECTS));
    }

    private static void run(RowOutput output, Path directory, long... sizes) {
        Pipeline pipeline = Pipeline.create();
        Source source = pipeline.source("rows", SCHEMA, EventTime.of("time"));
        source.toBatches("out", output.batches(SCHEMA));
        EngineBuilder builder = Engine.builder(pipeline).workers(0);
        try (Engine engine = (directory == null ? builder : builder.directory(directory)).start()) {
            RowWriter writer = engine.writer(source);
            for (long size : sizes) {
                writer.set(SCHEMA.timestamp("time"), 0)
                        .set(SCHEMA.int64("size"), size)
                        .publish();
            }
        }
    }
}
