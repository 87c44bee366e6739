package io.millrace.internal.backup;

import io.millrace.diagnostic.Diagnostic;
import io.millrace.diagnostic.Message;
import io.millrace.diagnostic.Setting;
import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.metrics.BackupGauge;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a directory's backup up to date, on a thread of its own. It only reads the engine's files, so nothing waits for it but the
 * start and the stop, and those not for long.
 */
public final class BackupThread implements BackupGauge, AutoCloseable {
    private static final Duration EVERY = Duration.ofSeconds(5);

    /** How long a start or a stop waits for one call of the store. The first start of a run can better afford to. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final Duration LONG_PATIENCE = Duration.ofSeconds(15);
    private static final Duration PATIENCE_IN_OUTAGE = Duration.ofSeconds(2);

    /** How long a stop waits in all, and a call may last before it is reported. */
    private static final Duration LIMIT = Duration.ofSeconds(20);

    private static final long POLL_MILLIS = 50;

    /** How many different causes of one outage are told. */
    private static final int MOST_REPORTED = 5;

    private final BackupAddress address;
    private final RunDirectory directory;
    private final Consumer<Diagnostic> warnings;
    private final WatchedStore store;
    private final ScheduledThreadPoolExecutor executor;
    private final AtomicBoolean isQueued = new AtomicBoolean();
    private final AtomicLong failures = new AtomicLong();
    private volatile Instant completeAt = Instant.now();
    private volatile long bytes;

    /** Why the last attempt failed, if it did. */
    private volatile @Nullable Message fault;

    private @Nullable BooleanSupplier isFinished;

    // Only its own thread uses these.
    private final Set<Message> reported = new HashSet<>();
    private @Nullable Repository repository;
    private int sealedBefore;

    /** Opens the store, which waits for no server, and starts the thread, which then inherits no pin. */
    public BackupThread(BackupAddress address, RunDirectory directory, Consumer<Diagnostic> warnings) {
        if (address.isWithin(directory.path())) {
            throw new MillraceException(Message.of(
                    "The backup {} lies in the run's directory, and would be lost with it. Name another {}.",
                    address,
                    Setting.BACKUP));
        }
        this.address = address;
        this.directory = directory;
        this.warnings = warnings;
        store = new WatchedStore(address.open());
        executor = new ScheduledThreadPoolExecutor(1, task -> {
            Thread thread = new Thread(task, "millrace-backup");
            thread.setDaemon(true);
            return thread;
        });
        executor.prestartCoreThread();
    }

    /**
     * Refuses a place that has another run's backup, or a mistake in the settings of a directory that has never been backed up. If
     * the store does not answer, the run may start, and every upload asks again.
     */
    public static void checkPlace(BackupAddress address, RunDirectory directory) {
        try (BackupThread backup = new BackupThread(address, directory, warning -> {})) {
            backup.checkPlace();
        }
    }

    private void checkPlace() {
        Future<?> answer = executor.submit(() -> {
            boolean isFirst = Claim.read(directory).isEmpty();
            try {
                return Repository.ownPoints(store, directory);
            } catch (MillraceException e) {
                if (isFirst || e instanceof ForeignBackupException) {
                    throw e;
                }
                return List.of();
            }
        });
        Duration patience = Files.exists(directory.path()) ? PATIENCE : LONG_PATIENCE;
        if (await(answer, patience, patience) instanceof MillraceException refusal) {
            throw new MillraceException(cannot(refusal));
        }
    }

