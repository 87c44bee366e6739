package io.millrace.internal.journal;

import java.nio.file.Path;

/** A directory is locked by another engine or writer, in this process or another. */
public final class DirectoryLockedException extends JournalException {
    private static final long serialVersionUID = 1L;

    private final transient Path directory;

    DirectoryLockedException(Path directory, String holder) {
        super("The directory " + directory + " is in use by " + holder
                + ". Stop that one first, or use another directory.");
        this.directory = directory;
    }

    public Path directory() {
        return directory;
    }
}
