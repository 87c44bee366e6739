package io.millrace.internal.checkpoint;

import io.millrace.diagnostic.Message;
import io.millrace.error.DamagedDataException;
import io.millrace.error.MillraceException;
import io.millrace.internal.state.snapshot.SnapshotException;
import io.millrace.internal.state.snapshot.SnapshotFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A savepoint is a directory with one manifest and one snapshot or a copy of RocksDB's files, and needs nothing outside it. */
public final class Savepoints {
    private static final int ATTEMPTS = 5;

    private Savepoints() {}

    /**
     * Copies the newest sound checkpoint that is wanted, of a directory in which an engine may be running. An engine
     * removes a checkpoint's manifest before its snapshots, so a missing manifest means that the checkpoint was replaced, and not damaged.
     */
    public static Manifest writeNewest(
            RunDirectory directory, Predicate<Manifest> wanted, Path savepoint, SnapshotDisk disk) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Manifest written = writeUnlessReplaced(directory, wanted, savepoint, disk);
            if (written != null) {
                return written;
            }
        }
        throw new MillraceException("The engine that runs in " + directory.path()
                + " replaces its checkpoints faster than one can be copied."
                + " Stop it first, or have it take the savepoint with Engine.savepoint.");
    }

    private static @Nullable Manifest writeUnlessReplaced(
            RunDirectory directory, Predicate<Manifest> wanted, Path savepoint, SnapshotDisk disk) {
        for (long id : directory.checkpointIds()) {
            Path file = directory.manifest(id);
            try {
                if (wanted.test(ManifestFormat.read(file))) {
                    return write(Inventory.readChecked(file), savepoint, disk);
                }
            } catch (SnapshotException damagedOrGone) {
                if (!Files.exists(file)) {
                    return null;
                }
            } catch (MillraceException notWritten) {
                if (!Files.exists(file)) {
                    return null;
                }
                throw notWritten;
            }
        }
        throw new MillraceException("There is no sound checkpoint in " + directory.checkpoints() + " to save.");
    }

    /**
     * Copies a checkpoint's state into a new directory, which appears whole or not at all. Each saver fills a folder of its own, and then
     * renames it, which fails once the name is taken. So of several at once exactly one succeeds, and that one removes the others' folders.
     */
    public static Manifest write(Manifest checkpoint, Path savepoint, SnapshotDisk disk) {
        if (Files.exists(savepoint)) {
            throw taken(savepoint);
        }
        Path partial =
                savepoint.resolveSibling(partialPrefix(savepoint) + UUID.randomUUID() + RunDirectory.PARTIAL_SUFFIX);
        boolean won = false;
        Path parent = SnapshotDisk.parentOf(savepoint);
        try {
            disk.createDirectory(parent);
            disk.createDirectory(partial);
            List<SnapshotFile> state = checkpoint.isOnRocksDb()
                    ? disk.copy(checkpoint.files(), partial)
                    : List.of(disk.merge(
                            checkpoint.files(), true, partial.resolve("state" + RunDirectory.SNAPSHOT_SUFFIX)));
            disk.write(checkpoint.withFiles(state), RunDirectory.manifestOfSavepoint(partial));
            disk.disk().forceDirectory(partial);
            disk.disk().forceDirectory(parent);
            disk.disk().move(partial, savepoint);
            won = true;
            disk.disk().forceDirectory(parent);
        } catch (IOException | SnapshotException e) {
            discard(partial, disk);
            throw !won && Files.exists(savepoint)
                    ? taken(savepoint)
                    : new MillraceException(Message.of("Cannot write the savepoint {}: {}", savepoint, e), e);
        }
        for (String name : RunDirectory.names(parent)) {
            if (name.startsWith(partialPrefix(savepoint)) && name.endsWith(RunDirectory.PARTIAL_SUFFIX)) {
                discard(parent.resolve(name), disk);
            }
        }
        return read(savepoint);
    }

    /** No savepoint's name has a tilde, so this tells the unfinished folders of one name from those of any other. */
    private static String partialPrefix(Path savepoint) {
        return savepoint.getFileName() + "~";
    }

    private static MillraceException taken(Path savepoint) {
        return new MillraceException("The savepoint " + savepoint + " exists already. Choose another name.");
    }

    private static void discard(Path partial, SnapshotDisk disk) {
        try {
            delete(partial, disk);
        } catch (IOException | MillraceException e) {
            // Another saver may be filling or removing it too. What is left is never read.
        }
    }

    public static Manifest read(Path savepoint) {
        Path file = RunDirectory.manifestOfSavepoint(savepoint);
        if (!Files.exists(file)) {
            throw new MillraceException(savepoint + " is no savepoint: it has no " + file.getFileName()
                    + ". Name a directory such as DIR/savepoints/NAME.");
        }
        try {
            return ManifestFormat.read(file);
        } catch (SnapshotException e) {
            throw new DamagedDataException(Message.of("{}. Use another copy of the savepoint.", e), savepoint, e);
        }
    }

    public static void delete(Path savepoint, SnapshotDisk disk) throws IOException {
        for (String name : RunDirectory.names(savepoint)) {
            disk.disk().delete(savepoint.resolve(name));
        }
        disk.disk().delete(savepoint);
    }
}
