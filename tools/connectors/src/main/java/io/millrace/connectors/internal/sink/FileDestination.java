package io.millrace.connectors.internal.sink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes a file, a named pipe or a device from its first byte. */
final class FileDestination implements Destination {
    private static final int CHUNK_BYTES = 128 * 1024;

    private final Path path;
    private final Consumer<String> warnings;

    /** A channel would otherwise need a new wrapper for every write. */
    private final ByteBuffer chunk = ByteBuffer.allocateDirect(CHUNK_BYTES);

    private @Nullable FileChannel channel;

    FileDestination(Path path, Consumer<String> warnings) {
        OutputNames.requirePlain(path);
        this.path = path;
        this.warnings = warnings;
    }

    Path path() {
        return path;
    }

    Consumer<String> warnings() {
        return warnings;
    }

    /** Whether it is, or will be, a regular file. */
    boolean canBeReadBack() {
        return Files.isRegularFile(path) || !Files.exists(path);
    }

    @Override
    public void open() throws IOException {
        try {
            channel = FileChannel.open(
                    path, StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING);
        } catch (IOException e) {
            throw WriteFailure.opening(path, e);
        }
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        FileChannel file = requireNonNull(channel, "The destination is not open.");
        try {
            for (int done = 0; done < length; done += CHUNK_BYTES) {
                chunk.clear()
                        .put(bytes, offset + done, Math.min(CHUNK_BYTES, length - done))
                        .flip();
                while (chunk.hasRemaining()) {
                    file.write(chunk);
                }
            }
        } catch (IOException e) {
            throw WriteFailure.writing(path.toString(), e);
        }
    }

    @Override
    public void close() throws IOException {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            throw WriteFailure.writing(path.toString(), e);
        }
    }
}
