package io.millrace.jobs.spec;

import io.millrace.Backup;
import io.millrace.diagnostic.Setting;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where a run keeps its journal and checkpoints, and how durably. All but the directory may differ when the job resumes.
 *
 * @param dir the run's own directory. A job that is started there again resumes.
 * @param checkpointEvery the time between checkpoints, if not the engine's default
 * @param sync whether input is forced to disk before it counts
 * @param retain how much of the journal to keep, if not all
 * @param savepoint the savepoint that a new directory begins from
 * @param standby whether to wait while another run has the directory, following its journal, and then take over
 * @param backup where a copy of the directory is kept up to date
 * @param warmUp the earlier runs that give a new directory its first state
 * @param upgrade whether the job may take over the directory from another. What has changed is then rebuilt from the journal, into new outputs.
 */
public record Storage(
        Path dir,
        @Nullable Duration checkpointEvery,
        boolean sync,
        @Nullable Retention retain,
        @Nullable Path savepoint,
        boolean standby,
        @Nullable Backup backup,
        @Nullable WarmStart warmUp,
        boolean upgrade) {
    /** Refuses what stands for stdout, and two ways to begin. */
    public Storage {
        if (savepoint != null && warmUp != null) {
            throw new SettingException(
                    "A job begins from {} or from {}. Leave one out.", Setting.SAVEPOINT, Setting.WARM_UP);
        }
        if (dir.toString().equals("-")) {
            throw new SettingException("{} cannot be stdout. Name a directory, such as run/today.", Setting.DIR);
        }
    }

    /** A directory, with the defaults. */
    public static Storage in(Path dir) {
        return new Storage(dir, null, false, null, null, false, null, null, false);
    }

    /** The same, for a job that stands by while another run has the directory. */
    public Storage standingBy() {
        return new Storage(dir, checkpointEvery, sync, retain, savepoint, true, backup, warmUp, upgrade);
    }

    /** The same, with a backup. */
    public Storage with(Backup other) {
        return new Storage(dir, checkpointEvery, sync, retain, savepoint, standby, other, warmUp, upgrade);
    }

    /** The same, for a new directory that begins with the state that earlier runs give. */
    public Storage with(WarmStart other) {
        return new Storage(dir, checkpointEvery, sync, retain, savepoint, standby, backup, other, upgrade);
    }

    /** The same, for a job that may {@linkplain #upgrade upgrade} the one in the directory. */
    public Storage upgrading() {
        return new Storage(dir, checkpointEvery, sync, retain, savepoint, standby, backup, warmUp, true);
    }
}