    /**
     * Begins to copy a directory that is locked and has a checkpoint, and goes on until it is closed.
     *
     * @param finished tells at the stop whether the input has ended, so that no later run would complete the backup
     */
    @SuppressWarnings("FutureReturnValueIgnored") // An update reports its own failure.
    public void start(BooleanSupplier finished) {
        isFinished = finished;
        try {
            Claim.read(directory)
                    .filter(claim -> claim.behindSinceMillis() > 0)
                    .ifPresent(claim -> completeAt = Instant.ofEpochMilli(claim.behindSinceMillis()));
        } catch (IOException e) {
            // The first update meets this too, and reports it.
        }
        executor.scheduleWithFixedDelay(this::update, 0, EVERY.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Has a new checkpoint copied at once. */
    public void wake() {
        if (!isQueued.getAndSet(true) && !executor.isShutdown()) {
            executor.execute(this::update);
        }
    }

    private void update() {
        isQueued.set(false);
        try {
            if (repository == null) {
                repository = Repository.load(store, directory);
                sealedBefore = 0;
            }
            try (Capture capture = Capture.of(directory, repository, sealedBefore)) {
                Point point = capture.upload();
                repository.commit(point);
                sealedBefore = capture.newestFile();
                completeAt = point.time();
                bytes = point.bytes();
            }
            repository.sweep();
            if (fault != null) {
                fault = null;
                warnings.accept(Diagnostic.ofRun(Diagnostic.Kind.NOTE, "The backup at {} has caught up.", address));
            }
        } catch (IOException | RuntimeException | Error e) {
            repository = null;
            if (!store.isClosed()) {
                fail(e);
            }
        }
    }

    private void fail(Throwable cause) {
        if (fault == null) {
            reported.clear();
            noteBehind();
        }
        Message why = cannot(cause);
        fault = why;
        failures.incrementAndGet();
        if (reported.size() < MOST_REPORTED && reported.add(why)) {
            warnings.accept(behind(why.then(" The job goes on, and the backup is tried again.")));
        }
    }

    /** So that a restart does not make the backup look new. */
    private void noteBehind() {
        try {
            Optional<Claim> claim = Claim.read(directory);
            if (claim.isPresent()) {
                claim.get().behindSince(completeAt.toEpochMilli()).write(directory.path());
            }
        } catch (IOException | RuntimeException e) {
            // Only the age that the next run shows depends on it.
        }
    }

    private Message cannot(Throwable cause) {
        return Message.of("Cannot back up to {}: {}.", address, reason(cause));
    }

    /** A failure as the end of a sentence. Some have no more of a message than a file's name. */
    static Object reason(Throwable cause) {
        String text = cause instanceof FileSystemException || cause.getMessage() == null
                ? cause.toString()
                : cause.getMessage();
        return cause instanceof MillraceException && !text.endsWith(".") ? cause : text.replaceFirst("\\.$", "");
    }

    private Diagnostic behind(Message message) {
        return new Diagnostic(Diagnostic.Kind.BACKUP_BEHIND, "", Map.of("ageNanos", age().toNanos()), message);
    }

    @Override
    public Optional<Diagnostic> check() {
        return Optional.ofNullable(store.waited().compareTo(LIMIT) > 0 ? silence() : fault)
                .map(this::behind);
    }

    private Message silence() {
        return Message.of("Cannot back up to {}: it does not answer.", address);
    }

    /** Returns what a task threw, a {@link TimeoutException} if it was given up, or null. */
    private @Nullable Throwable await(Future<?> task, Duration forOneCall, @Nullable Duration inAll) {
        long startNanos = System.nanoTime();
        while (true) {
            try {
                task.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
                return null;
            } catch (ExecutionException e) {
                return e.getCause();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return e;
            } catch (TimeoutException e) {
                if (store.waited().compareTo(forOneCall) > 0
                        || (inAll != null && System.nanoTime() - startNanos > inAll.toNanos())) {
                    return e;
                }
            }
        }
    }

    /** Copies what is left, if the store answers. The engine has taken its last checkpoint, and still has the directory. */
    @Override
    public void close() {
        Message why = null;
        try (store) {
            if (isFinished != null) {
                boolean finished = isFinished.getAsBoolean();
                Duration patience = fault != null ? PATIENCE_IN_OUTAGE : finished ? LONG_PATIENCE : PATIENCE;
                boolean isGivenUp = await(executor.submit(this::update), patience, finished ? null : LIMIT) != null;
                why = isGivenUp && fault == null
                        ? Message.of("The backup at {} is too slow to wait for.", address)
                        : fault;
            }
        } finally {
            executor.shutdownNow();
        }
        if (why != null) {
            warnings.accept(behind(why.then(" The run ends with its backup behind. Start it again to complete that.")));
        }
    }

    @Override
    public String address() {
        return address.toString();
    }

    @Override
    public Duration age() {
        Duration age = Duration.between(completeAt, Instant.now());
        return age.isNegative() ? Duration.ZERO : age;
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public long uploadedBytes() {
        return store.uploadedBytes();
    }

    @Override
    public long failures() {
        return failures.get();
    }
}
