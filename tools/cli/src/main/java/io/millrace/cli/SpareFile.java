package io.millrace.cli;

import io.millrace.connectors.RowOutput;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A file for rows that would otherwise be gone, which is made and named at the first of them. It lies in the temporary directory: beside
 * the inputs, a later {@code *.csv} would take it for one of them.
 */
final class SpareFile {
    private final String kind;
    private final String what;
    private final Messages messages;
    private volatile @Nullable Path path;

    /** Takes a word for the file's name, and the subject of the sentence that names it. */
    SpareFile(String kind, String what, Messages messages) {
        this.kind = kind;
        this.what = what;
        this.messages = messages;
    }

    /** Empty until there has been a row. */
    Optional<Path> path() {
        return Optional.ofNullable(path);
    }

    private Path make() throws IOException {
        Path made = path;
        if (made == null) {
            Path directory = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
            try {
                made = Files.createTempFile(directory, "millrace-" + kind + "-", ".csv");
            } catch (IOException e) {
                throw new IOException(
                        "Cannot write a file in " + directory
                                + " to keep a row that counts in no result. Name one with --" + kind + " FILE.",
                        e);
            }
            path = made;
            messages.say(what + " go to " + made);
        }
        return made;
    }

    /** A sink for one run of the engine, which writes the file from its start. It gives each row to {@code shown} first. */
    <T> Sink<T> sink(Sink<T> shown, Function<RowOutput, Sink<T>> encoding) {
        return new Sink<>() {
            private @Nullable Sink<T> file;

            @Override
            public long open(SinkPosition checkpointed) throws IOException {
                // A run that starts over may not leave the same rows out again.
                if (path != null) {
                    file();
                }
                return shown.open(checkpointed);
            }

            private Sink<T> file() throws IOException {
                if (file == null) {
                    Sink<T> opened = encoding.apply(RowOutput.file(make()));
                    opened.open(new SinkPosition(0, new byte[0]));
                    opened.recovered();
                    file = opened;
                }
                return file;
            }

            @Override
            public void accept(T row) throws IOException {
                shown.accept(row);
                file().accept(row);
            }

            @Override
            public void flush() throws IOException {
                if (file != null) {
                    file.flush();
                }
            }

            @Override
            public void close() throws IOException {
                if (file != null) {
                    file.close();
                }
            }
        };
    }
}
