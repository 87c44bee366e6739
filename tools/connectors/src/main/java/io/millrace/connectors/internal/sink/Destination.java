package io.millrace.connectors.internal.sink;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Where an output's bytes go. It knows nothing of rows or formats, and is called as its sink is: by one thread at a
 * time. The message of an exception names the destination and says what to do.
 */
public interface Destination {
    /**
     * A file, which is untouched until {@link #open} creates or empties it. The sink of an {@link Output} does not empty
     * a regular file that its engine resumes, but goes on with it.
     */
    static Destination file(Path path) {
        return file(path, warning -> System.getLogger("io.millrace").log(System.Logger.Level.WARNING, warning));
    }

    /** Like {@link #file(Path)}, with what takes a warning if someone else moves or changes the file meanwhile. */
    static Destination file(Path path, Consumer<String> warnings) {
        return new FileDestination(path, warnings);
    }

    /**
     * A stream, which is flushed after each write and never closed.
     *
     * @param name what messages call it
     */
    static Destination stream(OutputStream stream, String name) {
        return new StreamDestination(stream, name);
    }

    /** Gets ready for the output's first byte. */
    void open() throws IOException;

    /**
     * Passes on the next bytes, which are whole lines, and holds none back.
     *
     * @throws ClosedPipeException if the reader has gone away
     */
    void write(byte[] bytes, int offset, int length) throws IOException;

    /** Lets go of what {@link #open} took. */
    void close() throws IOException;
}
