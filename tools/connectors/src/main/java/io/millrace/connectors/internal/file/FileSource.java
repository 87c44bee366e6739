package io.millrace.connectors.internal.file;

import io.millrace.connectors.input.ByteSource;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;

/** A regular file; or if it is live, a named pipe or a device. */
public record FileSource(Path file, boolean isLive) implements ByteSource {
    @Override
    public String name() {
        return file.toString();
    }

    @Override
    public Optional<Path> path() {
        return Optional.of(file);
    }

    @Override
    public OptionalLong sizeBytes() throws IOException {
        return OptionalLong.of(Files.size(file));
    }

    /** A channel cannot say how much a pipe has at hand, and a {@link FileInputStream} can. */
    @Override
    public InputStream open() throws IOException {
        return isLive ? new FileInputStream(file.toFile()) : new FileStream(file);
    }
}
