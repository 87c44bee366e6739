package io.millrace.internal.state.snapshot;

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
}
