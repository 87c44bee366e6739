package io.millrace.jobs.internal.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An exclusive lock on a file, against other processes and other jobs in this one.
 *
 * <p>On POSIX, closing any channel to a file drops the process's lock on it, so a second job must be refused before it opens the file.
 * Holders are therefore listed as system properties, the one table that all class loaders share.
 */
record JobLock(String holder, FileChannel channel) implements Closeable {
    /** The lock, unless another has it. */
    static Optional<JobLock> tryAcquire(Path realPath) throws IOException {
        String holder = "millrace.lock." + realPath;
        if (System.getProperties().putIfAbsent(holder, "held") != null) {
            return Optional.empty();
        }
        FileChannel channel = null;
        try {
            channel = FileChannel.open(realPath, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() != null) {
                return Optional.of(new JobLock(holder, channel));
            }
        } catch (IOException e) {
            release(holder, channel);
            throw e;
        }
        release(holder, channel);
        return Optional.empty();
    }

    private static void release(String holder, @Nullable FileChannel channel) throws IOException {
        try {
            if (channel != null) {
                channel.close();
            }
        } finally {
            System.clearProperty(holder);
        }
    }

    @Override
    public void close() throws IOException {
        release(holder, channel);
    }
}
