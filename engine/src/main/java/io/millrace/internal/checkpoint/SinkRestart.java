package io.millrace.internal.checkpoint;

import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Rewrites a directory's checkpoints as if some sinks had had no result before them. */
public final class SinkRestart {
    private SinkRestart() {}

    /** Takes the key of each sink's count of results, by the sink's name. */
    public static void run(RunDirectory directory, Map<String, String> counters) {
        SnapshotDisk disk = new SnapshotDisk(Disk.REAL, 0);
        try (DirectoryLock lock = DirectoryLock.acquire(directory.path())) {
            for (Manifest manifest : Inventory.readable(directory)) {
                Path file = directory.manifest(manifest.id());
                Path partial = file.resolveSibling(file.getFileName() + RunDirectory.PARTIAL_SUFFIX);
                disk.write(manifest.withoutResultsOf(counters), partial);
                disk.rename(partial, file);
            }
        } catch (IOException e) {
            throw CheckpointStore.cannotWrite(directory, e);
        }
    }
}
