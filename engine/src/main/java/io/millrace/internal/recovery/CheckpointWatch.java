package io.millrace.internal.recovery;

import io.millrace.internal.checkpoint.Inventory;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.plan.Plan;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Finds the active run's newest checkpoint for a standby, and whether the standby's job can follow it. One thread at a time uses it. */
public final class CheckpointWatch {
    private final RunDirectory directory;
    private final JobCompatibility compatibility;

    private List<Long> ids = List.of();
    private @Nullable Manifest newest;
    /** How many upgrades the stored job had been through when it was this one. */
    private OptionalLong ownUpgrades = OptionalLong.empty();

    public CheckpointWatch(Plan plan, RunDirectory directory, boolean onRocksDb) {
        this.directory = directory;
        this.compatibility = new JobCompatibility(plan, onRocksDb);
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
        long upgrades = manifest.job().upgrades();
        if (ownUpgrades.isPresent() && ownUpgrades.getAsLong() != upgrades) {
            throw JobCompatibility.upgradedMeanwhile(directory.path());
        }
        boolean isSame = compatibility.check(manifest, directory, warning -> {}).isEmpty();
        if (isSame) {
            ownUpgrades = OptionalLong.of(upgrades);
        }
        return isSame;
    }

    /** Why the last look gave none. */
    public String whyNone() {
        return newest == null
                ? "The active run has no checkpoint yet."
                : "The job differs from the active one, so its state is built at the takeover.";
    }
}
