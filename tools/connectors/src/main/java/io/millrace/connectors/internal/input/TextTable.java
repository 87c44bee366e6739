package io.millrace.connectors.internal.input;

import io.millrace.connectors.input.LayoutException;
import io.millrace.connectors.internal.records.Hints;
import io.millrace.connectors.internal.records.Records;
import io.millrace.connectors.internal.records.Shape;
import io.millrace.connectors.internal.stream.Compression;
import io.millrace.connectors.internal.stream.CountedStream;
import io.millrace.connectors.internal.stream.LiveStream;
import io.millrace.connectors.internal.stream.UnusableInputException;
import io.millrace.connectors.internal.stream.Waiting;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** CSV or JSON, from a file or a pipe, however it is packed and encoded. */
abstract class TextTable implements Table {
    final TableHints hints;
    private final Input input;
    private final Shape shape;
    private final boolean archive;

    private TextTable(Input input, TableHints hints, OpenText text) {
        this.input = input;
        this.hints = hints;
        shape = text.head().shape();
        archive = text.isArchive();
    }

    static Table open(Input input, ReadSettings settings) throws IOException {
        TableHints hints = new TableHints(input, settings);
        try {
            return input instanceof Input.File file ? OfFile.open(file, hints) : OfPipe.open(input, hints);
        } catch (UnusableInputException e) {
            throw new LayoutException("{}", "Cannot read " + input.name() + ": " + e.getMessage() + ".");
        }
    }

    @Override
    public Input input() {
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

    Shape shape() {
        return shape;
    }

    @Override
    public List<String> notes() {
        return hints.notes();
    }

    /** A file, which is opened anew for each reading. */
    private static final class OfFile extends TextTable {
        private final Path path;
        private final long sizeBytes;

        private OfFile(Input.File file, TableHints hints, OpenText text) throws IOException {
            super(file, hints, text);
            path = file.path();
            sizeBytes = Files.size(path);
        }

        static Table open(Input.File file, TableHints hints) throws IOException {
            try (OpenText text = text(file.path(), null, count -> {}, hints)) {
                return new OfFile(file, hints, text);
            }
        }

        private static OpenText text(Path path, @Nullable Shape known, LongConsumer readBytes, Hints hints)
                throws IOException {
            InputStream raw = Files.newInputStream(path);
            try {
                return OpenText.of(Compression.undo(new CountedStream(raw, readBytes)), known, false, hints);
            } catch (IOException | RuntimeException e) {
                raw.close();
                throw e;
            }
        }

        private OpenText reopen(LongConsumer readBytes) throws IOException {
            return text(path, shape(), readBytes, hints);
        }

        @Override
        public OptionalLong sizeBytes() {
            return OptionalLong.of(sizeBytes);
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
        public Optional<Records> readAfter(InputPosition known, LongConsumer readBytes, BooleanSupplier stopped)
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

        private OfPipe(Input input, TableHints hints, LiveStream stream, Tally tally, OpenText text) {
            super(input, hints, text);
            this.stream = stream;
            this.tally = tally;
            this.text = text;
        }

        static Table open(Input input, TableHints hints) throws IOException {
            Callable<InputStream> source = input instanceof Input.Pipe pipe
                    ? () -> new FileInputStream(pipe.path().toFile())
                    : ((Input.Stream) input)::bytes;
            LiveStream stream = LiveStream.start(input.name(), () -> Compression.undo(source.call()));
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
        public OptionalLong sizeBytes() {
            return OptionalLong.empty();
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
