package io.millrace.connectors.internal.file;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.millrace.connectors.output.OutputException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * A regular file that is read anywhere and written only at its end. It is opened for appending, so that if someone cuts it, the next write
 * leaves no run of zeroes.
 */
final class OpenFile implements Closeable {
    private static final int CHUNK_BYTES = 128 * 1024;

    /** A channel would otherwise need a new wrapper for every write. Files share it, since a daily output opens very many. */
    private static final ThreadLocal<ByteBuffer> CHUNK =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(CHUNK_BYTES));

    final Path path;
    private final FileChannel file;
    private final FileChannel appender;
    private final @Nullable Object key;

    private boolean entryIsDurable;

    private OpenFile(Path path, FileChannel file) throws IOException {
        this.path = path;
        this.file = file;
        key = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
        appender = FileChannel.open(path, APPEND);
    }

    /** Creates the file if need be, and leaves what it holds. */
    static OpenFile open(Path path) throws IOException {
        FileChannel file = null;
        try {
            file = FileChannel.open(path, CREATE, READ, WRITE);
            return new OpenFile(path, file);
        } catch (IOException e) {
            IOUtils.close(file);
            throw OutputException.opening(path, e);
        }
    }

    long size() throws IOException {
        return file.size();
    }

    /** Whether its path still leads to it. */
    boolean isInPlace() throws IOException {
        try {
            return Objects.equals(
                    key, Files.readAttributes(path, BasicFileAttributes.class).fileKey());
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    /** Gives up to 128 KiB, in a buffer that is good until the next call, and is empty only at the end of the file. */
    ByteBuffer read(long from, int count) throws IOException {
        ByteBuffer chunk = CHUNK.get().clear().limit(Math.min(count, CHUNK_BYTES));
        boolean more = true;
        while (more && chunk.hasRemaining()) {
            more = file.read(chunk, from + chunk.position()) >= 0;
        }
        return chunk.flip();
    }

    /** Gives fewer bytes than asked for only at the end of the file. */
    byte[] copyOf(long from, int count) throws IOException {
        return streamFrom(from).readNBytes(count);
    }

    /** Appends some of a range of bytes, and returns how many. */
    int append(byte[] bytes, int from, int to) throws IOException {
        return appender.write(CHUNK.get()
                .clear()
                .put(bytes, from, Math.min(CHUNK_BYTES, to - from))
                .flip());
    }

    void appendAllOf(OpenFile other) throws IOException {
        other.streamFrom(0).transferTo(Channels.newOutputStream(appender));
    }

    private InputStream streamFrom(long offset) throws IOException {
        return Channels.newInputStream(file.position(offset));
    }

    void truncate(long lengthBytes) throws IOException {
        file.truncate(lengthBytes);
    }

    /** Makes what has been written durable, and the first time also the file's entry in its directory. */
    void force() throws IOException {
        file.force(false);
        if (!entryIsDurable && isInPlace()) {
            Folders.force(Folders.parentOf(path.toRealPath()));
            entryIsDurable = true;
        }
    }

    @Override
    public void close() throws IOException {
        try (file) {
            appender.close();
        }
    }
}
