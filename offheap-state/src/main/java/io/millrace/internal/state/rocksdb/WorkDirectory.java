package io.millrace.internal.state.rocksdb;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.UserPrincipal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A scratch directory that is deleted when it is closed. A temporary one is locked while in use, so that the next one to be made can
 * remove those of killed processes.
 */
record WorkDirectory(Path path, @Nullable FileChannel lock) implements AutoCloseable {
    private static final String PREFIX = "millrace-rocksdb-";

    /** A process id alone would not do: in a container, a killed predecessor had the same. */
    private static final String OWN_PREFIX = prefixOf(ProcessHandle.current());

    private static final String LOCK = "in-use";

    private static String prefixOf(ProcessHandle process) {
        long startMillis =
                process.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
        return PREFIX + process.pid() + "-" + startMillis + "-";
    }

    /** Empties or makes a directory that the caller alone may use. */
    static WorkDirectory at(Path path) throws IOException {
        delete(path);
        return new WorkDirectory(Files.createDirectories(path), null);
    }

    static Path systemTemporary() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }

    static WorkDirectory temporary(Path parent) throws IOException {
        Path path = Files.createTempDirectory(parent, OWN_PREFIX);
        // The lock gets its name only once it is held, so that no other process finds it free.
        Path unnamed = path.resolve(LOCK + ".new");
        FileChannel lock = FileChannel.open(unnamed, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            lock.lock();
            Files.move(unnamed, path.resolve(LOCK));
            removeAbandoned(parent, Files.getOwner(path));
        } catch (IOException e) {
            lock.close();
            delete(path);
            throw e;
        }
        return new WorkDirectory(path, lock);
    }

    private static void removeAbandoned(Path parent, UserPrincipal user) throws IOException {
        try (DirectoryStream<Path> others = Files.newDirectoryStream(parent, PREFIX + "*")) {
            for (Path other : others) {
                // Closing a second channel to a lock of this process would drop it.
                if (!other.getFileName().toString().startsWith(OWN_PREFIX)) {
                    removeIfAbandoned(other, user);
                }
            }
        }
    }

    private static synchronized void removeIfAbandoned(Path other, UserPrincipal user) {
        try {
            if (Files.isDirectory(other, NOFOLLOW_LINKS) && user.equals(Files.getOwner(other, NOFOLLOW_LINKS))) {
                try (FileChannel channel = FileChannel.open(other.resolve(LOCK), StandardOpenOption.WRITE)) {
                    if (channel.tryLock() != null) {
                        delete(other);
                    }
                }
            }
        } catch (IOException e) {
            // Another process is making or removing it.
        }
    }

    /** Removes a tree, if it exists, and follows no link. */
    static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, NOFOLLOW_LINKS)) {
            try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
                for (Path child : children) {
                    delete(child);
                }
            }
        }
        Files.deleteIfExists(path);
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            delete(path);
        }
    }
}
