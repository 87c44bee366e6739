package io.millrace.connectors.internal.journal;

import io.millrace.connectors.input.InputSource;
import java.nio.file.Path;
import java.util.Optional;

/** The directory of an earlier run, whose journaled rows are read like a file's. */
public record JournalSource(Path directory) implements InputSource {
    @Override
    public String name() {
        return directory.toString();
    }

    @Override
    public boolean isLive() {
        return false;
    }

    @Override
    public Optional<Path> path() {
        return Optional.of(directory);
    }
}
