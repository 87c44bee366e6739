package io.millrace.internal.recovery;

import io.millrace.internal.backup.BackupAddress;
import io.millrace.internal.backup.BackupThread;
import io.millrace.internal.backup.Restore;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.checkpoint.SnapshotDisk;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.write.JournalSettings;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a run keeps in its directory, and how surely.
 *
 * @param sync whether an entry is forced before its writer returns and its results follow
 * @param checkpointEveryNanos the time from one checkpoint's end to the next one's start; 0 for none by time
 * @param savepoint what a new directory begins from
 * @param warmUp what a new run begins from instead
 * @param backup where a copy of the directory is kept
 */
public record DurabilitySettings(
        JournalSettings journal,
        Disk disk,
        boolean sync,
        long checkpointEveryNanos,
        PruneLimits retention,
        @Nullable Path savepoint,
        @Nullable WarmUp warmUp,
        @Nullable BackupAddress backup) {
    /** Refuses, before anything is stored, a directory whose restore has not finished, or a backup that is another run's. */
    public void checkFor(Path directory) {
        Restore.requireNoneUnfinished(directory);
        if (backup != null) {
            BackupThread.checkPlace(backup, new RunDirectory(directory));
        }
    }

    public SnapshotDisk snapshotDisk() {
        return new SnapshotDisk(disk, journal.reserveBytes());
    }
}
