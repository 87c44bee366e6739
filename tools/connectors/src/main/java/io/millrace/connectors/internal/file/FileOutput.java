package io.millrace.connectors.internal.file;

import io.millrace.connectors.internal.sink.DatePattern;
import io.millrace.connectors.output.OutputBuffer;
import io.millrace.connectors.output.OutputEncoder;
import io.millrace.connectors.output.Publishing;
import io.millrace.diagnostic.Diagnostic;
import io.millrace.extension.Sink;
import io.millrace.row.Row;
import io.millrace.row.Schema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * One output that goes to regular files. It puts together the sinks that write it.
 *
 * @param path as the user named it, which may be a {@link DatePattern}
 */
public record FileOutput(Path path, Content content, Publishing publishing, Consumer<Diagnostic> diagnostics) {
    /** What the bytes of a file are. */
    public enum Content {
        /** The same results always give the same bytes. */
        LINES,
        /** A table, in which the same rows may be padded in other ways. */
        PADDED_LINES,
        /** Compressed text, whose last members depend on when it was flushed. */
        COMPRESSED,
        /** Useless without its end, as Parquet is. */
        WHOLE;

        boolean isText() {
            return this == LINES || this == PADDED_LINES;
        }
    }

    /** A sink that writes to the path as it is. */
    public <T> Sink<T> sink(Function<OutputBuffer, OutputEncoder<T>> encoders) {
        return timed(sinkAt(path, encoders, new OpenFileLimit()));
    }

    /** A sink that writes to the path, or to one path for each day if that is a pattern. */
    public Sink<Row> rows(Function<OutputBuffer, OutputEncoder<Row>> encoders, Schema schema, ZoneId zone) {
        if (!DatePattern.isPattern(path)) {
            return sink(encoders);
        }
        OpenFileLimit limit = new OpenFileLimit();
        return timed(new DailySink(this, schema, zone, file -> sinkAt(file, encoders, limit)));
    }

    private <T> StoredSink<T> sinkAt(
            Path place, Function<OutputBuffer, OutputEncoder<T>> encoders, OpenFileLimit limit) {
        Function<Path, FileSink<T>> files = file -> {
            OutputBuffer buffer = new OutputBuffer();
            return new FileSink<>(encoders.apply(buffer), buffer, file, this, limit);
        };
        if (content != Content.WHOLE) {
            return files.apply(place);
        }
        // A folder stays a folder, so that a replay can write a live job's output anew.
        return publishing == Publishing.IN_PARTS || Files.isDirectory(place)
                ? new PartsSink<>(this, place, files)
                : new WholeFileSink<>(publishing, place, files);
    }

    private <T> Sink<T> timed(StoredSink<T> sink) {
        return content == Content.WHOLE && publishing == Publishing.IN_PARTS ? new PartTimer<>(sink) : sink;
    }
}
