package io.millrace.jobs;

import static io.millrace.connectors.output.OutputSettings.LATE;

import io.millrace.connectors.RowOutput;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.MillraceException;
import io.millrace.extension.Sink;
import io.millrace.extension.SinkPosition;
import io.millrace.jobs.internal.query.Scope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A file for rows that would otherwise be gone, which is made and named at the first of them. It lies in the temporary directory:
 * beside the inputs, a later {@code *.csv} would take it for one of them.
 */
final class SpareFile {
    private final Scope scope;
    private final Setting kind;
    private final RunContext context;
    private final boolean isNeeded;
    private volatile @Nullable Path path;

    /**
     * @param kind the setting that would have named a file
     * @param isNeeded false if a journal has the rows, so that no file is ever made
     */
    SpareFile(Scope scope, Setting kind, RunContext context, boolean isNeeded) {
        this.scope = scope;
        this.kind = kind;
        this.context = context;
        this.isNeeded = isNeeded;
    }

    /** Null until there has been a row. */
    @Nullable
    Path path() {
        return path;
    }

    private Path make() {
        Path made = path;
        if (made == null) {
            Path directory = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
            try {
                made = Files.createTempFile(directory, "millrace-" + kind.key() + "-", ".csv");
            } catch (IOException e) {
                throw new MillraceException(
                        Message.of(
                                "Cannot write a file in {} to keep a row that counts in no result. Name one with {}.",
                                directory,
                                kind.to("FILE")),
                        e);
            }
            path = made;
            context.note("{}{} rows go to {}", scope.prefix(), kind.equals(LATE) ? "Late" : "Unreadable", made);
        }
        return made;
    }

    /** A sink for one run of the engine, which writes the file from its start. It gives each row to {@code shown} first. */
    <T> Sink<T> sink(Consumer<T> shown, Function<RowOutput, Sink<T>> encoding) {
        return new Sink<>() {
            private @Nullable Sink<T> file;

            @Override
            public long open(SinkPosition checkpointed) throws IOException {
                // A run that starts over may not leave the same rows out again.
                if (path != null) {
                    file();
                }
                return RowOutput.discarding().open(checkpointed);
            }

            private Sink<T> file() throws IOException {
                if (file == null) {
                    Sink<T> opened = encoding.apply(RowOutput.file(make()));
                    opened.open(SinkPosition.BEGINNING);
                    opened.recovered();
                    file = opened;
                }
                return file;
            }

            @Override
            public void accept(T row) throws IOException {
                shown.accept(row);
                if (isNeeded) {
                    file().accept(row);
                }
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
