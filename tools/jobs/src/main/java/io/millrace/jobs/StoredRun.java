package io.millrace.jobs;

import io.millrace.Checkpoint;
import io.millrace.Checkpoints;
import io.millrace.JournalCare;
import io.millrace.JournalSummary;
import io.millrace.diagnostic.Message;
import io.millrace.error.MillraceException;
import io.millrace.jobs.internal.store.JobDirectory;
import io.millrace.jobs.internal.store.StoredJob;
import io.millrace.jobs.internal.store.StoredSettings;
import io.millrace.jobs.spec.Retention;
import io.millrace.jobs.spec.SettingException;
import io.millrace.jobs.spec.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The directory of an earlier or a running job. {@link JournalSummary}, {@link JournalCare} and {@link Checkpoints} take its {@link #path}. */
public final class StoredRun {
    private final JobDirectory directory;

    private StoredRun(JobDirectory directory) {
        this.directory = directory;
    }

    /**
     * Finds a run's directory. Nothing is held open.
     *
     * @throws MillraceException if it has no journal
     */
    public static StoredRun open(Path path) {
        JobDirectory directory = new JobDirectory(path);
        directory.requireJournal();
        return new StoredRun(directory);
    }

    /**
     * Like {@link #open}, but it waits for a run to begin there.
     *
     * @param beforeWait is run once, if none has yet
     * @throws MillraceException if the thread is interrupted
     */
    public static StoredRun await(Path path, Runnable beforeWait) {
        JobDirectory directory = new JobDirectory(path);
        if (!directory.hasJournal()) {
            beforeWait.run();
        }
        while (!directory.hasJournal() && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
        }
        return open(path);
    }

    /** Where it is. */
    public Path path() {
        return directory.path();
    }

    StoredJob job() throws IOException {
        return directory.read();
    }

    /**
     * Each setting of the stored job with its value, or none if a program of its own has written the journal.
     *
     * @throws MillraceException if the stored job is damaged
     */
    public List<Message> settings() throws IOException {
        return directory
                .find()
                .map(stored -> StoredSettings.describe(stored.job()))
                .orElse(List.of());
    }

    /**
     * Keeps the newest checkpoint, with the job, as a savepoint that another directory can {@linkplain Storage#savepoint begin from}.
     *
     * @throws SettingException if a savepoint cannot have this name
     */
    public Checkpoint save(String name) throws IOException {
        Optional<StoredJob> job = directory.find();
        try {
            Checkpoint savepoint = Checkpoints.save(path(), name);
            if (job.isPresent()) {
                new JobDirectory(savepoint.path()).store(job.get());
            }
            return savepoint;
        } catch (IllegalArgumentException e) {
            throw new SettingException("{}", e);
        }
    }

    /** Deletes the oldest journal files that no checkpoint needs. Their rows can no longer be replayed. */
    public JournalCare.Pruned prune(Retention keep) {
        return keep instanceof Retention.Age age
                ? JournalCare.prune(path(), age.keep())
                : JournalCare.prune(path(), ((Retention.Size) keep).keepBytes());
    }
}
