package io.millrace.internal.checkpoint;

import io.millrace.internal.entry.JournalCatalog;
import io.millrace.internal.journal.DirectoryLock;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.repair.ProvisionalFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * An end of the input that the next start takes back. It lies in journal files of its own and in one last checkpoint, whose catalogs all
 * mark it. Without those, the directory is as it was before the end.
 */
public final class ProvisionalEnd {
    private ProvisionalEnd() {}

    /** Its part of the journal, if that has one. */
    public static Optional<ProvisionalFiles> in(RunDirectory directory) {
        return ProvisionalFiles.find(
                directory.journal(), preamble -> JournalCatalog.decode(preamble).isProvisional());
    }

    /** Removes it, if there is one. A kill between any two steps leaves the rest for the next start. */
    public static void takeBack(RunDirectory directory, DirectoryLock lock, Disk disk) {
        List<Manifest> checkpoints = Inventory.readable(directory).stream()
                .filter(Manifest::isProvisional)
                .toList();
        Optional<ProvisionalFiles> end = in(directory);
        if (checkpoints.isEmpty() && end.isEmpty()) {
            return;
        }
        BootMark.remove(directory);
        try {
            for (Manifest checkpoint : checkpoints) {
                disk.delete(directory.manifest(checkpoint.id()));
                disk.forceDirectory(directory.checkpoints());
                for (Path snapshot : directory.snapshots(checkpoint.id())) {
                    disk.delete(snapshot);
                }
            }
        } catch (IOException e) {
            throw CheckpointStore.cannotWrite(directory, e);
        }
        end.ifPresent(files -> files.drop(lock, disk, ProvisionalEnd::unmarked));
    }

    private static byte[] unmarked(byte[] preamble) {
        JournalCatalog catalog = JournalCatalog.decode(preamble);
        catalog.setProvisional(false);
        return catalog.encode();
    }
}
