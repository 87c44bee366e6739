package io.millrace.connectors.internal.file;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;

/** Keeps few of an output's files open, however many days it has. A file that it suspends opens itself again when needed. */
final class OpenFileLimit {
    private static final int MAX_OPEN = 16;

    private final Set<ResumableFile> open = new LinkedHashSet<>();

    void opened(ResumableFile file) throws IOException {
        open.add(file);
        if (open.size() > MAX_OPEN) {
            open.iterator().next().suspend();
        }
    }

    void closed(ResumableFile file) {
        open.remove(file);
    }
}
