package io.millrace;

import io.millrace.error.MillraceException;
import io.millrace.internal.checkpoint.Inventory;
import io.millrace.internal.checkpoint.Manifest;
import io.millrace.internal.checkpoint.ManifestFormat;
import io.millrace.internal.checkpoint.RunDirectory;
import io.millrace.internal.checkpoint.Savepoints;
import io.millrace.internal.checkpoint.SnapshotDisk;
import io.millrace.internal.journal.Disk;
import io.millrace.internal.journal.write.JournalSettings;
import io.millrace.internal.runtime.JvmFlags;
import io.millrace.internal.state.snapshot.SnapshotException;
import io.millrace.internal.state.snapshot.SnapshotFile;
import io.millrace.internal.state.snapshot.Snapshots;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Looks into the checkpoints and savepoints of a run's directory. Any thread may call it, with or without an engine running there.
 *
 * <pre>{@code
 * Checkpoint noon = Checkpoints.save(Path.of("run"), "noon");
 * Engine copy = Engine.builder(pipeline).directory(Path.of("copy")).savepoint(noon.path()).start();
 * }</pre>
 */
public final class Checkpoints {
    private Checkpoints() {}

    /** The checkpoints, oldest first, and then the savepoints. One whose manifest is damaged is left to {@link #verify}. */
    public static List<Checkpoint> list(Path runDirectory) {
        RunDirectory directory = open(runDirectory);
        List<Checkpoint> found = new ArrayList<>();
        Inventory.readable(directory).forEach(manifest -> found.add(0, StoredCheckpoint.of(directory, manifest)));
        for (Path savepoint : directory.savepoints()) {
            ManifestFormat.readIfSound(RunDirectory.manifestOfSavepoint(savepoint))
                    .ifPresent(manifest -> found.add(StoredCheckpoint.ofSavepoint(savepoint, manifest)));
        }
        return List.copyOf(found);
    }

    /**
     * The savepoint that is this directory, wherever it has been copied.
     *
     * @throws MillraceException if it is no savepoint, or its manifest is damaged
     */
    public static Checkpoint read(Path savepoint) {
        JvmFlags.check();
        return StoredCheckpoint.ofSavepoint(savepoint, Savepoints.read(savepoint));
    }

    /**
     * Reads every manifest and snapshot, and returns a message for each that is damaged or missing.
     *
     * @return messages for people; none if all is sound
     */
    public static List<String> verify(Path runDirectory) {
        RunDirectory directory = open(runDirectory);
        Set<String> damage = new LinkedHashSet<>();
        Set<SnapshotFile> sound = new HashSet<>();
        for (long id : directory.checkpointIds()) {
            List<String> found = damageOf(directory.manifest(id), sound);
            // A running engine removes old checkpoints, the manifest first.
            if (Files.exists(directory.manifest(id))) {
                damage.addAll(found);
            }
        }
        Stream.concat(
                        directory.savepoints().stream(),
                        Stream.of(directory.origin())
                                .filter(origin -> Files.exists(origin) || Inventory.needsOrigin(directory)))
                .forEach(savepoint -> damage.addAll(damageOf(RunDirectory.manifestOfSavepoint(savepoint), sound)));
        return List.copyOf(damage);
    }

    /**
     * Makes a savepoint of the newest sound checkpoint, as {@link Engine#savepoint} does of a new one. If a running engine
     * removes that checkpoint while it is being copied, a newer one is taken in its place. After a {@linkplain Engine#beginProvisionalEnd
     * provisional end} it is the one from before that end.
     *
     * @param name the name of the new directory under {@code savepoints}
     * @throws MillraceException if the name is taken, there is no sound checkpoint, or an engine replaces its checkpoints
     *     faster than they can be copied
     */
    public static Checkpoint save(Path runDirectory, String name) {
        RunDirectory directory = open(runDirectory);
        return save(directory, directory.savepoint(name), manifest -> !manifest.isProvisional());
    }

    /**
     * Like {@link #save(Path, String)}, with the state from before or after the input's end. A run that ended provisionally has both.
     *
     * @param end whether windows are to be open in the savepoint, or closed by the end
     * @throws MillraceException also if the run has no such state
     */
    public static Checkpoint save(Path runDirectory, String name, InputEnd end) {
        RunDirectory directory = open(runDirectory);
        Path savepoint = directory.savepoint(name);
        Optional<Manifest> newest = Inventory.readable(directory).stream().findFirst();
        boolean finished = newest.filter(Checkpoints::isFinished).isPresent();
        if (end == InputEnd.ENDED && !finished) {
            throw new MillraceException("The input of the run in " + runDirectory
                    + " has not ended. Finish the run first, or save it with InputEnd.OPEN.");
        }
        if (end == InputEnd.OPEN && finished && !newest.orElseThrow().isProvisional()) {
            throw new MillraceException("The input of the run in " + runDirectory
                    + " has ended for good, so no window is open. Save it with InputEnd.ENDED.");
        }
        return save(directory, savepoint, manifest -> isFinished(manifest) == (end == InputEnd.ENDED));
    }

    private static Checkpoint save(RunDirectory directory, Path savepoint, Predicate<Manifest> wanted) {
        SnapshotDisk disk =
                new SnapshotDisk(Disk.REAL, JournalSettings.defaults().reserveBytes());
        return StoredCheckpoint.ofSavepoint(savepoint, Savepoints.writeNewest(directory, wanted, savepoint, disk));
    }

    private static RunDirectory open(Path runDirectory) {
        JvmFlags.check();
        return new RunDirectory(runDirectory);
    }

    private static boolean isFinished(Manifest manifest) {
        return manifest.decodeCatalog().isFinished();
    }

    private static List<String> damageOf(Path manifestFile, Set<SnapshotFile> sound) {
        List<String> damage = new ArrayList<>();
        try {
            for (SnapshotFile file : ManifestFormat.read(manifestFile).files()) {
                try {
                    if (!sound.contains(file)) {
                        Snapshots.verify(file);
                        sound.add(file);
                    }
                } catch (SnapshotException e) {
                    damage.add(String.valueOf(e.getMessage()));
                }
            }
        } catch (SnapshotException e) {
            damage.add(String.valueOf(e.getMessage()));
        }
        return damage;
    }
}
