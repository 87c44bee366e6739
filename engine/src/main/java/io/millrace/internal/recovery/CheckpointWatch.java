package io.millrace.internal.recovery;

import io.millrace.error.JobChangedException;
import io.millrace.internal.checkpoint.Inventory;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.plan.Plan;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the active run's newest checkpoint for a standby, and whether the standby's job can follow it. One thread at a time uses it. */
public final class CheckpointWatch {
    private final RunDirectory directory;
    private final JobCompatibility compatibility;
    private final boolean mayUpgrade;
    private List<Long> ids = List.of();
    private @Nullable Manifest newest;
    private boolean hasSeenOwnJob;

    public CheckpointWatch(Plan plan, RunDirectory directory, boolean onRocksDb, boolean mayUpgrade) {
        this.directory = directory;
        this.compatibility = new JobCompatibility(plan, onRocksDb);
        this.mayUpgrade = mayUpgrade;
    }

    /** Whether checkpoints have come or gone since the last {@link #look}. */
    public boolean hasNews() {
        return !directory.checkpointIds().equals(ids);
    }

    /**
     * Reads the newest checkpoint that a run could go on from, and returns it if its state suits the job as it is.
     *
     * @throws MillraceException if the job could not start in the directory. One that was there, and has been replaced, never may.
     */
    public Optional<Manifest> look() {
        ids = directory.checkpointIds();
        newest = Inventory.readable(directory).stream()
                .filter(manifest -> !manifest.isProvisional())
                .findFirst()
                .orElse(null);
        return Optional.ofNullable(newest).filter(this::suits);
    }

    private boolean suits(Manifest manifest) {
        try {
            compatibility.checkCheckpoint(manifest, directory);
        } catch (JobChangedException e) {
            if (mayUpgrade && !hasSeenOwnJob) {
                return false;
            }
            throw e;
        }
        boolean isSame = !compatibility.isWidened(manifest);
        hasSeenOwnJob |= isSame;
        return isSame;
    }

    /** Why the last look gave none. */
    public String whyNone() {
        return newest == null
                ? "The active run has no checkpoint yet."
                : "The job differs from the active one, so its state is built at the takeover.";
    }
}
