package io.millrace.internal.journal.read;

import io.millrace.internal.journal.JournalException;
import java.nio.file.Path;

/** A file was deleted from the front of the journal between being listed and being read. */
final class PrunedException extends JournalException {
    private static final long serialVersionUID = 1L;

    PrunedException(Path file) {
        super(file + " was pruned before it could be read. Read again from what is left, or keep more of the journal.");
    }
}
