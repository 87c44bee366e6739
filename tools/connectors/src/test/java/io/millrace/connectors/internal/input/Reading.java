package io.millrace.connectors.internal.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.EventTime;
import io.millrace.Pipeline;
import io.millrace.Source;
import io.millrace.connectors.ColumnSelection;
import io.millrace.connectors.RowInput;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.input.Role;
import io.millrace.connectors.internal.file.StreamSource;
import io.millrace.connectors.internal.layout.TypePolicy;
import io.millrace.connectors.spelling.ReadOptions;
import io.millrace.extension.Reject;
import io.millrace.row.BoolColumn;
import io.millrace.row.Column;
import io.millrace.row.DecimalColumn;
import io.millrace.row.Float64Column;
import io.millrace.row.Int64Column;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import io.millrace.row.TextColumn;
import io.millrace.row.TimestampColumn;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;

/** Pumps a reader into a real engine, and keeps the rows and rejects that come out. */
final class Reading {
    static final ColumnSelection TRADES =
            ColumnSelection.of(Role.SYMBOL, Role.PRICE).optional(Role.SIZE);

    static final TypePolicy SAMPLED = new TypePolicy(true, Optional.empty());
    static final TypePolicy SCANNED = new TypePolicy(false, Optional.empty());

    final BlockingQueue<String> rows = new LinkedBlockingQueue<>();
    final BlockingQueue<Reject> rejects = new LinkedBlockingQueue<>();
    final RowInput reader;
    IntConsumer afterRow = count -> {};

    Reading(ReadOptions settings, TypePolicy widths, InputSource... inputs) {
        this(open(TRADES, settings, widths, inputs));
    }

    Reading(InputSource... inputs) {
        this(ReadOptions.NONE, SCANNED, inputs);
    }

    static TypePolicy stored(Schema schema) {
        return new TypePolicy(false, Optional.of(schema));
    }

    static RowInput open(ColumnSelection selection, ReadOptions options, TypePolicy widths, InputSource... inputs) {
        RowInput.Builder builder = RowInput.builder().select(selection).options(options);
        widths.earlier().ifPresent(builder::storedTypes);
        for (InputSource input : inputs) {
            if (input instanceof StreamSource stream) {
                builder.from(stream.name(), stream.open());
            } else {
                builder.from(input.name());
            }
        }
        return (widths.isSampled() ? builder.sampleTypes() : builder).open();
    }

    Reading(RowInput reader) {
        this.reader = reader;
    }

    Reading run() {
        run(engine -> {});
        return this;
    }

    /** Returns whether the input ended. */
    boolean run(Consumer<EngineBuilder> setUp) {
        Pipeline pipeline = Pipeline.create();
        Source source = wire(pipeline);
        EngineBuilder builder = Engine.builder(pipeline).workers(0);
        setUp.accept(builder);
        try (reader;
                Engine engine = builder.start()) {
            boolean ended = reader.pump(engine, source);
            if (ended && !engine.isFinished()) {
                engine.finish();
            }
            return ended;
        }
    }

    /** Keeps the rows and rejects of a directory's whole journal, in place of those of this run alone. */
    Reading replay(Path directory) {
        rows.clear();
        rejects.clear();
        Pipeline pipeline = Pipeline.create();
        wire(pipeline);
        Engine.builder(pipeline).workers(0).replay(directory);
        return this;
    }

    private Source wire(Pipeline pipeline) {
        Source source = pipeline.source(
                "trades",
                reader.schema(),
                reader.timeColumn().map(EventTime::of).orElseGet(EventTime::ingest));
        source.to("rows", row -> {
            rows.add(spell(row));
            afterRow.accept(rows.size());
        });
        source.rejectsTo("rejects", rejects::add);
        return source;
    }

    private static String spell(Row row) {
        return row.schema().columns().stream().map(column -> spell(row, column)).collect(Collectors.joining(" "));
    }

    private static String spell(Row row, Column column) {
        if (row.isNull(column)) {
            return "null";
        }
        if (column instanceof TimestampColumn time) {
            return Instant.EPOCH.plusNanos(row.get(time)).toString();
        }
        if (column instanceof Int64Column whole) {
            return Long.toString(row.get(whole));
        }
        if (column instanceof Float64Column real) {
            return Double.toString(row.get(real));
        }
        if (column instanceof BoolColumn flag) {
            return Boolean.toString(row.get(flag));
        }
        return column instanceof TextColumn text
                ? row.get(text)
                : row.get((DecimalColumn) column).stripTrailingZeros().toPlainString();
    }

    static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
