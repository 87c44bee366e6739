package io.millrace.internal.parameter;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.DirectoryLockedException;
import io.millrace.internal.journal.JournalException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes other processes' {@linkplain RequestFiles requests} to set parameters, on a thread of its own. It holds the lock of their folder, by which they
 * know that a job is listening. The folder is polled, since change notices miss network file systems.
 */
public final class RequestListener implements AutoCloseable {
    static final long POLL_NANOS = 25_000_000;
    private static final long LOCK_RETRY_NANOS = 1_000_000;
    private static final int LOCK_TRIES = 2_000;

    private final Path folder;
    private final ToLongFunction<Map<String, String>> setter;
    private final Consumer<Diagnostic> warnings;
    private final Thread thread = new Thread(this::run, "millrace-requests");
    private @Nullable DirectoryLock lock;
    private volatile boolean closed;
    private boolean hasWarned;

    /** @param setter journals values and returns the entry's number, or throws {@link IllegalArgumentException} if they are wrong */
    public RequestListener(
            Path runDirectory, ToLongFunction<Map<String, String>> setter, Consumer<Diagnostic> warnings) {
        this.folder = runDirectory.resolve(RequestFiles.FOLDER);
        this.setter = setter;
        this.warnings = warnings;
    }

    /** Discards what was meant for an earlier run, and then listens. The caller holds the lock of the run's directory. */
    public void start() {
        try {
            Files.createDirectories(folder);
            for (String name : names()) {
                if (!name.equals(DirectoryLock.FILE_NAME)) {
                    Files.deleteIfExists(folder.resolve(name));
                }
            }
            lock = acquire();
        } catch (IOException | JournalException e) {
            warn(e);
            return;
        }
        thread.setDaemon(true);
        thread.start();
    }

    /** A sender has the lock for a moment when it finds that no job does. */
    private DirectoryLock acquire() {
        for (int tries = 1; ; tries++) {
            try {
                return DirectoryLock.acquire(folder);
            } catch (DirectoryLockedException e) {
                if (tries == LOCK_TRIES) {
                    throw e;
                }
                LockSupport.parkNanos(LOCK_RETRY_NANOS);
            }
        }
    }

    private List<String> names() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    private void run() {
        while (!closed) {
            try {
                for (String name : names()) {
                    if (name.endsWith(RequestFiles.REQUEST)) {
                        serve(new RequestFiles(
                                folder, name.substring(0, name.length() - RequestFiles.REQUEST.length())));
                    }
                }
            } catch (IOException | UncheckedIOException e) {
                warn(e);
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    private void serve(RequestFiles files) throws IOException {
        try {
            Files.move(files.request(), files.taken(), StandardCopyOption.ATOMIC_MOVE);
        } catch (NoSuchFileException withdrawn) {
            return;
        }
        try {
            files.write(files.reply(), answer(files.taken()));
        } finally {
            Files.deleteIfExists(files.taken());
        }
    }

    private Map<String, String> answer(Path request) {
        try {
            return Map.of(RequestFiles.SEQUENCE, Long.toString(setter.applyAsLong(RequestFiles.read(request))));
        } catch (IOException e) {
            return Map.of(RequestFiles.FAILURE, "The job cannot read the request (" + e + "), so nothing was changed.");
        } catch (RuntimeException e) {
            return Map.of(
                    e instanceof IllegalArgumentException ? RequestFiles.MISTAKE : RequestFiles.FAILURE,
                    String.valueOf(e.getMessage()));
        }
    }

    private void warn(Exception cause) {
        if (!hasWarned) {
            hasWarned = true;
            warnings.accept(Diagnostic.ofRun(
                    Diagnostic.Kind.DOUBTFUL_SETTING,
                    "Cannot use {} ({}), so other processes may be unable to set parameters until the job is restarted.",
                    folder,
                    cause.toString()));
        }
    }

    /** Answers the request in hand first. */
    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (lock != null) {
            lock.close();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
