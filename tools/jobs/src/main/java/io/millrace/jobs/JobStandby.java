package io.millrace.jobs;

import io.millrace.Engine;
import io.millrace.EngineBuilder;
import io.millrace.Standby;
import io.millrace.diagnostic.Message;
import io.millrace.error.MillraceException;
import io.millrace.jobs.internal.query.JobDefinition;
import io.millrace.jobs.internal.store.JobDirectory;
import io.millrace.jobs.internal.store.StoredJob;
import io.millrace.jobs.spec.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs a job that stands by. While another run has the directory, it keeps an engine warm from the job that is stored there, and opens
 * no input or output. Once it has the lock, the job resumes as any other, with that engine if the inputs are as they were stored.
 */
final class JobStandby implements AutoCloseable {
    private static final long LOCK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final Duration CAUGHT_UP = Duration.ofSeconds(1);

    private final JobSpec spec;
    private final Storage storage;
    private final RunContext context;
    private final JobDirectory directory;
    private @Nullable JobRun run;
    private @Nullable Assembly assembly;
    private @Nullable FileTime lookedAt;
    private boolean isReady;
    private volatile @Nullable Standby standby;
    private volatile String whyCold = "The active run has no journal yet.";

    JobStandby(JobSpec spec, Storage storage, RunContext context) {
        this.spec = spec;
        this.storage = storage;
        this.context = context;
        directory = new JobDirectory(storage.dir());
    }

    JobOutcome run() throws IOException {
        try (Closeable lock = lock()) {
            try {
                context.serveOnceFree();
                if (run != null) {
                    // Without it the lock is another file than the active run's, which may still be writing the
                    // outputs.
                    directory.requireJournal();
                    look();
                }
                return (run != null ? run : new JobRun(spec, context)).runAfter(this);
            } finally {
                // Before the lock, so that the next run finds the engine's free too.
                close();
            }
        }
    }

    private Closeable lock() throws IOException {
        Optional<Closeable> free = directory.tryLock();
        if (free.isPresent()) {
            context.note("No other run is using {}, so this one is the active one.", directory.path());
            return free.get();
        }
        // So that a mistake in the settings shows now, and not at the takeover.
        new JobRun(spec, context).checkOutputs(directory, storage);
        context.note("Standing by for the run in {}.", directory.path());
        context.enter(JobProgress.Phase.STANDING_BY);
        context.monitor().standingBy(this::status);
        Closeable lock = context.stoppable(this::awaitLock);
        context.note("Taking over {}.", directory.path());
        return lock;
    }

    private Closeable awaitLock() {
        for (long lookedNanos = System.nanoTime() - LOOK_NANOS;
                !Thread.currentThread().isInterrupted();
                LockSupport.parkNanos(LOCK_NANOS)) {
            Optional<Closeable> lock = directory.tryLock();
            if (lock.isPresent()) {
                return lock.get();
            }
            if (System.nanoTime() - lookedNanos >= LOOK_NANOS) {
                try {
                    look();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                Rehearsal.runOnce(spec.definition().hasSql());
                tellReadiness();
                lookedNanos = System.nanoTime();
            }
        }
        throw new CancellationException();
    }

    /** Begins to follow once there is a stored job, and throws if this one could not take over from that. */
    private void look() throws IOException {
        // A job is stored by a rename, which changes the time of its directory.
        FileTime changed = Files.getLastModifiedTime(directory.path());
        if (!changed.equals(lookedAt) && directory.hasJournal()) {
            lookedAt = changed;
            follow(directory.read());
        }
        Optional<MillraceException> failure = Optional.ofNullable(standby).flatMap(Standby::failure);
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    private void follow(StoredJob stored) throws IOException {
        JobRun candidate = run != null ? run : new JobRun(spec, context);
        run = candidate;
        if (!candidate.canFollow(stored, directory)) {
            whyCold = "The job differs from the active one, so its state is built at the takeover.";
            close();
        } else if (assembly == null || !assembly.shapes().equals(stored.shapes())) {
            close();
            assembly = candidate.assemble(stored);
            context.monitor().starting(assembly.pipeline(), assembly.builder());
            context.monitor().standingBy(this::status);
            standby = assembly.builder().standBy();
        }
    }

    private void tellReadiness() {
        Standby.Status now = status();
        boolean wasReady = isReady;
        isReady = now.isWarm() && (wasReady || now.timeBehind().compareTo(CAUGHT_UP) < 0);
        if (isReady && !wasReady) {
            context.note("The standby has caught up, and is ready to take over.");
        }
    }

    private Standby.Status status() {
        Standby following = standby;
        return following != null
                ? following.status()
                : new Standby.Status(Optional.of(Message.text(whyCold)), 0, Duration.ZERO);
    }

    /** The assembly that has followed the active run, if it is the one for this job and these inputs. Otherwise its state is freed. */
    Optional<Assembly> assemblyFor(JobDefinition job, OpenInputs inputs) {
        if (assembly != null && !assembly.isFor(job, inputs)) {
            close();
        }
        return Optional.ofNullable(assembly);
    }

    /** Takes over with the engine that has followed, or else starts a builder's. */
    Engine start(EngineBuilder builder) {
        Standby following = standby;
        if (following == null) {
            return builder.start();
        }
        context.stoppable(() -> {
            following.awaitLock();
            return following;
        });
        return following.takeOver();
    }

    /** Frees the state that no engine has taken over. */
    @Override
    public void close() {
        Standby following = standby;
        standby = null;
        assembly = null;
        if (following != null) {
            following.close();
        }
    }
}
