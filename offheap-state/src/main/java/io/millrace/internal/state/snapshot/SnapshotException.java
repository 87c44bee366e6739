package io.millrace.internal.state.snapshot;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A snapshot file is missing, damaged, too new, or made for other tables. The message names the file and the fault. */
public final class SnapshotException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** For a fault in whatever lists the snapshots, which makes them as unusable as their own would. */
    public SnapshotException(String message) {
        super(message);
    }

    SnapshotException(Path file, String fault) {
        super("The snapshot " + file + " " + fault);
    }

    public SnapshotException(Path file, String fault, Throwable cause) {
        this(file, fault);
        initCause(cause);
    }

    /** The failure to throw when a file cannot be read. An interrupt is no fault of the file, and must not be taken for damage. */
    static RuntimeException unreadable(Path file, IOException e) {
        if (e instanceof ClosedByInterruptException) {
            return new UncheckedIOException("Reading the snapshot " + file + " was interrupted", e);
        }
        return new SnapshotException(file, e instanceof NoSuchFileException ? "is missing" : "cannot be read: " + e, e);
    }
}
