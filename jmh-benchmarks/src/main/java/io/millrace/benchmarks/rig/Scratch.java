package io.millrace.benchmarks.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A new directory that is deleted when it is closed, or else when the JVM exits. Any thread may close it. */
public final class Scratch implements AutoCloseable {
    private static final Path SHARED_MEMORY = Path.of("/dev/shm");

    /**
     * With a checkpoint every second, of which two are kept, a journal holds up to three seconds of input and a file more.
     * This is room for that at 100 million rows a second and 16 bytes a row. A container's default is 64 MiB.
     */
    private static final long MIN_TMPFS_BYTES = 6L << 30;

    private final Path path;
    private @Nullable Process user;

    public Scratch(Path parent) throws IOException {
        path = Files.createTempDirectory(parent, "millrace-benchmark-");
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** The JVM's temporary directory, which the scripts put beside the build, since /tmp may be memory too. */
    public static Path disk() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }

    /** A tmpfs with room for a journal, if this machine has one. */
    public static Optional<Path> tmpfs() throws IOException {
        if (!Files.isWritable(SHARED_MEMORY)) {
            return Optional.empty();
        }
        FileStore store = Files.getFileStore(SHARED_MEMORY);
        boolean suits = store.type().equals("tmpfs") && store.getUsableSpace() >= MIN_TMPFS_BYTES;
        return suits ? Optional.of(SHARED_MEMORY) : Optional.empty();
    }

    public Path path() {
        return path;
    }

    /** Names a process that writes here. If it still runs when the directory is deleted, it is killed first. */
    public synchronized void usedBy(Process process) {
        user = process;
    }

    @Override
    public synchronized void close() {
        if (user != null) {
            user.destroyForcibly().onExit().join();
        }
        if (!Files.exists(path)) {
            return;
        }
        try (Stream<Path> tree = Files.walk(path)) {
            for (Path file : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot delete " + path + ". Delete it by hand.", e);
        }
    }
}
