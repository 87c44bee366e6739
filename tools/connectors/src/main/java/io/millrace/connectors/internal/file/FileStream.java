package io.millrace.connectors.internal.file;

import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a regular file. Hundreds of files may be read in turns, so only a few streams of a process keep a descriptor. The others open their file
 * for each read.
 */
final class FileStream extends InputStream {
    private static final Semaphore DESCRIPTORS = new Semaphore(32);

    /** The JDK reads through a native buffer, which should stay in the cache until it has been copied. */
    private static final int MOST_BYTES = 64 << 10;

    private final Path file;
    private final @Nullable Object key;
    private @Nullable FileChannel kept;
    private long offset;

    FileStream(Path file) throws IOException {
        this.file = file;
        key = keyNow();
    }

    private @Nullable Object keyNow() throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int from, int length) throws IOException {
        FileChannel channel = kept == null ? FileChannel.open(file) : kept;
        try {
            if (kept == null && !Objects.equals(key, keyNow())) {
                throw new IOException("another file took its place while it was read. Run the job again");
            } else if (kept == null && DESCRIPTORS.tryAcquire()) {
                kept = channel;
            }
            int count = channel.read(ByteBuffer.wrap(into, from, Math.min(length, MOST_BYTES)), offset);
            offset += Math.max(count, 0);
            return count;
        } finally {
            if (kept == null) {
                channel.close();
            }
        }
    }

    @Override
    public void close() throws IOException {
        FileChannel channel = kept;
        if (channel != null) {
            kept = null;
            DESCRIPTORS.release();
            channel.close();
        }
    }
}
