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
import java.util.function.LongConsumer;

/**
 * CSV or JSON from a pipe or another live source. Its first bytes are kept, so that they can be both looked at and read.
 *
 * @param counter is told of the bytes that are read
 */
public record LiveTextTable(ByteSource input, ColumnHints hints, LiveStream stream, OpenText text, ByteCounter counter)
        implements InputTable {
    public static InputTable open(ByteSource input, ColumnHints hints) throws IOException {
        LiveStream stream = LiveStream.start(input.name(), () -> Compression.undo(input.open()));
        try {
            ByteCounter counter = new ByteCounter();
            OpenText text = OpenText.of(new CountedStream(stream, counter), null, true, hints);
            return new LiveTextTable(input, hints, stream, text, counter);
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
    public Records read(LongConsumer readBytes, Waiting waiting) throws IOException {
        stream.onWait(waiting);
        readBytes.accept(counter.earlyBytes);
        counter.listener = readBytes;
        return text.rows();
    }

    @Override
    public void close() {
        stream.close();
    }

    /** Counts the first bytes, which are read before there is a listener for them. */
    static final class ByteCounter implements LongConsumer {
        private long earlyBytes;
        private LongConsumer listener = count -> earlyBytes += count;

        @Override
        public void accept(long count) {
            listener.accept(count);
        }
    }
}
