package io.millrace.error;

import io.millrace.diagnostic.Message;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Another engine or a repair, in this process or another, has the run's directory. Nothing in it has been changed. */
public final class DirectoryInUseException extends MillraceException {
    private static final long serialVersionUID = 1;

    private final String directory;

    /** Makes one. The engine does, and so may a test. */
    public DirectoryInUseException(Message message, Path directory, @Nullable Throwable cause) {
        super(message, cause);
        this.directory = directory.toString();
    }

    /** The directory that is in use. */
    public Path directory() {
        return Path.of(directory);
    }
}
