package io.millrace.internal.journal;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * An exclusive lock on a directory, which a process must hold to write under it. The operating system frees it when the process
 * ends, however it ends. Any thread may call it.
 */
public final class DirectoryLock implements AutoCloseable {
    /** The lock file's name. No other code may open it: on POSIX, closing any channel to it would drop the lock. */
    public static final String FILE_NAME = "lock";

    /** Holders in this JVM are listed as system properties, the one table that all class loaders share. */
    private static final String HOLDER_PREFIX = "millrace.lock.";

    private final Path directory;
    private final String holderKey;
    private final FileChannel channel;
    private final Set<Path> openJournals = new HashSet<>();

    private DirectoryLock(Path directory, String holderKey, FileChannel channel) {
        this.directory = directory;
        this.holderKey = holderKey;
        this.channel = channel;
    }

    /**
     * Locks a directory, creating it if need be.
     *
     * @throws DirectoryLockedException if another process, or another holder in this one, has it
     */
    public static DirectoryLock acquire(Path dir) {
        try {
            if (!Files.isDirectory(dir)) {
                Files.createDirectories(dir);
            }
            String holderKey = HOLDER_PREFIX + dir.toRealPath();
            if (System.getProperties().putIfAbsent(holderKey, "held") != null) {
                throw new DirectoryLockedException(dir, "another engine in this process");
            }
            try {
                return new DirectoryLock(dir, holderKey, lock(dir));
            } catch (IOException | RuntimeException e) {
                System.clearProperty(holderKey);
                throw e;
            }
        } catch (IOException e) {
            throw JournalException.cannot("lock the directory", dir, e);
        }
    }

    /** Like {@link #acquire}, but empty if another has the directory. */
    public static Optional<DirectoryLock> tryAcquire(Path dir) {
        try {
            return Optional.of(acquire(dir));
        } catch (DirectoryLockedException taken) {
            return Optional.empty();
        }
    }

    private static FileChannel lock(Path dir) throws IOException {
        FileChannel channel =
                FileChannel.open(dir.resolve(FILE_NAME), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            if (channel.tryLock() == null) {
                throw new DirectoryLockedException(dir, "another process");
            }
            return channel;
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    /** Admits one writer at a time to a journal under this directory. */
    public synchronized void admit(Path journalDir) {
        if (!channel.isOpen()) {
            throw new IllegalStateException("The lock on " + directory + " has been closed.");
        }
        if (!normal(journalDir).startsWith(normal(directory))) {
            throw new IllegalArgumentException("The lock on " + directory + " does not cover " + journalDir + ".");
        }
        if (!openJournals.add(normal(journalDir))) {
            throw new DirectoryLockedException(journalDir, "another writer in this process");
        }
    }

    public synchronized void dismiss(Path journalDir) {
        openJournals.remove(normal(journalDir));
    }

    /** A change to a journal's files. */
    public interface Change<T> {
        T run() throws IOException;
    }

    /**
     * Runs a change as the journal's only writer, with any pending interrupt held back.
     *
     * @param action completes "Cannot ..." in the message of a failure
     */
    public <T> T change(Path journalDir, String action, Change<T> change) {
        admit(journalDir);
        boolean interrupted = Interrupts.suspend();
        try {
            return change.run();
        } catch (IOException e) {
            throw JournalException.cannot(action, journalDir, e);
        } finally {
            Interrupts.resume(interrupted);
            dismiss(journalDir);
        }
    }

    private static Path normal(Path path) {
        return path.toAbsolutePath().normalize();
    }

    /** Frees the directory. The lock file stays, since deleting it would let two later holders lock different files. */
    @Override
    public synchronized void close() {
        if (!channel.isOpen()) {
            return;
        }
        try {
            channel.close();
        } catch (IOException e) {
            throw JournalException.cannot("unlock the directory", directory, e);
        } finally {
            System.clearProperty(holderKey);
        }
    }
}
