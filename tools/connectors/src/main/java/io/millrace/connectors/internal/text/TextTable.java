package io.millrace.connectors.internal.text;

import io.millrace.connectors.input.ByteSource;
import io.millrace.connectors.input.InputSource;
import io.millrace.connectors.internal.layout.ColumnHints;
import io.millrace.connectors.internal.records.FormatHints;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.TextFormat;
import io.millrace.connectors.internal.stream.Compression;
import io.millrace.connectors.internal.stream.CountedStream;
import io.millrace.connectors.internal.stream.LiveStream;
import io.millrace.connectors.internal.stream.Waiting;
import io.millrace.connectors.internal.table.InputPosition;
import io.millrace.connectors.internal.table.InputTable;
import io.millrace.connectors.internal.table.ReadSettings;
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

/** CSV or JSON, from a file or a pipe, however it is packed and encoded. */
public abstract class TextTable implements InputTable {
    final ColumnHints hints;
    private final InputSource input;
    private final TextFormat shape;
    private final boolean archive;

    private TextTable(InputSource input, ColumnHints hints, OpenText text) {
        this.input = input;
        this.hints = hints;
        shape = text.head().shape();
        archive = text.isArchive();
    }

    public static InputTable open(ByteSource input, ReadSettings settings) throws IOException {
        ColumnHints hints = new ColumnHints(input, settings);
        return input.isLive() ? OfPipe.open(input, hints) : OfFile.open(input, hints);
    }

    @Override
    public InputSource input() {
        return input;
    }

    @Override
    public List<String> columns() {
        return shape.columns();
    }

    @Override
    public boolean isArchive() {
        return archive;
    }

    TextFormat shape() {
        return shape;
    }

    @Override
    public List<Message> notes() {
        return hints.notes();
    }

    /** A file, which is opened anew for each reading. */
    private static final class OfFile extends TextTable {
        private final ByteSource file;
        private final OptionalLong sizeBytes;

        private OfFile(ByteSource file, ColumnHints hints, OpenText text) throws IOException {
            super(file, hints, text);
            this.file = file;
            sizeBytes = file.sizeBytes();
        }

        static InputTable open(ByteSource file, ColumnHints hints) throws IOException {
            try (OpenText text = text(file, null, count -> {}, hints)) {
                return new OfFile(file, hints, text);
            }
        }

        private static OpenText text(
                ByteSource file, @Nullable TextFormat known, LongConsumer readBytes, FormatHints hints)
                throws IOException {
            InputStream raw = file.open();
            try {
                return OpenText.of(Compression.undo(new CountedStream(raw, readBytes)), known, false, hints);
            } catch (IOException | RuntimeException e) {
                raw.close();
                throw e;
            }
        }

        private OpenText reopen(LongConsumer readBytes) throws IOException {
            return text(file, shape(), readBytes, hints);
        }

        @Override
        public OptionalLong sizeBytes() {
            return sizeBytes;
        }

        @Override
        public Records preview() throws IOException {
            return read(count -> {}, silent -> {});
        }

        @Override
        public Records read(LongConsumer readBytes, Waiting waiting) throws IOException {
            return reopen(readBytes).rows();
        }

        @Override
        public Optional<Records> readAfter(
                InputPosition known, LongConsumer readBytes, Waiting waiting, BooleanSupplier stopped)
                throws IOException {
            AtomicLong counted = new AtomicLong();
            Optional<Records> rest = Optional.empty();
            OpenText text = reopen(readBytes.andThen(counted::addAndGet));
            try {
                if (!text.isArchive()) {
                    rest = text.head().shape().rowsAfter(text.head().text(), known.last, known.line, stopped);
                }
                return rest;
            } finally {
                if (rest.isEmpty()) {
                    readBytes.accept(-counted.get());
                    text.close();
                }
            }
        }
    }

    /** A pipe, whose head is kept so that it can be both judged and read. */
    private static final class OfPipe extends TextTable {
        private final LiveStream stream;
        private final OpenText text;
        private final Tally tally;

        private OfPipe(InputSource input, ColumnHints hints, LiveStream stream, Tally tally, OpenText text) {
            super(input, hints, text);
            this.stream = stream;
            this.tally = tally;
            this.text = text;
        }

        static InputTable open(ByteSource input, ColumnHints hints) throws IOException {

            LiveStream stream = LiveStream.start(input.name(), () -> Compression.undo(input.open()));
            try {
                Tally tally = new Tally();
                return new OfPipe(
                        input, hints, stream, tally, OpenText.of(new CountedStream(stream, tally), null, true, hints));
            } catch (IOException | RuntimeException e) {
                stream.close();
                throw e;
            }
        }

        @Override
        public Records preview() throws IOException {
            return text.head().rowsAtHand();
        }

        @Override
        public Records read(LongConsumer readBytes, Waiting waiting) throws IOException {
            stream.onWait(waiting);
            tally.handTo(readBytes);
            return text.rows();
        }

        @Override
        public void close() {
            stream.close();
        }
    }

    /** Counts the bytes of a head, which are read before there is a listener for them. */
    private static final class Tally implements LongConsumer {
        private long earlyBytes;
        private LongConsumer listener = count -> earlyBytes += count;

        void handTo(LongConsumer next) {
            listener = next;
            next.accept(earlyBytes);
        }

        @Override
        public void accept(long count) {
            listener.accept(count);
        }
    }
}
