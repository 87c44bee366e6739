package io.millrace.error;

import io.millrace.diagnostic.Message;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A journal, checkpoint or savepoint is damaged or missing, and the engine cannot do without it. */
public final class DamagedDataException extends MillraceException {
    private static final long serialVersionUID = 1;

    private final String path;

    /** Makes one. The engine does, and so may a test. */
    public DamagedDataException(Message message, Path path, @Nullable Throwable cause) {
        super(message, cause);
        this.path = path.toString();
    }

    /** The file or directory that is damaged or missing. */
    public Path path() {
        return Path.of(path);
    }
}
