package io.millrace.connectors.internal.text;

import io.millrace.connectors.input.ByteSource;
import io.millrace.connectors.internal.layout.ColumnHints;
import io.millrace.connectors.internal.records.FormatHints;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TextFormat;
import io.millrace.connectors.internal.stream.Compression;
import io.millrace.connectors.internal.stream.CountedStream;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** CSV or JSON from a file or another bounded source, however it is packed and encoded. It is opened anew for each reading. */
public record BoundedTextTable(
        ByteSource input,
        ColumnHints hints,
        TextFormat format,
        boolean isArchive,
        AtomicLong readBytes,
        OptionalLong sizeBytes)
        implements InputTable {
    public static InputTable open(ByteSource input, ColumnHints hints) throws IOException {
        try (OpenText text = text(input, null, count -> {}, hints)) {
            return new BoundedTextTable(
                    input, hints, text.head().shape(), text.isArchive(), new AtomicLong(), input.sizeBytes());
        }
    }

    private static OpenText text(
            ByteSource input, @Nullable TextFormat known, LongConsumer readBytes, FormatHints hints)
            throws IOException {
        InputStream raw = input.open();
        try {
            return OpenText.of(Compression.undo(new CountedStream(raw, readBytes)), known, false, hints);
        } catch (IOException | RuntimeException e) {
            raw.close();
            throw e;
        }
    }

    @Override
    public List<String> columns() {
        return format.columns();
    }

    @Override
    public List<Message> notes() {
        return hints.notes();
    }

    @Override
    public Records preview() throws IOException {
        return text(input, format, count -> {}, hints).rows();
    }

    @Override
    public Records read(Waiting waiting) throws IOException {
        return countedText().rows();
    }

    private OpenText countedText() throws IOException {
        readBytes.set(0);
        return text(input, format, readBytes::addAndGet, hints);
    }

    @Override
    public Optional<Records> readAfter(InputPosition known, Waiting waiting, BooleanSupplier stopped)
            throws IOException {

        Optional<Records> rest = Optional.empty();
        OpenText text = countedText();
        try {
            if (!text.isArchive()) {
                rest = format.rowsAfter(text.head().text(), known.last, known.line, stopped);
            }
            return rest;
        } finally {
            if (rest.isEmpty()) {

                text.close();
            }
        }
    }
}
