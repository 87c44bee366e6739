package io.millrace.connectors.internal.file;

import io.millrace.connectors.internal.sink.OutputFiles;
import io.millrace.connectors.output.Publishing;
import io.millrace.extension.SinkPosition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes a file under a hidden name, and renames it when it is whole. A run that goes on with it takes it back first. */
final class WholeFileSink<T> implements StoredSink<T> {
    private final Publishing publishing;
    private final Path path;
    private final Function<Path, FileSink<T>> files;
    private @Nullable FileSink<T> file;
    private boolean journaled;
    private boolean recovered;
    private boolean ended;

    /** Its last position, once it has been published. */
    private byte @Nullable [] published;

    WholeFileSink(Publishing publishing, Path path, Function<Path, FileSink<T>> files) {
        this.publishing = publishing;
        this.path = path;
        this.files = files;
    }

    @Override
    public long open(SinkPosition checkpointed) throws IOException {
        journaled = checkpointed.bytes().length > 0;
        Path hidden = Folders.hiddenBeside(path);
        boolean takesBack = checkpointed.results() > 0 && !Files.exists(hidden) && Files.exists(path);
        if (takesBack) {
            // It is checked where it is, so that a file which is not this run's stays there.
            FileSink<T> trial = files.apply(path);
            trial.open(checkpointed);
            trial.close();
            Folders.rename(OutputFiles.resolve(path), hidden);
        }
        file = files.apply(hidden);
        return file.open(checkpointed);
    }

    @Override
    public void accept(T result) throws IOException {
        file().accept(result);
    }

    @Override
    public void rest() throws IOException {
        file().rest();
    }

    @Override
    public void recovered() throws IOException {
        recovered = true;
        file().recovered();
        if (ended) {
            publish();
        }
    }

    @Override
    public void endOfResults() throws IOException {
        ended = true;
        if (recovered) {
            publish();
        }
    }

    private synchronized void publish() throws IOException {
        published = file().publishAs(OutputFiles.resolve(path));
    }

    @Override
    public byte[] checkpoint() throws IOException {
        journaled = true;
        return published == null ? file().checkpoint() : published;
    }

    @Override
    public synchronized void force() throws IOException {
        if (published == null) {
            file().force();
        }
    }

    @Override
    public void close() throws IOException {
        try {
            if (!ended && recovered && publishing != Publishing.AT_END && file().isSound()) {
                publish();
            }
        } finally {
            if (published == null) {
                file().abandon(journaled);
            }
        }
    }

    private FileSink<T> file() {
        return Objects.requireNonNull(file, "The sink is not open.");
    }
}
