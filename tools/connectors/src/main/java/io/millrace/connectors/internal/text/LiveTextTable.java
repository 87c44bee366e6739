package io.millrace.connectors.internal.text;

import io.millrace.connectors.input.ByteSource;
import io.millrace.connectors.internal.layout.ColumnHints;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.stream.Compression;
import io.millrace.connectors.internal.stream.CountedStream;
import io.millrace.connectors.internal.stream.LiveStream;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.diagnostic.Message;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * CSV or JSON from a pipe or another live source. Its first bytes are kept, so that they can be both looked at and read.
 */
public record LiveTextTable(ByteSource input, ColumnHints hints, LiveStream stream, OpenText text, AtomicLong readBytes)
        implements InputTable {
    public static InputTable open(ByteSource input, ColumnHints hints) throws IOException {
        LiveStream stream = LiveStream.start(input.name(), () -> Compression.undo(input.open()));
        try {
            AtomicLong readBytes = new AtomicLong();
            OpenText text = OpenText.of(new CountedStream(stream, readBytes::addAndGet), null, true, hints);
            return new LiveTextTable(input, hints, stream, text, readBytes);
        } catch (IOException | RuntimeException e) {
            stream.close();
            throw e;
        }
    }

    @Override
    public List<String> columns() {
        return text.head().shape().columns();
    }

    @Override
    public boolean isArchive() {
        return text.isArchive();
    }

    @Override
    public List<Message> notes() {
        return hints.notes();
    }

    @Override
    public Records preview() throws IOException {
        return text.head().rowsAtHand();
    }

    @Override
    public Records read(Waiting waiting) throws IOException {
        stream.onWait(waiting);

        return text.rows();
    }

    @Override
    public void close() {
        stream.close();
    }
}
